"""Finds and hashes the words of many texts at once, with no Python loop over words."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailmind.arrays import Flags, Ints

# Single letters say nothing, though single digits do. Longer words are encoded data or tracking links.
_SHORTEST, _LONGEST = 2, 30
_STEM = 5

_GAP, _LETTER, _UNSPACED = 0, 1, 2
# Thai and Lao, Myanmar, Khmer, kana, and the Han blocks are written without spaces.
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x0F00),
    (0x1000, 0x10A0),
    (0x1780, 0x1800),
    (0x3040, 0x3100),
    (0x3400, 0xA000),
    (0xF900, 0xFB00),
)
_BASE = 0x9E3779B1  # any odd number will do: it has an inverse modulo 2**32


class Words(NamedTuple):
    """One entry per word, in order. Positions count characters of `folded`, the texts joined."""

    hashes: NDArray[np.uint32]
    stems: NDArray[np.uint32]
    """Hashes of the first letters, which join most inflections in most languages. Numbers stay whole."""
    text_numbers: Ints
    starts: Ints
    ends: Ints
    folded: str
    text_starts: Ints
    """One entry per text."""

    def spelled(self) -> list[str]:
        return [self.folded[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]


def fold(text: str) -> str:
    """One spelling for upper and lower case, and for composed and decomposed accents."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()


def find_words(texts: Sequence[str]) -> Words:
    """Words are runs of letters and digits. Text without spaces gives each pair of characters."""
    folded = [fold(text) for text in texts]
    joined = " ".join(["", *folded, ""])
    characters = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    classes = _character_classes().take(characters, mode="clip")

    starts, ends = _runs(classes == _LETTER)
    numeric = characters[starts] <= ord("9")
    sensible = ((ends - starts >= _SHORTEST) | numeric) & (ends - starts <= _LONGEST)
    unspaced = classes == _UNSPACED
    pairs = np.flatnonzero(unspaced[:-1] & unspaced[1:])
    starts = np.concatenate([starts[sensible], pairs])
    ends = np.concatenate([ends[sensible], pairs + 2])
    if len(pairs):
        in_order = np.argsort(starts)
        starts, ends = starts[in_order], ends[in_order]

    text_starts = np.cumsum([1, *(len(text) + 1 for text in folded)])
    text_numbers = np.repeat(np.arange(len(folded)), np.diff(starts.searchsorted(text_starts)))
    stem_ends = np.where(characters[starts] <= ord("9"), ends, np.minimum(ends, starts + _STEM))
    hashes, stems = _hashes(characters, starts, np.array([ends, stem_ends]))
    return Words(hashes, stems, text_numbers, starts, ends, joined, text_starts[:-1])


def scramble(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Spread every input bit over the result, so that a hash can be shortened."""
    values = (values ^ (values >> 16)) * np.uint32(0x85EBCA6B)
    values = (values ^ (values >> 13)) * np.uint32(0xC2B2AE35)
    values ^= values >> 16
    return values


def _runs(inside: Flags) -> tuple[Ints, Ints]:
    edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
    return edges[0::2], edges[1::2]


def _hashes(characters: NDArray[np.uint32], starts: Ints, ends: Ints) -> NDArray[np.uint32]:
    """A polynomial hash of each span, as a difference of running sums shifted back to its start."""
    powers, inverses = _powers(len(characters).bit_length())
    sums = np.cumsum(characters * powers[: len(characters)], dtype=np.uint32)
    return scramble((sums[ends - 1] - sums[starts - 1]) * inverses[starts])


@cache
def _powers(bits: int) -> NDArray[np.uint32]:
    bases = np.array([[_BASE], [pow(_BASE, -1, 1 << 32)]], np.uint32)
    return np.cumprod(np.broadcast_to(bases, (2, 1 << bits)), axis=1, dtype=np.uint32)


@cache
def _character_classes() -> NDArray[np.uint8]:
    # Marks belong to words: Hindi and Thai write vowels with them. Variation selectors follow emoji.
    letters = [unicodedata.category(chr(point))[0] in "LNM" for point in range(0xFE00)]
    classes = np.array([*letters, _GAP], np.uint8)
    for first, stop in _UNSPACED_SCRIPTS:
        classes[first:stop] *= _UNSPACED
    return classes
