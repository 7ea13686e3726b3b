"""Some messages held against the history: what all kinds of evidence start from."""

import numpy as np

from mailmind.arrays import Flags, Floats, Ints, owners_by_lengths, ranges
from mailmind.ranking.batch import Batch
from mailmind.ranking.evidence.cells import Cells
from mailmind.ranking.history import History

MINUTES_A_DAY = 1440
DAY = 86_400


class Query:
    """Its methods take pairs of a message and an earlier one: `owners` has numbers in the batch, and `rows` rows."""

    def __init__(self, history: History, batch: Batch, allowed: Flags | None = None) -> None:
        """`allowed` marks the label ids that may be suggested. Mail in other labels is left out."""
        self.history, self.batch, self.timeline = history, batch, history.timeline
        self.allowed: Flags = np.ones(len(self.timeline.label_sizes), bool) if allowed is None else allowed
        self.label_count = len(self.allowed)
        self.sizes = history.label_sizes(self.label_count) * self.allowed
        self.dates = np.where(batch.dates, batch.dates, self.timeline.dates[-1:].max(initial=0))
        """A message with none counts as the newest."""
        self.places = self.timeline.dates.searchsorted(self.dates, "right")
        # The last entry serves FORGOTTEN, and those before it labels that are newer than `allowed`.
        newer_labels = max(len(self.timeline.label_sizes) - self.label_count, 0)
        self._is_usable = np.append(self.allowed, np.zeros(newer_labels + 1, bool))

    def usable(self, rows: Ints) -> Flags:
        return self._is_usable.take(self.history.labels.take(rows))

    def ages(self, owners: Ints, rows: Ints) -> Floats:
        """Counted in filings, so that age means the same in a busy mailbox and a quiet one.

        Mail after the message counts like mail before it: an old message is filed as its own time was.
        """
        ages: Floats = np.abs((self.places - 0.5).take(owners) - self.timeline.places.take(rows))
        return ages

    def days(self, owners: Ints, rows: Ints) -> Floats:
        return np.abs(self.dates.take(owners) - self.history.dates.take(rows)) / DAY

    def are_copies(self, owners: Ints, rows: Ints) -> Flags:
        """By date, sender and subject. A stand-in has no subject."""
        batch, history = self.batch, self.history
        copies: Flags = history.dates.take(rows) == batch.dates.take(owners)
        owners, rows = owners[copies], rows[copies]
        topics, their_topics = batch.topics[owners], history.topics[rows]
        has_same_topic = (topics == their_topics) | (topics == 0) | (their_topics == 0)
        copies[copies] = has_same_topic & (batch.senders[owners] == history.senders[rows])
        return copies

    def copies(self) -> tuple[Ints, Ints]:
        """The pairs in which the history holds the message itself."""
        dates = self.timeline.dates
        starts = dates.searchsorted(self.batch.dates)
        of_same_date = dates.searchsorted(self.batch.dates, "right") - starts
        owners, rows = owners_by_lengths(of_same_date), self.timeline.rows[ranges(starts, of_same_date)]
        is_copy = self.are_copies(owners, rows)
        return owners[is_copy], rows[is_copy]

    def cells(self, owners: Ints, labels: Ints) -> Cells:
        """In a table with an entry for each label id."""
        return Cells.of(owners, labels, (self.batch.count, self.label_count))


def closeness(distance: Floats) -> Floats:
    """1 at no distance, falling slowly, and 0 for "never"."""
    near: Floats = 1 / (1 + np.log1p(distance))
    return near
