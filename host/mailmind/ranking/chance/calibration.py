"""Corrects the judge by how its own claims turned out. Only this sees the mail that the user deletes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints, logistic
from mailmind.ranking.chance.backlog import dealt_with_until
from mailmind.ranking.history import History

SURPRISES = 0.02
"""Habits change without warning, which nothing in the past shows. From 1 to 3% calibrate about alike."""

# A claim counts for half once later claims for its label add up to this much probability, because habits change.
_HALF_LIFE = 10
# How firmly each correction is held to zero: for all claims, for the adjustment, for sureness, and for each label.
_SHARED_PULL, _LABEL_PULL = np.array([2.0, 1.0, 1.5]), 1.0
_ROUNDS = 8


class Claim(NamedTuple):
    """That the user would file a message in a label. Scores are natural logarithms of the odds."""

    label: int
    cautious: float
    """By the networks as they ship. These have seen none of the user's answers, so a replay can test this score."""
    adjustment: float
    """What adapting the judge to the user adds."""
    is_familiar: bool
    """The label has mail from this sender, list or conversation, and no unfiled mail is clearly more like this."""


class Outcome(NamedTuple):
    claim: Claim
    date: int
    fate: Literal["right", "elsewhere", "inbox", "gone"]


@dataclass(frozen=True)
class Calibration:
    """A logistic regression on top of the judge's score."""

    shared: Floats = field(default_factory=lambda: np.zeros(len(_SHARED_PULL)))
    by_label: dict[int, float] = field(default_factory=dict)

    @classmethod
    def fit(cls, outcomes: Sequence[Outcome], history: History) -> "Calibration":
        """`outcomes` come oldest first."""
        untils = dealt_with_until(history, np.array([outcome.claim.label for outcome in outcomes], int)).tolist()
        decided = [one for one, until in zip(outcomes, untils, strict=True) if one.fate != "inbox" or one.date < until]
        if not decided:
            return cls()
        claimed, cautious, adjustment, _ = map(np.array, zip(*(outcome.claim for outcome in decided), strict=True))
        right = np.array([outcome.fate == "right" for outcome in decided])
        labels, which = np.unique(claimed, return_inverse=True)
        scores, inputs = cautious + adjustment, _shared_inputs(cautious, adjustment)
        weights = _recency(logistic(scores), which)
        shared, offsets = np.zeros(len(_SHARED_PULL)), np.zeros(len(labels))

        def errors_and_slopes() -> tuple[Floats, Floats]:
            chances = logistic(scores + inputs @ shared + offsets[which])
            return weights * (right - chances), weights * chances * (1 - chances)

        # Newton's method, on each half in turn. A step is kept short, because a sure claim has hardly any slope.
        for _ in range(_ROUNDS):
            errors, slopes = errors_and_slopes()
            step = (np.bincount(which, errors) - _LABEL_PULL * offsets) / (np.bincount(which, slopes) + _LABEL_PULL)
            offsets += step.clip(-1, 1)
            errors, slopes = errors_and_slopes()
            curvature = inputs.T * slopes @ inputs + np.diag(_SHARED_PULL)
            shared += np.linalg.solve(curvature, inputs.T @ errors - _SHARED_PULL * shared).clip(-0.5, 0.5)
        return cls(shared, dict(zip(labels.tolist(), offsets.tolist(), strict=True)))

    def probabilities(self, labels: Ints, cautious: Floats, adjustment: Floats) -> Floats:
        """Each argument has that field of each claim."""
        offsets = [self.by_label.get(label, 0) for label in labels.tolist()]
        return logistic(cautious + adjustment + _shared_inputs(cautious, adjustment) @ self.shared + offsets)


def _shared_inputs(cautious: Floats, adjustment: Floats) -> Floats:
    """A row for each claim."""
    sureness = (cautious - 1) / 2
    return np.column_stack([np.ones_like(sureness), adjustment, sureness])


def _recency(probabilities: Floats, labels: Ints) -> Floats:
    weights = np.zeros(len(probabilities))
    for label in np.unique(labels):
        newest_first = np.flatnonzero(labels == label)[::-1]
        weights[newest_first] = np.exp2(-np.cumsum(probabilities[newest_first]) / _HALF_LIFE)
    return weights
