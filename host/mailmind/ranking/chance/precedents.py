"""What the user did with earlier mail: filed it in the label at hand, filed it elsewhere, or left it."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.ranking.chance.backlog import dealt_with_until, passed_over
from mailmind.ranking.evidence.cells import Cells
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.matching import Group, Groups
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.history import History


class Fate(IntEnum):
    HERE = 0
    ELSEWHERE = 1
    PASSED_OVER = 2


class Earlier(NamedTuple):
    """Some earlier messages that the user has dealt with."""

    owners: Ints
    fates: Ints
    ages: Floats
    """Counted in messages that were dealt with, so that a backlog ages nothing."""

    def only(self, chosen: Ints | Flags) -> "Earlier":
        return Earlier(self.owners[chosen], self.fates[chosen], self.ages[chosen])

    def followed_by(self, others: "Earlier") -> "Earlier":
        owners, fates = np.append(self.owners, others.owners), np.append(self.fates, others.fates)
        return Earlier(owners, fates, np.append(self.ages, others.ages))


class Precedents:
    def __init__(self, inquiry: Inquiry, unfiled: History, labels: Ints) -> None:
        """`labels` has the one at hand for each message."""
        self.inquiry, self.unfiled, self._labels = inquiry, unfiled, labels
        self.filed = filed = inquiry.query
        self.passed = Query(passed_over(filed.history, unfiled, inquiry.labels.archives), filed.batch)
        self.copies = np.bincount(self.passed.copies()[0], minlength=filed.batch.count)
        """How often each message is itself among the unfiled mail."""
        self._until = dealt_with_until(filed.history, labels)
        self.passed_count = self.passed.timeline.dates.searchsorted(self._until)
        """For each message, how much unfiled mail counts in the ages."""
        self._passed_places = np.minimum(self.passed.timeline.dates.searchsorted(filed.dates + 1), self.passed_count)

    def cells(self, earlier: Earlier) -> Cells:
        """In a table with a row for each message, and an entry for each fate."""
        return Cells.of(earlier.owners, earlier.fates, (self.filed.batch.count, len(Fate)))

    def of_filed(self, owners: Ints, rows: Ints) -> Earlier:
        history = self.filed.history
        fates = np.where(history.labels.take(rows) == self._labels.take(owners), Fate.HERE, Fate.ELSEWHERE)
        passed_places = self.passed.timeline.dates.searchsorted(history.dates.take(rows))
        return Earlier(owners, fates, self._ages(owners, history.timeline.places.take(rows), passed_places))

    def of_passed(self, owners: Ints, rows: Ints) -> Earlier:
        """For pairs that `are_passed_over`."""
        history = self.passed.history
        filed_places = self.filed.timeline.dates.searchsorted(history.dates.take(rows))
        ages = self._ages(owners, filed_places, history.timeline.places.take(rows))
        return Earlier(owners, np.full(len(rows), Fate.PASSED_OVER), ages)

    def are_passed_over(self, owners: Ints, rows: Ints) -> Flags:
        """For the label at hand. A message is no evidence about itself."""
        is_dealt_with = (self.passed.history.dates.take(rows) < self._until.take(owners)) | self.are_archived(rows)
        passed: Flags = is_dealt_with & ~self.passed.are_copies(owners, rows)
        return passed

    def are_archived(self, rows: Ints) -> Flags:
        return np.isin(self.passed.history.labels.take(rows), self.inquiry.labels.archives)

    def sharing(self, groups: Sequence[Group]) -> tuple[Earlier, Ints]:
        """The nearest in time that have the same sender, conversation and so on, and the number of each one's group."""
        filed, passed = self.inquiry.groups.nearest(groups), self._passed_groups.nearest(groups)
        counts = self.are_passed_over(passed.owners, passed.rows)
        of_passed = self.of_passed(passed.owners[counts], passed.rows[counts])
        return self.of_filed(filed.owners, filed.rows).followed_by(of_passed), np.append(
            filed.groups, passed.groups[counts]
        )

    def count_sharing(self, number: int, group: Group) -> int:
        passed = self._passed_groups.rows(number, group)
        passed_count = self.are_passed_over(np.full(len(passed), number), passed).sum()
        return int(self.inquiry.groups.sizes_by_label(number, group).sum() + passed_count)

    def around(self, count: int) -> tuple[Earlier, Ints]:
        """Up to `count` of the filed and `count` of the passed-over mail on either side of each message's date.

        Messages with the same label and surroundings have them once. The array has the owner that stands for each.
        """
        filed, passed = self.filed, self.passed
        passed_places = np.minimum(passed.timeline.dates.searchsorted(filed.dates), self.passed_count)
        # A message that was passed over is left out of its own surroundings.
        left_out = np.where(self.copies, np.arange(len(self.copies)), -1)
        situations = np.column_stack(
            [filed.places, passed_places, self._passed_places, self._labels, left_out]
        ).tolist()
        firsts: dict[tuple[int, ...], int] = {}
        stand_ins = [firsts.setdefault(tuple(situation), number) for number, situation in enumerate(situations)]
        distinct = np.array(list(firsts.values()))

        def windows(query: Query, places: Ints) -> tuple[Ints, Ints]:
            each = [query.timeline.rows[max(place - count, 0) : place + count] for place in places[distinct].tolist()]
            return distinct.repeat(list(map(len, each))), np.concatenate(each)

        owners, rows = windows(filed, filed.places)
        of_filed = self.of_filed(owners, rows).only(filed.usable(rows))
        owners, rows = windows(passed, passed_places)
        of_passed = self.of_passed(owners, rows).only(self.are_passed_over(owners, rows))
        return of_filed.followed_by(of_passed), np.array(stand_ins)

    @cached_property
    def _passed_groups(self) -> Groups:
        return Groups(self.passed, self.inquiry.groups.terms)

    def _ages(self, owners: Ints, filed_places: Ints, passed_places: Ints) -> Floats:
        own_places = (self.filed.places + self._passed_places - 0.5).take(owners)
        ages: Floats = np.abs(own_places - filed_places - np.minimum(passed_places, self.passed_count.take(owners)))
        return ages
