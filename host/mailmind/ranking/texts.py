"""Messages as TF-IDF vectors, for the linear models."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints, owners_by_lengths, sparse_rows
from mailmind.mail.features import Features
from mailmind.mail.terms import LOWEST_TERMS, Kind, Terms, as_terms, kinds_of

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


class Counted(NamedTuple):
    """Some messages' words of the kinds in Shares, end to end."""

    lengths: Ints
    """One for each message."""
    kinds: Ints
    columns: Ints
    counts: Ints

    @classmethod
    def of(cls, messages: Sequence[Features]) -> "Counted":
        parts, own_counts = [], []
        for features in messages:
            own, counts = features.own_words()
            parts += [features.terms[: features.terms.searchsorted(LOWEST_TERMS[_OWN_WORD])], own]
            own_counts.append(counts)
        lengths, terms = np.array(list(map(len, parts))), np.concatenate(parts)
        is_own, counts = np.tile([False, True], len(messages)).repeat(lengths), np.ones(len(terms), np.uint8)
        terms[is_own], counts[is_own] = as_own_words(terms[is_own]), np.concatenate(own_counts)
        return cls(
            lengths[::2] + lengths[1::2], kinds_of(terms).astype(int), columns_of(terms).astype(np.int32), counts
        )

    def frequencies(self) -> Ints:
        """How many of the messages have each column's word."""
        frequencies: Ints = np.bincount(self.columns, minlength=_COLUMNS).clip(max=len(self.lengths))
        return frequencies


@dataclass(frozen=True)
class Texts:
    """Some messages' words, as rows of a sparse matrix. Each row has a length of 1."""

    lengths: Ints = field(default_factory=lambda: np.zeros(0, int))
    columns: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """Those of all messages' words, end to end."""
    weights: Floats = field(default_factory=lambda: np.zeros(0, np.float16))
    """One for each of `columns`."""

    @classmethod
    def of(cls, words: Counted, rarity: Floats, shares: Shares) -> "Texts":
        """`rarity` has a weight for each column."""
        lengths, kinds, columns, counts = words
        weights = rarity.take(columns) * (1 + np.log(counts, dtype=np.float32))
        # A bag is one message's words of one kind.
        bags = owners_by_lengths(lengths) * len(shares) + kinds
        weights *= np.sqrt(np.array(shares)[kinds] / np.bincount(bags, weights**2).clip(min=1e-9)[bags])
        return cls(lengths, columns, weights.astype(np.float16))

    @cached_property
    def matrix(self) -> "csr_array":
        return sparse_rows(self.lengths, self.columns, self.weights.astype(np.float32), _COLUMNS)

    def similarities(self, others: "Texts") -> Floats:
        """A row for each of `others`, and a column for each of these."""
        # Only the words that they have are gone through, and a dense matrix is several times as quick as a sparse one.
        columns, places = np.unique(others.columns, return_inverse=True)
        theirs = sparse_rows(others.lengths, places, others.weights.astype(np.float32), len(columns)).T.toarray("C")
        similarities: Floats = (self._by_column[:, columns] @ theirs).T
        return similarities

    @cached_property
    def _by_column(self) -> "csr_array":
        return self.matrix.tocsc()

    def similarities_among_themselves(self) -> Floats:
        frequencies = np.bincount(self.columns)
        is_common = frequencies > _COMMON * len(self.lengths)
        common = self.matrix[:, np.flatnonzero(is_common)].toarray()
        rare = self.matrix[:, np.flatnonzero(~is_common & (frequencies > 0))]
        similarities: Floats = common @ common.T + (rare @ rare.T).toarray()
        return similarities


def columns_of(terms: Ints) -> Ints:
    return terms % _COLUMNS


def as_own_words(terms: Terms) -> Terms:
    return as_terms(_OWN_WORD, terms)
