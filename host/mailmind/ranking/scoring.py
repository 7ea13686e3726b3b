"""From messages to their best labels. Every suggestion, replay and automatic move is scored here.

Two questions are kept apart. "If it gets a label, which?" orders them. "Would the user give it that one?" gives their
probabilities.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.mail.features import Features
from mailmind.mail.message import Message
from mailmind.ranking.batch import Batch, in_batches
from mailmind.ranking.chance.alike import Alike
from mailmind.ranking.chance.calibration import SURPRISES, Calibration, Claim
from mailmind.ranking.chance.habits import Habit, are_familiar, habits_of_passing_over, highest_probabilities
from mailmind.ranking.chance.judge import judge_inputs
from mailmind.ranking.chance.precedents import Precedents
from mailmind.ranking.chance.signs import Signs, signs_of
from mailmind.ranking.evidence.grounds import Grounds
from mailmind.ranking.explaining import Explanation, explain
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.ranker import Inputs, Ranker

# The share that is followed of what the adapted judge takes off. What it adds is followed by the model's `trust`.
_DOUBT_FOLLOWED = 0.5
_NO_CORRECTION = Calibration()


def score(
    model: RankingModel,
    labels: Labels,
    messages: Sequence[Features],
    allowed: Flags,
    accounts: Sequence[str | None] | None = None,
    calibration: Calibration = _NO_CORRECTION,
) -> Iterator["Scored"]:
    """The candidates for each message, among the `allowed` label ids. `accounts` says where each is now."""
    accounts = accounts or [None] * len(messages)
    for span, batch in in_batches(messages):
        scores = _Scores(model, labels, batch, allowed, accounts[span], calibration)
        yield from (Scored(scores, number) for number in range(batch.count))


class _Scores:
    """Of one batch. Each array has an entry, or a row, for each message. All but the order is worked out on demand."""

    def __init__(
        self,
        model: RankingModel,
        labels: Labels,
        batch: Batch,
        allowed: Flags,
        accounts: Sequence[str | None],
        calibration: Calibration,
    ) -> None:
        self.model, self._calibration = model, calibration
        self.evidence = model.evidence(batch, labels, allowed)
        candidates = self.evidence.inquiry.candidates
        self._is_candidate, ids = candidates.is_one[:, :-1], candidates.labels[:, :-1]

        by_account = {account: labels.penalties(model.history, account) for account in set(accounts)}
        penalties = np.where(
            self._is_candidate, [by_account[its][row] for its, row in zip(accounts, ids, strict=True)], np.inf
        )
        # What counts against all candidates counts against none.
        self._penalties = penalties - penalties.min(axis=1, keepdims=True, initial=np.inf)
        self._if_filed = self._if_filed_by(model.adapted.ranker)
        self.order = np.lexsort((labels.prepared(_places_by_path)[ids], -self._if_filed, ~self._is_candidate))
        """The candidates' positions, the best first."""

    @cached_property
    def first_labels(self) -> Ints:
        return self.evidence.inquiry.candidates.labels[self._firsts]

    @cached_property
    def precedents(self) -> Precedents:
        return Precedents(self.evidence.inquiry, self.model.unfiled, self.first_labels)

    @cached_property
    def judge_inputs(self) -> Inputs:
        """For the shipped judge."""
        is_unchanged = self.model.adapted.ranker is self.model.shipped.ranker
        return self._judge_inputs(self._if_filed if is_unchanged else self._if_filed_by(self.model.shipped.ranker))

    @cached_property
    def cautious(self) -> Floats:
        return self.model.shipped.judge.log_odds(self.judge_inputs)

    @cached_property
    def adjustments(self) -> Floats:
        departure = self.model.adapted.judge.log_odds(self._judge_inputs(self._if_filed)) - self.cautious
        adjustments: Floats = departure * np.where(departure > 0, self.model.trust, _DOUBT_FOLLOWED)
        return adjustments

    @cached_property
    def are_familiar(self) -> Flags:
        return are_familiar(self._signs, self._alike)

    @cached_property
    def habits(self) -> list[Habit | None]:
        return habits_of_passing_over(self._alike)

    @cached_property
    def probabilities(self) -> Floats:
        """What is doubted of the first label is doubted of the others. They never share more than it leaves."""
        if_filed = self._if_filed[self._firsts]
        judged = self._calibration.probabilities(self.first_labels, self.cautious, self.adjustments)
        # The judge may find the ranker too modest, but by no more than twice its odds.
        twice_the_odds = 2 * if_filed / (1 + if_filed)
        highest = highest_probabilities(self.evidence, self.order[:, 0], self._signs, self._alike)
        first = np.min([judged, twice_the_odds, highest], axis=0) * (1 - SURPRISES)
        share_of_others = np.minimum(first / if_filed, (1 - first) / (1 - if_filed + 1e-9)).clip(max=1)
        probabilities: Floats = self._if_filed * share_of_others[:, None]
        probabilities[self._firsts] = first
        return probabilities

    @property
    def _firsts(self) -> tuple[Ints, Ints]:
        """Picks each message's first candidate from a table."""
        return np.arange(len(self.order)), self.order[:, 0]

    @cached_property
    def _alike(self) -> Alike:
        return Alike(self.precedents)

    @cached_property
    def _signs(self) -> Signs:
        return signs_of(self.precedents, self._alike)

    def _judge_inputs(self, if_filed: Floats) -> Inputs:
        return judge_inputs(self.evidence, if_filed, self.order[:, 0], self._signs)

    def _if_filed_by(self, ranker: Ranker) -> Floats:
        return ranker.probabilities(ranker.scores(self.evidence.inputs) - self._penalties)


class Scored:
    """The candidates for one message."""

    def __init__(self, scores: _Scores, number: int) -> None:
        self._scores, self._number = scores, number
        self.evidence = scores.evidence.about(number)
        self.features = self.evidence.features
        self._rows = scores.order[number, : len(self.evidence.labels)]

    def order(self, limit: int) -> list[int]:
        """The ids of the best labels."""
        ids: list[int] = self.evidence.labels[self._rows[:limit]].tolist()
        return ids

    def probabilities(self, limit: int) -> list[float]:
        """In that order."""
        return self._scores.probabilities[self._number, self._rows[:limit]].tolist() if len(self._rows) else []

    def explanations(self, message: Message, limit: int) -> list[Explanation]:
        """In that order."""
        if not len(self._rows):
            return []
        grounds = Grounds(message, self.evidence, cache(partial(self._scores.precedents.count_sharing, self._number)))
        return explain(grounds, self._rows[:limit].tolist(), self._scores.model.adapted.ranker)

    @property
    def usually(self) -> Habit | None:
        """What the user does with such mail, where that is likelier than filing it."""
        is_unlikely = len(self._rows) and self._scores.probabilities[self._number].sum() < 0.5
        return self._scores.habits[self._number] if is_unlikely else None

    @property
    def claim(self) -> Claim | None:
        """For the first label."""
        if not len(self._rows):
            return None
        scores, at = self._scores, self._number
        return Claim(
            self.first_label, float(scores.cautious[at]), float(scores.adjustments[at]), bool(scores.are_familiar[at])
        )

    @property
    def first_label(self) -> int:
        return int(self._scores.first_labels[self._number])

    @property
    def judge_inputs(self) -> Inputs:
        """For the shipped judge."""
        table, names = self._scores.judge_inputs
        return Inputs(table[[self._number]], names)


def _places_by_path(paths: Mapping[int, str]) -> Ints:
    """For each label id. Labels that score the same stand in the order of their paths."""
    places = np.zeros(max(paths, default=0) + 1, int)
    places[sorted(paths, key=paths.__getitem__)] = np.arange(len(paths))
    return places
