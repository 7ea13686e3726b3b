"""One connection, and the store of the Thunderbird profile at its other end."""

from typing import Annotated

from pydantic import ConfigDict, Field

from mailmind import __version__, wording
from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.mail.message import MAX_BYTES
from mailmind.native import framing, protocol
from mailmind.store.erasing import erase_stores
from mailmind.store.locations import profile_store


class Hello(protocol.Request):
    # Unknown fields pass, so that an add-on of any version learns why it is refused.
    model_config = ConfigDict(extra="ignore")
    protocol: int
    profile: Annotated[str, Field(pattern=r"^[a-z0-9-]{1,64}$")] | None = None
    language: Annotated[str, Field(max_length=40)] = "en"


class Erase(protocol.Request):
    pass


class Session:
    def __init__(self) -> None:
        self._assistant: Assistant | None = None

    @property
    def assistant(self) -> Assistant:
        if not self._assistant:
            raise MailMindError(Code.HANDSHAKE_REQUIRED, "Send `hello` with a profile first.")
        return self._assistant

    def hello(self, request: Hello) -> object:
        if request.protocol != framing.PROTOCOL_VERSION:
            raise MailMindError(
                Code.PROTOCOL_MISMATCH,
                f"The add-on speaks protocol {request.protocol}, but MailMind {__version__} speaks "
                f"{framing.PROTOCOL_VERSION}. Run `mailmind install` and restart Thunderbird.",
            )
        wording.use_language(request.language)
        welcome: dict[str, object] = {"protocol": framing.PROTOCOL_VERSION, "max_message_bytes": MAX_BYTES}
        if request.profile:
            if self._assistant:
                raise MailMindError(Code.BAD_REQUEST, "A profile is already open. Use one connection for each.")
            directory = profile_store(request.profile)
            self._assistant = Assistant(directory)
            welcome |= {"directory": str(directory), "new": not self._assistant.settings.is_saved()}
        return welcome

    def warm_up(self) -> None:
        if self._assistant:
            self._assistant.filing.catch_up()

    def erase(self) -> None:
        """The next request must be `hello`."""
        assistant, self._assistant = self.assistant, None
        assistant.close(save=False)
        erase_stores([assistant.directory] if assistant.directory else [])

    def save(self) -> None:
        if self._assistant:
            self._assistant.filing.save()

    def close(self) -> None:
        if self._assistant:
            self._assistant.close(save=False)
