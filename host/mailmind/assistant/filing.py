"""Learns, forgets and suggests folders, keeping the model in step with the store."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mailmind import __version__
from mailmind.arrays import Ints
from mailmind.assistant.register import Register
from mailmind.assistant.saving import Snapshot
from mailmind.errors import Code, MailMindError
from mailmind.folders.accounts import account_of
from mailmind.folders.chance.backlog import passed_over, waiting
from mailmind.folders.chance.calibration import Calibration
from mailmind.folders.destinations import Destinations
from mailmind.folders.evidence.groups import correspondent
from mailmind.folders.folder import Folder
from mailmind.folders.history import Filing
from mailmind.folders.model import REFIT_FILINGS, FolderModel
from mailmind.folders.practice import JUDGED, needs_refit, refit
from mailmind.folders.roles import READ, Role
from mailmind.folders.suggestions import Ranking, Scored
from mailmind.mail.address import normalize_address, without_tag
from mailmind.mail.features import Features
from mailmind.mail.message import Message, parse_message
from mailmind.store.claims import Claims
from mailmind.store.database import Database
from mailmind.store.exchanges import Exchanges
from mailmind.store.ranker_file import load_networks
from mailmind.store.records import Mail, Record, features_of_each, read_mails
from mailmind.store.settings import Settings
from mailmind.store.store import MAX_FAILURES, Change, Store
from mailmind.store.typed import TypedFile

_CATCH_UP_BATCH = 5000
_DESCRIBED = 500
_CLAIMED_AT_ONCE = 100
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
        self,
        directory: Path | None,
        database: Database,
        settings: TypedFile[Settings],
        register: Register,
        exchanges: Exchanges,
    ) -> None:
        self._database, self._settings, self._register, self._exchanges = database, settings, register, exchanges
        self.store, self.claims = Store(database), Claims(database)
        self._unlisted_accounts: Sequence[str] = ()
        self._added: list[Filing] = []
        self._removed: list[int] = []
        self._read_folders()
        shipped = load_networks()
        fingerprint = zlib.crc32(shipped.ranker.weights[0].tobytes() + shipped.judge.weights[0].tobytes())
        self._snapshot = Snapshot(directory, f"{__version__} {fingerprint} {self.store.identity()}")
        # With no snapshot, a large mailbox takes seconds. The newest mail will do until `catch_up`.
        self.model, self._behind = self._with_store(self._snapshot.load(FolderModel.new(shipped)), _CATCH_UP_BATCH)
        self._calibrate()

    def catch_up(self) -> None:
        self._follow(Change())
        if self._behind:
            self.model, self._behind = self._with_store(self.model)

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

    def drop_excluded(self) -> None:
        """For a change of the settings where no folders are listed, as on the command line."""
        self._keep_folders(self._still_read(self._folders.values()), {})

    def set_own_addresses(self, by_account: Mapping[str, Sequence[str]]) -> None:
        addresses = {
            account: sorted(filter(None, map(normalize_address, found))) for account, found in by_account.items()
        }
        self._register.follow_accounts(addresses)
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
        """Those that have no record yet, or are better than the provisional one that they have."""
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
        if not backlog and any(not record.provisional for record in reading.records):
            self._claim_new_mail()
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
            model, _ = self._with_store(FolderModel.new(model.shipped))
        if rebuild or needs_refit(model) or model.fitted_network.design != design:
            filed, passed = self.newest_filed(model), self.newest_passed_over(model, JUDGED)
            self.model = refit(model, filed, passed, self.destinations, design)
            self._write_snapshot()
        elif self._snapshot.holds_forgotten_mail(model):
            self.save()
        self._calibrate()
        self._claim_new_mail()
        self.store.unname_moves()
        self._database.flush()

    def dealt_with(self, model: FolderModel) -> Ints:
        """The ids of all filings but those that wait in the Inbox."""
        return np.append(model.history.filing_ids(), self._passed_over(model))

    def newest_filed(self, model: FolderModel) -> list[Filing]:
        return self._oldest_first(model.history.filing_ids()[-REFIT_FILINGS:])

    def newest_passed_over(self, model: FolderModel, count: int) -> list[Filing]:
        return self._oldest_first(self._passed_over(model)[-count:])

    def save(self) -> None:
        self._follow(Change())
        if (model := self.model).history.has_traces:
            # The network's tables spell out addresses, and the linear model counts words, those of deleted mail too.
            self.model = model.fitted(self.newest_filed(model), self.destinations.me, model.fitted_network.design)
        if self._database.is_writer:
            self.store.unname_moves()
        self._write_snapshot()

    def _passed_over(self, model: FolderModel) -> Ints:
        return passed_over(model.history, model.unfiled, self.destinations.archives)

    def _oldest_first(self, ids: Ints) -> list[Filing]:
        """Ids depend on the order of reading, and what is fitted on these must not."""
        paths = {id_: folder.path for id_, (folder, _) in self._folders.items()}
        return sorted(
            self.store.filings(ids),
            key=lambda f: (f.features.date or 0, f.features.terms.tobytes(), paths.get(f.folder, "")),
        )

    def _write_snapshot(self) -> None:
        if self._snapshot.is_behind(self.model) and self._database.claim():
            self.catch_up()
            model = self.model
            self.model = model = replace(model, history=model.history.compacted(), unfiled=model.unfiled.compacted())
            # After a power cut, the snapshot must not be ahead of the store.
            self._database.flush()
            self._snapshot.save(model)

    def _claim_new_mail(self) -> None:
        """Notes what is suggested for mail that waits in the Inbox, before the user has shown what is right."""
        newest = waiting(self.model.history, self.model.unfiled, self.destinations.archives)[-_CLAIMED_AT_ONCE:]
        unclaimed = self.claims.unclaimed(newest.tolist())
        self.note_claims({key: self.score(f, None, account_of(f, self.destinations)) for key, f in unclaimed.items()})

    def note_claims(self, scored: Mapping[int, Scored]) -> None:
        """By the number of each message's key."""
        if claims := {key: (one.claim, one.features.date) for key, one in scored.items() if one.claim}:
            self.claims.add(claims)

    def _calibrate(self) -> None:
        self._calibration = Calibration.fit(self.claims.outcomes(), self.model.history)

    def features(self, mail: Mail) -> Features:
        """The stored ones if the message has been read, so that a stand-in is enough to ask about it."""
        return self.store.features(mail.key) or features_of(parse_message(mail.raw))

    def has_read(self, mail: Mail) -> bool:
        return not mail.provisional or self.store.features(mail.key) is not None

    def score(self, features: Features, folder: str | None = None, account: str | None = None) -> Scored:
        """`folder` and `account` say where the message is now."""
        destinations = self.destinations
        return Scored(self.model, destinations, features, destinations.other_than(folder), account, self._calibration)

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

    def _keep_readable(self, renamed: Mapping[str, str]) -> None:
        unlisted = [
            (folder, role) for folder, role in self._folders.values() if folder.account in self._unlisted_accounts
        ]
        self._keep_folders(self._still_read(unlisted) | self._register.readable(), renamed)

    def _still_read(self, stored: Iterable[tuple[Folder, Role]]) -> dict[Folder, Role]:
        settings = self._settings.value
        roles = {folder: settings.role_of(folder) or role for folder, role in stored}
        return {folder: role for folder, role in roles.items() if role in READ and not settings.exclusion_of(folder)}

    def _keep_folders(self, roles: Mapping[Folder, Role], renamed: Mapping[str, str]) -> None:
        self._follow(self.store.set_folders(roles, renamed, self._register.missing()))
        self._read_folders()

    def _read_folders(self) -> None:
        self._folders = self.store.folders()
        self._ids = {folder.key: id_ for id_, (folder, _) in self._folders.items()}
        filed = {id_: folder for id_, (folder, role) in self._folders.items() if role == "filing"}
        archives = [id_ for id_, (_, role) in self._folders.items() if role == "archive"]
        self.destinations = Destinations(filed, self._settings.value.own_addresses, self._exchanges.me(), archives)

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
        if backlog and len(self._added) < (len(self.model.history.ids) + len(self.model.unfiled.ids)) // 200:
            return
        if self._added or self._removed:
            gone = set(self._removed)
            added = [filing for filing in self._added if filing.id not in gone]
            self.model = self.model.forget(self._removed).learn(added, self.destinations.me)
            self._added, self._removed = [], []

    def _with_store(self, model: FolderModel, limit: int | None = None) -> tuple[FolderModel, bool]:
        """The model brought in line with the store, as after a crash, and whether `limit` has left it behind."""
        stored, learned = self.store.filing_ids(), model.filing_ids()
        if gone := learned[~np.isin(learned, stored)].tolist():
            model = model.forget(gone)
        missing = stored[~np.isin(stored, learned)]
        taken = missing[-limit:] if limit else missing
        for start in range(0, len(taken), _CATCH_UP_BATCH):
            model = model.learn(self.store.filings(taken[start : start + _CATCH_UP_BATCH]), self.destinations.me)
        return model, len(taken) < len(missing)
