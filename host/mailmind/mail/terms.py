"""A term is one thing about a message, such as a word of its subject, in 32 bits: a kind in four, and a hash.

Only this module knows the bits. The kind comes first, so sorted terms stand kind by kind. Terms are stored, and
changing how one is made changes the store's format (docs/architecture.md).
"""

import zlib
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mailmind.arrays import Ints

Terms = NDArray[np.uint32]
OwnedTerms = Ints
"""Each has its message's number above its 32 bits, so that one sort orders a whole batch by message and term."""

_TERM_BITS, _HASH_BITS = 32, 28
_HASH_MASK = (1 << _HASH_BITS) - 1


class Kind(IntEnum):
    ADDRESS_WORD = 0
    SUBJECT_WORD = 1
    BODY_WORD = 2
    OPENING = 3
    """Stems and pairs of stems of the subject and the first lines, which quoted mail and footers do not reach."""
    NUMBER = 4
    """A case, ticket or order number."""
    SENDER = 5
    ORGANIZATION = 6
    PARTICIPANT = 7
    AUDIENCE = 8
    """The mailing list, or else the whole set of participants."""
    TOPIC = 9
    """The subject without reply prefixes."""
    THREAD = 10
    """The message's own id, and each that it refers to."""
    CUE = 11
    """What shows the relationship: a greeting, a signature, a phrase."""


WORD_KINDS = (Kind.ADDRESS_WORD, Kind.SUBJECT_WORD, Kind.BODY_WORD)
BAG_KINDS = (*WORD_KINDS, Kind.OPENING, Kind.NUMBER)
"""Two messages are alike by how many of these they share. The other kinds match as a whole."""

LOWEST_TERMS: Terms = np.array([kind << _HASH_BITS for kind in range(len(Kind) + 1)], np.uint32)
"""By kind, and one more for the end. Searching sorted terms for these finds where each kind begins."""


def term(kind: Kind, value: str) -> int:
    """The term for a value that counts as a whole, such as an address."""
    return (kind << _HASH_BITS) | (zlib.crc32(value.encode()) & _HASH_MASK)


def whole_terms(kinds: Ints, values: list[str]) -> Terms:
    """What `term` gives for each."""
    return as_terms(kinds, np.array(list(map(zlib.crc32, map(str.encode, values))), np.uint32))


def as_terms(kinds: Kind | Ints, hashes: Terms) -> Terms:
    """With one kind for all, or one for each. Terms may stand in for the hashes, and then change their kind."""
    terms: Terms = LOWEST_TERMS[kinds] | hashes_of(hashes)
    return terms


def kind_of(one: int) -> int:
    """As a plain number, because making a Kind takes ten times as long."""
    return one >> _HASH_BITS


def kinds_of(terms: Terms) -> Ints:
    return terms >> _HASH_BITS


def hashes_of(terms: Terms) -> Terms:
    return terms & np.uint32(_HASH_MASK)


def with_owners(owners: Ints, terms: Terms | Ints) -> OwnedTerms:
    return (owners << _TERM_BITS) | terms


def owners_of(owned: OwnedTerms) -> Ints:
    return owned >> _TERM_BITS


def without_owners(owned: OwnedTerms) -> Terms:
    return owned.astype(np.uint32)
