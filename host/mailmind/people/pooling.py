"""Pools the words of many piles of messages at once, because most of numpy's cost is per call."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints, ranges, run_starts
from mailmind.mail.features import Features
from mailmind.mail.terms import Kind, Terms, as_terms, kinds_of, owners_of, with_owners, without_owners

# "Hi Mum and Dad" greets both. In mail to more people, a greeting may be for anyone.
_GREETED = 2
# The newest messages of a pile, which are compared with each other.
_COMPARED = 6
# So that two one-word messages are not called alike.
_FEW_WORDS = 5


class Pooled(NamedTuple):
    """The first three have an entry for each term of each pile, in order of pile and term."""

    piles: Ints
    terms: Terms
    counts: Floats
    """Numbers of messages."""
    likeness: Floats
    """By pile. Programs fill in forms, so each message shares most words with the last."""


def cue_weight(features: Features) -> float:
    """The chance that a message's greeting is meant for one given reader."""
    return _GREETED / max(len(features.addressees), _GREETED)


def pool(piles: Sequence[Sequence[Features]]) -> Pooled:
    messages = [features for pile in piles for features in pile]
    sizes = np.array([len(pile) for pile in piles])
    pile_of_message = np.arange(len(piles)).repeat(sizes)
    owned, message_numbers = _in_order(messages, pile_of_message)

    starts, terms = run_starts(owned), without_owners(owned)
    weights, is_cue = np.ones(len(terms)), kinds_of(terms) == Kind.CUE
    weights[is_cue] = np.array(list(map(cue_weight, messages)))[message_numbers[is_cue]]

    # By message: its words, those that the one before has too, and their share of all that the two have.
    words = np.bincount(message_numbers, minlength=len(messages))
    is_repeated = (owned[1:] == owned[:-1]) & (np.diff(message_numbers) == 1)
    shared = np.bincount(message_numbers[1:][is_repeated], minlength=len(messages))
    overlap = shared / (words + np.roll(words, 1) - shared + _FEW_WORDS)
    is_compared = ranges(np.zeros_like(sizes), sizes) < _COMPARED
    likeness = np.bincount(pile_of_message, overlap * is_compared, len(piles)) / (sizes.clip(2, _COMPARED) - 1)
    return Pooled(owners_of(owned[starts]), terms[starts], np.add.reduceat(weights, starts), likeness)


def _in_order(messages: Sequence[Features], pile_of_message: Ints) -> tuple[Ints, Ints]:
    """Each own word and cue of each message: its term with its pile, and the message's number. Sorted by those."""
    words, word_numbers = _joined([features.word_terms() for features in messages])
    cues, cue_numbers = _joined([features.cues for features in messages])
    own = np.flatnonzero(np.frombuffer(b"".join([features.repeats for features in messages]), np.uint8) > 0)
    numbers = np.concatenate([word_numbers[own], cue_numbers])
    owned = with_owners(pile_of_message[numbers], np.concatenate([as_terms(Kind.BODY_WORD, words[own]), cues]))
    # One number holds all three, since sorting numbers is several times as fast as sorting by them.
    bits = len(messages).bit_length()
    keys = np.sort(owned << bits | numbers)
    # A word in both the subject and the body counts once.
    keys = keys[run_starts(keys)]
    return keys >> bits, keys & ((1 << bits) - 1)


def _joined(by_message: Sequence[Terms]) -> tuple[Terms, Ints]:
    """All the terms, and for each the number of its message."""
    numbers = np.arange(len(by_message)).repeat(np.array(list(map(len, by_message)), int))
    return np.concatenate([np.zeros(0, np.uint32), *by_message]), numbers
