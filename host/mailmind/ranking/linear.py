"""A linear model of where words go: softmax regression on TF-IDF, with one output for each label.

It is kept in its dual form, as the learned messages and a vote of each for every label. So it takes no room for each
pair of word and label, more messages are learned by voting against what it still gets wrong, and a forgotten message
takes its words with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.mail.features import Features
from mailmind.mail.terms import (
    LOWEST_TERMS,
    Kind,
    as_terms,
    kinds_of,
)
from mailmind.ranking.history import Filing

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Fitting costs the square of the first.
_FITTED_FILINGS, _FRESH_FILINGS, _LEARNED_AT_ONCE = 2000, 600, 200
# The writer's own words count again, by how often they are used. They borrow the bits of a kind that is left out.
_OWN_WORD = Kind.NUMBER
# Each kind of words has a share of a message's weight, however many of them there are. These measure best, but half
# or double of any one changes top-1 by about half a point.
_SHARES = {Kind.ADDRESS_WORD: 0.18, Kind.SUBJECT_WORD: 0.16, Kind.BODY_WORD: 0.32, Kind.OPENING: 0.16, _OWN_WORD: 0.18}
# A prime, so that one word has a column of its own in each kind.
_COLUMNS = 262_139
_ROUNDS_OF_A_FIT, _BATCH, _RATE, _DAMPING = 5, 32, 8, 0.5
# A word that more than this share of the messages have is multiplied faster in a dense matrix.
_COMMON = 0.03


@dataclass(frozen=True)
class Texts:
    """Some messages' words, as rows of a sparse matrix. Each row has a length of 1."""

    lengths: Ints = field(default_factory=lambda: np.zeros(0, int))
    columns: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """Those of all messages' words, end to end."""
    weights: Floats = field(default_factory=lambda: np.zeros(0, np.float16))
    """One for each of `columns`."""

    @classmethod
    def of(cls, messages: Sequence[Features], rarity: Floats) -> "Texts":
        each_terms, each_counts = zip(*map(_words_of, messages), strict=True)
        lengths, terms = np.array(list(map(len, each_terms))), np.concatenate(each_terms)
        kinds, columns = kinds_of(terms).astype(int), (terms % _COLUMNS).astype(np.int32)
        weights = rarity[columns] * (1 + np.log(np.concatenate(each_counts), dtype=np.float32))
        # A bag is one message's words of one kind.
        bags = np.arange(len(messages)).repeat(lengths) * len(_SHARES) + kinds
        weights *= np.sqrt(np.array(list(_SHARES.values()))[kinds] / np.bincount(bags, weights**2)[bags])
        return cls(lengths, columns, weights.astype(np.float16))

    @cached_property
    def matrix(self) -> "csr_array":
        # Imported here, because it takes a tenth of a second and most commands never need it.
        from scipy.sparse import csr_array

        bounds = np.append(0, self.lengths.cumsum()).astype(np.int32)
        return csr_array((self.weights.astype(np.float32), self.columns, bounds), shape=(len(self.lengths), _COLUMNS))

    def similarities(self, others: "Texts") -> Floats:
        """A row for each of `others`, and a column for each of these."""
        starts = others.lengths.cumsum()[:-1]
        similarities = []
        # A sparse matrix times a dense row is several times as quick as times a sparse one.
        for columns, weights in zip(np.split(others.columns, starts), np.split(others.weights, starts), strict=True):
            row = np.zeros(_COLUMNS, np.float32)
            np.add.at(row, columns, weights.astype(np.float32))
            similarities.append(self.matrix @ row)
        return np.array(similarities)

    def similarities_among_themselves(self) -> Floats:
        frequencies = np.bincount(self.columns)
        is_common = frequencies > _COMMON * len(self.lengths)
        common = self.matrix[:, np.flatnonzero(is_common)].toarray()
        rare = self.matrix[:, np.flatnonzero(~is_common & (frequencies > 0))]
        similarities: Floats = common @ common.T + (rare @ rare.T).toarray()
        return similarities


@dataclass(frozen=True)
class Voters:
    """Learned messages, oldest first."""

    ids: Ints = field(default_factory=lambda: np.zeros(0, int))
    texts: Texts = field(default_factory=Texts)
    votes: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float16))
    """A row for each message, and a column for each of the labels that the model had by then."""

    def scores(self, asked: Texts, label_count: int) -> Floats:
        """A row for each message. Each voter counts as much as it resembles that message."""
        scores = np.zeros((len(asked.lengths), label_count), np.float32)
        if len(self.ids):
            scores[:, : self.votes.shape[1]] = self.texts.similarities(asked) @ self._quick_votes
        return scores

    def only(self, kept: Flags) -> "Voters":
        if kept.all():
            return self
        texts, of_kept = self.texts, kept.repeat(self.texts.lengths)
        texts = Texts(texts.lengths[kept], texts.columns[of_kept], texts.weights[of_kept])
        return Voters(self.ids[kept], texts, self.votes[kept])

    def followed_by(self, later: "Voters") -> "Voters":
        texts = Texts(
            np.append(self.texts.lengths, later.texts.lengths),
            np.append(self.texts.columns, later.texts.columns),
            np.append(self.texts.weights, later.texts.weights),
        )
        widened = np.pad(self.votes, ((0, 0), (0, later.votes.shape[1] - self.votes.shape[1])))
        return Voters(np.append(self.ids, later.ids), texts, np.vstack([widened, later.votes]))

    @cached_property
    def _quick_votes(self) -> Floats:
        """Half floats save room, but are slow to multiply."""
        return self.votes.astype(np.float32)


@dataclass(frozen=True)
class LinearModel:
    rarity: Floats = field(default_factory=lambda: np.zeros(0, np.float16))
    """By column, at the time of the fit. Before the first there is none, and the model says nothing."""
    labels: list[int] = field(default_factory=list)
    """The label id of each output."""
    fitted: Voters = field(default_factory=Voters)
    fresh: Voters = field(default_factory=Voters)
    """The latest filings since the fit."""

    @classmethod
    def fit(cls, filings: Sequence[Filing]) -> "LinearModel":
        """`filings` come oldest first."""
        if not (filings := filings[-_FITTED_FILINGS:]):
            return cls()
        terms = np.concatenate([_words_of(filing.features)[0] for filing in filings])
        frequencies = np.bincount(terms % _COLUMNS, minlength=_COLUMNS).clip(max=len(filings))
        # The root of the usual inverse document frequency is half a point better than the whole of it.
        rarity = np.sqrt(np.log((len(filings) + 1) / (frequencies + 1), dtype=np.float32) + 0.5).astype(np.float16)
        return cls(rarity, *cls(rarity)._voters_for(filings, _ROUNDS_OF_A_FIT))

    @property
    def is_outgrown(self) -> bool:
        return len(self.fresh.ids) > len(self.fitted.ids) / 4

    def learn(self, filings: Sequence[Filing]) -> "LinearModel":
        if not filings or not len(self.rarity):
            return self
        labels, voters = self._voters_for(filings[-_LEARNED_AT_ONCE:], rounds=1)
        fresh = self.fresh.followed_by(voters)
        newest = np.arange(len(fresh.ids))[::-1] < _FRESH_FILINGS
        return replace(self, labels=labels, fresh=fresh.only(newest))

    def forget(self, filing_ids: Sequence[int]) -> "LinearModel":
        fitted, fresh = (voters.only(~np.isin(voters.ids, filing_ids)) for voters in (self.fitted, self.fresh))
        return replace(self, fitted=fitted, fresh=fresh)

    def predict(self, features: Features, in_use: Flags) -> Floats:
        """Two rows, with a score and a probability for each label id. Only labels that are `in_use` have any."""
        by_label = np.zeros((2, len(in_use)))
        if known := [number for number, id_ in enumerate(self.labels) if id_ < len(in_use) and in_use[id_]]:
            (scores,) = self._scores(Texts.of([features], self.rarity), len(self.labels))
            by_label[:, np.take(self.labels, known)] = scores[known], _softmax(scores[known])
        return by_label

    def _scores(self, asked: Texts, label_count: int) -> Floats:
        return self.fitted.scores(asked, label_count) + self.fresh.scores(asked, label_count)

    def _voters_for(self, filings: Sequence[Filing], rounds: int) -> tuple[list[int], Voters]:
        """The outputs' labels, and the votes that these filings need in addition to those of all before."""
        labels = list(dict.fromkeys([*self.labels, *(filing.label for filing in filings)]))
        texts = Texts.of([filing.features for filing in filings], self.rarity)
        answers = np.equal.outer([filing.label for filing in filings], labels).astype(np.float32)
        votes = _descend(texts.similarities_among_themselves(), self._scores(texts, len(labels)), answers, rounds)
        return labels, Voters(np.array([filing.id for filing in filings]), texts, votes.astype(np.float16))


def _words_of(features: Features) -> tuple[Ints, Ints]:
    """The terms of the kinds in _SHARES, and how often each counts."""
    once = features.terms[: features.terms.searchsorted(LOWEST_TERMS[_OWN_WORD])]
    own, counts = features.own_words()
    return np.append(once, as_terms(_OWN_WORD, own)), np.append(np.ones(len(once), np.uint8), counts)


def _descend(similarities: Floats, scores_so_far: Floats, answers: Floats, rounds: int) -> Floats:
    """Votes that lower the cross-entropy. The last two arguments and the result have a row for each message."""
    votes = np.zeros_like(answers)
    shuffled = np.random.default_rng(0).permutation(len(answers))
    batches = [shuffled[start : start + _BATCH] for start in range(0, len(answers), _BATCH)]
    # Like messages in one batch share a correction, or together they would overshoot.
    steps = [np.linalg.inv(similarities[np.ix_(b, b)] + _DAMPING * np.eye(len(b), dtype=np.float32)) for b in batches]
    for _ in range(rounds):
        for batch, step in zip(batches, steps, strict=True):
            errors = answers[batch] - _softmax(scores_so_far[batch] + similarities[batch] @ votes)
            votes[batch] += _RATE * step @ errors
    return votes


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Floats = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities
