"""What MailMind remembers of a message: its date, its addresses and a set of hashed terms.

Terms are stored. Changing how one is made changes the store's format (docs/architecture.md).
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailmind.arrays import Flags, Ints, run_starts
from mailmind.mail.address import organization, without_tag
from mailmind.mail.body import MAX_TEXT
from mailmind.mail.letter import Letter
from mailmind.mail.message import Delivery, Message
from mailmind.mail.references import MAX_NUMBERS, Number, find_numbers, leading_reference
from mailmind.mail.words import Words, find_words, fold, scramble

Terms = NDArray[np.uint32]
"""A term is a Kind in the top four bits and a hash in the rest."""

MAX_AUDIENCE = 20
"""Recipients kept by address. A circular says nothing about the user and one of its readers."""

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
    CUE = 11
    """What shows the relationship: a greeting, a signature, a phrase."""


WORD_KINDS = (Kind.ADDRESS_WORD, Kind.SUBJECT_WORD, Kind.BODY_WORD)
BAG_KINDS = (*WORD_KINDS, Kind.OPENING, Kind.NUMBER)
"""Two messages are alike by how many of these they share. The other kinds match as a whole."""

_BODY_CHARACTERS = 3000
# Counted in words, so that spacing and line ends make no difference.
_OPENING_WORDS = 36
_NUMBER_CHARACTERS = 1000

# The reply and forward prefixes of common mail programs, also after a list's tag, and with a counter (Re[2]:).
_PREFIXES = re.compile(
    r"(?:^|(?<=\] ))"
    r"(?:(?:re|fwd?|aw|antw|wg|sv|vs|vb|vl|tr|rv|r|i|rif|res|enc|odp|pd|ynt|отв|回复|回覆|答复|转发|轉寄|返信|転送)"
    r" ?(?:\[\d+\]|\(\d+\))? ?: ?)+"
)


class Features(NamedTuple):
    date: int | None
    sender: str
    recipients: tuple[str, ...]
    terms: Terms
    """Sorted and distinct. Cues are kept apart, because they say nothing about folders."""
    sender_name: str
    addressees: tuple[str, ...]
    repeats: bytes
    """How often the writer's own text has each subject word and body word of `terms`."""
    cues: Terms
    mentions: tuple[int, ...]
    reference: int = 0
    """Among `terms`, the number of the case, ticket or order that the message is about."""
    delivery: Delivery | None = None

    def own_words(self) -> tuple[Terms, Ints]:
        """The writer's words, all as body words, and the cues, each with its count."""
        counts = np.frombuffer(self.repeats, np.uint8)
        first = self.terms.searchsorted(np.uint32(Kind.SUBJECT_WORD << HASH_BITS))
        words = as_body_words(self.terms[first : first + len(counts)].compress(counts))
        own_counts = self.repeats.replace(b"\0", b"") + b"\1" * len(self.cues)
        return np.concatenate([words, self.cues]), np.frombuffer(own_counts, np.uint8)


def as_body_words(hashes: Terms) -> Terms:
    return hashes & np.uint32(HASH_MASK) | np.uint32(Kind.BODY_WORD << HASH_BITS)


def term(kind: Kind, value: str) -> int:
    """The term for a value that counts as a whole, such as an address."""
    return kind << HASH_BITS | zlib.crc32(value.encode()) & HASH_MASK


def extract_features(messages: Sequence[Message]) -> list[Features]:
    """Works on a batch, because most of the cost is per call."""
    words, word_terms = _find_word_terms(messages)
    owners = words.text_numbers // len(WORD_KINDS)
    letters = [Letter(message) for message in messages]
    values: list[list[str]] = []
    references = []
    for message, letter in zip(messages, letters, strict=True):
        in_subject, in_body = _numbers(message)
        values += _whole_values(message, letter, in_subject + in_body)
        references.append(leading_reference(in_subject, in_body))
    numbered_words = owners << 32 | word_terms
    numbered = np.concatenate([numbered_words, *_openings(words, owners), _whole_terms(values)])
    numbered.sort()
    numbered = numbered[run_starts(numbered)]
    own = np.sort(numbered_words[_are_own(words, messages, letters)])
    repeats = np.bincount(numbered.searchsorted(own), minlength=len(numbered)).clip(max=255).astype(np.uint8).tobytes()
    kinds = np.array([0, Kind.SUBJECT_WORD, Kind.OPENING, Kind.CUE, len(Kind)]) << HASH_BITS
    bounds = numbered.searchsorted(np.arange(len(messages))[:, None] << 32 | kinds).tolist()
    terms = numbered.astype(np.uint32)
    return [
        Features(
            message.date,
            message.sender,
            message.recipients[:MAX_AUDIENCE],
            terms[start:cues],
            message.sender_name,
            message.addressees[:MAX_AUDIENCE],
            repeats[subject:opening],
            terms[cues:end],
            tuple(term(Kind.CUE, mention) for mention in letter.mentions()),
            term(Kind.NUMBER, reference) if reference else 0,
            message.delivery,
        )
        for message, letter, reference, (start, subject, opening, cues, end) in zip(
            messages, letters, references, bounds, strict=True
        )
    ]


def _are_own(words: Words, messages: Sequence[Message], letters: Sequence[Letter]) -> Flags:
    """Which words are in the subject, the names of attachments or the writer's own text."""
    bodies = (" ".join([*m.attachments, letter.text]) for m, letter in zip(messages, letters, strict=True))
    lengths = np.array([(0, MAX_TEXT, len(body)) for body in bodies], int).ravel()
    own: Flags = words.starts < (words.text_starts + lengths)[words.text_numbers]
    return own


def spell_terms(message: Message) -> dict[int, str]:
    """The message's words and numbers, by their terms. A stem gives the first word that has it."""
    words, terms = _find_word_terms([message])
    spelled = words.spelled()
    stems = (words.stems & HASH_MASK | Kind.OPENING << HASH_BITS).tolist()
    spellings = dict(zip(terms.tolist() + stems[::-1], spelled + spelled[::-1], strict=True))
    return spellings | {term(Kind.NUMBER, whole): written for whole, written in chain(*_numbers(message))}


def count_own_words(message: Message) -> dict[str, int]:
    """`Features.own_words`, spelled out."""
    words, terms = _find_word_terms([message])
    spellings = dict(zip(as_body_words(terms).tolist(), words.spelled(), strict=True))
    spellings |= {term(Kind.CUE, cue): cue for cue in Letter(message).cues()}
    counts: Counter[str] = Counter()
    for found, count in zip(*(array.tolist() for array in extract_features([message])[0].own_words()), strict=True):
        counts[spellings[found]] += count
    return counts


def own_terms(entries: Sequence[str]) -> Terms:
    """The term of each word or cue in `Features.own_words`."""
    words = find_words(entries)
    terms = np.array([term(Kind.CUE, fold(entry)) for entry in entries], np.uint32)
    whole = words.ends - words.starts == np.array([len(fold(entry)) for entry in entries], int)[words.text_numbers]
    terms[words.text_numbers[whole]] = as_body_words(words.hashes[whole])
    return terms


def _find_word_terms(messages: Sequence[Message]) -> tuple[Words, Terms]:
    words = find_words([text for message in messages for text in _texts(message)])
    kinds = (words.text_numbers % len(WORD_KINDS)).astype(np.uint32)
    return words, kinds << np.uint32(HASH_BITS) | words.hashes & np.uint32(HASH_MASK)


def _openings(words: Words, owners: Ints) -> tuple[Ints, Ints]:
    """Each is a message's number in the high 32 bits and a term in the low."""
    early = np.arange(len(owners)) - words.starts.searchsorted(words.text_starts)[words.text_numbers] < _OPENING_WORDS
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


def _numbers(message: Message) -> tuple[list[Number], list[Number]]:
    """Those of the subject, and those of attachments' names and the text."""
    in_subject = find_numbers(message.subject)
    in_body = find_numbers(", ".join([*message.attachments, message.text[:_NUMBER_CHARACTERS]]))
    return in_subject, in_body[: MAX_NUMBERS - len(in_subject)]


def _whole_values(message: Message, letter: Letter, numbers: list[Number]) -> list[list[str]]:
    """One list for each kind from NUMBER on."""
    # A sender's tag changes with each notification. A recipient's tag is the user's own sorting.
    sender = without_tag(message.sender)
    return [
        [number.whole for number in numbers],
        [sender],
        [organization(sender)],
        [sender, *map(without_tag, message.recipients)],
        [message.list_id or " ".join(sorted({sender, *message.recipients}))],
        [_topic(message)],
        [message.message_id, *message.references],
        list(letter.cues()),
    ]


def _whole_terms(values: list[list[str]]) -> Ints:
    """What `term` gives for each, with the message's number in the high 32 bits."""
    flat = list(chain.from_iterable(values))
    owners, kinds = np.divmod(np.repeat(np.arange(len(values)), list(map(len, values))), len(Kind) - Kind.NUMBER)
    hashes = np.array(list(map(zlib.crc32, map(str.encode, flat))), int)
    terms: Ints = (owners << 32 | kinds + Kind.NUMBER << HASH_BITS | hashes & HASH_MASK)[list(map(bool, flat))]
    return terms
