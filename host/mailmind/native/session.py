"""One connection, and the store of the Thunderbird profile at its other end."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import ConfigDict, Field

from mailmind import __version__, wording
from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.install.thunderbird import find_profiles
from mailmind.mail.address import normalize_address
from mailmind.native import framing
from mailmind.native.caller import calling_profile
from mailmind.native.protocol import Name, Request
from mailmind.store.erasing import erase_stores
from mailmind.store.profiles import Caller, find_store, note_home, profile_of

# Written as JSON, a byte may take six, and the request must stay within its limit.
MAX_MESSAGE_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class Welcome:
    protocol: int = framing.PROTOCOL_VERSION
    max_message_bytes: int = MAX_MESSAGE_BYTES
    profile: str = ""
    directory: str = ""
    new: bool = False


class Session:
    def __init__(self) -> None:
        self._assistant: Assistant | None = None

    @property
    def assistant(self) -> Assistant:
        if not self._assistant:
            raise MailMindError(Code.HANDSHAKE_REQUIRED, "Send `hello` with a profile first.")
        return self._assistant

    def open(self, profile: str, own_addresses: dict[str, list[str]]) -> Welcome:
        if self._assistant:
            raise MailMindError(Code.BAD_REQUEST, "A profile is already open. Use one connection for each.")
        home = calling_profile()
        addresses = {account: list(map(normalize_address, its)) for account, its in own_addresses.items()}
        is_only_profile = home is not None and [*map(home.samefile, find_profiles(Path.home(), False))] == [True]
        store = find_store(Caller(profile, home, addresses, is_only_profile))
        self._assistant = Assistant(store)
        note_home(store, home)
        return Welcome(profile=profile_of(store), directory=str(store), new=not self._assistant.settings.is_saved())

    def warm_up(self) -> None:
        if self._assistant:
            self._assistant.learning.catch_up()
            self._assistant.own_tags.warm_up()

    def erase(self) -> None:
        assistant, self._assistant = self.assistant, None
        assistant.close(save=False)
        erase_stores([assistant.directory] if assistant.directory else [])

    def save(self) -> None:
        if self._assistant:
            self._assistant.save()

    def close(self) -> None:
        if self._assistant:
            self._assistant.close(save=False)


class Hello(Request):
    # Unknown fields pass, so that an add-on of any version learns why it is refused.
    model_config = ConfigDict(extra="ignore")
    protocol: int
    profile: Annotated[str, Field(pattern=r"^[a-z0-9-]{1,64}$")] | None = None
    own_addresses: dict[Name, list[Name]] = Field(default_factory=dict)
    language: Annotated[str, Field(max_length=40)] = "en"

    def perform(self, session: Session) -> Welcome:
        if self.protocol != framing.PROTOCOL_VERSION:
            raise MailMindError(
                Code.PROTOCOL_MISMATCH,
                f"The add-on speaks protocol {self.protocol}, but MailMind {__version__} speaks "
                f"{framing.PROTOCOL_VERSION}. Run `mailmind install` and restart Thunderbird.",
            )
        wording.use_language(self.language)
        return session.open(self.profile, self.own_addresses) if self.profile else Welcome()


class Erase(Request):
    """The next request must be `hello`."""

    def perform(self, session: Session) -> None:
        session.erase()
