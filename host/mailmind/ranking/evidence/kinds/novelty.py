"""Some labels take new senders and subjects all the time, and so suit mail that resembles nothing."""

import numpy as np

from mailmind.mail.terms import with_owners
from mailmind.ranking.evidence.cells import Columns, shares
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.recent import RecentMail, from_recent_mail

_HALF_LIFE = 150


def columns(inquiry: Inquiry) -> Columns:
    return {name: inquiry.candidates.pick(values) for name, values in from_recent_mail(inquiry, _firsts).items()}


def _firsts(recent: RecentMail) -> Columns:
    history = recent.history
    labels, senders = history.labels[recent.rows], history.senders[recent.rows]
    counts, weights = recent.cells.total() + 1, np.exp2(-recent.ages / _HALF_LIFE)
    what_may_be_new = {
        "sender": senders,
        "sender_here": with_owners(labels, senders),
        "topic": history.topics[recent.rows],
    }
    found = {}
    for name, values in what_may_be_new.items():
        _, first_with_each_value = np.unique(values, return_index=True)
        cells = recent.cells.only(first_with_each_value)
        lately = cells.total(weights[first_with_each_value])
        found[name] = (cells.total() + 0.5) / counts
        found[f"{name}_lately"] = np.sqrt(shares(lately, 1e-9))
    return found


KIND = EvidenceKind({"novelty": Theme.ACTIVITY}, columns)
