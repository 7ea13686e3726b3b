"""Messages as TF-IDF vectors, for the linear models."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.mail.features import Features
from mailmind.mail.terms import LOWEST_TERMS, Kind, as_terms, kinds_of

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The writer's own words count again, by how often they are used. They borrow the bits of a kind that is left out.
_OWN_WORD = Kind.NUMBER
# A prime, so that one word has a column of its own in each kind.
_COLUMNS = 262_139
# A word that more than this share of the messages have is multiplied faster in a dense matrix.
_COMMON = 0.03


class Shares(NamedTuple):
    """Each kind of words has a share of a message's weight, however many of them there are. In the order of Kind."""

    addresses: float
    subject: float
    body: float
    opening: float
    own_words: float


@dataclass(frozen=True)
class Texts:
    """Some messages' words, as rows of a sparse matrix. Each row has a length of 1."""

    lengths: Ints = field(default_factory=lambda: np.zeros(0, int))
    columns: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """Those of all messages' words, end to end."""
    weights: Floats = field(default_factory=lambda: np.zeros(0, np.float16))
    """One for each of `columns`."""

    @classmethod
    def of(cls, messages: Sequence[Features], rarity: Floats, shares: Shares) -> "Texts":
        """`rarity` has a weight for each column."""
        each_terms, each_counts = zip(*map(_words_of, messages), strict=True)
        lengths, terms = np.array(list(map(len, each_terms))), np.concatenate(each_terms)
        kinds, columns = kinds_of(terms).astype(int), (terms % _COLUMNS).astype(np.int32)
        weights = rarity[columns] * (1 + np.log(np.concatenate(each_counts), dtype=np.float32))
        # A bag is one message's words of one kind.
        bags = np.arange(len(messages)).repeat(lengths) * len(shares) + kinds
        weights *= np.sqrt(np.array(shares)[kinds] / np.bincount(bags, weights**2).clip(min=1e-9)[bags])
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


def column_frequencies(messages: Sequence[Features]) -> Ints:
    """How many of the messages have each column's word."""
    terms = np.concatenate([_words_of(features)[0] for features in messages])
    frequencies: Ints = np.bincount(terms % _COLUMNS, minlength=_COLUMNS).clip(max=len(messages))
    return frequencies


def _words_of(features: Features) -> tuple[Ints, Ints]:
    """The terms of the kinds in Shares, and how often each counts."""
    once = features.terms[: features.terms.searchsorted(LOWEST_TERMS[_OWN_WORD])]
    own, counts = features.own_words()
    return np.append(once, as_terms(_OWN_WORD, own)), np.append(np.ones(len(once), np.uint8), counts)
