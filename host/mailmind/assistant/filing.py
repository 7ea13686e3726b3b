"""Learns, forgets and suggests folders, keeping the model in step with the store."""

import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mailmind import __version__
from mailmind.errors import Code, MailMindError
from mailmind.folders.destinations import Destinations
from mailmind.folders.evidence.groups import correspondent
from mailmind.folders.folder import Folder, Role, find_roles
from mailmind.folders.history import Filing
from mailmind.folders.model import REFIT_FILINGS, FolderModel
from mailmind.folders.practice import needs_refit, refit
from mailmind.folders.suggestions import Ranking, Scored
from mailmind.mail.address import normalize_address, without_tag
from mailmind.mail.features import Features
from mailmind.mail.message import Message, parse_message
from mailmind.store.database import Database
from mailmind.store.exchanges import Exchanges
from mailmind.store.failures import explaining_failures
from mailmind.store.ranker_file import load_ranker
from mailmind.store.records import Mail, Record, features_of_each, read_mails
from mailmind.store.settings import Settings
from mailmind.store.snapshot import load_snapshot, save_snapshot
from mailmind.store.store import MAX_FAILURES, Change, Store
from mailmind.store.typed import TypedFile

_CATCH_UP_BATCH = 5000
_DESCRIBED = 500
# Someone else's message strays into Sent now and then.
_SENT_SAMPLE, _OWN_SHARE = 300, 0.1


@dataclass(frozen=True)
class Learned:
    wanted: list[int]
    """Positions of the messages that are still known only by a stand-in."""
    unreadable: int


@dataclass(frozen=True)
class FolderSummary:
    """Of the folder's newest mail."""

    messages: int
    latest: int | None
    correspondents: list[tuple[str, int]]


def features_of(message: Message) -> Features:
    return features_of_each([message])[0]


class FilingService:
    def __init__(
        self, directory: Path | None, database: Database, settings: TypedFile[Settings], exchanges: Exchanges
    ) -> None:
        self._directory, self._database, self._settings, self._exchanges = directory, database, settings, exchanges
        self.store = Store(database)
        self._added: list[Filing] = []
        self._removed: list[int] = []
        self.shipped = load_ranker()
        self._read_folders()
        fingerprint = zlib.crc32(self.shipped.weights[0].tobytes())
        self._stamp = f"{__version__} {fingerprint} {self.store.identity()}"
        self._saved = (directory and load_snapshot(directory, self._stamp)) or FolderModel(self.shipped)
        # With no snapshot, a large mailbox takes seconds. The newest mail will do until `catch_up`.
        self.model, self._behind = self._with_store(self._saved, _CATCH_UP_BATCH)

    def catch_up(self) -> None:
        self._follow(Change())
        if self._behind:
            self.model, self._behind = self._with_store(self.model)

    def set_folders(
        self, folders: Sequence[Folder], renamed: Mapping[str, str] = {}, unlisted_accounts: Sequence[str] = ()
    ) -> None:
        """These are all the user's folders, but for accounts that could not be listed. Any other is forgotten."""
        self._settings.change(lambda settings: settings.renamed(renamed))
        unlisted = {folder: role for folder, role in self._folders.values() if folder.account in unlisted_accounts}
        self._keep_folders(unlisted | find_roles(folders), renamed)

    def drop_excluded(self) -> None:
        self._keep_folders(dict(self._folders.values()), {})

    def set_own_addresses(self, by_account: Mapping[str, Sequence[str]]) -> None:
        addresses = {
            account: sorted(filter(None, map(normalize_address, found))) for account, found in by_account.items()
        }
        self._settings.change(lambda settings: replace(settings, own_addresses=addresses))
        self._find_me()

    def role(self, key: str | None) -> Role | None:
        """None for a folder that is not read."""
        found = self._folders.get(self._ids.get(key or "", 0))
        return found[1] if found else None

    def folder_id(self, key: str) -> int:
        if key not in self._ids:
            raise MailMindError(Code.UNKNOWN_FOLDER, "That is no folder that MailMind reads. Send `set_folders` first.")
        return self._ids[key]

    def unread(self, mails: Sequence[Mail], only_known: bool = False) -> list[Mail]:
        """Those that have no record yet, or are better than the stand-in that has."""
        known = self.store.known_messages(mail.key for mail in mails)
        return [m for m in mails if (known[m.key].provisional > m.provisional if m.key in known else not only_known)]

    def learn(self, folder: str | None, mails: Sequence[Mail], backlog: bool = False) -> Learned:
        """The messages are in `folder`. With none, they only replace stand-ins, wherever those are now.

        The model may take in a `backlog` a little later, together with more of it.
        """
        reading = read_mails(self.unread(mails, only_known=folder is None))
        keys = [mail.key for mail in mails]
        self.learn_read({} if folder is None else {folder: keys}, reading.records, backlog)
        # What is still a stand-in could not be parsed, and never will be.
        self.store.count_failures((mail.key for mail in mails if not mail.provisional), MAX_FAILURES)
        known = self.store.known_messages(keys)
        return Learned([n for n, key in enumerate(keys) if key in known and known[key].wanted], reading.unreadable)

    def learn_read(self, keys: Mapping[str, Sequence[str]], records: Sequence[Record], backlog: bool = False) -> None:
        """For a caller that has had the new ones among the messages read elsewhere. `keys` are by folder."""
        self._follow(self.store.file({self.folder_id(folder): its for folder, its in keys.items()}, records), backlog)

    def forget(self, folder: str, keys: Iterable[str]) -> None:
        self._follow(self.store.unfile(self.folder_id(folder), keys))

    def keep_only(self, folder: str, keys: Iterable[str]) -> None:
        """Forget the folder's other messages."""
        self._follow(self.store.keep_only(self.folder_id(folder), keys))

    def settle(self, rebuild: bool) -> None:
        self.catch_up()
        self._find_me()
        model, design = self.model, self._settings.value.network
        if rebuild:
            model, _ = self._with_store(FolderModel(self.shipped))
        if rebuild or needs_refit(model) or model.fitted_network.design != design:
            self.model = refit(model, self.newest(model), self.destinations, self.shipped, design)
            self._write_snapshot()
        elif model.history.has_traces:
            self.save()
        else:
            self._database.flush()

    def newest(self, model: FolderModel) -> list[Filing]:
        """Oldest first. Ids depend on the order of reading, and what is fitted on these must not."""
        filings = self.store.filings(model.history.filing_ids()[-REFIT_FILINGS:])
        paths = {id_: folder.path for id_, (folder, _) in self._folders.items()}
        return sorted(
            filings, key=lambda f: (f.features.date or 0, f.features.terms.tobytes(), paths.get(f.folder, ""))
        )

    def save(self) -> None:
        self._follow(Change())
        if (model := self.model).history.has_traces:
            # The network's tables spell out addresses, those of deleted mail too.
            design = model.fitted_network.design
            self.model = model.with_network_fitted(self.newest(model), self.destinations.me, design)
        self._write_snapshot()

    def _write_snapshot(self) -> None:
        if self._directory and self.model is not self._saved and self._database.claim():
            self.catch_up()
            model = self.model
            if model.history.has_traces:
                self.model = model = replace(model, history=model.history.compacted())
            # After a power cut, the snapshot must not be ahead of the store.
            self._database.flush()
            with explaining_failures(self._directory):
                save_snapshot(self._directory, self._stamp, model)
            self._saved = model

    def features(self, mail: Mail) -> Features:
        """The stored ones if the message has been read, so that a stand-in is enough to ask about it."""
        return self.store.features(mail.key) or features_of(parse_message(mail.raw))

    def score(self, features: Features, folder: str | None = None, account: str | None = None) -> Scored:
        """`folder` and `account` say where the message is now."""
        return Scored(self.model, self.destinations, features, folder, account)

    def suggest(self, message: Message, limit: int, folder: str | None = None, account: str | None = None) -> Ranking:
        return self.score(features_of(message), folder, account).explained(message, limit)

    def ask_network(self, features: Features, limit: int) -> list[tuple[Folder, float]]:
        """The address network's own answer, without the ranker."""
        folders = self.destinations.folders
        outputs = self.model.network_outputs(features, self.destinations)
        return [(folders[id_], float(outputs[id_])) for id_ in sorted(folders, key=lambda id_: -outputs[id_])[:limit]]

    def describe(self, folder: str) -> FolderSummary:
        history = self.model.history
        rows = history.timeline.rows
        filings = self.store.filings(history.ids[rows[history.folders[rows] == self.folder_id(folder)][-_DESCRIBED:]])
        others = Counter(correspondent(filing.features, self.destinations.me) for filing in filings)
        latest = max((filing.features.date or 0 for filing in filings), default=0)
        return FolderSummary(len(filings), latest or None, others.most_common(8))

    def _keep_folders(self, roles: Mapping[Folder, Role], renamed: Mapping[str, str]) -> None:
        kept = {folder: role for folder, role in roles.items() if not self._settings.value.excludes(folder)}
        self._follow(self.store.set_folders(kept, renamed))
        self._read_folders()

    def _read_folders(self) -> None:
        self._folders = self.store.folders()
        self._ids = {folder.key: id_ for id_, (folder, _) in self._folders.items()}
        filed = {id_: folder for id_, (folder, role) in self._folders.items() if role == "filing"}
        self.destinations = Destinations(filed, self._settings.value.own_addresses, self._exchanges.me())

    def _find_me(self) -> None:
        """The user's addresses are those given, and those that their sent mail comes from."""
        given = self._settings.value.own_addresses
        senders = Counter(without_tag(sent.sender) for sent in self._exchanges.sample(_SENT_SAMPLE, "sent"))
        me = {without_tag(address) for addresses in given.values() for address in addresses}
        me |= {address for address, count in senders.items() if address and count > _OWN_SHARE * senders.total()}
        if me != self.destinations.me or given != self.destinations.own_addresses:
            self._exchanges.set_me(frozenset(me))
            self._read_folders()

    def _follow(self, change: Change, backlog: bool = False) -> None:
        self._added += change.added
        self._removed += change.removed
        # Each step copies the model's columns, which in a large mailbox costs more than a batch of messages does.
        if backlog and len(self._added) < len(self.model.history.ids) // 200:
            return
        if self._added or self._removed:
            gone = set(self._removed)
            added = [filing for filing in self._added if filing.id not in gone]
            self.model = self.model.forget(self._removed).learn(added, self.destinations.me)
            self._added, self._removed = [], []

    def _with_store(self, model: FolderModel, limit: int | None = None) -> tuple[FolderModel, bool]:
        """The model brought in line with the store, as after a crash, and whether `limit` has left it behind."""
        stored, learned = self.store.filing_ids(), model.history.filing_ids()
        if gone := learned[~np.isin(learned, stored)].tolist():
            model = model.forget(gone)
        missing = stored[~np.isin(stored, learned)]
        taken = missing[-limit:] if limit else missing
        for start in range(0, len(taken), _CATCH_UP_BATCH):
            model = model.learn(self.store.filings(taken[start : start + _CATCH_UP_BATCH]), self.destinations.me)
        return model, len(taken) < len(missing)
