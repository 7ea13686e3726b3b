"""Finds the earlier mail that shares something whole with a message, such as its sender."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Ints, owners_by_lengths
from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import LOWEST_TERMS, Kind, term
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.history import FORGOTTEN

WEIGHT_BY_RANK = 0.7 ** np.arange(101)
"""Of a group's member, by how many others are nearer in time."""

_NEAREST = 1000
"""Of a group, only this many on each side of a message's date are looked at. Others would only slow the answer."""

# Putting more rows than this in order takes long enough to keep the result.
_LARGE = 4000
# A row's place stands above its own bits, so that sorting puts rows in order of time.
_ROW_BITS = 32


class Group(StrEnum):
    CONVERSATION = "conversation"
    TOPIC = "topic"
    SENDER = "sender"
    AUDIENCE = "audience"
    CORRESPONDENT = "correspondent"
    ORGANIZATION = "organization"


def correspondent(features: Features, me: frozenset[str]) -> str:
    """The other party: the sender, or for the user's own mail the first recipient."""
    addresses = map(without_tag, (features.sender, *features.recipients))
    return next((address for address in addresses if address not in me), without_tag(features.sender))


def terms_of_groups(features: Features, me: frozenset[str]) -> dict[Group, tuple[int, ...]]:
    """A message is in the group if it has any of them."""
    starts = features.terms.searchsorted(LOWEST_TERMS).tolist()

    def of_kind(kind: Kind) -> tuple[int, ...]:
        return tuple(features.terms[starts[kind] : starts[kind + 1]].tolist())

    other = correspondent(features, me)
    with_other = (term(Kind.PARTICIPANT, other),)
    # The user's own address and firm say nothing about where their mail goes.
    is_own = other != without_tag(features.sender)
    return {
        Group.CONVERSATION: of_kind(Kind.THREAD),
        Group.TOPIC: of_kind(Kind.TOPIC),
        Group.SENDER: with_other if is_own else of_kind(Kind.SENDER),
        Group.AUDIENCE: of_kind(Kind.AUDIENCE),
        Group.CORRESPONDENT: with_other,
        Group.ORGANIZATION: with_other if is_own else of_kind(Kind.ORGANIZATION),
    }


class Members(NamedTuple):
    """Earlier messages, each with the message and the number of the group that it is a member for."""

    owners: Ints
    groups: Ints
    rows: Ints


class Groups:
    def __init__(self, query: Query, terms: Sequence[dict[Group, tuple[int, ...]]]) -> None:
        """`terms` has what `terms_of_groups` gives for each message."""
        self._query, self.terms = query, terms
        distinct = list(dict.fromkeys(its for of_message in terms for its in of_message.values()))
        self._in_order = dict.fromkeys(distinct, np.zeros(0, int))
        """By a group's terms: its rows with their places, oldest first."""
        if not query.sizes.any():
            return
        self._found = query.history.index.find(np.array([one for its in distinct for one in its], np.uint32))
        self._group_of_each_term = owners_by_lengths(np.array(list(map(len, distinct))))
        is_large = np.bincount(self._group_of_each_term, self._found.counts, len(distinct)) > _LARGE

        def alone(number: int) -> Ints:
            return self._put_in_order(np.arange(len(distinct)) == number)[number]

        self._in_order |= zip(distinct, self._put_in_order(~is_large), strict=True)
        for number in np.flatnonzero(is_large).tolist():
            self._in_order[distinct[number]] = query.history.kept(("group", distinct[number]), partial(alone, number))

    def rows(self, number: int, group: Group) -> Ints:
        """All of one message's group."""
        rows = _rows_of(self._in_order[self.terms[number][group]])
        return rows[self._query.usable(rows)]

    def sizes_by_label(self, number: int, group: Group) -> Ints:
        query, terms = self._query, self.terms[number][group]

        def count() -> Ints:
            return np.bincount(query.history.labels.take(self.rows(number, group)), minlength=query.label_count)

        is_large = len(self._in_order[terms]) > _LARGE
        return query.history.kept(("sizes", terms), count, query.allowed.tobytes()) if is_large else count()

    def nearest(self, groups: Sequence[Group]) -> Members:
        """By message, then by group, and then oldest first."""
        windows = []
        for terms, place in zip(self.terms, self._query.places.tolist(), strict=True):
            for in_order in (self._in_order[terms[group]] for group in groups):
                at = int(in_order.searchsorted(place << _ROW_BITS)) if len(in_order) > _NEAREST else 0
                windows.append(in_order[max(at - _NEAREST, 0) : at + _NEAREST])
        lengths, rows = np.array(list(map(len, windows))), _rows_of(np.concatenate(windows))
        owners, numbers = (part.repeat(lengths) for part in np.divmod(np.arange(len(windows)), len(groups)))
        is_usable = self._query.usable(rows)
        members = Members(owners, numbers, rows)
        return members if is_usable.all() else Members(*(array[is_usable] for array in members))

    def _put_in_order(self, is_wanted: Flags) -> list[Ints]:
        """For each of the distinct groups. One that is not wanted is left empty."""
        history, terms = self._query.history, np.flatnonzero(is_wanted[self._group_of_each_term])
        rows, groups = self._found.rows(terms), self._group_of_each_term[terms].repeat(self._found.counts[terms])
        placed = history.timeline.places.take(rows) << _ROW_BITS | rows
        if history.has_traces:
            is_kept = history.labels.take(rows) != FORGOTTEN
            placed, groups = placed[is_kept], groups[is_kept]
        bounds = groups.searchsorted(np.arange(len(is_wanted) + 1)).tolist()
        each = [placed[start:end] for start, end in pairwise(bounds)]
        # A message may have several of a conversation's ids.
        has_several_terms = (np.bincount(self._group_of_each_term, minlength=len(each)) > 1).tolist()
        return [
            np.unique(its) if repeats else np.sort(its) for its, repeats in zip(each, has_several_terms, strict=True)
        ]


def _rows_of(placed: Ints) -> Ints:
    return placed & ((1 << _ROW_BITS) - 1)
