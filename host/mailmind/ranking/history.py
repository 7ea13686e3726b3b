"""Every filing the user has made, as columns that a query can read quickly."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from mailmind.arrays import Flags, Ints, count_smaller
from mailmind.mail.features import Features
from mailmind.mail.terms import BAG_KINDS
from mailmind.ranking.batch import Batch
from mailmind.ranking.index import Index

FORGOTTEN = -1

Kept = TypeVar("Kept")


class Filing(NamedTuple):
    """One message in one label."""

    id: int
    label: int
    features: Features
    is_filed: bool = True
    """False in an Inbox or in Archives."""


class Timeline(NamedTuple):
    """The filings by date. A filing's place is the number of older ones."""

    rows: Ints
    dates: Ints
    places: Ints
    """By row."""
    label_sizes: Ints


def _no_rows() -> Ints:
    return np.zeros(0, int)


@dataclass(frozen=True)
class History:
    """One row per filing. A forgotten filing keeps its row, in no label, until `compacted`."""

    ids: Ints = field(default_factory=_no_rows)
    labels: Ints = field(default_factory=_no_rows)
    dates: Ints = field(default_factory=_no_rows)
    """In seconds since 1970, or 0."""
    bag_sizes: Ints = field(default_factory=lambda: np.zeros((len(BAG_KINDS), 0), np.uint16))
    senders: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))
    topics: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))
    references: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))
    by_date: Ints = field(default_factory=_no_rows)
    """Row numbers."""
    index: Index = field(default_factory=Index)

    def learn(self, filings: Sequence[Filing]) -> "History":
        if not filings:
            return self
        batch = Batch([filing.features for filing in filings])
        # Mail with no date counts as the oldest.
        dates = np.append(self.dates, batch.dates)
        rows = np.append(self.by_date, len(self.ids) + np.arange(len(filings)))
        return History(
            ids=np.append(self.ids, [filing.id for filing in filings]),
            labels=np.append(self.labels, [filing.label for filing in filings]),
            dates=dates,
            bag_sizes=np.hstack([self.bag_sizes, batch.sizes[: len(BAG_KINDS)].astype(np.uint16)]),
            senders=np.append(self.senders, batch.senders),
            topics=np.append(self.topics, batch.topics),
            references=np.append(self.references, batch.references),
            # The old rows are in order already, which makes a stable sort linear.
            by_date=rows[np.argsort(dates[rows], kind="stable")],
            index=self.index.add(batch.terms, len(self.ids) + batch.owners),
        )

    def forget(self, filing_ids: Sequence[int]) -> "History":
        if not filing_ids or not (gone := np.isin(self.ids, filing_ids)).any():
            return self
        return self.without(gone)

    def without(self, gone: Flags) -> "History":
        """`gone` has a flag for each row."""
        return replace(self, labels=np.where(gone, FORGOTTEN, self.labels))

    @cached_property
    def has_traces(self) -> bool:
        return bool((self.labels == FORGOTTEN).any())

    def compacted(self) -> "History":
        """The same history with no trace of forgotten filings."""
        if not self.has_traces:
            return self
        kept = self.labels != FORGOTTEN
        new_rows = np.where(kept, np.cumsum(kept) - 1, -1)
        return History(
            ids=self.ids[kept],
            labels=self.labels[kept],
            dates=self.dates[kept],
            bag_sizes=self.bag_sizes[:, kept],
            senders=self.senders[kept],
            topics=self.topics[kept],
            references=self.references[kept],
            by_date=new_rows[self.timeline.rows],
            index=self.index.renumbered(new_rows),
        )

    def rows_with(self, term: int) -> Ints:
        rows = self.index.find(np.array([term], np.uint32)).rows()
        return rows.compress(self.labels[rows] != FORGOTTEN)

    def filing_ids(self) -> Ints:
        """Oldest first."""
        return self.ids[self.timeline.rows]

    def label_sizes(self, label_count: int) -> Ints:
        sizes = self.timeline.label_sizes[:label_count]
        return np.append(sizes, np.zeros(label_count - len(sizes), int))

    def kept(self, name: Hashable, make: Callable[[], Kept], valid_for: object = None) -> Kept:
        """For what is worked out from this history and needed again. One thing is kept under each name."""
        known = self._kept.get(name)
        if not known or known[0] != valid_for:
            known = self._kept[name] = (valid_for, make())
        kept: Kept = known[1]
        return kept

    @cached_property
    def _kept(self) -> dict[Hashable, tuple[object, Any]]:
        return {}

    @cached_property
    def timeline(self) -> Timeline:
        rows = self.by_date[self.labels[self.by_date] != FORGOTTEN]
        dates = self.dates[rows]
        places = np.zeros(len(self.ids), int)
        # Equal dates share a place, so the order of learning does not matter.
        places[rows] = count_smaller(dates)
        return Timeline(rows, dates, places, np.bincount(self.labels[rows]))
