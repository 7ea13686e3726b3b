"""The most promising labels for each message. Evidence is worked out for these alone."""

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.ranking.evidence.cells import Cells
from mailmind.ranking.evidence.query import Query

MAX_CANDIDATES = 40


class Candidates:
    """Its tables have a row for each message, the most promising first. A last entry stands for all other labels."""

    def __init__(self, query: Query, promise: Floats) -> None:
        """`promise` has an entry for each label id."""
        # A label with no mail, which is often only a parent, has nothing to go by but its name.
        in_play = query.allowed & ((query.sizes > 0) | (promise > 0))
        in_play[~in_play.any(axis=1)] = query.allowed
        self.counts = np.minimum(in_play.sum(axis=1), MAX_CANDIDATES)
        width = int(self.counts.max())
        best = np.argsort(np.where(in_play, -promise, np.inf), kind="stable")[:, :width]

        self.is_one = np.arange(width + 1) < self.counts[:, None]
        """A message may have fewer candidates than another."""
        self.labels = np.zeros(self.is_one.shape, int)
        self.labels[:, :width] = best
        self.sizes = query.sizes[self.labels] * self.is_one

        owners, places = np.nonzero(self.is_one)
        self._by_label = query.cells
        first_cells = np.arange(len(promise)) * (width + 1)
        self._cell_of_label = (first_cells + width).repeat(query.label_count)
        self._cell_of_label[query.cells(owners, self.labels[owners, places]).at] = first_cells[owners] + places

    def cells(self, owners: Ints, labels: Ints) -> Cells:
        return Cells(self._cell_of_label.take(self._by_label(owners, labels).at), self.labels.shape)

    def pick(self, by_label: Floats) -> Floats:
        """From a table with an entry for each label id. Its last entries mean nothing."""
        picked: Floats = by_label[..., np.arange(len(self.labels))[:, None], self.labels]
        return picked
