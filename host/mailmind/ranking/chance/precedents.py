"""What the user did with earlier mail like this: filed it in the label at hand, filed it elsewhere, or left it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Floats, Ints, largest
from mailmind.mail.terms import (
    Kind,
    Terms,
    kinds_of,
)
from mailmind.ranking.chance.backlog import dealt_with_until
from mailmind.ranking.evidence.matching import Group, find_groups, nearest_in_time
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.evidence.table import Evidence
from mailmind.ranking.history import History
from mailmind.ranking.index import Hits

# Postings read for one message, rarest terms first.
_BUDGET = 30_000
_MOST_ALIKE = 300
_KIND_SHARES = np.array([0.25, 0.25, 0.3, 0.2])
"""Of likeness, for each kind of words before Kind.NUMBER."""


class Fate(IntEnum):
    HERE = 0
    ELSEWHERE = 1
    PASSED_OVER = 2
    WAITING = 3
    """In the Inbox, and not dealt with yet."""
    NONE = 4
    """It is forgotten, in a label that is left out, or the message itself."""


class Earlier(NamedTuple):
    """Some earlier messages."""

    fates: Ints
    ages: Floats
    """Counted in messages that were dealt with, so that a backlog ages nothing."""


class Alike(NamedTuple):
    """The messages that were dealt with and share the most words with this one, the closest first."""

    rows: Ints
    earlier: Earlier
    likeness: Floats
    """From 0 to 1."""
    by_kind: Floats
    """The same, with a row for each kind of words."""


class Precedents:
    """Filed and unfiled mail as one. Rows of the unfiled are numbered on from the last row of the filed."""

    def __init__(self, evidence: Evidence, unfiled: History, label: int) -> None:
        labels = evidence.inquiry.labels
        self._filed, self._label, self._archives = evidence.inquiry.query, label, labels.archives
        features = self._filed.features
        self._unfiled = Query(unfiled, features, np.ones(len(unfiled.timeline.label_sizes), bool))
        self._first_unfiled = len(self._filed.history.ids)
        self._until = dealt_with_until(self._filed.history, label)
        self._filed_groups, self._passed_groups = evidence.inquiry.groups, {}
        for group, rows in find_groups(self._unfiled, labels.me).items():
            self._passed_groups[group] = rows[self._unfiled_fates(rows) == Fate.PASSED_OVER]
        self._sharing: dict[Group, Earlier] = {}
        self._search_words()

    def sharing(self, group: Group) -> Earlier:
        """The nearest in time of those that were dealt with, and have the same sender, conversation and so on."""
        if group not in self._sharing:
            filed = nearest_in_time(self._filed, self._filed_groups[group])
            passed = nearest_in_time(self._unfiled, self._passed_groups[group])
            self._sharing[group] = self._dealt_with(np.append(filed, passed + self._first_unfiled))
        return self._sharing[group]

    def count_sharing(self, group: Group) -> int:
        return len(self._filed_groups[group]) + len(self._passed_groups[group])

    def around(self, count: int) -> Earlier:
        """Up to `count` of the filed and `count` of the passed-over mail on either side of the message's date."""
        filed, unfiled = self._filed, self._unfiled
        place = self._unfiled_places(np.array([filed.date]))[0]
        return self._dealt_with(
            np.append(
                filed.timeline.rows[max(filed.place - count, 0) : filed.place + count],
                unfiled.timeline.rows[max(place - count, 0) : place + count] + self._first_unfiled,
            )
        )

    def are_archived(self, rows: Ints) -> Flags:
        labels = self._column("labels", rows)
        return np.isin(labels, self._archives)

    def shared_words(self, rows: Ints) -> tuple[Floats, Floats]:
        """The message's weight for each of its words. Then a row for each of `rows`, with the words that it shares."""
        numbering = np.full(self._row_count(), -1, np.int32)
        numbering[rows] = np.arange(len(rows))
        numbers = numbering.take(self._hits.rows)
        found, terms = numbers[numbers >= 0], self._hits.terms[numbers >= 0]
        weights = np.sqrt(self._weights * _KIND_SHARES[self._kinds])
        shared = np.zeros((len(rows), len(weights)), np.float32)
        shared[found, terms] = weights[terms] * self._discounts(rows)[self._kinds[terms], found]
        return weights, shared

    def _search_words(self) -> None:
        terms = self._filed.features.terms[self._filed.kinds < Kind.NUMBER]
        self._lengths = np.bincount(kinds_of(terms), minlength=len(_KIND_SHARES))
        terms = self._within_budget(terms)
        self._kinds = kinds_of(terms).astype(int)
        filed, unfiled = (query.search(terms, _BUDGET) for query in (self._filed, self._unfiled))
        self._hits = hits = Hits(
            np.append(filed.terms, unfiled.terms), np.append(filed.rows, unfiled.rows + self._first_unfiled)
        )
        fates = np.append(np.zeros(len(filed.rows), int), self._unfiled_fates(unfiled.rows))
        counted = fates <= Fate.PASSED_OVER

        # A word that no earlier message has weighs the most, so that strange mail resembles nothing.
        frequency = np.bincount(hits.terms[counted], minlength=len(terms))
        dealt_with = self._filed.sizes.sum() + self._unfiled.timeline.dates.searchsorted(self._until)
        rarity = np.log1p((dealt_with + 10) / (frequency + 3))
        self._weights = rarity / np.bincount(self._kinds, rarity, len(_KIND_SHARES))[self._kinds]

        overlap = (self._weights * _KIND_SHARES[self._kinds])[hits.terms]
        rows = largest(np.bincount(hits.rows[counted], overlap[counted], self._row_count()), _MOST_ALIKE)
        by_kind = self._likeness_by_kind(rows)
        likeness = _KIND_SHARES @ by_kind
        order = np.argsort(-likeness, kind="stable")
        self.alike = Alike(rows[order], self._dealt_with(rows[order]), likeness[order], by_kind[:, order])
        is_unfiled = (fates == Fate.WAITING) | (fates == Fate.PASSED_OVER)
        is_unfiled[len(filed.rows) :] &= self._unfiled.history.dates[unfiled.rows] <= self._filed.date
        rows = largest(np.bincount(hits.rows[is_unfiled], overlap[is_unfiled], self._row_count()), _MOST_ALIKE)
        self.closest_unfiled = float((_KIND_SHARES @ self._likeness_by_kind(rows)).max(initial=0))

    def _within_budget(self, terms: Terms) -> Terms:
        """A word that is too common to look up in one half is left out of both, so that they compare fairly."""
        postings = sum(query.history.index.postings(terms) for query in (self._filed, self._unfiled))
        rarest_first = np.argsort(postings, kind="stable")
        return terms[np.sort(rarest_first[np.cumsum(np.take(postings, rarest_first)) <= _BUDGET])]

    def _likeness_by_kind(self, rows: Ints) -> Floats:
        weights, shared = self.shared_words(rows)
        words_of_each_kind = np.equal.outer(range(len(_KIND_SHARES)), self._kinds) * weights
        by_kind: Floats = words_of_each_kind @ shared.T / _KIND_SHARES[:, None]
        return by_kind

    def _discounts(self, rows: Ints) -> Floats:
        """A longer message shares many words by chance. There is a row for each kind of words."""
        lengths = self._column("bag_sizes", rows)[: len(_KIND_SHARES)]
        discounts: Floats = ((self._lengths[:, None] + 1) / (lengths + 1.0)).clip(max=1) ** 0.4
        return discounts

    def _dealt_with(self, rows: Ints) -> Earlier:
        is_filed = rows < self._first_unfiled
        fates = np.where(self._column("labels", rows) == self._label, Fate.HERE, Fate.ELSEWHERE)
        fates[is_filed] = np.where(self._filed.usable(rows[is_filed]), fates[is_filed], Fate.NONE)
        fates[~is_filed] = self._unfiled_fates(rows[~is_filed] - self._first_unfiled)
        kept = fates <= Fate.PASSED_OVER
        dates = np.append(self._column("dates", rows[kept]), self._filed.date + 1)
        places = self._filed.timeline.dates.searchsorted(dates) + self._unfiled_places(dates)
        return Earlier(fates[kept], np.abs(places[-1] - 0.5 - places[:-1]))

    def _unfiled_places(self, dates: Ints) -> Ints:
        return self._unfiled.timeline.dates.searchsorted(np.minimum(dates, self._until))

    def _unfiled_fates(self, rows: Ints) -> Ints:
        history = self._unfiled.history
        is_passed_over = (history.dates[rows] < self._until) | np.isin(history.labels[rows], self._archives)
        fates = np.where(is_passed_over, Fate.PASSED_OVER, Fate.WAITING)
        return np.where(history.are_copies_of(self._filed.features, rows), Fate.NONE, fates)

    def _column(self, name: str, rows: Ints) -> Ints:
        """One of History's columns, for rows of either half."""
        filed, unfiled = (getattr(query.history, name) for query in (self._filed, self._unfiled))
        is_filed = rows < self._first_unfiled
        values = np.zeros((*filed.shape[:-1], len(rows)), int)
        values[..., is_filed] = filed[..., rows[is_filed]]
        values[..., ~is_filed] = unfiled[..., rows[~is_filed] - self._first_unfiled]
        return values

    def _row_count(self) -> int:
        return self._first_unfiled + len(self._unfiled.history.ids)
