"""An inverted index from terms to the rows that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Ints, ranges, run_starts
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

    def rows(self, at: Ints | None = None) -> Ints:
        rows: Ints = np.add(self.offsets if at is None else self.offsets.take(at), self.first_row, dtype=int)
        return rows

    def term_of_each(self) -> Ints:
        return np.repeat(self.terms, np.diff(self.bounds))


class Hits(NamedTuple):
    """Row `rows[i]` holds the query's term number `terms[i]`."""

    terms: Ints
    rows: Ints


@dataclass(frozen=True)
class Index:
    segments: list[Segment] = field(default_factory=list)

    def add(self, first_row: int, terms: Sequence[Terms]) -> "Index":
        rows = np.repeat(np.arange(first_row, first_row + len(terms), dtype=np.uint32), [len(row) for row in terms])
        if not len(rows):
            return self
        parts: list[tuple[Ints, Ints]] = [(np.concatenate(terms), rows)]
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

    def search(self, terms: Terms, budget: int) -> Hits:
        """Hits for as many terms as fit in `budget` postings, rarest first."""
        starts, lengths = self._locate(terms)
        totals = lengths.sum(axis=0)
        rarest_first = np.argsort(totals, kind="stable")
        lengths[:, rarest_first[np.cumsum(totals[rarest_first]) > budget]] = 0
        rows = [
            segment.rows(ranges(start, length))
            for segment, start, length in zip(self.segments, starts, lengths, strict=True)
            if length.any()
        ]
        numbers = np.repeat(np.tile(np.arange(len(terms)), len(self.segments)), lengths.ravel())
        return Hits(numbers, np.concatenate([np.zeros(0, int), *rows]))

    def postings(self, terms: Terms) -> Ints:
        """How many rows hold each term, forgotten ones too."""
        counts: Ints = self._locate(terms)[1].sum(axis=0)
        return counts

    def _locate(self, terms: Terms) -> tuple[Ints, Ints]:
        """Where each term's offsets start, and how many they are. Both have a row for each segment."""
        starts = np.zeros((len(self.segments), len(terms)), int)
        lengths = np.zeros_like(starts)
        for number, segment in enumerate(self.segments):
            at = segment.terms[:-1].searchsorted(terms)
            starts[number] = segment.bounds.take(at)
            lengths[number] = (segment.bounds.take(at + 1) - starts[number]) * (segment.terms.take(at) == terms)
        return starts, lengths


def _postings(parts: Sequence[tuple[Ints, Ints]]) -> Ints:
    """From terms and their rows. The halves are written in place, because fresh memory costs more than sorting."""
    halves = np.empty((sum(len(rows) for _, rows in parts), 2), "<u4")
    np.concatenate([rows for _, rows in parts], out=halves[:, 0], casting="unsafe")
    np.concatenate([terms for terms, _ in parts], out=halves[:, 1])
    return halves.view("<u8").ravel()
