"""From a message to its best labels. Every suggestion, replay and automatic move is scored here.

Two questions are kept apart. "If it gets a label, which?" orders them. "Would the user give it that one?" gives their
probabilities.
"""

from functools import cached_property

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.mail.features import Features
from mailmind.mail.message import Message
from mailmind.ranking.chance.calibration import Calibration, Claim
from mailmind.ranking.chance.habits import (
    Habit,
    habit_of_passing_over,
    is_familiar,
    is_named,
    most_for_a_new_matter,
    most_for_a_stranger,
)
from mailmind.ranking.chance.judge import judge_inputs
from mailmind.ranking.chance.precedents import Precedents
from mailmind.ranking.chance.signs import signs_of
from mailmind.ranking.evidence.grounds import Grounds
from mailmind.ranking.explaining import Explanation, explain
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.ranker import Inputs, Ranker

# Habits change without warning, which nothing in the past shows. From 1 to 3% calibrate about alike.
_SURPRISES = 0.02
# The share that is followed of what the adapted judge takes off. What it adds is followed by the model's `trust`.
_DOUBT_FOLLOWED = 0.5
_NO_CORRECTION = Calibration()


class Scored:
    """The candidates for one message, among the `allowed` label ids. The message is now in `account`."""

    def __init__(
        self,
        model: RankingModel,
        labels: Labels,
        features: Features,
        allowed: Flags,
        account: str | None = None,
        calibration: Calibration = _NO_CORRECTION,
    ) -> None:
        self._model, self._calibration = model, calibration
        self.features = features
        self.evidence = model.evidence(features, labels, allowed)
        self._candidates = candidates = self.evidence.labels.tolist()
        self._penalties = labels.penalties(model.history, self.evidence.labels, account)
        self._if_filed = if_filed = self._if_filed_by(model.adapted.ranker)
        self._rows = sorted(range(len(candidates)), key=lambda row: (-if_filed[row], labels.paths[candidates[row]]))

    def order(self, limit: int) -> list[int]:
        """The ids of the best labels."""
        return [self._candidates[row] for row in self._rows[:limit]]

    def probabilities(self, limit: int) -> list[float]:
        """In that order."""
        return [float(self._probabilities[row]) for row in self._rows[:limit]]

    def explanations(self, message: Message, limit: int) -> list[Explanation]:
        """In that order."""
        if not self._rows:
            return []
        grounds = Grounds(message, self.evidence, self._precedents.count_sharing)
        return [explain(grounds, row, self._model.adapted.ranker) for row in self._rows[:limit]]

    @property
    def usually(self) -> Habit | None:
        """What the user does with such mail, where that is likelier than filing it."""
        return habit_of_passing_over(self._precedents) if self._rows and self._probabilities.sum() < 0.5 else None

    @cached_property
    def claim(self) -> Claim | None:
        """For the first label."""
        if not self._rows:
            return None
        model = self._model
        cautious = model.shipped.judge.log_odds(self.judge_inputs)
        departure = model.adapted.judge.log_odds(self._judge_inputs(self._if_filed)) - cautious
        adjustment = departure * (model.trust if departure > 0 else _DOUBT_FOLLOWED)
        return Claim(self.first_label, cautious, adjustment, is_familiar(self._precedents))

    @property
    def first_label(self) -> int:
        return int(self.evidence.labels[self._rows[0]])

    @cached_property
    def judge_inputs(self) -> Inputs:
        """For the shipped judge."""
        return self._judge_inputs(self._if_filed_by(self._model.shipped.ranker))

    def _judge_inputs(self, if_filed: Floats) -> Inputs:
        return judge_inputs(self.evidence, if_filed, self._rows[0], self._signs)

    @cached_property
    def _signs(self) -> dict[str, Floats]:
        return signs_of(self._precedents)

    @cached_property
    def _precedents(self) -> Precedents:
        return Precedents(self.evidence, self._model.unfiled, self.first_label)

    @cached_property
    def _probabilities(self) -> Floats:
        """What is doubted of the first label is doubted of the others. They never share more than it leaves."""
        if not self.claim:
            return self._if_filed
        if_filed = self._if_filed[self._rows[0]]
        # The judge may find the ranker too modest, but by no more than twice its odds.
        most = 2 * if_filed / (1 + if_filed)
        if not is_named(self.evidence, self._rows[0]):
            most = min(most, most_for_a_stranger(self._precedents), most_for_a_new_matter(self.evidence, self._rows[0]))
        first = min(self._calibration.probability(self.claim), most) * (1 - _SURPRISES)
        probabilities = self._if_filed * min(first / if_filed, (1 - first) / (1 - if_filed + 1e-9), 1)
        probabilities[self._rows[0]] = first
        return probabilities

    def _if_filed_by(self, ranker: Ranker) -> Floats:
        if not self._candidates:
            return np.zeros(0)
        return ranker.probabilities(ranker.scores(self.evidence.inputs) - self._penalties)
