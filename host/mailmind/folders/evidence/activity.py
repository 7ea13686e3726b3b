"""Evidence from how each folder has been used lately, whatever the message says."""

import numpy as np

from mailmind.folders.evidence.query import Columns, Query, closeness

_WINDOW = 1500
_HALF_LIVES = (5, 40, 300)
_NOVELTY_HALF_LIFE = 150


class Activity:
    def __init__(self, query: Query) -> None:
        self._query = query
        rows = query.timeline.rows[max(0, query.place - _WINDOW) : query.place + _WINDOW]
        self._rows = rows[query.usable(rows)]
        self._folders, self._ages = query.history.folders[self._rows], query.ages(self._rows)

    def columns(self) -> Columns:
        query, folders = self._query, self._folders
        counts = query.total(folders)
        yield "empty", (query.sizes == 0).astype(float)
        yield "size", np.log1p(query.sizes.clip(max=500))
        yield "share", np.log((counts + 0.5) / (counts.sum() + 1))
        for half_life in _HALF_LIVES:
            weights = np.exp2(-self._ages / half_life)
            yield f"share_{half_life}", np.sqrt(query.total(folders, weights) / (weights.sum() + 1e-9))
        yield "freshness", query.best(folders, closeness(self._ages / 5))
        days = query.best(folders, closeness(query.days(self._rows)))
        yield "days", days
        yield "days_since_any", query.everywhere(days.max())

    def novelty_columns(self) -> Columns:
        """They are the same for all mail that is newer than the history, so the last are kept."""
        query = self._query
        key = (query.place, query.allowed.tobytes())
        kept = query.history.scratch.get("novelty")
        if not kept or kept[0] != key:
            kept = query.history.scratch["novelty"] = (key, list(self._novelty()))
        return iter(kept[1])

    def _novelty(self) -> Columns:
        """Some folders take new senders and subjects all the time, and so suit mail that resembles nothing."""
        query, folders = self._query, self._folders
        counts = query.total(folders) + 1
        weights = np.exp2(-self._ages / _NOVELTY_HALF_LIFE)
        senders, topics = query.history.senders[self._rows], query.history.topics[self._rows]
        for name, keys in (
            ("sender", senders),
            ("sender_here", senders.astype(int) ^ folders << 32),
            ("topic", topics),
        ):
            _, first = np.unique(keys, return_index=True)
            yield name, (query.total(folders[first]) + 0.5) / counts
            recent = query.total(folders[first], weights[first])
            yield f"{name}_lately", np.sqrt(recent / (recent.sum() + 1e-9))
