"""A linear model of where words go: softmax regression on TF-IDF, with one output for each label.

It is kept in its dual form, as the learned messages and a vote of each for every label. So it takes no room for each
pair of word and label, more messages are learned by voting against what it still gets wrong, and a forgotten message
takes its words with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.mail.features import Features
from mailmind.ranking.history import Filing
from mailmind.ranking.texts import Counted, Shares, Texts

# Fitting costs the square of the first.
_FITTED_FILINGS, _FRESH_FILINGS, _LEARNED_AT_ONCE = 2000, 600, 200
# These measure best, but half or double of any one changes top-1 by about half a point.
_SHARES = Shares(addresses=0.18, subject=0.16, body=0.32, opening=0.16, own_words=0.18)
_ROUNDS_OF_A_FIT, _BATCH, _RATE, _DAMPING = 5, 32, 8, 0.5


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
        words = Counted.of([filing.features for filing in filings])
        # The root of the usual inverse document frequency is half a point better than the whole of it.
        rarity = np.sqrt(np.log((len(filings) + 1) / (words.frequencies() + 1), dtype=np.float32) + 0.5).astype(
            np.float16
        )
        return cls(rarity, *cls(rarity)._voters_for(filings, words, _ROUNDS_OF_A_FIT))

    @property
    def is_outgrown(self) -> bool:
        return len(self.fresh.ids) > len(self.fitted.ids) / 4

    def learn(self, filings: Sequence[Filing]) -> "LinearModel":
        if not filings or not len(self.rarity):
            return self
        filings = filings[-_LEARNED_AT_ONCE:]
        labels, voters = self._voters_for(filings, Counted.of([filing.features for filing in filings]), rounds=1)
        fresh = self.fresh.followed_by(voters)
        newest = np.arange(len(fresh.ids))[::-1] < _FRESH_FILINGS
        return replace(self, labels=labels, fresh=fresh.only(newest))

    def forget(self, filing_ids: Sequence[int]) -> "LinearModel":
        fitted, fresh = (voters.only(~np.isin(voters.ids, filing_ids)) for voters in (self.fitted, self.fresh))
        return replace(self, fitted=fitted, fresh=fresh)

    def predict(self, messages: Sequence[Features], in_use: Flags) -> Floats:
        """Scores and probabilities, each with a row for each message. Only label ids that are `in_use` have any."""
        by_label = np.zeros((2, len(messages), len(in_use)), np.float32)
        labels = np.array(self.labels, int)
        if (is_known := np.append(in_use, False).take(labels, mode="clip")).any():
            scores = self._scores(Texts.of(Counted.of(messages), self.rarity, _SHARES), len(labels))[:, is_known]
            by_label[..., labels[is_known]] = scores, _softmax(scores)
        return by_label

    def _scores(self, asked: Texts, label_count: int) -> Floats:
        return self.fitted.scores(asked, label_count) + self.fresh.scores(asked, label_count)

    def _voters_for(self, filings: Sequence[Filing], words: Counted, rounds: int) -> tuple[list[int], Voters]:
        """The outputs' labels, and the votes that these filings need in addition to those of all before."""
        labels = list(dict.fromkeys([*self.labels, *(filing.label for filing in filings)]))
        texts = Texts.of(words, self.rarity, _SHARES)
        answers = np.equal.outer([filing.label for filing in filings], labels).astype(np.float32)
        votes = _descend(texts.similarities_among_themselves(), self._scores(texts, len(labels)), answers, rounds)
        return labels, Voters(np.array([filing.id for filing in filings]), texts, votes.astype(np.float16))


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
