"""Evidence from earlier mail that shares something whole with the message, such as its sender."""

from collections.abc import Sequence

import numpy as np

from mailmind.arrays import Floats, Ints, count_smaller
from mailmind.mail.address import organization, without_tag
from mailmind.ranking.evidence.grounds import Grounds, Reason
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.matching import MAX_GROUP, Group, correspondent, nearest_in_time
from mailmind.ranking.evidence.query import MINUTES_A_DAY, Cells, Columns, Query, closeness

_FILINGS_IN_A_HABIT = 8
_WEIGHT_BY_RANK = 0.7 ** np.arange(101)
# The ranker has never seen larger groups, and would extrapolate.
_LARGEST_COUNT = 300


def columns(inquiry: Inquiry) -> Columns:
    # Groups often hold the same messages, such as all from one sender. Those are gone through once.
    groups = [inquiry.groups[group] for group in Group]
    distinct = {rows.tobytes(): rows for rows in groups}
    place_among_distinct = np.array([list(distinct).index(rows.tobytes()) for rows in groups])
    found = _columns(inquiry.query, list(distinct.values()))
    return {name: values.take(place_among_distinct, axis=0) for name, values in found.items()}


class _Members:
    """The messages of all groups, end to end, each group's nearest first. Each array has an entry for each message."""

    def __init__(self, query: Query, groups: Sequence[Ints]) -> None:
        self.group_lengths = lengths = np.minimum([len(rows) for rows in groups], MAX_GROUP)
        self.rows = np.concatenate([nearest_in_time(query, rows) for rows in groups])
        self.groups = np.arange(len(groups)).repeat(lengths)
        self.group_starts = (lengths.cumsum() - lengths).repeat(lengths)
        self.ages, self.labels = query.ages(self.rows), query.history.labels.take(self.rows)
        # Every age is less than the history's length, so this is sorted by group and then by age.
        group_and_age = self.groups * len(query.history.ids) + self.ages
        self.ranks = count_smaller(group_and_age) - self.group_starts
        """How many in its group are nearer in time."""


def _columns(query: Query, groups: Sequence[Ints]) -> Columns:
    sizes = np.array([len(rows) for rows in groups])
    counts = np.concatenate([query.cells(query.history.labels.take(rows)).total() for rows in groups])
    members = _Members(query, groups)
    cells = query.cells(members.labels, members.groups, len(groups))
    latest = cells.best(1 / (1 + members.ranks))
    streak, habit_before = _streak_and_habit(members, cells)
    in_streak = (latest == 1) * streak
    days_apart = query.days(members.rows)
    return {
        "share": counts / (sizes[:, None] + 0.5),
        "count": np.log1p(np.minimum(counts, _LARGEST_COUNT)),
        "total": query.everywhere(np.log1p(np.minimum(sizes, _LARGEST_COUNT))),
        "latest": latest,
        "streak": in_streak,
        # Several filings in a row, against a settled habit before them, mean that the habit has changed.
        "changed_habit": in_streak * habit_before**2,
        "recent_share": _shares(cells, _WEIGHT_BY_RANK.take(members.ranks, mode="clip")),
        "decayed_share": _shares(cells, 1 / (members.ages + 20)),
        "freshness": cells.best(closeness(members.ages / 5)),
        "days": cells.best(closeness(days_apart)),
        # Mail that comes in one burst, such as a series of notices, goes to one place.
        "minutes": cells.best(closeness(days_apart * MINUTES_A_DAY)),
    }


def _streak_and_habit(members: _Members, cells: Cells) -> tuple[Floats, Floats]:
    """Each has a row for each group, with one number.

    The streak is 0, a half or 1 if the latest one, two or more messages got the same label. The habit is the largest
    share that one label has of the messages just before those.
    """
    is_unlike_latest = members.labels != members.labels.take(members.group_starts)
    streak_lengths = members.group_lengths.copy()
    np.minimum.at(streak_lengths, members.groups[is_unlike_latest], members.ranks[is_unlike_latest])

    ranks_before_streak = members.ranks - streak_lengths.take(members.groups)
    is_just_before = (ranks_before_streak >= 0) & (ranks_before_streak < _FILINGS_IN_A_HABIT)
    habit = cells.total(is_just_before).max(axis=1, keepdims=True) / _FILINGS_IN_A_HABIT
    return np.minimum(np.maximum(streak_lengths - 1, 0), 2)[:, None] / 2, habit


def _shares(cells: Cells, weights: Floats) -> Floats:
    sums = cells.total(weights)
    sums /= sums.sum(axis=1, keepdims=True) + 1e-3
    return sums


def reason_from_conversation(grounds: Grounds, row: int) -> Reason | None:
    in_thread = _count_here(grounds, row, Group.CONVERSATION)
    count = in_thread or _count_here(grounds, row, Group.TOPIC)
    link = Reason("reasonConversation" if in_thread else "reasonSubject")
    return Reason("reasonEarlierOne" if count == 1 else "reasonEarlier", (count, link)) if count else None


def reason_from_people(grounds: Grounds, row: int) -> Reason | None:
    phrases = _phrases(grounds)
    counts = {group: count for group in phrases if (count := _count_here(grounds, row, group))}
    if not counts:
        return None
    # Mail that was passed over counts in the total, or "all are here" would be untrue.
    totals = {group: grounds.count_dealt_with(group) for group in counts}
    # The sender is the plainest reason, so a wider group must agree clearly more to displace it.
    group = max(counts, key=lambda one: counts[one] / (totals[one] + 1) + 0.2 * (one is Group.SENDER))
    count, total, phrase = counts[group], totals[group], phrases[group]
    if count == total:
        return Reason({1: "reasonOnly", 2: "reasonBoth"}.get(total, "reasonAll"), (phrase, total))
    if 2 * count <= total and grounds.evidence.value(row, f"{group} latest") == 1:
        return Reason("reasonLatest", (phrase,))
    return Reason("reasonSomeOne" if count == 1 else "reasonSome", (phrase, total, count))


def _phrases(grounds: Grounds) -> dict[Group, Reason]:
    """What the messages of each group have in common."""
    message, inquiry = grounds.message, grounds.evidence.inquiry
    other = correspondent(inquiry.query.features, inquiry.labels.me)
    with_other = Reason("reasonWith", (other,))
    return {
        Group.SENDER: Reason("reasonFrom", (other,)) if other == without_tag(message.sender) else with_other,
        Group.AUDIENCE: Reason("reasonList", (message.list_id,)) if message.list_id else Reason("reasonPeople"),
        Group.CORRESPONDENT: with_other,
        Group.ORGANIZATION: Reason("reasonFrom", (organization(message.sender),)),
    }


def _count_here(grounds: Grounds, row: int, group: Group) -> int:
    inquiry = grounds.evidence.inquiry
    return int(np.count_nonzero(inquiry.query.history.labels[inquiry.groups[group]] == grounds.evidence.labels[row]))


KIND = EvidenceKind(
    sources={
        group: Theme.CONVERSATION if group in (Group.CONVERSATION, Group.TOPIC) else Theme.PEOPLE for group in Group
    },
    columns=columns,
    promising=("conversation latest", "topic latest", "sender latest", "audience latest"),
    reasons={Theme.CONVERSATION: reason_from_conversation, Theme.PEOPLE: reason_from_people},
    precedence=1,
)
