"""The chance of each tag: what the ranker makes of it, with "no tag" as one more label, and what its words say."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.mail.features import Features
from mailmind.mail.message import Message
from mailmind.ranking.evidence.gather import MAX_CANDIDATES
from mailmind.ranking.evidence.grounds import Grounds, Reason
from mailmind.ranking.evidence.matching import Group
from mailmind.ranking.evidence.table import Evidence
from mailmind.ranking.explaining import explain
from mailmind.ranking.history import Filing, History
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.ranker import Networks, Ranker
from mailmind.ranking.tags.examples import Example, answers_and_weights, dealt_with
from mailmind.ranking.tags.weighing import TagTrial, Weighing
from mailmind.ranking.tags.words import TagWords

_NO_TAG = 0
_MOST_TAGS = MAX_CANDIDATES - 1
_LEAST_SHARE = 0.08


@dataclass(frozen=True)
class Vocabulary:
    """What a model must know beside the mail."""

    labels: Mapping[str, str]
    """By the key of each tag that may be suggested."""
    passing: Mapping[str, int]
    """The tags that are taken off again, each with the time since which that has been seen."""
    me: frozenset[str]


@dataclass(frozen=True)
class ScoredTags:
    keys: list[str]
    """Each array has a row for each."""
    signs: Floats
    _rows: Ints
    """In the evidence."""
    _evidence: Evidence
    _ranker: Ranker
    _example_of_each_filing: Ints

    def best(self, weighing: Weighing, limit: int | None = None) -> dict[str, float]:
        """Their probabilities, the highest first."""
        probabilities = weighing.probabilities(self.keys, self.signs)
        return {self.keys[at]: float(probabilities[at]) for at in np.argsort(-probabilities, kind="stable")[:limit]}

    def trials(self, number: int, given: Collection[str]) -> list[TagTrial]:
        return [TagTrial(number, key, signs, key in given) for key, signs in zip(self.keys, self.signs, strict=True)]

    def reasons(self, message: Message, keys: Sequence[str]) -> list[Reason]:
        grounds = Grounds(message, self._evidence, self._count_messages)
        return [explain(grounds, int(self._rows[self.keys.index(key)]), self._ranker).reason for key in keys]

    def _count_messages(self, group: Group) -> int:
        """A message with two tags has two rows."""
        return len(np.unique(self._example_of_each_filing[self._evidence.inquiry.groups[group]]))


class TagModel:
    """It never changes. Fitting one takes about a second for the most examples that the store gives."""

    def __init__(self, networks: Networks, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        """At least one example must have one of the vocabulary's tags."""
        examples = dealt_with(examples)
        uses = Counter(tag for example in examples for tag in sorted(example.tags))
        self.keys = [key for key, _ in uses.most_common(_MOST_TAGS)]
        ids = {key: id_ for id_, key in enumerate(self.keys, _NO_TAG + 1)}
        self._labels = Labels({_NO_TAG: ""} | {id_: vocabulary.labels[key] for key, id_ in ids.items()}, vocabulary.me)

        pairs = [(number, label) for number, example in enumerate(examples) for label in _labels_of(example, ids)]
        filings = [Filing(row, label, examples[number].features) for row, (number, label) in enumerate(pairs)]
        self._example_of_each_filing = np.array([number for number, _ in pairs])
        self._ranking = replace(RankingModel.new(networks), history=History().learn(filings))

        answers, weights = answers_and_weights(examples, self.keys, vocabulary.passing)
        self._words = TagWords.fit([example.features for example in examples], answers, weights)

    def score(self, messages: Sequence[Features]) -> list[ScoredTags]:
        return list(map(self._score_one, messages, self._words.shares(messages))) if messages else []

    def have_words_for(self, tag: str, messages: Sequence[Features]) -> list[bool]:
        """A quick first look, for going through much mail. Without them, a tag is hardly ever likely."""
        if tag not in self.keys or not messages:
            return [False] * len(messages)
        have: list[bool] = (self._words.shares(messages)[:, self.keys.index(tag)] >= _LEAST_SHARE).tolist()
        return have

    def _score_one(self, features: Features, shares: Floats) -> ScoredTags:
        history, ranker = self._ranking.history, self._ranking.shipped.ranker
        # A message is no evidence about itself.
        itself = history.ids[history.are_copies_of(features, history.ids)].tolist()
        ranking = replace(self._ranking, history=history.forget(itself)) if itself else self._ranking
        evidence = ranking.evidence(features, self._labels, self._labels.exists)

        rows = np.flatnonzero(evidence.labels != _NO_TAG)
        places_among_keys = evidence.labels[rows] - (_NO_TAG + 1)
        if_only_one = ranker.probabilities(ranker.scores(evidence.inputs))[rows].clip(1e-6, 0.999)
        signs = np.column_stack(
            [
                np.ones(len(rows)),
                np.sqrt(shares[places_among_keys]),
                np.log(if_only_one / (1 - if_only_one)),
                evidence.column("name subject_word")[rows],
                evidence.column("name body_word")[rows],
            ]
        )
        keys = [self.keys[place] for place in places_among_keys]
        return ScoredTags(keys, signs, rows, evidence, ranker, self._example_of_each_filing)


def _labels_of(example: Example, ids: Mapping[str, int]) -> list[int]:
    given = sorted(ids[tag] for tag in example.tags if tag in ids)
    return given if given or example.undecided else [_NO_TAG]
