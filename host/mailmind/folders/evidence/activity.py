"""Evidence from how each folder has been used lately, whatever the message says."""

import numpy as np

from mailmind.arrays import Floats
from mailmind.folders.evidence.query import MINUTES_A_DAY, Columns, Query, closeness

_WINDOW = 1500
_HALF_LIVES = (5, 40, 300)
_NOVELTY_HALF_LIFE = 150


class Activity:
    """Of the mail around one place in the timeline."""

    def __init__(self, query: Query) -> None:
        rows = query.timeline.rows[max(0, query.place - _WINDOW) : query.place + _WINDOW]
        self._rows = rows[query.usable(rows)]
        self._cells, ages = query.cells(query.history.folders[self._rows]), query.ages(self._rows)
        self._use = self._use_columns(query, ages)
        self.novelty = self._novelty_columns(query, ages)

    @classmethod
    def around(cls, query: Query) -> "Activity":
        """It is the same for all mail that is newer than the history, so the last one is kept."""
        key = (query.place, query.allowed.tobytes())
        kept = query.history.scratch.get("activity")
        if not kept or kept[0] != key:
            kept = query.history.scratch["activity"] = (key, cls(query))
        activity: Activity = kept[1]
        return activity

    def columns(self, query: Query) -> Columns:
        apart = query.days(self._rows)
        days, minutes = self._cells.best(closeness(apart)), self._cells.best(closeness(apart * MINUTES_A_DAY))
        return self._use | {"days": days, "days_since_any": query.everywhere(days.max(axis=1)), "minutes": minutes}

    def _use_columns(self, query: Query, ages: Floats) -> Columns:
        counts, sizes = self._cells.total(), query.sizes[None]
        columns = {
            "empty": (sizes == 0).astype(float),
            "size": np.log1p(sizes.clip(max=500)),
            "share": np.log((counts + 0.5) / (counts.sum() + 1)),
        }
        for half_life in _HALF_LIVES:
            weights = np.exp2(-ages / half_life)
            columns[f"share_{half_life}"] = np.sqrt(self._cells.total(weights) / (weights.sum() + 1e-9))
        return columns | {"freshness": self._cells.best(closeness(ages / 5))}

    def _novelty_columns(self, query: Query, ages: Floats) -> Columns:
        """Some folders take new senders and subjects all the time, and so suit mail that resembles nothing."""
        folders, counts, columns = self._cells.at, self._cells.total() + 1, {}
        weights = np.exp2(-ages / _NOVELTY_HALF_LIFE)
        senders, topics = query.history.senders[self._rows], query.history.topics[self._rows]
        for name, keys in (
            ("sender", senders),
            ("sender_here", senders.astype(int) ^ folders << 32),
            ("topic", topics),
        ):
            _, first = np.unique(keys, return_index=True)
            cells = query.cells(folders[first])
            recent = cells.total(weights[first])
            columns[name] = (cells.total() + 0.5) / counts
            columns[f"{name}_lately"] = np.sqrt(recent / (recent.sum() + 1e-9))
        return columns
