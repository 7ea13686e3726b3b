"""Keeps the store to the folders that may be read, and knows the user's own addresses."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from mailmind.assistant.live_model import LiveModel
from mailmind.assistant.register import Register
from mailmind.errors import Code, MailMindError
from mailmind.filing.destinations import Destinations
from mailmind.filing.folder import Folder
from mailmind.filing.landmarks import mark_of
from mailmind.filing.roles import READ, Role
from mailmind.mail.address import normalize_address, without_tag
from mailmind.store.exchanges import Exchanges
from mailmind.store.settings import Settings
from mailmind.store.store import FolderStatus, Store, StoredFolder
from mailmind.store.typed import TypedFile

# Someone else's message strays into Sent now and then.
_SENT_SAMPLE, _OWN_SHARE = 300, 0.1


class Folders:
    def __init__(
        self, store: Store, exchanges: Exchanges, settings: TypedFile[Settings], register: Register, model: LiveModel
    ) -> None:
        self._store, self._exchanges, self._settings = store, exchanges, settings
        self._register, self._model = register, model
        self._unlisted_accounts: Sequence[str] = ()
        self._read_folders()

    def set_folders(
        self, folders: Sequence[Folder], renamed: Mapping[str, str] = {}, unlisted_accounts: Sequence[str] = ()
    ) -> None:
        """These are all the user's folders, but for accounts that could not be listed. Any other is forgotten."""
        self._unlisted_accounts = unlisted_accounts
        self._keep_readable(self._register.follow(folders, renamed, unlisted_accounts, self._ids.keys()))

    def identify(self, marks: Mapping[str, Collection[int]]) -> None:
        """Compares the folders with these keys with the landmarks, by the marks of their messages."""
        for key, its in marks.items():
            if renamed := self._register.identify(key, its):
                self._keep_readable(renamed)
        self._keep_readable({})

    def note_marks(self) -> None:
        """Of the learned folders that the user has made a choice about. Do it before an excluded one is forgotten."""
        for id_, stored in self._stored.items():
            if self._register.start_landmark(stored.folder):
                numbers = self._store.key_numbers_in(id_)
                self._register.mark(stored.folder.key, map(mark_of, numbers), messages=len(numbers))

    def drop_excluded(self) -> None:
        """For a change of the settings where no folders are listed, as on the command line."""
        self._keep(self._still_read(self._stored.values()), {})

    def set_own_addresses(self, by_account: Mapping[str, Sequence[str]]) -> None:
        addresses = {
            account: sorted(filter(None, map(normalize_address, found))) for account, found in by_account.items()
        }
        self._register.follow_accounts(addresses)
        self._settings.change(lambda settings: replace(settings, own_addresses=addresses))
        self.find_me()

    def find_me(self) -> None:
        """The user's addresses are those given, and those that their sent mail comes from."""
        given = self._settings.value.own_addresses
        senders = Counter(without_tag(sent.sender) for sent in self._exchanges.sample(_SENT_SAMPLE, "sent"))
        me = {without_tag(address) for addresses in given.values() for address in addresses}
        me |= {address for address, count in senders.items() if address and count > _OWN_SHARE * senders.total()}
        if me != self.destinations.me or given != self.destinations.own_addresses:
            self._exchanges.set_me(frozenset(me))
            self._read_folders()

    def status(self) -> list[FolderStatus]:
        return self._store.status()

    def suggestible(self) -> list[Folder]:
        return list(self.destinations.folders.values())

    def role(self, key: str | None) -> Role | None:
        """None for a folder that is not read."""
        stored = self._stored.get(self._ids.get(key or "", 0))
        return stored.role if stored else None

    def with_ids(self, ids: Iterable[int]) -> list[StoredFolder]:
        """Another thread may have removed one."""
        return list(filter(None, map(self._stored.get, ids)))

    def folder_id(self, key: str) -> int:
        if key not in self._ids:
            raise MailMindError(Code.UNKNOWN_FOLDER, "That is no folder that MailMind reads. Send `set_folders` first.")
        return self._ids[key]

    def _keep_readable(self, renamed: Mapping[str, str]) -> None:
        unlisted = [stored for stored in self._stored.values() if stored.folder.account in self._unlisted_accounts]
        self._keep(self._still_read(unlisted) | self._register.readable(), renamed)

    def _still_read(self, stored: Iterable[StoredFolder]) -> dict[Folder, Role]:
        settings = self._settings.value
        roles = {folder: settings.role_of(folder) or role for folder, role in stored}
        return {folder: role for folder, role in roles.items() if role in READ and not settings.exclusion_of(folder)}

    def _keep(self, roles: Mapping[Folder, Role], renamed: Mapping[str, str]) -> None:
        self._model.follow(self._store.set_folders(roles, renamed, self._register.missing()))
        self._read_folders()

    def _read_folders(self) -> None:
        self._stored = self._store.folders()
        self._ids = {stored.folder.key: id_ for id_, stored in self._stored.items()}
        filed = {id_: stored.folder for id_, stored in self._stored.items() if stored.role == "filing"}
        archives = [id_ for id_, stored in self._stored.items() if stored.role == "archive"]
        self.destinations = Destinations(filed, self._settings.value.own_addresses, self._exchanges.me(), archives)
