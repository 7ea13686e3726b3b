"""The mail around a message's place in the timeline, whatever the message says."""

from collections.abc import Callable

from mailmind.ranking.evidence.query import Columns, Query

_WINDOW = 1500
"""On each side. An old message is filed as its own time was, so later mail counts too. A replay has none."""


class RecentMail:
    def __init__(self, query: Query) -> None:
        rows = query.timeline.rows[max(0, query.place - _WINDOW) : query.place + _WINDOW]
        self.rows = rows[query.usable(rows)]
        self.cells, self.ages = query.cells(query.history.labels[self.rows]), query.ages(self.rows)
        self._columns: dict[object, Columns] = {}

    @classmethod
    def around(cls, query: Query) -> "RecentMail":
        """It is the same for all mail that is newer than the history, so the last one is kept."""
        key = (query.place, query.allowed.tobytes())
        kept = query.history.scratch.get("recent mail")
        if not kept or kept[0] != key:
            kept = query.history.scratch["recent mail"] = (key, cls(query))
        recent: RecentMail = kept[1]
        return recent

    def kept_columns(self, columns: Callable[["RecentMail", Query], Columns], query: Query) -> Columns:
        """For columns that depend on nothing else about the message than its place."""
        if columns not in self._columns:
            self._columns[columns] = columns(self, query)
        return self._columns[columns]
