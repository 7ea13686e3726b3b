"""Divides mail into the groups that a person would see in it. Mail that fits none clearly is left out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Ints
from mailmind.filing.proposals.clusters import find_clusters, worth
from mailmind.filing.proposals.likeness import as_vectors
from mailmind.filing.proposals.ties import NEARLY_ALL, Surroundings, Tie, has_cue, list_of
from mailmind.mail.features import Features
from mailmind.mail.terms import Kind, term

SMALLEST = 5
# A shop with less than this share of the mail is one of the newsletters or notices, and gets no folder of its own.
_OWN_FOLDER_SHARE = 0.005
# A group is split at the lowest of these likenesses that gives it parts.
_SPLIT_AT = (0.06, 0.1, 0.15, 0.25, 0.4)
_MOST_PARTS = 6


class Group(NamedTuple):
    rows: Ints
    tie: Tie


def find_groups(
    messages: Sequence[Features], me: frozenset[str], class_of: Callable[[Features], str], limit: int
) -> list[Group]:
    """The largest first. `class_of` gives the broad class of a message's sender, or nothing if that is unsure."""
    if len(messages) < SMALLEST:
        return []
    surroundings, vectors = Surroundings(messages, me), as_vectors(messages)
    groups = _by_source(messages, surroundings, class_of)
    rest = np.setdiff1d(np.arange(len(messages)), _all_rows(groups))
    clusters = [rest[cluster] for cluster in find_clusters(vectors[rest], limit)]
    groups += _joined_by_tie(Group(rows, surroundings.tie_of([messages[row] for row in rows])) for rows in clusters)
    groups = _with_whole_conversations(groups, messages)
    most_worth = np.argsort(-worth(vectors, [group.rows for group in groups]), kind="stable")[:limit]
    return sorted((groups[position] for position in most_worth), key=lambda group: -len(group.rows))


def split_group(messages: Sequence[Features], me: frozenset[str]) -> list[Group]:
    """None if they are all alike. What they all share counts for nothing here, so their differences decide."""
    surroundings, vectors = Surroundings(messages, me, is_one_group=True), as_vectors(messages)
    for likeness in _SPLIT_AT:
        clusters = find_clusters(vectors, _MOST_PARTS, likeness)
        parts = [Group(rows, surroundings.tie_of([messages[row] for row in rows])) for rows in clusters]
        if len(parts := _with_whole_conversations(_joined_by_tie(parts), messages)) > 1:
            return sorted(parts, key=lambda part: -len(part.rows))
    return []


def _by_source(
    messages: Sequence[Features], surroundings: Surroundings, class_of: Callable[[Features], str]
) -> list[Group]:
    """Discussion lists, the family, and each shop or bank with all its addresses."""
    classes = list(map(class_of, messages))
    firms = list(map(surroundings.firm_of, messages))
    from_machines = Counter(firm for firm, its in zip(firms, classes, strict=True) if its == "Automated")
    least = max(SMALLEST, _OWN_FOLDER_SHARE * len(messages))
    shops = {
        firm for firm, count in Counter(firms).items() if firm and count >= least and 2 * from_machines[firm] > count
    }

    rows: dict[Tie, list[int]] = defaultdict(list)
    for row, (message, firm, its_class) in enumerate(zip(messages, firms, classes, strict=True)):
        if has_cue(message, "mail:list") and (list_ := list_of(message)):
            rows[Tie("list", (list_,))].append(row)
        elif firm in shops:
            rows[Tie("organization", (term(Kind.ORGANIZATION, firm),))].append(row)
        elif its_class == "Family":
            rows[Tie("family")].append(row)
        elif its_class == "Automated" and firm:
            rows[Tie("newsletters" if has_cue(message, "mail:unsubscribe") else "notices")].append(row)
    # A list that is nearly all of the mail is divided by its subjects.
    most = {tie: len(messages) * (NEARLY_ALL if tie.about == "list" else 1) for tie in rows}
    return [Group(np.array(its), tie) for tie, its in rows.items() if SMALLEST <= len(its) <= most[tie]]


def _joined_by_tie(groups: Iterable[Group]) -> list[Group]:
    """A person would not see two groups in one firm, list or case."""
    same: dict[object, list[Group]] = defaultdict(list)
    for number, group in enumerate(groups):
        same[group.tie if group.tie.about in ("reference", "list", "organization") else number].append(group)
    return [Group(np.sort(_all_rows(its)), its[0].tie) for its in same.values()]


def _with_whole_conversations(groups: Sequence[Group], messages: Sequence[Features]) -> list[Group]:
    """Each goes to the group that has most of it. Groups that are then too small are dropped."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    # A message with no id is a conversation of its own. Hashes have 48 bits.
    conversations = [message.conversation or 2**48 + row for row, message in enumerate(messages)]
    for number, group in enumerate(groups):
        for row in group.rows.tolist():
            votes[conversations[row]][number] += 1
    winners = {conversation: max(its, key=its.__getitem__) for conversation, its in votes.items()}
    labels = np.array([winners.get(conversation, -1) for conversation in conversations])
    whole = (Group(np.flatnonzero(labels == number), group.tie) for number, group in enumerate(groups))
    return [group for group in whole if len(group.rows) >= SMALLEST]


def _all_rows(groups: Iterable[Group]) -> Ints:
    return np.concatenate([np.zeros(0, int), *(group.rows for group in groups)])
