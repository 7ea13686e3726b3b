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


def dealt_with_until(history: History, labels: Ints) -> Ints:
    """For each label: Inbox mail from before this date was kept out of it on purpose."""

    def latest_by_label() -> Ints:
        rows = history.timeline.rows[-_PACE_FILINGS:]
        # The last entry serves labels with no mail.
        latest = np.zeros(len(history.timeline.label_sizes) + 1, int)
        np.maximum.at(latest, history.labels[rows], history.dates[rows])
        return latest

    latest_here = history.kept("latest by label", latest_by_label).take(labels, mode="clip")
    until: Ints = np.maximum(_kept_up(history, _FULL_FILING), np.minimum(latest_here, _kept_up(history, _SOME_FILING)))
    return until


def passed_over(history: History, unfiled: History, archives: Ints) -> History:
    """Of the unfiled mail, only what may have been kept out of some label on purpose."""
    until = _kept_up(history, _SOME_FILING)

    def without_waiting() -> History:
        return unfiled.without((unfiled.dates >= until) & ~np.isin(unfiled.labels, archives))

    return unfiled.kept("passed over", without_waiting, valid_for=(until, archives.tobytes()))


def waiting(history: History, unfiled: History, archives: Ints) -> Ints:
    """The ids of the Inbox mail that is newer than any filing, oldest first."""
    timeline = unfiled.timeline
    rows = timeline.rows[timeline.dates.searchsorted(history.timeline.dates[-1:].max(initial=0), "right") :]
    return unfiled.ids[rows[~np.isin(unfiled.labels[rows], archives)]]


def _kept_up(history: History, share: float) -> int:
    return history.kept(("kept up", share), lambda: _kept_up_until(history.timeline.dates[-_PACE_FILINGS:], share))


def _kept_up_until(dates: Ints, share: float) -> int:
    """The date of the filing since which the user has fallen furthest behind this share of their usual pace."""
    # The oldest tenth is left out, because one ancient message would make any pace look quick.
    dates = dates[len(dates) // 10 :]
    if not len(dates):
        return 0
    usual_pace = (len(dates) - 1) / max(int(dates[-1] - dates[0]), 1)
    expected_since, made_since = usual_pace * (dates[-1] - dates), np.arange(len(dates))[::-1]
    return int(dates[np.argmax(share * expected_since - made_since)])
