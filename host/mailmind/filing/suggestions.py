"""A message's best folders, with their reasons in words."""

from dataclasses import dataclass

from mailmind.filing.destinations import Destinations
from mailmind.filing.folder import Folder
from mailmind.mail.message import Message
from mailmind.ranking.chance.habits import Habit
from mailmind.ranking.evidence.grounds import Quoted, Reason
from mailmind.ranking.scoring import Scored
from mailmind.wording import text

UNSURE_BELOW = 0.35
"""Below this, the first folder is no good guess."""


@dataclass(frozen=True)
class Suggestion:
    folder: Folder
    probability: float
    reason: str
    evidence: dict[str, float]
    """How much each theme of evidence raised the folder's score, in natural logarithms of the odds."""


@dataclass(frozen=True)
class Ranking:
    suggestions: list[Suggestion]
    usually: Habit | None = None

    @property
    def unsure(self) -> bool:
        return not self.suggestions or bool(self.usually) or self.suggestions[0].probability < UNSURE_BELOW


@dataclass(frozen=True)
class Candidates:
    """The folders for one message."""

    scored: Scored
    destinations: Destinations

    def order(self, limit: int) -> list[Folder]:
        return [self.destinations.folders[id_] for id_ in self.scored.order(limit)]

    def best(self, limit: int) -> list[tuple[Folder, float]]:
        return list(zip(self.order(limit), self.scored.probabilities(limit), strict=True))

    def explained(self, message: Message, limit: int) -> Ranking:
        explained = zip(self.best(limit), self.scored.explanations(message, limit), strict=True)
        suggestions = [
            Suggestion(folder, probability, _in_words(reason), gains)
            for (folder, probability), (reason, gains) in explained
        ]
        return Ranking(suggestions, self.scored.usually)


def _in_words(part: Reason | Quoted | str | int) -> str:
    if isinstance(part, Reason):
        return text(part.text_name, *map(_in_words, part.values))
    if isinstance(part, Quoted):
        return ", ".join(text("quoted", word) for word in part.words)
    return str(part)
