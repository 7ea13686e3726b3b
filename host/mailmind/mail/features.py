"""What MailMind remembers of a message: its date, its addresses and a set of hashed terms.

Terms are stored. Changing how one is made changes the store's format (docs/architecture.md).
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mailmind.arrays import run_starts
from mailmind.mail.address import organization
from mailmind.mail.message import Message
from mailmind.mail.words import Words, find_words, fold

Terms = NDArray[np.uint32]
"""A term is a Kind in the top four bits and a hash in the rest."""

HASH_BITS = 28
HASH_MASK = (1 << HASH_BITS) - 1


class Kind(IntEnum):
    ADDRESS_WORD = 0
    SUBJECT_WORD = 1
    BODY_WORD = 2
    SENDER = 3
    ORGANIZATION = 4
    PARTICIPANT = 5
    AUDIENCE = 6
    """The mailing list, or else the whole set of participants."""
    TOPIC = 7
    """The subject without reply prefixes."""
    THREAD = 8
    """The message's own id, and each that it refers to."""


WORD_KINDS = (Kind.ADDRESS_WORD, Kind.SUBJECT_WORD, Kind.BODY_WORD)

# Reply and forward prefixes of common mail programs, with list tags between them and counters (Re[2]:).
_PREFIXES = re.compile(
    r"^(?:(?:\[[^\[\]]{1,40}\] ?)?"
    r"(?:re|fwd?|aw|antw|wg|sv|vs|vb|vl|tr|rv|r|i|rif|res|enc|odp|pd|ynt|отв|回复|回覆|答复|转发|轉寄|返信|転送)"
    r" ?(?:\[\d+\]|\(\d+\))? ?: ?)+"
)


@dataclass(frozen=True, slots=True)
class Features:
    date: int | None
    sender: str
    recipients: tuple[str, ...]
    terms: Terms
    """Sorted and distinct."""


def term(kind: Kind, value: str) -> int:
    """The term for a value that counts as a whole, such as an address."""
    return kind << HASH_BITS | zlib.crc32(value.encode()) & HASH_MASK


def extract_features(messages: Sequence[Message]) -> list[Features]:
    """Works on a batch, because a batch of a hundred costs little more than ten single messages."""
    words, word_terms = find_word_terms(messages)
    whole = [number << 32 | found for number, message in enumerate(messages) for found in _whole_terms(message)]
    numbered = np.concatenate([words.text_numbers // len(WORD_KINDS) << 32 | word_terms, np.array(whole, int)])
    numbered.sort()
    numbered = numbered[run_starts(numbered)]
    bounds = np.searchsorted(numbered, np.arange(len(messages) + 1) << 32).tolist()
    terms = numbered.astype(np.uint32)
    return [
        Features(message.date, message.sender, message.recipients, terms[start:end])
        for message, start, end in zip(messages, bounds, bounds[1:], strict=False)
    ]


def find_word_terms(messages: Sequence[Message]) -> tuple[Words, Terms]:
    """The messages' words, and the term of each."""
    words = find_words([text for message in messages for text in _texts(message)])
    kinds = (words.text_numbers % len(WORD_KINDS)).astype(np.uint32)
    return words, kinds << HASH_BITS | words.hashes & HASH_MASK


def _texts(message: Message) -> tuple[str, str, str]:
    """One text for each of WORD_KINDS."""
    return (
        " ".join([message.sender_name, message.sender, *message.recipients, message.list_id]),
        _topic(message),
        " ".join([message.text, *message.attachments]),
    )


def _topic(message: Message) -> str:
    # Encrypted mail hides its subject behind a placeholder that unrelated messages share.
    topic = _PREFIXES.sub("", fold(message.subject))
    return topic if topic.strip(". ") else ""


def _whole_terms(message: Message) -> Iterator[int]:
    participants = sorted({message.sender, *message.recipients} - {""})
    values = [
        (Kind.SENDER, message.sender),
        (Kind.ORGANIZATION, organization(message.sender)),
        (Kind.AUDIENCE, message.list_id or " ".join(participants)),
        (Kind.TOPIC, _topic(message)),
        *((Kind.PARTICIPANT, address) for address in participants),
        *((Kind.THREAD, identifier) for identifier in (message.message_id, *message.references)),
    ]
    return (term(kind, value) for kind, value in values if value)
