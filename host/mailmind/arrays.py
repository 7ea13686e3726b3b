"""Array types and helpers that several packages share."""

import numpy as np
from numpy.typing import NDArray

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


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges end to end: starts [5, 0] with lengths [2, 1] give [5, 6, 0]."""
    joined: Ints = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    joined += np.arange(len(joined))
    return joined


def largest(values: Floats | Ints, count: int) -> Ints:
    """The positions of the largest positive values, in no order."""
    positive = np.flatnonzero(values > 0)
    return positive if len(positive) <= count else positive[np.argpartition(-values[positive], count)[:count]]


def logistic(log_odds: Floats | float) -> Floats:
    """The probability that has these odds."""
    probability: Floats = 0.5 + 0.5 * np.tanh(np.divide(log_odds, 2))
    return probability
