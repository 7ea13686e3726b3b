"""The mail that was dealt with and shares the most words with a message, whether it was filed or passed over."""

from functools import cached_property

import numpy as np

from mailmind.arrays import Flags, Floats, Ints, largest_of_each, numbers_within_runs
from mailmind.mail.terms import Kind
from mailmind.ranking.chance.precedents import Fate, Precedents
from mailmind.ranking.evidence.cells import Cells
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.evidence.search import Closest, Lookup, Search, overlap_by_kind, regression_votes, within_budget

_MOST_ALIKE, _MOST_UNFILED = 300, 60
_KIND_SHARES = np.array([0.25, 0.25, 0.3, 0.2], np.float32)
"""Of likeness, for each kind of words before Kind.NUMBER."""


class Alike:
    """Its arrays have an entry, or a column, for each such message, by owner and then the closest first."""

    def __init__(self, precedents: Precedents) -> None:
        self._precedents, self._batch = precedents, precedents.filed.batch
        similarity, bags = precedents.inquiry.similarity, self._batch.bags
        lookup = Lookup(precedents.passed)
        # A word that is too common to look up in one half is left out of both, so that they compare fairly.
        is_word = bags.kinds < Kind.NUMBER
        fits = within_budget(bags.owners, (similarity.lookup.counts + lookup.counts) * is_word)
        self._is_read = is_word & fits & similarity.is_read
        search = Search(lookup, self._is_read)
        self._weights = self._weigh(search)
        self._overall_weights = self._weights * _KIND_SHARES.take(bags.kinds, mode="clip")

        # The filed mail that is closest by these weights is among the closest by the ranker's.
        closest = similarity.closest
        chosen = largest_of_each(closest.shared @ self._overall_weights, closest.owners, _MOST_ALIKE)
        filed = Closest(*(array[chosen] for array in closest))
        passed = search.closest(self._overall_weights, _MOST_ALIKE, precedents.are_passed_over)
        self._take_closest(filed, passed)

    def _take_closest(self, filed: Closest, passed: Closest) -> None:
        # Imported here for the same reason as in `sparse_rows`.
        from scipy.sparse import vstack

        precedents = self._precedents
        earlier = precedents.of_filed(filed.owners, filed.rows).followed_by(
            precedents.of_passed(passed.owners, passed.rows)
        )
        self._shared = vstack([filed.shared, passed.shared], "csr")
        discounts = np.hstack(
            [self._discounts_of(precedents.filed, filed), self._discounts_of(precedents.passed, passed)]
        )
        by_kind = overlap_by_kind(self._batch, self._shared, self._weights, len(_KIND_SHARES)) * discounts
        likeness = (_KIND_SHARES[:, None] * by_kind).sum(axis=0)

        # A likeness is at most 1, so this sorts by owner first.
        order = np.argsort(2.0 * earlier.owners - likeness, kind="stable")
        ranks = numbers_within_runs(earlier.owners[order])
        self._order, self.ranks = order[ranks < _MOST_ALIKE], ranks[ranks < _MOST_ALIKE]
        self.earlier, self._discounts = earlier.only(self._order), discounts[:, self._order]
        self.likeness = likeness[self._order]
        """From 0 to 1."""
        self.by_kind = by_kind[:, self._order]
        """The same, with a row for each kind of words."""
        self.is_archived = np.append(np.zeros(len(filed.rows), bool), precedents.are_archived(passed.rows))[self._order]
        self.cells = precedents.cells(self.earlier)

    @cached_property
    def closest_here(self) -> Floats:
        """For each message, the likeness of the closest in the label at hand."""
        return self.cells.best(self.likeness)[:, Fate.HERE]

    @cached_property
    def closest_unfiled(self) -> Floats:
        """The same for older unfiled mail, also if that is still waiting."""
        unfiled, dates = Query(self._precedents.unfiled, self._batch), self._precedents.filed.dates

        def is_older(owners: Ints, rows: Ints) -> Flags:
            older: Flags = (unfiled.history.dates.take(rows) <= dates.take(owners)) & ~unfiled.are_copies(owners, rows)
            return older

        closest = Search(Lookup(unfiled), self._is_read).closest(self._overall_weights, _MOST_UNFILED, is_older)
        overlap = overlap_by_kind(self._batch, closest.shared, self._overall_weights, len(_KIND_SHARES))
        likeness = (overlap * self._discounts_of(unfiled, closest)).sum(axis=0)
        return Cells(closest.owners, (self._batch.count,)).best(likeness)

    def votes(self, chosen: Ints, ridges: list[Floats]) -> list[Floats]:
        """Those that a regression gives the `chosen`, for each of the penalties."""
        neighbours = Closest(self.earlier.owners[chosen], chosen, self._shared[self._order[chosen]])
        # Numbers have no weight here, and any discount will do for them.
        discounts = np.vstack([self._discounts[:, chosen], np.ones(len(chosen))])
        return regression_votes(self._batch, neighbours, np.sqrt(self._overall_weights), discounts, ridges)

    def _weigh(self, among_passed: Search) -> Floats:
        """For each entry of the bags. Those of one kind in one message sum to 1."""
        precedents, owners = self._precedents, self._batch.bags.owners
        similarity = precedents.inquiry.similarity
        frequency = similarity.search.frequency + (among_passed.frequency - precedents.copies[owners]).clip(min=0)
        # A word that no earlier message has weighs the most, so that strange mail resembles nothing.
        dealt_with = precedents.filed.sizes.sum() + precedents.passed_count[owners]
        rarity = np.log1p((dealt_with + 10) / (frequency + 3)) * self._is_read
        weights: Floats = (rarity / (similarity.bags.total(rarity) + 1e-9).take(similarity.bags.at)).astype(np.float32)
        return weights

    def _discounts_of(self, query: Query, closest: Closest) -> Floats:
        """A longer message shares many words by chance. There is a row for each kind of words."""
        own = self._batch.sizes[: Kind.NUMBER].astype(np.float32).take(closest.owners, axis=1)
        theirs = query.history.bag_sizes[: Kind.NUMBER].take(closest.rows, axis=1).astype(np.float32)
        discounts: Floats = np.exp(0.4 * np.log((own + 1) / (theirs + 1)).clip(max=0))
        return discounts
