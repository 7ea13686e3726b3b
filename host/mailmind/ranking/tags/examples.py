"""The mail that tags are learned from, and how much each message says about each tag."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Floats
from mailmind.mail.features import Features

# That a message lacks a tag says this much if the tag was not in use yet, or may have come and gone unseen. A guess.
_WEIGHT_OF_A_DOUBTFUL_NO = 0.2


class Example(NamedTuple):
    features: Features
    tags: frozenset[str] = frozenset()
    """The keys of those that the user has given it."""
    undecided: frozenset[str] = frozenset()
    """Those that MailMind has given it, which teach nothing either way."""

    @property
    def date(self) -> int:
        return self.features.date or 0


def dealt_with(examples: Sequence[Example]) -> list[Example]:
    """Mail after the newest tagged message may be waiting for its tags, and so says nothing."""
    until = max((example.date for example in examples if example.tags), default=-1)
    return [example for example in examples if example.date <= until]


def answers_and_weights(
    examples: Sequence[Example], tags: Sequence[str], passing: Mapping[str, int]
) -> tuple[Floats, Floats]:
    """Each has a row for each example, and a column for each tag. An answer is 1 where the user has given the tag.

    `passing` has the tags that are taken off again, such as To Do, each with the time since which that has been seen.
    """
    has_tag = np.array([[tag in example.tags for tag in tags] for example in examples])
    is_undecided = np.array([[tag in example.undecided for tag in tags] for example in examples])
    dates = np.array([example.date for example in examples])[:, None]

    first_used = np.where(has_tag, dates, dates.max()).min(axis=0)
    watched_since = np.array([passing.get(tag, 0) for tag in tags])
    is_doubtful = ~has_tag & (dates < np.maximum(first_used, watched_since))
    weights = np.where(is_undecided, 0, np.where(is_doubtful, _WEIGHT_OF_A_DOUBTFUL_NO, 1))
    return has_tag.astype(np.float32), weights.astype(np.float32)
