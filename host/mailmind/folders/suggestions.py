"""From a message to its best folders."""

from dataclasses import dataclass

from mailmind.folders.accounts import account_penalties
from mailmind.folders.destinations import Destinations
from mailmind.folders.folder import Folder
from mailmind.folders.model import FolderModel
from mailmind.folders.reasons import Reasons
from mailmind.mail.features import extract_features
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


def rank_folders(
    model: FolderModel,
    destinations: Destinations,
    message: Message,
    limit: int,
    current_folder: str | None,
    account: str | None,
) -> Ranking:
    allowed = destinations.other_than(current_folder)
    if not allowed.any():
        return Ranking([])
    (features,) = extract_features([message])
    evidence = model.evidence(features, destinations, allowed)
    folders = [destinations.folders[id_] for id_ in evidence.folders.tolist()]
    scores = model.ranker.scores(evidence.inputs) - account_penalties(model.history, destinations, folders, account)
    probabilities = (model.ranker.probabilities(scores) * (1 - _SURPRISES)).tolist()
    best = sorted(range(len(folders)), key=lambda row: (-probabilities[row], folders[row].path))[:limit]
    reasons = Reasons(message, features, evidence, folders, model.ranker, destinations.me)
    return Ranking([Suggestion(folders[row], probabilities[row], *reasons.explain(row)) for row in best])
