"""Evidence from earlier mail that shares something whole with the message, such as its sender."""

from itertools import repeat

import numpy as np

from mailmind.arrays import Ints
from mailmind.folders.evidence.query import Columns, Query, closeness
from mailmind.folders.evidence.source import Source
from mailmind.mail.address import without_tag
from mailmind.mail.features import BAG_KINDS, HASH_BITS, Features, Kind, term

# A group is its rows nearest in time. Older ones would only slow the answer.
_MAX_GROUP = 2000
_HABIT = 8
_NAMES = "share count total latest streak changed_habit recent_share decayed_share freshness days".split()  # noqa: SIM905


def correspondent(features: Features, me: frozenset[str]) -> str:
    """The other party: the sender, or for the user's own mail the first recipient."""
    addresses = map(without_tag, (features.sender, *features.recipients))
    return next((address for address in addresses if address not in me), without_tag(features.sender))


def find_groups(query: Query, me: frozenset[str]) -> dict[Source, Ints]:
    features = query.features
    other = correspondent(features, me)
    whole = features.terms[(query.kinds >= len(BAG_KINDS)) & (query.kinds != Kind.PARTICIPANT)]
    terms = np.append(whole, np.uint32(term(Kind.PARTICIPANT, other)))
    hits = query.search(terms, budget=len(Kind) * len(query.history.ids))
    kinds = (terms >> HASH_BITS)[hits.terms]

    def sharing(kind: Kind) -> Ints:
        return np.compress(kinds == kind, hits.rows)

    involved = sharing(Kind.PARTICIPANT)
    own = other != without_tag(features.sender)
    return {
        Source.CONVERSATION: np.unique(sharing(Kind.THREAD)),
        Source.TOPIC: sharing(Kind.TOPIC),
        Source.SENDER: involved if own else sharing(Kind.SENDER),
        Source.AUDIENCE: sharing(Kind.AUDIENCE),
        Source.CORRESPONDENT: involved,
        Source.ORGANIZATION: involved if own else sharing(Kind.ORGANIZATION),
    }


def group_columns(query: Query, rows: Ints) -> Columns:
    return _columns(query, rows) if len(rows) else zip(_NAMES, repeat(query.everywhere(0)))


def _columns(query: Query, rows: Ints) -> Columns:
    counts = query.total(query.history.folders[rows])
    yield "share", counts / (len(rows) + 0.5)
    # Capped, because the ranker has never seen larger groups and would extrapolate.
    yield "count", np.log1p(np.minimum(counts, 300))
    yield "total", query.everywhere(np.log1p(min(len(rows), 300)))

    ages = query.ages(rows)
    if len(rows) > _MAX_GROUP:
        nearest = np.argpartition(ages, _MAX_GROUP)[:_MAX_GROUP]
        rows, ages = rows[nearest], ages[nearest]
    folders = query.history.folders[rows]
    nearer = np.searchsorted(np.sort(ages), ages)
    yield "latest", query.best(folders, 1 / (1 + nearer))
    # Several filings in a row, against a settled habit before them, mean that the habit has changed.
    latest = folders[nearer == 0]
    streak = int(nearer[folders != latest[0]].min(initial=len(rows)))
    habit = query.total(folders[(nearer >= streak) & (nearer < streak + _HABIT)]).max() / _HABIT
    in_streak = query.best(latest, np.ones(len(latest))) * min(max(streak - 1, 0), 2) / 2
    yield "streak", in_streak
    yield "changed_habit", in_streak * habit**2
    for name, weights in (("recent_share", 0.7 ** np.minimum(nearer, 100)), ("decayed_share", 1 / (ages + 20))):
        yield name, query.total(folders, weights) / (weights.sum() + 1e-3)
    yield "freshness", query.best(folders, closeness(ages / 5))
    yield "days", query.best(folders, closeness(query.days(rows)))
