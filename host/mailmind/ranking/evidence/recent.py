"""The mail around a message's place in the timeline, whatever the message says."""

from collections.abc import Callable

import numpy as np

from mailmind.ranking.evidence.cells import Cells, Columns
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.query import Query

_WINDOW = 1500
"""On each side. An old message is filed as its own time was, so later mail counts too. A replay has none."""


class RecentMail:
    def __init__(self, query: Query, place: int) -> None:
        self.history, self.sizes = query.history, query.sizes
        rows = query.timeline.rows[max(0, place - _WINDOW) : place + _WINDOW]
        self.rows = rows[query.usable(rows)]
        self.cells = Cells(query.history.labels[self.rows], (query.label_count,))
        """Where each falls among the label ids."""
        self.distances = query.timeline.places[self.rows] - (place - 0.5)
        """Counted in filings. They are negative for mail before the message."""
        self.ages = np.abs(self.distances)


def from_recent_mail(inquiry: Inquiry, by_label: Callable[[RecentMail], Columns]) -> Columns:
    """Each table has a row for each message, with the entry for each label id that `by_label` gives for its place."""
    query = inquiry.query
    places, numbers = np.unique(query.places, return_inverse=True)

    def around(place: int) -> Columns:
        # It is the same for all mail that is newer than the history, so the last one is kept.
        valid_for = (place, query.allowed.tobytes())
        return query.history.kept(by_label, lambda: by_label(RecentMail(query, place)), valid_for)

    each = list(map(around, places.tolist()))
    return {name: np.array([columns[name] for columns in each])[numbers] for name in each[0]}
