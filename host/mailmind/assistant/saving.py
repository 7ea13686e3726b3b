"""Decides when the snapshot of the folder model is written, and what it leaves to the store."""

import operator
from dataclasses import replace
from pathlib import Path

import numpy as np

from mailmind.ranking.model import RankingModel
from mailmind.store.failures import explaining_failures
from mailmind.store.snapshot import has_snapshot, load_snapshot, save_snapshot

# The newest unfiled mail is left out. It is often deleted, and each time the whole file would have to be written again.
_LEFT_OUT = 500


class Snapshot:
    def __init__(self, directory: Path | None, stamp: str) -> None:
        self._directory, self._stamp = directory, stamp

    def load(self, untrained: RankingModel) -> RankingModel:
        loaded = load_snapshot(self._directory, self._stamp) if self._directory else None
        self._note_saved(loaded or untrained)
        # One that is damaged, or another release's, may hold any mail.
        self._is_foreign = bool(self._directory and not loaded and has_snapshot(self._directory))
        return loaded or untrained

    def holds_forgotten_mail(self, model: RankingModel) -> bool:
        has_lost_unfiled = not np.isin(self._unfiled_ids, model.unfiled.filing_ids()).all()
        return self._is_foreign or model.history.has_traces or has_lost_unfiled

    def is_behind(self, model: RankingModel) -> bool:
        return bool(self._directory) and (
            any(map(operator.is_not, _filed_parts(model), self._filed_parts))
            or len(model.unfiled.timeline.rows) > len(self._unfiled_ids) + 2 * _LEFT_OUT
            or self.holds_forgotten_mail(model)
        )

    def save(self, model: RankingModel) -> None:
        """Its history must have been compacted."""
        left_out = model.unfiled.filing_ids()[-_LEFT_OUT:].tolist()
        # They are learned again at the next start, which must not count toward a refit.
        newly_unfiled = model.newly_unfiled - len(left_out)
        model = replace(model, unfiled=model.unfiled.forget(left_out).compacted(), newly_unfiled=newly_unfiled)
        if self._directory:
            with explaining_failures(self._directory):
                save_snapshot(self._directory, self._stamp, model)
        self._note_saved(model)

    def _note_saved(self, model: RankingModel) -> None:
        self._filed_parts, self._unfiled_ids = _filed_parts(model), model.unfiled.ids
        self._is_foreign = False


def _filed_parts(model: RankingModel) -> tuple[object, ...]:
    """Whatever changes the rest of the model replaces one of these."""
    return model.history, model.fitted_network, model.adapted
