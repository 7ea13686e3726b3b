"""An inverted index from terms to the rows that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Ints, run_starts
from mailmind.mail.terms import (
    Terms,
)

# Segments merge until they hold about this many postings. That bounds the pause and memory of one merge.
_FULL_SEGMENT = 4_000_000


@dataclass(frozen=True)
class Segment:
    """The rows of terms[i] are first_row + offsets[bounds[i]:bounds[i + 1]]."""

    terms: Ints
    bounds: Ints
    first_row: int
    offsets: Ints
    """Nearly always 16 bits wide, which halves the index."""

    @classmethod
    def from_postings(cls, postings: Ints) -> "Segment":
        """A posting is a term in the high 32 bits and a row in the low."""
        postings.sort()
        rows, terms = postings.view("<u4").reshape(-1, 2).T
        starts, first = run_starts(terms), int(rows.min())
        offsets = np.empty(len(rows), np.min_scalar_type(rows.max() - first))
        np.subtract(rows, first, out=offsets, casting="unsafe")
        return cls(terms[starts], np.append(starts, len(terms)).astype(np.uint32), first, offsets)

    def rows(self) -> Ints:
        rows: Ints = np.add(self.offsets, self.first_row, dtype=int)
        return rows

    def term_of_each(self) -> Ints:
        return np.repeat(self.terms, np.diff(self.bounds))


class Found(NamedTuple):
    """Where the index has some terms. Both arrays have a row for each term, and a column for each segment."""

    segments: list[Segment]
    starts: Ints
    lengths: Ints

    @property
    def counts(self) -> Ints:
        """How many rows hold each term, forgotten ones too."""
        counts: Ints = self.lengths.sum(axis=1)
        return counts

    def rows(self, which: Ints | slice = slice(None)) -> Ints:
        """The rows that hold these of the terms, term after term."""
        starts, lengths = self.starts[which], self.lengths[which]
        _, numbers = filled = np.nonzero(lengths)
        starts, lengths = starts[filled], lengths[filled]
        offsets = [segment.offsets for segment in self.segments]
        spans = zip(numbers.tolist(), starts.tolist(), (starts + lengths).tolist(), strict=True)
        # Copying a slice is several times as quick as gathering its entries.
        pieces = [offsets[number][start:end] for number, start, end in spans]
        rows: Ints = np.array([segment.first_row for segment in self.segments], int)[numbers].repeat(lengths)
        if pieces:
            rows += np.concatenate(pieces)
        return rows


@dataclass(frozen=True)
class Index:
    segments: list[Segment] = field(default_factory=list)

    def add(self, terms: Terms, rows: Ints) -> "Index":
        """Row `rows[i]` holds `terms[i]`."""
        if not len(rows):
            return self
        parts: list[tuple[Ints, Ints]] = [(terms, rows)]
        segments, size = list(self.segments), len(rows)
        # Merging only segments of like size keeps the total work at n log n.
        while segments and len(segments[-1].offsets) < min(2 * size, _FULL_SEGMENT):
            last = segments.pop()
            parts.append((last.term_of_each(), last.rows()))
            size += len(last.offsets)
        return Index([*segments, Segment.from_postings(_postings(parts))])

    def renumbered(self, new_rows: Ints) -> "Index":
        """Gives every row its new number, and drops those whose number is -1."""
        segments = []
        for segment in self.segments:
            numbers = new_rows[segment.first_row : segment.first_row + int(segment.offsets.max()) + 1]
            if numbers.min() >= 0:
                segments.append(replace(segment, first_row=int(numbers[0])))
            elif (kept := (rows := numbers[segment.offsets]) >= 0).any():
                segments.append(Segment.from_postings(_postings([(segment.term_of_each()[kept], rows[kept])])))
        return Index(segments)

    def find(self, terms: Terms) -> Found:
        starts = np.zeros((len(terms), len(self.segments)), int)
        lengths = np.zeros_like(starts)
        for number, segment in enumerate(self.segments):
            at = segment.terms[:-1].searchsorted(terms)
            starts[:, number] = first = segment.bounds.take(at)
            lengths[:, number] = (segment.bounds.take(at + 1) - first) * (segment.terms.take(at) == terms)
        return Found(self.segments, starts, lengths)


def _postings(parts: Sequence[tuple[Ints, Ints]]) -> Ints:
    """From terms and their rows. The halves are written in place, because fresh memory costs more than sorting."""
    halves = np.empty((sum(len(rows) for _, rows in parts), 2), "<u4")
    np.concatenate([rows for _, rows in parts], out=halves[:, 0], casting="unsafe")
    np.concatenate([terms for terms, _ in parts], out=halves[:, 1])
    return halves.view("<u8").ravel()
