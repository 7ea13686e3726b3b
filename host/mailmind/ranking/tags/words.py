"""A ridge regression on TF-IDF for each tag.

A tag often hangs on a few words, which the hundreds of others in a message would drown. So each tag's regression leans
on the words that are far more common with the tag than without. That is worth three points of average precision.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.mail.features import Features
from mailmind.mail.terms import Kind, kind_of
from mailmind.ranking.texts import Counted, Shares, Texts, as_own_words, columns_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The ranker knows the sender, so this leans on the text. Half or double of any constant here costs under a point.
_SHARES = Shares(addresses=0.06, subject=0.09, body=0.45, opening=0.1, own_words=0.3)
_POWER_OF_RARITY, _LEAST_EMPHASIS, _PENALTY = 0.3, 3, 2
_ROUNDS = 15


@dataclass(frozen=True)
class TagWords:
    rarity: Floats
    columns: Ints
    """Those of the words that two messages or more have."""
    weights: Floats
    """A row for each of `columns`, and a column for each tag."""
    base_rates: Floats

    @classmethod
    def fit(cls, messages: Sequence[Features], answers: Floats, weights: Floats) -> "TagWords":
        """`answers` and `weights` have a row for each message, and a column for each tag."""
        words = Counted.of(messages)
        frequencies = words.frequencies()
        is_shared = frequencies > 1
        rarity = (np.log((len(messages) + 1) / (frequencies + 1)) + 0.5) ** _POWER_OF_RARITY * is_shared
        rarity, columns = rarity.astype(np.float32), np.flatnonzero(is_shared)
        texts = Texts.of(words, rarity, _SHARES).matrix[:, columns]

        base_rates = (answers * weights).sum(axis=0) / (weights.sum(axis=0) + 1)
        emphasis = _emphasis(texts, answers, weights, base_rates)
        return cls(rarity, columns, _regress(texts, answers - base_rates, weights, emphasis), base_rates)

    def shares(self, messages: Sequence[Features]) -> Floats:
        """Roughly the share of such mail that has each tag, in a row for each message."""
        texts = Texts.of(Counted.of(messages), self.rarity, _SHARES).matrix[:, self.columns]
        shares: Floats = (texts @ self.weights + self.base_rates).clip(0, 1)
        return shares

    def support(self, terms: Sequence[int], tag: int) -> dict[int, float]:
        """Those of a message's subject and body words that clearly raise the share of the tag in this column."""
        words = np.array([one for one in terms if kind_of(one) in (Kind.SUBJECT_WORD, Kind.BODY_WORD)], np.uint32)
        # A word has one column for being there, and one for how often the writer uses it.
        columns = columns_of(np.array([words, as_own_words(words)]))
        places = self.columns.searchsorted(columns)
        is_known = np.append(self.columns, -1)[places] == columns
        weights = (np.append(self.weights[:, tag], 0)[places] * is_known).sum(axis=0)
        is_telling = weights > weights.max(initial=0) / 2
        return dict(zip(words[is_telling].tolist(), weights[is_telling].tolist(), strict=True))


def _emphasis(texts: "csr_array", answers: Floats, weights: Floats, base_rates: Floats) -> Floats:
    """For each word and tag: chi squared for meeting more often than chance has it, scaled to 1 for an average word."""
    has_word = texts.sign().T
    with_word = has_word @ weights
    expected = with_word * base_rates
    surplus = np.maximum(has_word @ (answers * weights) - expected, 0)
    share_without_word = 1 - with_word / (weights.sum(axis=0) + 1)
    emphasis = surplus**2 / (expected * share_without_word + 1) + _LEAST_EMPHASIS
    scaled: Floats = emphasis / ((texts**2) @ emphasis).mean(axis=0).clip(min=1e-6)
    return scaled


def _regress(texts: "csr_array", targets: Floats, weights: Floats, emphasis: Floats) -> Floats:
    """Each word's weight for each tag. Conjugate gradients solve for all tags at once, which scipy's cannot."""
    by_word, roots = texts.T.tocsr(), np.sqrt(weights)

    def word_weights(votes: Floats) -> Floats:
        found: Floats = emphasis * (by_word @ (roots * votes))
        return found

    def by_tag(left: Floats, right: Floats) -> Floats:
        products: Floats = (left * right).sum(axis=0) + 1e-12
        return products

    # Each of these has a row for each message, and a column for each tag.
    votes, errors = np.zeros_like(targets), roots * targets
    direction = errors
    for _ in range(_ROUNDS):
        effect = roots * (texts @ word_weights(direction)) + _PENALTY * direction
        step = by_tag(errors, errors) / by_tag(direction, effect)
        votes, errors_before, errors = votes + step * direction, errors, errors - step * effect
        direction = errors + by_tag(errors, errors) / by_tag(errors_before, errors_before) * direction
    return word_weights(votes)
