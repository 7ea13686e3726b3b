"""From a message to its best folders."""

from dataclasses import dataclass

from mailmind.arrays import Floats
from mailmind.folders.accounts import account_penalties
from mailmind.folders.destinations import Destinations
from mailmind.folders.folder import Folder
from mailmind.folders.model import FolderModel
from mailmind.folders.ranker import Ranker
from mailmind.folders.reasons import Reasons
from mailmind.mail.features import Features
from mailmind.mail.message import Message

UNSURE_BELOW = 0.35
"""Below this, the best folder is right only about one time in four."""

# Habits change without warning, which no replay of the past shows. Of 0 to 3%, this calibrates best.
_SURPRISES = 0.03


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

    @property
    def unsure(self) -> bool:
        return not self.suggestions or self.suggestions[0].probability < UNSURE_BELOW


class Scored:
    """The candidates for one message, which is now in `current_folder` of `account`."""

    def __init__(
        self,
        model: FolderModel,
        destinations: Destinations,
        features: Features,
        current_folder: str | None,
        account: str | None,
    ) -> None:
        self._model, self._features, self._me = model, features, destinations.me
        self._evidence = evidence = model.evidence(features, destinations, destinations.other_than(current_folder))
        self._folders = folders = [destinations.folders[id_] for id_ in evidence.folders.tolist()]
        scores = model.ranker.scores(evidence.inputs) - account_penalties(model.history, destinations, folders, account)
        self._probabilities = confidences(model.ranker, scores).tolist() if folders else []
        self._rows = sorted(range(len(folders)), key=lambda row: (-self._probabilities[row], folders[row].path))

    def best(self, limit: int) -> list[tuple[Folder, float]]:
        return [(self._folders[row], self._probabilities[row]) for row in self._rows[:limit]]

    def explained(self, message: Message, limit: int) -> Ranking:
        if not self._rows:
            return Ranking([])
        reasons = Reasons(message, self._features, self._evidence, self._folders, self._model.ranker, self._me)
        rows = self._rows[:limit]
        return Ranking([Suggestion(self._folders[r], self._probabilities[r], *reasons.explain(r)) for r in rows])


def confidences(ranker: Ranker, scores: Floats) -> Floats:
    return ranker.probabilities(scores) * (1 - _SURPRISES)
