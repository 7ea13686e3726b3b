"""A message's best folders, with their reasons in words."""

from dataclasses import dataclass

from mailmind.filing.destinations import Destinations
from mailmind.filing.folder import Folder
from mailmind.filing.rules import Rule
from mailmind.mail.message import Message
from mailmind.ranking.chance.habits import Habit
from mailmind.ranking.evidence.grounds import Quoted, Reason
from mailmind.ranking.evidence.kind import Theme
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
    by_rule: bool = False
    """A rule has chosen the first folder. Its probability is 1 then, and that of the others 0."""

    @property
    def unsure(self) -> bool:
        return not self.suggestions or bool(self.usually) or self.suggestions[0].probability < UNSURE_BELOW


@dataclass(frozen=True)
class Candidates:
    """The folders for one message."""

    scored: Scored
    destinations: Destinations
    rule: Rule | None = None
    """It says where the message always goes."""

    @property
    def usually(self) -> Habit | None:
        return None if self.rule else self.scored.usually

    def order(self, limit: int) -> list[Folder]:
        ids = self.scored.order(limit)
        if self.rule:
            ids = list(dict.fromkeys([self.destinations.ids[self.rule.folder], *ids]))[:limit]
        return [self.destinations.folders[id_] for id_ in ids]

    def best(self, limit: int) -> list[tuple[Folder, float]]:
        if self.rule:
            return [(folder, float(folder.key == self.rule.folder)) for folder in self.order(limit)]
        return list(zip(self.order(limit), self.scored.probabilities(limit), strict=True))

    def explained(self, message: Message, limit: int) -> Ranking:
        keys = (self.destinations.folders[id_].key for id_ in self.scored.order(limit))
        explanations = dict(zip(keys, self.scored.explanations(message, limit), strict=True))
        suggestions = []
        for folder, probability in self.best(limit):
            if self.rule and self.rule.folder == folder.key:
                suggestions.append(Suggestion(folder, probability, self.rule.in_words(), dict.fromkeys(Theme, 0.0)))
            else:
                reason, gains = explanations[folder.key]
                suggestions.append(Suggestion(folder, probability, in_words(reason), gains))
        return Ranking(suggestions, self.usually, by_rule=bool(self.rule))


def in_words(part: Reason | Quoted | str | int, prefix: str = "") -> str:
    """With a `prefix`, the sentence is the one for another kind of label than a folder."""
    if isinstance(part, Reason):
        return text(prefix + part.text_name, *map(in_words, part.values))
    if isinstance(part, Quoted):
        return ", ".join(text("quoted", word) for word in part.words)
    return str(part)
