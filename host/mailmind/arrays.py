"""Array types and helpers that several packages share."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]


def run_starts(ordered: Ints | Floats) -> Ints:
    """Where each run of equal values begins: [4, 4, 7] gives [0, 2]."""
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return np.flatnonzero(first)


def count_smaller(ordered: Ints | Floats) -> Ints:
    """How many values are smaller than each: [4, 4, 7] gives [0, 0, 2]."""
    starts = run_starts(ordered)
    return starts.repeat(np.diff(starts, append=len(ordered)))


def numbers_within_runs(ordered: Ints) -> Ints:
    """[4, 4, 7] gives [0, 1, 0]."""
    return np.arange(len(ordered)) - count_smaller(ordered)


def owners_by_lengths(lengths: Ints) -> Ints:
    """For lists that stand end to end, the list that each entry is of: [2, 0, 1] gives [0, 0, 2]."""
    return np.arange(len(lengths)).repeat(lengths)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges end to end: starts [5, 0] with lengths [2, 1] give [5, 6, 0]."""
    joined: Ints = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    joined += np.arange(len(joined))
    return joined


def largest(values: Floats | Ints, count: int) -> Ints:
    """The positions of the largest positive values, in no order."""
    is_positive = values > 0
    return (
        np.flatnonzero(is_positive) if np.count_nonzero(is_positive) <= count else values.argpartition(-count)[-count:]
    )


def largest_of_each(values: Floats, owners: Ints, count: int) -> Ints:
    """What `largest` gives for each owner's values, end to end. `owners` are in order."""
    bounds = [*run_starts(owners).tolist(), len(owners)]
    each = [start + largest(values[start:end], count) for start, end in pairwise(bounds)]
    return np.concatenate([np.zeros(0, int), *each])


def sparse_rows(lengths: Ints, columns: Ints, values: Floats, width: int) -> "csr_array":
    """A matrix from its rows' entries, end to end."""
    # Imported here, because it takes a tenth of a second and most commands never need it.
    from scipy.sparse import csr_array

    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return csr_array((values, columns.astype(np.int32, copy=False), bounds), shape=(len(lengths), width))


def logistic(log_odds: Floats | float) -> Floats:
    """The probability that has these odds."""
    probability: Floats = 0.5 + 0.5 * np.tanh(np.divide(log_odds, 2))
    return probability
