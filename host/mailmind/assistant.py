"""Learn, forget and suggest: the one service behind every interface.

One thread at a time may change an assistant. Another may ask for suggestions meanwhile.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mailmind import __version__
from mailmind.errors import Code, MailMindError
from mailmind.folders.destinations import Destinations
from mailmind.folders.folder import Folder, find_destinations
from mailmind.folders.model import REFIT_FILINGS, FolderModel
from mailmind.folders.network.design import Design
from mailmind.folders.practice import needs_refit, refit
from mailmind.folders.suggestions import Ranking, rank_folders
from mailmind.mail.address import normalize_address
from mailmind.mail.features import extract_features
from mailmind.mail.message import Message
from mailmind.store.ranker_file import load_ranker
from mailmind.store.records import Mail, Reading, read_mails, with_credible_date
from mailmind.store.settings import Settings, load_settings, save_settings
from mailmind.store.snapshot import load_snapshot, save_snapshot
from mailmind.store.store import Change, FolderStatus, Store

_CATCH_UP_BATCH = 5000


class Learned(NamedTuple):
    wanted: list[int]
    """Positions of the messages that are still known only by a stand-in."""
    unreadable: int


class Assistant:
    def __init__(self, directory: Path | None) -> None:
        """With no directory, nothing is read from or written to disk."""
        self._directory = directory
        self._shipped = load_ranker()
        self._store = Store(directory)
        self._settings = load_settings(directory) if directory else Settings()
        self._destinations = Destinations(self._store.folders(), self._settings.own_addresses)
        fingerprint = zlib.crc32(self._shipped.weights[0].tobytes())
        self._stamp = f"{__version__} {fingerprint} {self._store.identity()}"
        saved = (directory and load_snapshot(directory, self._stamp)) or FolderModel(self._shipped)
        self._model = self._with_store(saved)
        self._unsaved = self._model is not saved

    def set_folders(self, folders: Sequence[Folder], renamed: Mapping[str, str] | None = None) -> None:
        """These are all the user's folders. Those that mail is filed in are kept."""
        self._follow(self._store.set_folders(find_destinations(folders), renamed or {}))
        self._destinations = Destinations(self._store.folders(), self._settings.own_addresses)

    def set_own_addresses(self, by_account: Mapping[str, Sequence[str]]) -> None:
        addresses = {account: sorted(map(normalize_address, found)) for account, found in by_account.items()}
        self._change_settings(replace(self._settings, own_addresses=addresses))
        self._destinations = Destinations(self._destinations.folders, addresses)

    @property
    def network_design(self) -> Design:
        return self._settings.network

    def set_network_design(self, design: Design) -> None:
        """It takes effect with the next `settle`."""
        self._change_settings(replace(self._settings, network=design))

    def unread(self, mails: Sequence[Mail], only_known: bool = False) -> list[Mail]:
        """Those that have no record yet, or are better than the stand-in that has."""
        known = self._store.known_messages(mail.key for mail in mails)
        return [m for m in mails if (known[m.key] > m.provisional if m.key in known else not only_known)]

    def learn(self, folder: str | None, mails: Sequence[Mail], reading: Reading | None = None) -> Learned:
        """The messages are in `folder`. With none, they only replace stand-ins, wherever those are now.

        A caller that has had the `unread` ones read elsewhere passes the `reading`.
        """
        folder_id = None if folder is None else self._folder_id(folder)
        records, unreadable = reading or read_mails(self.unread(mails, only_known=folder is None))
        keys = [mail.key for mail in mails]
        self._follow(self._store.file(folder_id, keys, records))
        provisional = self._store.known_messages(keys)
        return Learned([position for position, key in enumerate(keys) if provisional.get(key)], unreadable)

    def forget(self, folder: str, keys: Iterable[str]) -> None:
        self._follow(self._store.unfile(self._folder_id(folder), keys))

    def keep_only(self, folder: str, keys: Iterable[str], listed: int | None = None) -> None:
        """Forget the folder's other messages."""
        self._follow(self._store.keep_only(self._folder_id(folder), keys, listed))

    def settle(self, rebuild: bool = False) -> None:
        """The slow part of learning, for a quiet moment. It is skipped while little has changed."""
        model = self._with_store(FolderModel(self._shipped)) if rebuild else self._model
        if rebuild or needs_refit(model) or model.fitted_network.design != self.network_design:
            newest = self._store.filings(model.history.filing_ids()[-REFIT_FILINGS:])
            # Ids depend on the order of reading, and the result must not.
            newest.sort(key=lambda filing: (filing.features.date or 0, filing.features.terms.tobytes()))
            self._model = refit(model, newest, self._destinations, self._shipped, self.network_design)
            self._save()

    def suggest(self, message: Message, limit: int, folder: str | None = None, account: str | None = None) -> Ranking:
        """`folder` and `account` say where the message is now."""
        return rank_folders(self._model, self._destinations, with_credible_date(message), limit, folder, account)

    def ask_network(self, message: Message, limit: int) -> list[tuple[Folder, float]]:
        """The address network's own answer, without the ranker."""
        (features,) = extract_features([message])
        folders = self._destinations.folders
        outputs = self._model.network_outputs(features, self._destinations)
        return [(folders[id_], float(outputs[id_])) for id_ in sorted(folders, key=lambda id_: -outputs[id_])[:limit]]

    def knows_folders(self) -> bool:
        return bool(self._destinations.folders)

    def status(self) -> list[FolderStatus]:
        return self._store.status()

    def close(self) -> None:
        try:
            if self._unsaved:
                self._save()
        finally:
            self._store.database.close()

    def _folder_id(self, key: str) -> int:
        if key not in self._destinations.ids:
            raise MailMindError(Code.UNKNOWN_FOLDER, "That is no folder to file mail in. Send `set_folders` first.")
        return self._destinations.ids[key]

    def _change_settings(self, settings: Settings) -> None:
        if self._directory and settings != self._settings:
            with self._store.database.explaining_failures():
                save_settings(self._directory, settings)
        self._settings = settings

    def _follow(self, change: Change) -> None:
        if change.added or change.removed:
            self._model = self._model.forget(change.removed).learn(change.added, self._destinations.me)
            self._unsaved = True

    def _with_store(self, model: FolderModel) -> FolderModel:
        """The model, brought in line with the store. It is behind after a crash, or with no snapshot."""
        stored, learned = self._store.filing_ids(), model.history.filing_ids()
        if gone := learned[~np.isin(learned, stored)].tolist():
            model = model.forget(gone)
        missing = stored[~np.isin(stored, learned)]
        for start in range(0, len(missing), _CATCH_UP_BATCH):
            model = model.learn(self._store.filings(missing[start : start + _CATCH_UP_BATCH]), self._destinations.me)
        return model

    def _save(self) -> None:
        self._model = replace(self._model, history=self._model.history.compacted())
        if self._directory:
            with self._store.database.explaining_failures():
                save_snapshot(self._directory, self._stamp, self._model)
        self._unsaved = False
