"""Evidence from how much each label has been used lately."""

import numpy as np

from mailmind.arrays import Floats
from mailmind.ranking.evidence.cells import Columns, shares
from mailmind.ranking.evidence.grounds import Grounds, Reason
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import DAY, MINUTES_A_DAY, closeness
from mailmind.ranking.evidence.recent import RecentMail, from_recent_mail

_HALF_LIVES = (5, 40, 300)


def promise(inquiry: Inquiry) -> Floats:
    return inquiry.once(_by_label)["share_40"]


def columns(inquiry: Inquiry) -> Columns:
    by_label, dates = dict(inquiry.once(_by_label)), inquiry.query.dates[:, None]
    days_apart = np.minimum(dates - by_label.pop("last_date"), by_label.pop("next_date") - dates) / DAY
    of_candidates = inquiry.candidates.pick(days_apart)
    return {name: inquiry.candidates.pick(values) for name, values in by_label.items()} | {
        "days": closeness(of_candidates),
        "days_since_any": closeness(days_apart.min(axis=1, keepdims=True)),
        "minutes": closeness(of_candidates * MINUTES_A_DAY),
    }


def _by_label(inquiry: Inquiry) -> Columns:
    return from_recent_mail(inquiry, _use)


def _use(recent: RecentMail) -> Columns:
    counts, dates, is_before = recent.cells.total(), recent.history.dates[recent.rows], recent.distances < 0
    found = {
        "last_date": -recent.cells.only(is_before).least(-dates[is_before]),
        "next_date": recent.cells.only(~is_before).least(dates[~is_before]),
        "empty": (recent.sizes == 0).astype(float),
        "size": np.log1p(recent.sizes.clip(max=500)),
        "share": np.log((counts + 0.5) / (counts.sum() + 1)),
        "freshness": closeness(recent.cells.least(recent.ages) / 5),
    }
    for half_life in _HALF_LIVES:
        found[f"share_{half_life}"] = np.sqrt(shares(recent.cells.total(np.exp2(-recent.ages / half_life)), 1e-9))
    return found


def reason(grounds: Grounds, row: int) -> Reason | None:
    if grounds.evidence.value(row, "activity share_40") > 0.3:
        return Reason("reasonRecently")
    return Reason("reasonBefore") if grounds.evidence.value(row, "activity size") else None


KIND = EvidenceKind(
    {"activity": Theme.ACTIVITY},
    columns,
    promise,
    reasons={Theme.ACTIVITY: reason},
    precedence=-1,
)
