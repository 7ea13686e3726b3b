"""From a message to its best folders.

Two questions are kept apart. "If it is filed, where?" orders the folders. "Would the user file it there?" gives their
probabilities.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.folders.accounts import account_penalties
from mailmind.folders.chance.calibration import Calibration, Claim
from mailmind.folders.chance.habits import (
    Habit,
    habit_of_passing_over,
    is_familiar,
    most_for_a_new_matter,
    most_for_a_stranger,
)
from mailmind.folders.chance.judge import judge_inputs
from mailmind.folders.chance.precedents import Precedents
from mailmind.folders.chance.signs import signs_of
from mailmind.folders.destinations import Destinations
from mailmind.folders.folder import Folder
from mailmind.folders.model import FolderModel
from mailmind.folders.ranker import Ranker
from mailmind.folders.reasons import Reasons
from mailmind.mail.features import Features
from mailmind.mail.message import Message

UNSURE_BELOW = 0.35
"""Below this, the first folder is no good guess."""

# Habits change without warning, which nothing in the past shows. From 1 to 3% calibrate about alike.
_SURPRISES = 0.02
# The share that is followed of what the adapted judge takes off. What it adds is followed by the model's `trust`.
_DOUBT_FOLLOWED = 0.5
_NO_CORRECTION = Calibration()


@dataclass(frozen=True)
class Suggestion:
    folder: Folder
    probability: float
    reason: str
    evidence: dict[str, float]
    """How much each kind of evidence raised the folder's score, in natural logarithms of the odds."""


@dataclass(frozen=True)
class Ranking:
    suggestions: list[Suggestion]
    usually: Habit | None = None

    @property
    def unsure(self) -> bool:
        return not self.suggestions or bool(self.usually) or self.suggestions[0].probability < UNSURE_BELOW


class Scored:
    """The candidates for one message, among the `allowed` folder ids. The message is now in `account`."""

    def __init__(
        self,
        model: FolderModel,
        destinations: Destinations,
        features: Features,
        allowed: Flags,
        account: str | None = None,
        calibration: Calibration = _NO_CORRECTION,
    ) -> None:
        self._model, self._destinations, self._calibration = model, destinations, calibration
        self.features = features
        self.evidence = model.evidence(features, destinations, allowed)
        self._folders = folders = [destinations.folders[id_] for id_ in self.evidence.folders.tolist()]
        self._penalties = account_penalties(model.history, destinations, folders, account)
        self._if_filed = if_filed = self._if_filed_by(model.adapted.ranker)
        self._rows = sorted(range(len(folders)), key=lambda row: (-if_filed[row], folders[row].path))

    def order(self, limit: int) -> list[Folder]:
        return [self._folders[row] for row in self._rows[:limit]]

    def best(self, limit: int) -> list[tuple[Folder, float]]:
        return [(self._folders[row], float(self._probabilities[row])) for row in self._rows[:limit]]

    def explained(self, message: Message, limit: int) -> Ranking:
        if not self._rows:
            return Ranking([])
        ranker, me = self._model.adapted.ranker, self._destinations.me
        reasons = Reasons(message, self.evidence, self._precedents, self._folders, ranker, me)
        best = zip(self.best(limit), self._rows, strict=False)
        return Ranking([Suggestion(*chance, *reasons.explain(row)) for chance, row in best], self.usually)

    @property
    def usually(self) -> Habit | None:
        """What the user does with such mail, where that is likelier than filing it."""
        return habit_of_passing_over(self._precedents) if self._rows and self._probabilities.sum() < 0.5 else None

    @cached_property
    def claim(self) -> Claim | None:
        """For the first folder."""
        if not self._rows:
            return None
        model = self._model
        cautious = model.shipped.judge.log_odds(self.judge_inputs)
        departure = model.adapted.judge.log_odds(self._judge_inputs(self._if_filed)) - cautious
        adjustment = departure * (model.trust if departure > 0 else _DOUBT_FOLLOWED)
        return Claim(self.first_folder, cautious, adjustment, is_familiar(self._precedents))

    @property
    def first_folder(self) -> int:
        return int(self.evidence.folders[self._rows[0]])

    @cached_property
    def judge_inputs(self) -> Floats:
        """For the shipped judge."""
        return self._judge_inputs(self._if_filed_by(self._model.shipped.ranker))

    def _judge_inputs(self, if_filed: Floats) -> Floats:
        return judge_inputs(self.evidence, if_filed, self._rows[0], self._signs)

    @cached_property
    def _signs(self) -> dict[str, Floats]:
        return signs_of(self._precedents)

    @cached_property
    def _precedents(self) -> Precedents:
        return Precedents(self.evidence, self._model.unfiled, self._destinations, self.first_folder)

    @cached_property
    def _probabilities(self) -> Floats:
        """What is doubted of the first folder is doubted of the others. They never share more than it leaves."""
        if not self.claim:
            return self._if_filed
        if_filed = self._if_filed[self._rows[0]]
        # The judge may find the ranker too modest, but by no more than twice its odds.
        most = 2 * if_filed / (1 + if_filed)
        if not self.evidence.is_named(self._rows[0]):
            most = min(most, most_for_a_stranger(self._precedents), most_for_a_new_matter(self.evidence, self._rows[0]))
        first = min(self._calibration.probability(self.claim), most) * (1 - _SURPRISES)
        probabilities = self._if_filed * min(first / if_filed, (1 - first) / (1 - if_filed + 1e-9), 1)
        probabilities[self._rows[0]] = first
        return probabilities

    def _if_filed_by(self, ranker: Ranker) -> Floats:
        if not self._folders:
            return np.zeros(0)
        return ranker.probabilities(ranker.scores(self.evidence.inputs) - self._penalties)
