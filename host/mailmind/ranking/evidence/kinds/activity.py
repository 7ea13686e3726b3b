"""Evidence from how much each label has been used lately."""

import numpy as np

from mailmind.ranking.evidence.grounds import Grounds, Reason
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import MINUTES_A_DAY, Columns, Query, closeness
from mailmind.ranking.evidence.recent import RecentMail

_HALF_LIVES = (5, 40, 300)


def columns(inquiry: Inquiry) -> Columns:
    query = inquiry.query
    recent = RecentMail.around(query)
    days_apart = query.days(recent.rows)
    days = recent.cells.best(closeness(days_apart))
    return recent.kept_columns(_use, query) | {
        "days": days,
        "days_since_any": query.everywhere(days.max(axis=1)),
        "minutes": recent.cells.best(closeness(days_apart * MINUTES_A_DAY)),
    }


def _use(recent: RecentMail, query: Query) -> Columns:
    counts, sizes = recent.cells.total(), query.sizes[None]
    found = {
        "empty": (sizes == 0).astype(float),
        "size": np.log1p(sizes.clip(max=500)),
        "share": np.log((counts + 0.5) / (counts.sum() + 1)),
        "freshness": recent.cells.best(closeness(recent.ages / 5)),
    }
    for half_life in _HALF_LIVES:
        weights = np.exp2(-recent.ages / half_life)
        found[f"share_{half_life}"] = np.sqrt(recent.cells.total(weights) / (weights.sum() + 1e-9))
    return found


def reason(grounds: Grounds, row: int) -> Reason | None:
    if grounds.evidence.value(row, "activity share_40") > 0.3:
        return Reason("reasonRecently")
    return Reason("reasonBefore") if grounds.evidence.value(row, "activity size") else None


KIND = EvidenceKind(
    {"activity": Theme.ACTIVITY},
    columns,
    promising=("activity share_40",),
    reasons={Theme.ACTIVITY: reason},
    precedence=-1,
)
