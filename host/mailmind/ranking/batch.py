"""Some messages as arrays. Most of numpy's cost is per call, so mail is learned and ranked in batches.

Where a message has any number of something, those of all messages stand end to end. An array called `owners` then has
the number of the message that each belongs to.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Ints, owners_by_lengths
from mailmind.mail.features import Features
from mailmind.mail.terms import BAG_KINDS, LOWEST_TERMS, Kind, Terms, kinds_of

# A larger batch no longer fits in the processor's cache.
RANKED_AT_ONCE = 25


class Bags(NamedTuple):
    """The messages' words and numbers. Each array has an entry for each, ordered by message and then by kind."""

    terms: Terms
    owners: Ints
    kinds: Ints


class Batch:
    def __init__(self, messages: Sequence[Features]) -> None:
        """There is at least one."""
        self.messages, self.count = messages, len(messages)
        self.dates = np.array([message.date or 0 for message in messages])
        self.references = np.array([message.reference for message in messages], np.uint32)
        self.terms = np.concatenate([message.terms for message in messages])

        kind_starts = np.array([message.terms.searchsorted(LOWEST_TERMS) for message in messages])
        self.sizes = np.diff(kind_starts).T
        """How many terms each message has, in a row for each kind."""
        lengths = kind_starts[:, -1]
        self.owners = owners_by_lengths(lengths)
        self._starts = kind_starts.T + (lengths.cumsum() - lengths)
        self.senders, self.topics = self._only(Kind.SENDER), self._only(Kind.TOPIC)

    @cached_property
    def bags(self) -> Bags:
        kinds = kinds_of(self.terms).astype(int)
        is_in_bag = kinds < len(BAG_KINDS)
        return Bags(self.terms[is_in_bag], self.owners[is_in_bag], kinds[is_in_bag])

    def _only(self, kind: Kind) -> Ints:
        """Each message's one term of the kind, or 0."""
        found, has_one = np.zeros(self.count, np.uint32), self.sizes[kind] > 0
        found[has_one] = self.terms[self._starts[kind, has_one]]
        return found


def in_batches(messages: Sequence[Features]) -> Iterator[tuple[slice, Batch]]:
    """Each with where it stands among the messages."""
    for start in range(0, len(messages), RANKED_AT_ONCE):
        span = slice(start, start + RANKED_AT_ONCE)
        yield span, Batch(messages[span])
