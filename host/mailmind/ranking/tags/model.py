"""The chance of each tag: what the ranker makes of it, with "no tag" as one more label, and what its words say."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.mail.features import Features
from mailmind.mail.message import Message
from mailmind.ranking.batch import Batch, in_batches
from mailmind.ranking.evidence.candidates import MAX_CANDIDATES
from mailmind.ranking.evidence.grounds import Grounds, Reason, quoting
from mailmind.ranking.evidence.matching import Group
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.evidence.table import Evidence
from mailmind.ranking.explaining import explain
from mailmind.ranking.history import Filing, History
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.ranker import Networks
from mailmind.ranking.tags.examples import Example, answers_and_weights, dealt_with
from mailmind.ranking.tags.weighing import TagTrial, Weighing
from mailmind.ranking.tags.words import TagWords

_NO_TAG = 0
_MOST_TAGS = MAX_CANDIDATES - 1
_LEAST_SHARE = 0.08
_VAGUE_REASONS = ("reasonWords", "reasonAddresses", "reasonRecently", "reasonBefore", "reasonNothing")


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
    rows: Ints
    """In the evidence."""
    evidence: Evidence

    def best(self, weighing: Weighing, limit: int | None = None) -> dict[str, float]:
        """Their probabilities, the highest first."""
        probabilities = weighing.probabilities(self.keys, self.signs)
        return {self.keys[at]: float(probabilities[at]) for at in np.argsort(-probabilities, kind="stable")[:limit]}

    def trials(self, number: int, given: Collection[str]) -> list[TagTrial]:
        return [TagTrial(number, key, signs, key in given) for key, signs in zip(self.keys, self.signs, strict=True)]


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

    def score(self, messages: Sequence[Features]) -> Iterator[ScoredTags]:
        for _, batch in in_batches(messages):
            yield from self._score(batch)

    def reasons(self, message: Message, scored: ScoredTags, keys: Sequence[str]) -> list[Reason]:
        evidence = scored.evidence

        @cache
        def count_messages(group: Group) -> int:
            """A message with two tags has two rows."""
            return len(set(self._example_of_each_filing[evidence.inquiry.groups.rows(evidence.number, group)].tolist()))

        grounds = Grounds(message, evidence, count_messages)
        rows = [scored.rows[scored.keys.index(key)] for key in keys]
        reasons = []
        for key, (reason, _) in zip(keys, explain(grounds, rows, self._ranking.shipped.ranker), strict=True):
            # Short of an exact tie, the words weigh more than the ranker does.
            if reason.text_name in _VAGUE_REASONS:
                support = self._words.support(list(grounds.spellings), self.keys.index(key))
                reason = quoting("reasonWords", grounds.most_telling(support)) or reason
            reasons.append(reason)
        return reasons

    def have_words_for(self, tag: str, messages: Sequence[Features]) -> list[bool]:
        """A quick first look, for going through much mail. Without them, a tag is hardly ever likely."""
        if tag not in self.keys or not messages:
            return [False] * len(messages)
        have: list[bool] = (self._words.shares(messages)[:, self.keys.index(tag)] >= _LEAST_SHARE).tolist()
        return have

    def _score(self, batch: Batch) -> Iterator[ScoredTags]:
        history, ranker = self._ranking.history, self._ranking.shipped.ranker
        # A message is no evidence about itself.
        _, themselves = Query(history, batch).copies()
        ranking = replace(self._ranking, history=history.forget(history.ids[themselves].tolist()))
        evidence = ranking.evidence(batch, self._labels, self._labels.exists)

        # Each of these has a row for each message, with an entry for each candidate.
        candidates = evidence.inquiry.candidates
        is_candidate, places_among_keys = candidates.is_one[:, :-1], candidates.labels[:, :-1] - (_NO_TAG + 1)
        scores = np.where(is_candidate, ranker.scores(evidence.inputs), -np.inf)
        if_only_one = ranker.probabilities(scores).clip(1e-6, 0.999)
        words = np.sqrt(np.take_along_axis(self._words.shares(batch.messages), places_among_keys, axis=1))
        by_ranker = np.log(if_only_one / (1 - if_only_one))
        others = map(evidence.column, ("activity share_300", "name body_word"))
        # In the order of Signs.
        signs = np.dstack([np.ones_like(words), words, by_ranker, by_ranker * words, *others])
        for number, places in enumerate(places_among_keys):
            rows = np.flatnonzero(is_candidate[number] & (places >= 0))
            yield ScoredTags([self.keys[at] for at in places[rows]], signs[number, rows], rows, evidence.about(number))


def _labels_of(example: Example, ids: Mapping[str, int]) -> list[int]:
    given = sorted(ids[tag] for tag in example.tags if tag in ids)
    return given if given or example.undecided else [_NO_TAG]
