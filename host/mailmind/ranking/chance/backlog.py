"""Tells Inbox mail that the user has passed over from mail that is merely waiting.

Mail is passed over once newer mail has been filed. But someone with a backlog who files today's message, or one group
in Review, has not passed over all the rest. So it also takes filing at something like the user's usual pace.
"""

import numpy as np

from mailmind.arrays import Ints
from mailmind.ranking.history import History

_PACE_FILINGS = 1000
# Shares of the usual pace. Both are guesses, which cost no precision on real mailboxes.
_SOME_FILING, _FULL_FILING = 0.2, 0.8


def dealt_with_until(history: History, label: int) -> int:
    """Inbox mail from before this date was kept out of the label on purpose."""
    timeline = history.timeline
    rows, dates = timeline.rows[-_PACE_FILINGS:], timeline.dates[-_PACE_FILINGS:]
    latest_here = int(dates[history.labels[rows] == label].max(initial=0))
    return max(_kept_up_until(dates, _FULL_FILING), min(latest_here, _kept_up_until(dates, _SOME_FILING)))


def passed_over(history: History, unfiled: History, archives: Ints) -> Ints:
    """The ids of the unfiled mail that may have been kept out of some label on purpose, oldest first."""
    rows, until = unfiled.timeline.rows, _kept_up_until(history.timeline.dates[-_PACE_FILINGS:], _SOME_FILING)
    return unfiled.ids[rows[(unfiled.dates[rows] < until) | np.isin(unfiled.labels[rows], archives)]]


def waiting(history: History, unfiled: History, archives: Ints) -> Ints:
    """The ids of the Inbox mail that is newer than any filing, oldest first."""
    timeline = unfiled.timeline
    rows = timeline.rows[timeline.dates.searchsorted(history.timeline.dates[-1:].max(initial=0), "right") :]
    return unfiled.ids[rows[~np.isin(unfiled.labels[rows], archives)]]


def _kept_up_until(dates: Ints, share: float) -> int:
    """The date of the filing since which the user has fallen furthest behind this share of their usual pace."""
    # The oldest tenth is left out, because one ancient message would make any pace look quick.
    dates = dates[len(dates) // 10 :]
    if not len(dates):
        return 0
    usual_pace = (len(dates) - 1) / max(int(dates[-1] - dates[0]), 1)
    expected_since, made_since = usual_pace * (dates[-1] - dates), np.arange(len(dates))[::-1]
    return int(dates[np.argmax(share * expected_since - made_since)])
