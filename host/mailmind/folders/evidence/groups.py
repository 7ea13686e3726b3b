"""Evidence from earlier mail that shares something whole with the message, such as its sender."""

from collections.abc import Iterable, Sequence

import numpy as np

from mailmind.arrays import Floats, Ints, count_smaller
from mailmind.folders.evidence.query import MINUTES_A_DAY, Columns, Query, closeness
from mailmind.folders.evidence.source import Source
from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import (
    BAG_KINDS,
    Kind,
    kinds_of,
    term,
)

# A group is its rows nearest in time. Older ones would only slow the answer.
_MAX_GROUP = 2000
_HABIT = 8
_RECENCY = 0.7 ** np.arange(101)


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
    kinds = kinds_of(terms)[hits.terms]

    def sharing(kind: Kind) -> Ints:
        return hits.rows.compress(kinds == kind)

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


def group_columns(query: Query, groups: Iterable[Ints]) -> Columns:
    # Groups often hold the same messages, such as all from one sender.
    keyed = [(rows.tobytes(), rows) for rows in groups]
    distinct = dict(keyed)
    numbers = np.array([list(distinct).index(key) for key, _ in keyed])
    return {name: values.take(numbers, axis=0) for name, values in _columns(query, list(distinct.values())).items()}


def _columns(query: Query, groups: Sequence[Ints]) -> Columns:
    sizes = np.array([len(rows) for rows in groups])
    counts = np.concatenate([query.cells(query.history.folders.take(rows)).total() for rows in groups])

    # From here on, the groups lie end to end, each with its nearest rows first.
    lengths = np.minimum(sizes, _MAX_GROUP)
    group, first = np.arange(len(groups)).repeat(lengths), (lengths.cumsum() - lengths).repeat(lengths)
    rows = np.concatenate([nearest_in_time(query, rows) for rows in groups])
    ages, folders = query.ages(rows), query.history.folders.take(rows)
    cells = query.cells(folders, group, len(groups))
    # Every age is less than the history's length, so this keeps the groups in order.
    nearer = count_smaller(group * len(query.history.ids) + ages) - first
    latest = cells.best(1 / (1 + nearer))

    # Several filings in a row, against a settled habit before them, mean that the habit has changed.
    streak, elsewhere = lengths.copy(), folders != folders.take(first)
    np.minimum.at(streak, group[elsewhere], nearer[elsewhere])
    beyond = nearer - streak.take(group)
    habit = cells.total((beyond >= 0) & (beyond < _HABIT)).max(axis=1, keepdims=True) / _HABIT
    in_streak = (latest == 1) * np.minimum(np.maximum(streak - 1, 0), 2)[:, None] / 2

    def share(weights: Floats) -> Floats:
        sums = cells.total(weights)
        sums /= sums.sum(axis=1, keepdims=True) + 1e-3
        return sums

    return {
        "share": counts / (sizes[:, None] + 0.5),
        # Capped, because the ranker has never seen larger groups and would extrapolate.
        "count": np.log1p(np.minimum(counts, 300)),
        "total": query.everywhere(np.log1p(np.minimum(sizes, 300))),
        "latest": latest,
        "streak": in_streak,
        "changed_habit": in_streak * habit**2,
        "recent_share": share(_RECENCY.take(nearer, mode="clip")),
        "decayed_share": share(1 / (ages + 20)),
        "freshness": cells.best(closeness(ages / 5)),
        "days": cells.best(closeness(query.days(rows))),
        # Mail that comes in one burst, such as a series of notices, goes to one place.
        "minutes": cells.best(closeness(query.days(rows) * MINUTES_A_DAY)),
    }


def nearest_in_time(query: Query, rows: Ints) -> Ints:
    if len(rows) > _MAX_GROUP:
        rows = rows.take(query.ages(rows).argpartition(_MAX_GROUP)[:_MAX_GROUP])
    return rows.take(query.ages(rows).argsort(kind="stable"))
