"""Finds the earlier messages that share words and numbers with each message of a batch."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mailmind.arrays import (
    Flags,
    Floats,
    Ints,
    count_smaller,
    largest,
    numbers_within_runs,
    owners_by_lengths,
    sparse_rows,
)
from mailmind.ranking.batch import Batch
from mailmind.ranking.evidence.query import Query

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Postings read for one message, rarest terms first. Words too common to fit say next to nothing.
_BUDGET = 30_000


class Closest(NamedTuple):
    """Earlier messages, by the message that they are close to and else in no order."""

    owners: Ints
    rows: Ints
    shared: "csr_array"
    """A row for each, with a 1 for each entry of the batch's bags that it has too."""


class Lookup:
    """Where a history has the terms of the batch's bags. What several messages have is looked up once."""

    def __init__(self, query: Query) -> None:
        self.query = query
        distinct, self.numbers = np.unique(query.batch.bags.terms, return_inverse=True)
        self.found = query.history.index.find(distinct)
        self.counts = self.found.counts[self.numbers]
        """For each entry of the bags, the postings that reading it takes."""


def within_budget(owners: Ints, counts: Ints) -> Flags:
    """Which of some terms are read, if each takes so many postings."""
    # Sorting keeps each message's terms in its own stretch.
    rarest_first = np.lexsort((counts, owners))
    spent = counts[rarest_first].cumsum()
    spent_by_others = (spent - counts[rarest_first])[count_smaller(owners)]
    fits = np.zeros(len(counts), bool)
    fits[rarest_first] = spent - spent_by_others <= _BUDGET
    return fits


class Search:
    def __init__(self, lookup: Lookup, is_read: Flags) -> None:
        """`is_read` has a flag for each entry of the bags."""
        self.query = query = lookup.query
        read = np.flatnonzero(is_read & (lookup.counts > 0) & query.sizes.any())
        distinct, numbers = np.unique(lookup.numbers[read], return_inverse=True)
        rows, lengths = lookup.found.rows(distinct), lookup.found.counts[distinct]
        if not (is_usable := query.usable(rows)).all():
            kept = np.flatnonzero(is_usable)
            rows, lengths = rows.take(kept), np.diff(kept.searchsorted(lengths.cumsum()), prepend=0)
        self._postings = sparse_rows(lengths, rows, np.ones(len(rows), np.float32), len(query.history.ids))

        self.frequency = np.zeros(len(is_read), int)
        """For each entry of the bags, how many earlier messages have it. It is 0 for one that is not read."""
        self.frequency[read] = lengths[numbers]
        self.known = np.flatnonzero(self.frequency)
        """The entries that any has."""
        self._numbers = numbers[lengths[numbers] > 0]

    def hits(self, known: Ints) -> tuple[Ints, Ints]:
        """For these positions in `known`: each posting's entry in the bags, and its row."""
        postings = self._postings[self._numbers[known]]
        return self.known[known].repeat(np.diff(postings.indptr)), postings.indices

    def counts_in(self, labels: Ints) -> Floats:
        """How much of each label's mail has each known entry. `labels` has a row of label ids for each message."""
        query, postings = self.query, self._postings
        distinct, places = np.unique(labels, return_inverse=True)
        # The last column is for all other labels.
        width = len(distinct) + 1
        column_of_label = np.full(query.label_count, width - 1)
        column_of_label[distinct] = np.arange(len(distinct))
        cells = (np.arange(postings.shape[0]) * width).repeat(np.diff(postings.indptr))
        cells += column_of_label.take(query.history.labels.take(postings.indices))
        by_term_and_label = np.bincount(cells, minlength=postings.shape[0] * width)
        wanted = places.reshape(labels.shape)[query.batch.bags.owners[self.known]] + (self._numbers * width)[:, None]
        return by_term_and_label.take(wanted).astype(np.float32)

    def closest(self, weights: Floats, limit: int, counts: Callable[[Ints, Ints], Flags] | None = None) -> Closest:
        """By the `weights` of the entries that they share. `counts` says which pairs of owner and row are wanted."""
        batch, (term_count, row_count) = self.query.batch, self._postings.shape
        known_by_message = np.bincount(batch.bags.owners[self.known], minlength=batch.count)
        asked = sparse_rows(known_by_message, self._numbers, weights[self.known].astype(np.float32), term_count)
        overlaps = asked @ self._postings
        if counts:
            overlaps.data *= counts(owners_by_lengths(np.diff(overlaps.indptr)), overlaps.indices)
        spans = map(slice, overlaps.indptr[:-1], overlaps.indptr[1:])
        chosen = [overlaps.indices[span].take(largest(overlaps.data[span], limit)).astype(int) for span in spans]

        # Each posting of each entry, and that row's position among all the closest, or -1.
        postings = self._postings[self._numbers]
        positions, position_of_row = np.empty(postings.nnz, np.int32), np.full(row_count, -1, np.int32)
        bounds, first = postings.indptr[asked.indptr], 0
        for rows, (start, end) in zip(chosen, pairwise(bounds), strict=True):
            position_of_row[rows] = np.arange(first, first := first + len(rows))
            positions[start:end] = position_of_row.take(postings.indices[start:end])
            position_of_row[rows] = -1

        kept, lengths = np.flatnonzero(positions >= 0), np.zeros(len(self.frequency), int)
        lengths[self.known] = np.diff(kept.searchsorted(postings.indptr))
        by_entry = sparse_rows(lengths, positions.take(kept), np.ones(len(kept), np.float32), first)
        return Closest(owners_by_lengths(np.array(list(map(len, chosen)))), np.concatenate(chosen), by_entry.T.tocsr())


def overlap_by_kind(batch: Batch, shared: "csr_array", weights: Floats, kind_count: int) -> Floats:
    """A row for each of the first kinds, with the sum of the `weights` that each of the closest shares."""
    by_kind = (batch.bags.kinds[:, None] == np.arange(kind_count)) * weights.astype(np.float32)[:, None]
    overlap: Floats = np.ascontiguousarray((shared @ by_kind).T)
    return overlap


def regression_votes(
    batch: Batch, neighbours: Closest, weights: Floats, discounts: Floats, ridges: Sequence[Floats]
) -> list[Floats]:
    """A linear model fitted on the spot, by ridge regression over each message's neighbours. Each gets a vote.

    It discounts what the neighbours all share, such as a signature, and leaves nothing to unlearn. `weights` are those
    of the bags' entries, `discounts` has a row for each kind, and each of `ridges` has a penalty for each neighbour.
    """
    owners, _, shared = neighbours
    places, bags = numbers_within_runs(owners), batch.bags
    # Terms that no neighbour has would only make the matrices wider.
    used = np.flatnonzero(np.bincount(shared.indices, minlength=len(weights)))
    columns = np.zeros(len(weights), int)
    columns[used] = numbers_within_runs(bags.owners[used])
    height, width = places.max(initial=0) + 1, columns.max(initial=0) + 1

    # For each message a matrix, with a row for each neighbour and the weights of the terms that it shares.
    neighbour, entry = owners_by_lengths(np.diff(shared.indptr)), shared.indices.astype(int)
    theirs, own = np.zeros((batch.count, height, width), np.float32), np.zeros((batch.count, width, 1), np.float32)
    values = weights.take(entry) * discounts.take(bags.kinds.take(entry) * len(owners) + neighbour)
    theirs.put(((owners * height + places) * width).take(neighbour) + columns.take(entry), values)
    own[bags.owners[used], columns[used], 0] = weights[used]
    among_themselves, with_message = theirs @ theirs.transpose(0, 2, 1), theirs @ own

    def votes(ridge: Floats) -> Floats:
        # A message with fewer neighbours has empty rows, which get no vote.
        diagonal = np.ones((batch.count, height))
        diagonal[owners, places] = ridge
        system = among_themselves.astype(float)
        system[:, range(height), range(height)] += diagonal
        solved: Floats = np.linalg.solve(system, with_message)[owners, places, 0]
        return solved

    return list(map(votes, ridges))
