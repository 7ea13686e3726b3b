"""Learns and forgets messages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from mailmind.assistant.folders import Folders
from mailmind.assistant.live_model import LiveModel
from mailmind.assistant.own_tags import OwnTags
from mailmind.assistant.suggesting import Suggesting
from mailmind.store.records import Mail, Record, read_mails
from mailmind.store.sql import key_number
from mailmind.store.store import MAX_FAILURES, Store


@dataclass(frozen=True)
class Learned:
    wanted: list[int]
    """Positions of the messages that are still known only by a stand-in."""
    unreadable: int


class Learning:
    def __init__(
        self, store: Store, folders: Folders, model: LiveModel, suggesting: Suggesting, own_tags: OwnTags
    ) -> None:
        self._own_tags = own_tags
        self._store, self._folders, self._model, self._suggesting = store, folders, model, suggesting

    def learn(self, folder: str | None, mails: Sequence[Mail], backlog: bool = False) -> Learned:
        """The messages are in `folder`. With none, they only replace stand-ins, wherever those are now.

        The model may take in a `backlog` a little later, together with more of it.
        """
        reading = read_mails(self._unread(mails, only_known=folder is None))
        keys = [mail.key for mail in mails]
        self.learn_read({} if folder is None else {folder: keys}, reading.records, backlog)
        self._own_tags.note({key_number(mail.key): mail.tags for mail in mails if mail.tags is not None})
        # What is still a stand-in could not be parsed, and never will be.
        self.skip((mail.key for mail in mails if not mail.provisional), for_good=True)
        if not backlog and any(not record.provisional for record in reading.records):
            self._suggesting.claim_new_mail()
        known = self._store.known_messages(keys)
        return Learned([n for n, key in enumerate(keys) if key in known and known[key].wanted], reading.unreadable)

    def learn_read(self, keys: Mapping[str, Sequence[str]], records: Sequence[Record], backlog: bool = False) -> None:
        """For a caller that has had the new ones among the messages read elsewhere. `keys` are by folder."""
        by_id = {self._folders.folder_id(folder): its for folder, its in keys.items()}
        self._model.follow(self._store.file(by_id, records), backlog)

    def forget(self, folder: str, keys: Iterable[str]) -> None:
        self._model.follow(self._store.unfile(self._folders.folder_id(folder), keys))

    def keep_only(self, folder: str, keys: Iterable[str]) -> None:
        """Forget the folder's other messages."""
        self._model.follow(self._store.keep_only(self._folders.folder_id(folder), keys))

    def skip(self, keys: Iterable[str], for_good: bool) -> None:
        """Counts a failure to read each."""
        self._store.count_failures(keys, MAX_FAILURES if for_good else 1)

    def retry_skipped(self, folders: Iterable[str]) -> None:
        self._store.forgive_failures(self._folders.folder_id(key) for key in folders if self._folders.role(key))

    def catch_up(self) -> None:
        self._model.catch_up()

    def message_count(self) -> int:
        return self._store.message_count()

    def key_numbers(self, whole_only: bool = True) -> frozenset[int]:
        """Of the messages that need not be read again, or of all."""
        return self._store.key_numbers(whole_only)

    def _unread(self, mails: Sequence[Mail], only_known: bool) -> list[Mail]:
        """Those that have no record yet, or are better than the provisional one that they have."""
        known = self._store.known_messages(mail.key for mail in mails)
        return [m for m in mails if (known[m.key].provisional > m.provisional if m.key in known else not only_known)]
