"""From the signs for a tag to its probability: a logistic regression, corrected by how its claims turn out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Floats, logistic
from mailmind.ranking.chance.calibration import SURPRISES

# How firmly the weights are held to those that ship, and each tag's correction to zero. A third of both scores alike.
_PULL, _TAG_PULL = 3, 3
# A trial counts for half once this many messages have followed it.
_HALF_LIFE = 500
_ROUNDS = 8


class Signs(NamedTuple):
    """What a tag's log-odds are the weighted sum of."""

    always: float
    words: float
    ranker: float
    ranker_times_words: float
    """Where both speak for a tag, they partly say the same."""
    recent_use: float
    """The words and the ranker both count how common the tag is, and this takes one of them back."""
    name_in_text: float


class TagTrial(NamedTuple):
    """One tag and one message, which was asked about before it was learned."""

    number: int
    """The message's, in date order."""
    tag: str
    signs: Floats
    was_right: bool


@dataclass(frozen=True)
class Weighing:
    weights: Sequence[float]
    """In the order of Signs."""
    by_tag: dict[str, float] = field(default_factory=dict)

    def probabilities(self, tags: Sequence[str], signs: Floats) -> Floats:
        """`signs` has a row for each tag."""
        log_odds = signs.reshape(-1, len(self.weights)) @ self.weights + [self.by_tag.get(tag, 0) for tag in tags]
        return logistic(log_odds) * (1 - SURPRISES)

    def of_trials(self, trials: Sequence[TagTrial]) -> Floats:
        return self.probabilities([trial.tag for trial in trials], np.array([trial.signs for trial in trials]))

    def corrected(self, trials: Sequence[TagTrial]) -> "Weighing":
        if not trials:
            return self
        numbers, keys, signs, was_right = map(np.array, zip(*trials, strict=True))
        tags, which = np.unique(keys, return_inverse=True)
        # A column for each sign, and then one for each tag.
        inputs = np.hstack([signs, np.eye(len(tags))[which]])
        recency = np.exp2((numbers - numbers.max()) / _HALF_LIFE)
        start = np.append(self.weights, np.zeros(len(tags)))
        pulls = np.repeat([_PULL, _TAG_PULL], [len(self.weights), len(tags)])

        # Newton's method. A step is kept short, because a sure claim has hardly any slope.
        weights = start.copy()
        for _ in range(_ROUNDS):
            chances = logistic(inputs @ weights)
            slope = inputs.T @ (recency * (was_right - chances)) - pulls * (weights - start)
            curvature = inputs.T * (recency * chances * (1 - chances)) @ inputs + np.diag(pulls)
            weights += np.linalg.solve(curvature, slope).clip(-1, 1)
        shared, by_tag = np.split(weights, [len(self.weights)])
        return Weighing(shared.tolist(), dict(zip(tags.tolist(), by_tag.tolist(), strict=True)))


SHIPPED = Weighing(
    Signs(always=-2.44, words=5.31, ranker=0.55, ranker_times_words=-0.14, recent_use=-2.75, name_in_text=0.04)
)
"""`python -m benchmarks.tags` prints these weights."""
