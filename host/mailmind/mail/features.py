"""What MailMind remembers of a message: its date, its addresses and a set of hashed terms.

Terms are stored. Changing how one is made changes the store's format (docs/architecture.md).
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mailmind.arrays import Ints, run_starts
from mailmind.mail.address import organization, without_tag
from mailmind.mail.message import Message
from mailmind.mail.words import Words, find_words, fold, scramble

Terms = NDArray[np.uint32]
"""A term is a Kind in the top four bits and a hash in the rest."""

HASH_BITS = 28
HASH_MASK = (1 << HASH_BITS) - 1


class Kind(IntEnum):
    ADDRESS_WORD = 0
    SUBJECT_WORD = 1
    BODY_WORD = 2
    OPENING = 3
    """Stems and pairs of stems of the subject and the first lines, which quoted mail and footers do not reach."""
    NUMBER = 4
    """A case, ticket or order number."""
    SENDER = 5
    ORGANIZATION = 6
    PARTICIPANT = 7
    AUDIENCE = 8
    """The mailing list, or else the whole set of participants."""
    TOPIC = 9
    """The subject without reply prefixes."""
    THREAD = 10
    """The message's own id, and each that it refers to."""


WORD_KINDS = (Kind.ADDRESS_WORD, Kind.SUBJECT_WORD, Kind.BODY_WORD)
BAG_KINDS = (*WORD_KINDS, Kind.OPENING, Kind.NUMBER)
"""Two messages are alike by how many of these they share. The other kinds match as a whole."""

_BODY_CHARACTERS = 4000
_OPENING_CHARACTERS = 250
_MAX_NUMBERS = 20

# The reply and forward prefixes of common mail programs, also after a list's tag, and with a counter (Re[2]:).
_PREFIXES = re.compile(
    r"(?:^|(?<=\] ))"
    r"(?:(?:re|fwd?|aw|antw|wg|sv|vs|vb|vl|tr|rv|r|i|rif|res|enc|odp|pd|ynt|отв|回复|回覆|答复|转发|轉寄|返信|転送)"
    r" ?(?:\[\d+\]|\(\d+\))? ?: ?)+"
)
# As in 4711, 345/26 and 1:26-cv-01234. Dates and prices match too, and their frequency discounts them.
_NUMBER = re.compile(r"[0-9][0-9a-z/.:-]{2,30}(?<=[0-9])")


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
    """Works on a batch, because most of the cost is per call."""
    words, word_terms = _find_word_terms(messages)
    owners = words.text_numbers // len(WORD_KINDS)
    whole = [number << 32 | found for number, message in enumerate(messages) for found in _whole_terms(message)]
    numbered = np.concatenate([owners << 32 | word_terms, *_openings(words, owners), np.array(whole, int)])
    numbered.sort()
    numbered = numbered[run_starts(numbered)]
    bounds = np.searchsorted(numbered, np.arange(len(messages) + 1) << 32).tolist()
    terms = numbered.astype(np.uint32)
    return [
        Features(message.date, message.sender, message.recipients, terms[start:end])
        for message, start, end in zip(messages, bounds, bounds[1:], strict=False)
    ]


def spell_terms(message: Message) -> dict[int, str]:
    """The message's words and numbers, by their terms. A stem gives the first word that has it."""
    words, terms = _find_word_terms([message])
    spelled = [words.folded[start:end] for start, end in zip(words.starts.tolist(), words.ends.tolist(), strict=True)]
    stems = (words.stems & HASH_MASK | Kind.OPENING << HASH_BITS).tolist()
    spellings = dict(zip(terms.tolist() + stems[::-1], spelled + spelled[::-1], strict=True))
    return spellings | {term(Kind.NUMBER, number): number for number in _numbers(message)}


def _find_word_terms(messages: Sequence[Message]) -> tuple[Words, Terms]:
    words = find_words([text for message in messages for text in _texts(message)])
    kinds = (words.text_numbers % len(WORD_KINDS)).astype(np.uint32)
    return words, kinds << np.uint32(HASH_BITS) | words.hashes & np.uint32(HASH_MASK)


def _openings(words: Words, owners: Ints) -> tuple[Ints, Ints]:
    """Each is a message's number in the high 32 bits and a term in the low."""
    early = words.starts - words.text_starts[words.text_numbers] < _OPENING_CHARACTERS
    chosen = np.flatnonzero(early & (words.text_numbers % len(WORD_KINDS) != Kind.ADDRESS_WORD))
    hashes, texts = words.stems[chosen], words.text_numbers[chosen]
    prefixes = owners[chosen] << 32 | Kind.OPENING << HASH_BITS
    pairs = prefixes[1:] | scramble(hashes[:-1] * np.uint32(31) + hashes[1:]) & HASH_MASK
    return prefixes | hashes & HASH_MASK, pairs[texts[1:] == texts[:-1]]


def _texts(message: Message) -> tuple[str, str, str]:
    """One text for each of WORD_KINDS."""
    return (
        " ".join([message.sender_name, message.sender, *message.recipients, message.list_id]),
        _topic(message),
        " ".join([*message.attachments, message.text[:_BODY_CHARACTERS]]),
    )


def _topic(message: Message) -> str:
    topic = _PREFIXES.sub("", fold(message.subject))
    # Encrypted mail hides its subject behind "...", which unrelated messages share.
    return topic if topic.strip(". ") else ""


def _numbers(message: Message) -> Iterator[str]:
    text = fold(" ".join([message.subject, *message.attachments, message.text[: _BODY_CHARACTERS // 4]]))
    return (match[0] for match in islice(_NUMBER.finditer(text), _MAX_NUMBERS))


def _whole_terms(message: Message) -> Iterator[int]:
    # A sender's tag changes with each notification. A recipient's tag is the user's own sorting.
    sender = without_tag(message.sender)
    values = [
        (Kind.SENDER, sender),
        (Kind.ORGANIZATION, organization(sender)),
        (Kind.AUDIENCE, message.list_id or " ".join(sorted({sender, *message.recipients}))),
        (Kind.TOPIC, _topic(message)),
        *((Kind.PARTICIPANT, without_tag(address)) for address in (sender, *message.recipients)),
        *((Kind.THREAD, identifier) for identifier in (message.message_id, *message.references)),
        *((Kind.NUMBER, number) for number in _numbers(message)),
    ]
    return (term(kind, value) for kind, value in values if value)
