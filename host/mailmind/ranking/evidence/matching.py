"""Finds the earlier mail that shares something whole with a message, such as its sender."""

from enum import StrEnum

import numpy as np

from mailmind.arrays import Ints
from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import BAG_KINDS, Kind, kinds_of, term
from mailmind.ranking.evidence.query import Query

MAX_GROUP = 2000
"""Of a larger group, only this many nearest in time are looked at. Older ones would only slow the answer."""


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


def find_groups(query: Query, me: frozenset[str]) -> dict[Group, Ints]:
    """The rows of each group in the history."""
    features, other = query.features, correspondent(query.features, me)
    # Of the participants, only the other party is looked up.
    whole = features.terms[(query.kinds >= len(BAG_KINDS)) & (query.kinds != Kind.PARTICIPANT)]
    terms = np.append(whole, np.uint32(term(Kind.PARTICIPANT, other)))
    hits = query.search(terms, budget=len(Kind) * len(query.history.ids))
    kind_of_each_hit = kinds_of(terms)[hits.terms]

    def sharing(kind: Kind) -> Ints:
        return hits.rows.compress(kind_of_each_hit == kind)

    with_other = sharing(Kind.PARTICIPANT)
    # The user's own address and firm say nothing about where their mail goes.
    is_own = other != without_tag(features.sender)
    return {
        Group.CONVERSATION: np.unique(sharing(Kind.THREAD)),
        Group.TOPIC: sharing(Kind.TOPIC),
        Group.SENDER: with_other if is_own else sharing(Kind.SENDER),
        Group.AUDIENCE: sharing(Kind.AUDIENCE),
        Group.CORRESPONDENT: with_other,
        Group.ORGANIZATION: with_other if is_own else sharing(Kind.ORGANIZATION),
    }


def nearest_in_time(query: Query, rows: Ints) -> Ints:
    """The nearest first."""
    if len(rows) > MAX_GROUP:
        rows = rows.take(query.ages(rows).argpartition(MAX_GROUP)[:MAX_GROUP])
    return rows.take(query.ages(rows).argsort(kind="stable"))
