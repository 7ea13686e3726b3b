"""Finds the earlier messages that share the most words and numbers with a message."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints, largest, run_starts
from mailmind.mail.terms import BAG_KINDS, Kind
from mailmind.ranking.evidence.query import Columns, Query
from mailmind.ranking.index import Hits

# Postings read for one message, rarest terms first. Words too common to fit say next to nothing.
_BUDGET = 30_000
# Every kind's closest messages are among this many that are closest overall.
_MAX_CLOSEST = 1500
_AGE_THAT_HALVES = 60


class Pairs(NamedTuple):
    """Each (term, label) pair that occurs in the history. Every array has an entry for each pair."""

    terms: Ints
    """Positions in `Similarity.terms`."""
    labels: Ints
    counts: Ints
    """How many messages have both."""
    shares: Floats
    """That, as a share of the term's messages."""


class Closest(NamedTuple):
    """The closest earlier messages, in no order. Each array but the hits' has an entry, or a column, for each."""

    rows: Ints
    labels: Ints
    decay: Floats
    """1 for the newest mail, and less for older."""
    lengths: Floats
    """How many terms it has, in a row for each of BAG_KINDS."""
    cosines: Floats
    """Its likeness to the message, in a row for each of BAG_KINDS."""
    hits: Hits
    """The terms that they share with the message. Here, `rows` are positions among the closest."""


class Similarity:
    """Rarity weighs only the query's side, so that learning a message changes no stored weight."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self.terms = query.features.terms[query.kinds < len(BAG_KINDS)]
        hits = query.search(self.terms, _BUDGET)

        # Each of these four has an entry for each of `terms`.
        self.kinds = query.kinds[: len(self.terms)].astype(int)
        self.frequency = np.bincount(hits.terms, minlength=len(self.terms))
        messages = query.sizes.sum() + 2
        self.rarity: Floats = np.log(messages / (self.frequency + 1)) / np.log(messages)
        self.weights = self._weights()

        self.lengths = np.bincount(self.kinds, minlength=len(BAG_KINDS))
        """How many terms the message has of each of BAG_KINDS."""
        self.pairs, self.closest = self._find_pairs(hits), self._find_closest(hits)

    @cached_property
    def overall_cosines(self) -> Floats:
        """For each of the closest, the mean over the kinds of words."""
        cosines: Floats = self.closest.cosines[: Kind.NUMBER].mean(axis=0)
        return cosines

    @cached_property
    def cosine_columns(self) -> Columns:
        """Each has a row for each of BAG_KINDS, and a last one for the overall likeness."""
        closest = self.closest
        cosines = np.vstack([closest.cosines, self.overall_cosines])
        cells = self._query.cells(closest.labels, np.arange(len(cosines))[:, None], len(cosines))
        best = cells.best(cosines.ravel())
        columns = {
            "best": best,
            "best_relative": best / (best.max(axis=1, keepdims=True) + 1e-6),
            "best_recent": cells.best((cosines * np.sqrt(closest.decay)).ravel()),
        }
        # Cubes let one close message outweigh many distant ones.
        cubes = cosines * cosines * cosines
        for name, values in (("cubes", cubes), ("recent_cubes", cubes * closest.decay)):
            sums = cells.total(values.ravel())
            columns[name] = np.log1p(10 * np.minimum(sums, 100))
            columns[f"{name}_share"] = sums / (sums.sum(axis=1, keepdims=True) + 1e-4)
        return columns

    def rows_closest_first(self) -> Ints:
        return self.closest.rows[np.argsort(-self.overall_cosines, kind="stable")]

    def support(self, label: int) -> Floats:
        """How strongly each term points to the label."""
        of_label = self.pairs.labels == label
        return np.bincount(self.pairs.terms[of_label], self.pairs.shares[of_label], len(self.terms)) * self.rarity

    def _weights(self) -> Floats:
        """Those of each kind make a vector of length 1. Powers from 1 to 3 score within 0.2 points of each other."""
        weights = self.rarity**1.5 * (self.frequency > 0)
        vector_lengths = np.sqrt(np.bincount(self.kinds, weights**2, len(BAG_KINDS)) + 1e-9)
        scaled: Floats = weights / vector_lengths[self.kinds]
        return scaled

    def _find_pairs(self, hits: Hits) -> Pairs:
        label_count = self._query.label_count
        # One number for each hit's pair, so that sorting brings equal pairs together.
        numbers = np.sort((hits.terms * label_count + self._query.history.labels.take(hits.rows)).astype(np.uint32))
        starts = run_starts(numbers)
        terms, labels = np.divmod(numbers[starts].astype(int), label_count)
        counts = np.diff(starts, append=len(numbers))
        return Pairs(terms, labels, counts, counts / (self.frequency[terms] + 1))

    def _find_closest(self, hits: Hits) -> Closest:
        history = self._query.history
        overlap_by_row = np.bincount(hits.rows, self.weights.take(hits.terms), len(history.ids))
        rows = largest(overlap_by_row.astype(float, copy=False), _MAX_CLOSEST)
        their_hits = hits_among(rows, len(history.ids), hits)

        lengths = history.bag_sizes.take(rows, axis=1).astype(float)
        cell_of_each_hit = self.kinds[their_hits.terms] * len(rows) + their_hits.rows
        overlap = np.bincount(cell_of_each_hit, self.weights[their_hits.terms], lengths.size).reshape(lengths.shape)
        decay = 1 / (1 + self._query.ages(rows) / _AGE_THAT_HALVES)
        return Closest(rows, history.labels[rows], decay, lengths, overlap / np.sqrt(lengths.clip(min=1)), their_hits)


def hits_among(chosen: Ints, row_count: int, hits: Hits) -> Hits:
    """Those in the chosen rows, each with its row's position among these."""
    position_by_row = np.full(row_count, -1, np.int32)
    position_by_row[chosen] = np.arange(len(chosen))
    positions = position_by_row.take(hits.rows)
    kept = np.flatnonzero(positions >= 0)
    return Hits(terms=hits.terms.take(kept), rows=positions.take(kept))
