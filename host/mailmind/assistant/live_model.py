"""Keeps the ranking model in step with the store, refits it, and has it saved."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from mailmind import __version__
from mailmind.arrays import Ints
from mailmind.assistant.saving import Snapshot
from mailmind.filing.destinations import Destinations
from mailmind.ranking.chance.backlog import passed_over
from mailmind.ranking.history import Filing
from mailmind.ranking.model import REFIT_FILINGS, RankingModel
from mailmind.ranking.network.design import Design
from mailmind.ranking.practice import JUDGED, needs_refit, refit
from mailmind.store.database import Database
from mailmind.store.ranker_file import load_networks
from mailmind.store.store import Change, Store

_CATCH_UP_BATCH = 5000


class LiveModel:
    def __init__(
        self, directory: Path | None, database: Database, store: Store, me: Callable[[], frozenset[str]]
    ) -> None:
        self._database, self._store, self._me = database, store, me
        self._added: list[Filing] = []
        self._removed: list[int] = []
        shipped = load_networks()
        fingerprint = zlib.crc32(shipped.ranker.weights[0].tobytes() + shipped.judge.weights[0].tobytes())
        self._snapshot = Snapshot(directory, f"{__version__} {fingerprint} {self._store.identity()}")
        # With no snapshot, a large mailbox takes seconds. The newest mail will do until `catch_up`.
        self.now, self._is_behind = self._with_store(self._snapshot.load(RankingModel.new(shipped)), _CATCH_UP_BATCH)

    def follow(self, change: Change, backlog: bool = False) -> None:
        """A `backlog` may be taken in a little later, together with more of it."""
        self._added += change.added
        self._removed += change.removed
        # Each step copies the model's columns, which in a large mailbox costs more than a batch of messages does.
        if backlog and len(self._added) < (len(self.now.history.ids) + len(self.now.unfiled.ids)) // 200:
            return
        if self._added or self._removed:
            gone = set(self._removed)
            added = [filing for filing in self._added if filing.id not in gone]
            self.now = self.now.forget(self._removed).learn(added, self._me())
            self._added, self._removed = [], []

    def catch_up(self) -> None:
        self.follow(Change())
        if self._is_behind:
            self.now, self._is_behind = self._with_store(self.now)

    def refit_if_due(self, destinations: Destinations, design: Design, rebuild: bool) -> None:
        model = self._with_store(RankingModel.new(self.now.shipped))[0] if rebuild else self.now
        if rebuild or needs_refit(model) or model.fitted_network.design != design:
            filed, passed = self.newest_filed(model), self.newest_passed_over(model, destinations, JUDGED)
            self.now = refit(model, filed, passed, destinations, design)
            self._write_snapshot()
        elif self._snapshot.holds_forgotten_mail(model):
            self.save()

    def save(self) -> None:
        self.follow(Change())
        if (model := self.now).history.has_traces:
            # The network's tables spell out addresses, and the linear model counts words, those of deleted mail too.
            self.now = model.fitted(self.newest_filed(model), self._me(), model.fitted_network.design)
        self._write_snapshot()

    def newest_filed(self, model: RankingModel) -> list[Filing]:
        return self._oldest_first(model.history.filing_ids()[-REFIT_FILINGS:])

    def newest_passed_over(self, model: RankingModel, destinations: Destinations, count: int) -> list[Filing]:
        return self._oldest_first(
            passed_over(model.history, model.unfiled, destinations.archives).filing_ids()[-count:]
        )

    def _oldest_first(self, ids: Ints) -> list[Filing]:
        """Ids depend on the order of reading, and what is fitted on these must not."""
        paths = {id_: stored.folder.path for id_, stored in self._store.folders().items()}
        return sorted(
            self._store.filings(ids),
            key=lambda f: (f.features.date or 0, f.features.terms.tobytes(), paths.get(f.label, "")),
        )

    def _write_snapshot(self) -> None:
        if self._snapshot.is_behind(self.now) and self._database.claim():
            self.catch_up()
            model = self.now
            self.now = model = replace(model, history=model.history.compacted(), unfiled=model.unfiled.compacted())
            # After a power cut, the snapshot must not be ahead of the store.
            self._database.flush()
            self._snapshot.save(model)

    def _with_store(self, model: RankingModel, limit: int | None = None) -> tuple[RankingModel, bool]:
        """The model brought in line with the store, as after a crash, and whether `limit` has left it behind."""
        stored, learned = self._store.filing_ids(), model.filing_ids()
        if gone := learned[~np.isin(learned, stored)].tolist():
            model = model.forget(gone)
        missing = stored[~np.isin(stored, learned)]
        taken = missing[-limit:] if limit else missing
        for start in range(0, len(taken), _CATCH_UP_BATCH):
            model = model.learn(self._store.filings(taken[start : start + _CATCH_UP_BATCH]), self._me())
        return model, len(taken) < len(missing)
