"""Gathers values into a table by message and label."""

from math import prod
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Floats, Ints

Columns = dict[str, Floats]
"""Named tables, each with a row for each message and an entry in that for each candidate. Where a kind of evidence has
several sources, each has such a table, in a further dimension in front."""


class Cells(NamedTuple):
    """Where each of some values falls in a table."""

    at: Ints
    shape: tuple[int, ...]

    @classmethod
    def of(cls, rows: Ints, columns: Ints, shape: tuple[int, int]) -> "Cells":
        return cls(rows * shape[1] + columns, shape)

    def by_source(self, sources: Ints, count: int) -> "Cells":
        """With a table for each source. `sources` has the number of each value's."""
        return Cells(sources * self._size + self.at, (count, *self.shape))

    def in_each(self, count: int) -> "Cells":
        """For values that have a row for each of so many sources."""
        return self.by_source(np.arange(count)[:, None], count)

    def only(self, chosen: Ints | Flags) -> "Cells":
        return Cells(self.at[chosen], self.shape)

    def total(self, values: Floats | Flags | None = None) -> Floats:
        totals = np.bincount(self.at.ravel(), None if values is None else values.ravel(), self._size)
        return totals.astype(float, copy=False).reshape(self.shape)

    def best(self, values: Floats) -> Floats:
        """It is 0 for a cell with no value."""
        best = np.zeros(self.shape, values.dtype)
        np.maximum.at(best.ravel(), self.at.ravel(), values.ravel())
        return best

    def least(self, values: Floats | Ints) -> Floats:
        """It is infinite for a cell with no value."""
        least = np.full(self.shape, np.inf)
        np.minimum.at(least.ravel(), self.at.ravel(), values.astype(float, copy=False).ravel())
        return least

    @property
    def _size(self) -> int:
        return prod(self.shape)


def shares(totals: Floats, doubt: float) -> Floats:
    """Of each row's sum. `doubt` is added to that sum, so that little evidence gives small shares."""
    found: Floats = totals / (totals.sum(axis=-1, keepdims=True) + doubt)
    return found
