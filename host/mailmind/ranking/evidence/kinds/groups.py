"""Evidence from earlier mail that shares something whole with the message, such as its sender."""

import numpy as np

from mailmind.arrays import Floats, count_smaller, run_starts
from mailmind.mail.address import organization, without_tag
from mailmind.ranking.evidence.cells import Cells, Columns, shares
from mailmind.ranking.evidence.grounds import Grounds, Reason
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.matching import WEIGHT_BY_RANK, Group, correspondent
from mailmind.ranking.evidence.query import MINUTES_A_DAY, closeness

_GROUPS = list(Group)
_PROMISING = np.isin(_GROUPS, [Group.CONVERSATION, Group.TOPIC, Group.SENDER, Group.AUDIENCE])
_FILINGS_IN_A_HABIT = 8
# The ranker has never seen larger groups, and would extrapolate.
_LARGEST_COUNT = 300


class _Members:
    """Those of all groups of all messages, each group's nearest first. Each array has an entry for each."""

    def __init__(self, inquiry: Inquiry) -> None:
        query = inquiry.query
        self.owners, self.groups, rows = inquiry.groups.nearest(_GROUPS)
        self.lists = self.owners * len(_GROUPS) + self.groups
        """A number for each group of each message."""
        ages = query.ages(self.owners, rows)
        # No age passes the history's length. A stable sort is quick where the order is nearly right or reversed.
        list_and_age = self.lists * (len(query.history.ids) + 1) + ages
        order = list_and_age.argsort(kind="stable")
        self.rows, self.ages = rows.take(order), ages.take(order)
        self.labels = query.history.labels.take(self.rows)
        self.list_starts = count_smaller(self.lists)
        self.ranks = count_smaller(list_and_age.take(order)) - self.list_starts
        """How many in its group are nearer in time."""


def promise(inquiry: Inquiry) -> Floats:
    members = inquiry.once(_Members)
    is_near = _PROMISING.take(members.groups) & (members.ranks < len(WEIGHT_BY_RANK))
    cells = inquiry.query.cells(members.owners[is_near], members.labels[is_near])
    latest = cells.by_source(members.groups[is_near], len(_GROUPS)).best(1 / (1 + members.ranks[is_near]))
    total: Floats = latest.sum(axis=0)
    return total


def columns(inquiry: Inquiry) -> Columns:
    members = inquiry.once(_Members)
    cells = inquiry.candidates.cells(members.owners, members.labels).by_source(members.groups, len(_GROUPS))
    counts, latest = cells.total(), 1 / (1 + cells.least(members.ranks))
    streak, habit_before = _streak_and_habit(members, cells)
    in_streak = (latest == 1) * streak
    days_apart = cells.least(inquiry.query.days(members.owners, members.rows))
    return {
        "share": shares(counts, 0.5),
        "count": np.log1p(np.minimum(counts, _LARGEST_COUNT)),
        "total": np.log1p(np.minimum(counts.sum(axis=-1, keepdims=True), _LARGEST_COUNT)),
        "latest": latest,
        "streak": in_streak,
        # Several filings in a row, against a settled habit before them, mean that the habit has changed.
        "changed_habit": in_streak * habit_before**2,
        "recent_share": shares(cells.total(WEIGHT_BY_RANK.take(members.ranks, mode="clip")), 1e-3),
        "decayed_share": shares(cells.total(1 / (members.ages + 20)), 1e-3),
        "freshness": closeness(cells.least(members.ages) / 5),
        "days": closeness(days_apart),
        # Mail that comes in one burst, such as a series of notices, goes to one place.
        "minutes": closeness(days_apart * MINUTES_A_DAY),
    }


def _streak_and_habit(members: _Members, cells: Cells) -> tuple[Floats, Floats]:
    """Each has one number for each group of each message.

    The streak is 0, a half or 1 if the latest one, two or more messages got the same label. The habit is the largest
    share that one label has of the messages just before those.
    """
    group_count, message_count, _ = cells.shape
    unlike_latest = np.flatnonzero(members.labels != members.labels.take(members.list_starts))
    first_unlike = unlike_latest[run_starts(members.lists.take(unlike_latest))]
    streak_lengths = np.bincount(members.lists, minlength=group_count * message_count)
    streak_lengths[members.lists[first_unlike]] = members.ranks[first_unlike]

    ranks_before_streak = members.ranks - streak_lengths.take(members.lists)
    is_just_before = (ranks_before_streak >= 0) & (ranks_before_streak < _FILINGS_IN_A_HABIT)
    of_candidates = cells.only(is_just_before).total()[..., :-1]
    habit = of_candidates.max(axis=-1, keepdims=True, initial=0) / _FILINGS_IN_A_HABIT
    return (streak_lengths.reshape(message_count, group_count).T[..., None] - 1).clip(0, 2) / 2, habit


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
    message, evidence = grounds.message, grounds.evidence
    other = correspondent(evidence.features, evidence.inquiry.labels.me)
    with_other = Reason("reasonWith", (other,))
    return {
        Group.SENDER: Reason("reasonFrom", (other,)) if other == without_tag(message.sender) else with_other,
        Group.AUDIENCE: Reason("reasonList", (message.list_id,)) if message.list_id else Reason("reasonPeople"),
        Group.CORRESPONDENT: with_other,
        Group.ORGANIZATION: Reason("reasonFrom", (organization(message.sender),)),
    }


def _count_here(grounds: Grounds, row: int, group: Group) -> int:
    return int(grounds.group_sizes[group][grounds.evidence.labels[row]])


KIND = EvidenceKind(
    sources={
        group: Theme.CONVERSATION if group in (Group.CONVERSATION, Group.TOPIC) else Theme.PEOPLE for group in Group
    },
    columns=columns,
    promise=promise,
    reasons={Theme.CONVERSATION: reason_from_conversation, Theme.PEOPLE: reason_from_people},
    precedence=1,
)
