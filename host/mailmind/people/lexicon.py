"""The bag-of-words scorer, after Joy's "Email Relationship Classifier": class counts for each word, on each side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from mailmind.arrays import Floats, Ints, run_starts
from mailmind.formats import FORMAT, Format
from mailmind.mail.features import own_terms
from mailmind.mail.terms import (
    Terms,
)
from mailmind.people.classes import BUILT_IN, Classes
from mailmind.people.prior import prior_counts

# An edit is a difference, and sums of these must still fit 32-bit floats.
_Count = Annotated[float, Field(ge=-1e15, le=1e15, allow_inf_nan=False)]
Cells = dict[str, tuple[dict[str, _Count], dict[str, _Count]]]
"""By word, a sender row and a recipient row, each by class."""

ALL_WORDS = "*"
"""The entry that counts every word."""

# Each class starts as if it had used each word this often, just as everyone does.
_SMOOTHING = 2
# A few people's habits are not their class's. Taking all that confirmations teach at face value costs 8 points of
# accuracy on the other people. Taking only what passes this weight costs none.
_CHANCE = 1.5


class Bag(NamedTuple):
    terms: Terms
    counts: Floats | Ints

    @classmethod
    def pooled(cls, bags: Iterable[tuple[Terms, Floats | Ints]]) -> "Bag":
        """The counts added up, with each term once and in order."""
        bags = [cls(np.zeros(0, np.uint32), np.zeros(0)), *bags]
        terms, counts = np.concatenate([terms for terms, _ in bags]), np.concatenate([counts for _, counts in bags])
        order = np.argsort(terms)
        starts = run_starts(terms[order])
        return cls(terms[order[starts]], np.add.reduceat(counts[order], starts))

    def counts_of(self, terms: Terms) -> Floats:
        """Of a pooled bag."""
        if not len(self.terms):
            return np.zeros(len(terms))
        places = self.terms[:-1].searchsorted(terms)
        return np.where(self.terms[places] == terms, self.counts[places], 0.0)


class Lesson(NamedTuple):
    """Words that someone of a class wrote, or that were written to them."""

    bag: Bag
    side: int
    label: str


@dataclass(frozen=True)
class OwnWords:
    """The part of the lexicon that the user made."""

    format: Format = FORMAT
    trained: Cells = field(default_factory=dict)
    """From labelled messages. Each count also counts in part for the classes that its class implies."""
    adjusted: Cells = field(default_factory=dict)
    """What editing or importing has added or taken away."""


class Lexicon:
    def __init__(
        self, classes: Classes, own: OwnWords, lessons: Sequence[Lesson] = (), usual: Bag | None = None
    ) -> None:
        """`usual` is a sample of all the user's mail, which tells a class's words from everyone's."""
        self.classes = classes
        prior_words, prior = prior_counts()
        self.words = list(dict.fromkeys([ALL_WORDS, *prior_words, *own.trained, *own.adjusted]))
        """Those known by their spelling. Stored mail gives only hashes."""
        self._spelled = dict(zip(self.words, own_terms(self.words).tolist(), strict=True))
        from_mail = Bag.pooled([*(lesson.bag for lesson in lessons), *([usual] if usual else [])])
        self._terms = np.union1d(np.array(list(self._spelled.values()), np.uint32), from_mail.terms)
        self._columns = classes.columns
        (self._all_words_row,) = self._rows_of_words([ALL_WORDS])

        # By term, side and class. A trained count also counts in part for the classes that its class implies.
        self._counts = self._as_array(own.trained) @ classes.implies.astype(np.float32) + self._as_array(own.adjusted)
        # By term: how often anyone has used it. The shipped counts are left out, since nobody wrote them.
        self._uses = self._counts.clip(min=0).sum(axis=(1, 2))
        self._uses[self._terms.searchsorted(from_mail.terms)] += from_mail.counts
        self._uses[self._all_words_row] += from_mail.counts.sum()

        # The built-in classes that the user has kept come first among the columns.
        is_kept = [id_ in self._columns for id_ in BUILT_IN]
        self._counts[self._rows_of_words(prior_words), :, : sum(is_kept)] += prior[:, :, is_kept]

        self._counts_before_lessons = self._counts.clip(min=0) if lessons else None
        for lesson in lessons:
            self._add(lesson)
        self._counts.clip(min=0, out=self._counts)

    def _add(self, lesson: Lesson) -> None:
        share_of_each_class = self.classes.implies[self._columns[lesson.label]]
        rows = self._terms.searchsorted(lesson.bag.terms)
        self._counts[rows, lesson.side] += np.outer(lesson.bag.counts, share_of_each_class)
        self._counts[self._all_words_row, lesson.side] += lesson.bag.counts.sum() * share_of_each_class

    def _as_array(self, table: Cells) -> Floats:
        """By term, side and class. One more row of zeros stands for every unknown word."""
        array = np.zeros((len(self._terms) + 1, 2, len(self._columns)), np.float32)
        for row, sides in zip(self._rows_of_words(table).tolist(), table.values(), strict=True):
            for side, by_class in enumerate(sides):
                for label in by_class.keys() & self._columns.keys():
                    array[row, side, self._columns[label]] += by_class[label]
        return array

    def _rows_of_words(self, words: Iterable[str]) -> Ints:
        return self._terms.searchsorted(np.array([self._spelled[word] for word in words], np.uint32))

    def known_among(self, terms: Terms) -> tuple[Ints, Terms, Ints]:
        """The places of the known terms, those terms once each, and for each place which of them it has."""
        rows = self._rows(terms)
        places = np.flatnonzero(rows < len(self._terms))
        is_used = np.bincount(rows[places], minlength=len(self._terms)) > 0
        return places, self._terms[is_used], (is_used.cumsum() - 1)[rows[places]]

    def counts(self, terms: Terms) -> Floats:
        """By term, side and class."""
        return self._counts[self._rows(terms)]

    def weights(self, terms: Terms) -> Floats:
        """The logarithm of how much more often each class uses each term than its share of all mail would explain."""
        rows = self._rows(terms)
        weights = self._weights(self._counts, rows)
        if self._counts_before_lessons is not None:
            from_lessons = weights - self._weights(self._counts_before_lessons, rows)
            weights -= from_lessons.clip(-_CHANCE, _CHANCE)
        return weights

    def score(self, bag: Bag, raw_sum: bool = False) -> Floats:
        """The share of each class on each side. `raw_sum` is the post's way, where common words elect a large class."""
        if raw_sum:
            sums = np.tensordot(bag.counts, self.counts(bag.terms), 1) + 1e-9
        else:
            # Words are not independent, so a long message is not as sure as their product.
            logs = np.tensordot(bag.counts, self.weights(bag.terms), 1) / np.sqrt(1 + bag.counts.sum() / 20)
            sums = np.exp(logs - logs.max(axis=1, keepdims=True))
        shares: Floats = sums / sums.sum(axis=1, keepdims=True)
        return shares

    def ranked(self, shares: Floats) -> list[tuple[str, float]]:
        """One side's shares with their classes, best first."""
        return [(self.classes.ids[column], float(shares[column])) for column in np.argsort(-shares, kind="stable")]

    def _weights(self, counts: Floats, rows: Ints) -> Floats:
        # By term, side and class: its uses, shared out as all words are.
        expected = self._uses[rows, None, None] * counts[self._all_words_row] / (self._uses[self._all_words_row] + 1)
        weights: Floats = np.log((counts[rows] + _SMOOTHING) / (expected + _SMOOTHING))
        return weights

    def _rows(self, terms: Terms) -> Ints:
        rows = self._terms[:-1].searchsorted(terms)
        return np.where(self._terms[rows] == terms, rows, len(self._terms))
