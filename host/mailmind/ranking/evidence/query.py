"""One message held against the history: what all kinds of evidence start from."""

from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.mail.features import Features
from mailmind.mail.terms import (
    Terms,
    kinds_of,
)
from mailmind.ranking.history import History
from mailmind.ranking.index import Hits

Columns = dict[str, Floats]
"""Named values, each with an entry for every label id. Where sources of one kind go together, each has a row."""

MINUTES_A_DAY = 1440
_DAY = 86_400


class Cells(NamedTuple):
    """Where each of some values falls in a column. Most of numpy's cost is per call, so like sources share one."""

    at: Ints
    shape: tuple[int, int]

    def total(self, values: Floats | Flags | None = None) -> Floats:
        return np.bincount(self.at, values, self.shape[0] * self.shape[1]).astype(float, copy=False).reshape(self.shape)

    def best(self, values: Floats) -> Floats:
        best = np.zeros(self.shape)
        np.maximum.at(best.ravel(), self.at, values)
        return best


class Query:
    def __init__(self, history: History, features: Features, allowed: Flags) -> None:
        """`allowed` marks the label ids that may be suggested. Mail in other labels is left out."""
        self.history, self.features = history, features
        self.timeline = history.timeline
        self.label_count = len(allowed)
        self.sizes = history.label_sizes(len(allowed)) * allowed
        self.kinds = kinds_of(features.terms)
        dates = self.timeline.dates
        self.date = features.date or (int(dates[-1]) if len(dates) else 0)
        self.place = int(np.searchsorted(dates, self.date, "right"))
        # The extra entry serves FORGOTTEN, and labels newer than `allowed`.
        self.allowed: Flags = np.append(allowed, False)

    def usable(self, rows: Ints) -> Flags:
        return self.allowed.take(np.minimum(self.history.labels.take(rows), self.label_count))

    def search(self, terms: Terms, budget: int) -> Hits:
        hits = self.history.index.search(terms, budget)
        kept = self.usable(hits.rows)
        return hits if kept.all() else Hits(hits.terms.compress(kept), hits.rows.compress(kept))

    def ages(self, rows: Ints) -> Floats:
        """Counted in filings, so that age means the same in a busy mailbox and a quiet one.

        Mail after the message counts like mail before it: an old message is filed as its own time was.
        """
        ages: Floats = np.abs(self.place - 0.5 - self.timeline.places[rows])
        return ages

    def days(self, rows: Ints) -> Floats:
        return np.abs(self.date - self.history.dates[rows]) / _DAY

    def cells(self, labels: Ints, sources: Ints | None = None, source_count: int = 1) -> Cells:
        at = labels if sources is None else (sources * self.label_count + labels).ravel()
        return Cells(at, (source_count, self.label_count))

    def everywhere(self, values: Floats) -> Floats:
        """One value for each source, the same in all labels."""
        return values.reshape(-1, 1).repeat(self.label_count, axis=1)


def closeness(distance: Floats) -> Floats:
    """1 at no distance, falling slowly, so that 0 can stand for "never"."""
    near: Floats = 1 / (1 + np.log1p(distance))
    return near
