"""What MailMind remembers of a message: its date, its addresses and a set of hashed terms."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Ints, run_starts
from mailmind.languages import any_of
from mailmind.mail.address import organization, without_tag
from mailmind.mail.body import MAX_TEXT
from mailmind.mail.letter import Letter
from mailmind.mail.message import Delivery, Message
from mailmind.mail.references import MAX_NUMBERS, Number, find_numbers, leading_reference
from mailmind.mail.terms import (
    LOWEST_TERMS,
    WORD_KINDS,
    Kind,
    OwnedTerms,
    Terms,
    as_terms,
    term,
    whole_terms,
    with_owners,
    without_owners,
)
from mailmind.mail.words import Words, find_words, fold, scramble

MAX_AUDIENCE = 20
"""Recipients kept by address. A circular says nothing about the user and one of its readers."""

_BODY_CHARACTERS = 3000
# Counted in words, so that spacing and line ends make no difference.
_OPENING_WORDS = 36
_NUMBER_CHARACTERS = 1000
_FIRST_WORD = LOWEST_TERMS[Kind.SUBJECT_WORD]
_WHOLE_KINDS = np.arange(Kind.NUMBER, len(Kind))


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
    message_id: int = 0
    """A hash, or 0. It is longer than a term's, since one false match would move a stranger's message."""
    answers: tuple[int, ...] = ()
    """The same hash of the conversation's first message, and of the one that this answers."""

    @property
    def conversation(self) -> int:
        """The hash of its first message's id, or 0."""
        return self.answers[0] if self.answers else self.message_id

    def word_terms(self) -> Terms:
        """The subject words and body words, as `repeats` counts them."""
        first = self.terms.searchsorted(_FIRST_WORD)
        return self.terms[first : first + len(self.repeats)]

    def own_words(self) -> tuple[Terms, Ints]:
        """The writer's words, all as body words, and the cues, each with its count."""
        words = as_terms(Kind.BODY_WORD, self.word_terms().compress(np.frombuffer(self.repeats, np.uint8)))
        own_counts = self.repeats.replace(b"\0", b"") + b"\1" * len(self.cues)
        return np.concatenate([words, self.cues]), np.frombuffer(own_counts, np.uint8)


class _WordTerms(NamedTuple):
    """The words of a batch of messages. Each array has an entry for each word."""

    words: Words
    owners: Ints
    """The number of its message."""
    kinds: Ints
    terms: Terms


def extract_features(messages: Sequence[Message]) -> list[Features]:
    """Works on a batch, because most of numpy's cost is per call."""
    found = _find_word_terms(messages)
    letters = [Letter(message) for message in messages]
    numbers = [_numbers(message) for message in messages]

    # All terms of all messages, in one sorted array with no repeats.
    of_words = with_owners(found.owners, found.terms)
    owned = np.concatenate([of_words, *_openings(found), _whole_terms(messages, letters, numbers)])
    owned.sort()
    owned = owned[run_starts(owned)]
    terms = without_owners(owned)

    # One byte for each of those terms: how often the writer used it.
    used_by_writer = np.sort(of_words[_are_own(found.words, messages, letters)])
    uses = np.bincount(owned.searchsorted(used_by_writer), minlength=len(owned))
    repeats = uses.clip(max=255).astype(np.uint8).tobytes()

    # A row for each message: where in that array each kind of its terms begins, and where the last ends.
    kind_starts = owned.searchsorted(with_owners(np.arange(len(messages))[:, None], LOWEST_TERMS)).tolist()

    features = []
    for message, letter, its_numbers, starts in zip(messages, letters, numbers, kind_starts, strict=True):
        reference = leading_reference(*its_numbers)
        features.append(
            Features(
                date=message.date,
                sender=message.sender,
                recipients=message.recipients[:MAX_AUDIENCE],
                terms=terms[starts[0] : starts[Kind.CUE]],
                sender_name=message.sender_name,
                addressees=message.addressees[:MAX_AUDIENCE],
                repeats=repeats[starts[Kind.SUBJECT_WORD] : starts[Kind.OPENING]],
                cues=terms[starts[Kind.CUE] : starts[-1]],
                mentions=tuple(term(Kind.CUE, mention) for mention in letter.mentions()),
                reference=term(Kind.NUMBER, reference) if reference else 0,
                delivery=message.delivery,
                message_id=_id_hash(message.message_id) if message.message_id else 0,
                answers=tuple(map(_id_hash, dict.fromkeys(message.references[:1] + message.references[-1:]))),
            )
        )
    return features


def _id_hash(message_id: str) -> int:
    return int.from_bytes(hashlib.blake2s(message_id.encode(), digest_size=6).digest(), signed=True)


def _are_own(words: Words, messages: Sequence[Message], letters: Sequence[Letter]) -> Flags:
    """Which words are in the subject, the names of attachments or the writer's own text."""
    bodies = (" ".join([*m.attachments, letter.text]) for m, letter in zip(messages, letters, strict=True))
    # By text: none of the addresses, all of the subject, and the body up to its first quote or footer.
    own_lengths = np.array([(0, MAX_TEXT, len(body)) for body in bodies], int).ravel()
    own_ends = words.text_starts + own_lengths
    own: Flags = words.starts < own_ends[words.text_numbers]
    return own


def spell_terms(message: Message) -> dict[int, str]:
    """The message's words and numbers, by their terms. A stem gives the first word that has it."""
    found = _find_word_terms([message])
    spelled, stems = found.words.spelled(), as_terms(Kind.OPENING, found.words.stems).tolist()
    by_word = dict(zip(found.terms.tolist(), spelled, strict=True))
    by_stem = dict(zip(reversed(stems), reversed(spelled), strict=True))
    by_number = {term(Kind.NUMBER, whole): written for whole, written in chain(*_numbers(message))}
    return by_word | by_stem | by_number


def count_own_words(message: Message) -> dict[str, int]:
    """`Features.own_words`, spelled out."""
    words = _find_word_terms([message]).words
    spellings = dict(zip(as_terms(Kind.BODY_WORD, words.hashes).tolist(), words.spelled(), strict=True))
    spellings |= {term(Kind.CUE, cue): cue for cue in Letter(message).cues()}
    counts: Counter[str] = Counter()
    for found, count in zip(*(array.tolist() for array in extract_features([message])[0].own_words()), strict=True):
        counts[spellings[found]] += count
    return counts


def own_terms(entries: Sequence[str]) -> Terms:
    """The term of each word or cue in `Features.own_words`."""
    words = find_words(entries)
    terms = np.array([term(Kind.CUE, fold(entry)) for entry in entries], np.uint32)
    # An entry that is one word from end to end is no cue.
    entry_lengths = np.array([len(fold(entry)) for entry in entries], int)
    is_whole_entry = words.ends - words.starts == entry_lengths[words.text_numbers]
    terms[words.text_numbers[is_whole_entry]] = as_terms(Kind.BODY_WORD, words.hashes[is_whole_entry])
    return terms


def _find_word_terms(messages: Sequence[Message]) -> _WordTerms:
    words = find_words([text for message in messages for text in _texts(message)])
    owners, kinds = np.divmod(words.text_numbers, len(WORD_KINDS))
    return _WordTerms(words, owners, kinds, as_terms(kinds, words.hashes))


def _openings(found: _WordTerms) -> tuple[OwnedTerms, OwnedTerms]:
    """The stems of the first words of each subject and body, and the pairs of neighbours among them."""
    words = found.words
    first_word_of_text = words.starts.searchsorted(words.text_starts)
    places_in_text = np.arange(len(found.terms)) - first_word_of_text[words.text_numbers]
    chosen = np.flatnonzero((places_in_text < _OPENING_WORDS) & (found.kinds != Kind.ADDRESS_WORD))
    stems, owners, texts = words.stems[chosen], found.owners[chosen], words.text_numbers[chosen]

    pair_hashes = scramble(stems[:-1] * np.uint32(31) + stems[1:])
    pairs = with_owners(owners[1:], as_terms(Kind.OPENING, pair_hashes))
    are_in_one_text = texts[1:] == texts[:-1]
    return with_owners(owners, as_terms(Kind.OPENING, stems)), pairs[are_in_one_text]


def _texts(message: Message) -> tuple[str, str, str]:
    """One text for each of WORD_KINDS."""
    return (
        " ".join([message.sender_name, message.sender, *message.recipients, message.list_id]),
        _topic(message),
        " ".join([*message.attachments, message.text[:_BODY_CHARACTERS]]),
    )


def _topic(message: Message) -> str:
    topic = _prefixes().sub("", fold(message.subject))
    # Encrypted mail hides its subject behind "...", which unrelated messages share.
    return topic if topic.strip(". ") else ""


@cache
def _prefixes() -> re.Pattern[str]:
    """Those of replies and forwards, also after a list's tag, and with a counter (Re[2]:)."""
    prefix = f"{any_of('subjects', 'reply')}|{any_of('subjects', 'forward')}"
    return re.compile(rf"(?:^|(?<=\] ))(?:(?:{prefix}) ?(?:\[\d+\]|\(\d+\))? ?: ?)+")


def _numbers(message: Message) -> tuple[list[Number], list[Number]]:
    """Those of the subject, and those of attachments' names and the text."""
    in_subject = find_numbers(message.subject)
    in_body = find_numbers(", ".join([*message.attachments, message.text[:_NUMBER_CHARACTERS]]))
    return in_subject, in_body[: MAX_NUMBERS - len(in_subject)]


def _whole_values(message: Message, letter: Letter, numbers: list[Number]) -> list[list[str]]:
    """One list for each of _WHOLE_KINDS."""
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


def _whole_terms(
    messages: Sequence[Message], letters: Sequence[Letter], numbers: Sequence[tuple[list[Number], list[Number]]]
) -> OwnedTerms:
    lists = [
        values
        for message, letter, (in_subject, in_body) in zip(messages, letters, numbers, strict=True)
        for values in _whole_values(message, letter, in_subject + in_body)
    ]
    values = list(chain.from_iterable(lists))
    list_of_each_value = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    owners, kind_numbers = np.divmod(list_of_each_value, len(_WHOLE_KINDS))
    is_not_empty = list(map(bool, values))
    return with_owners(owners, whole_terms(_WHOLE_KINDS[kind_numbers], values))[is_not_empty]
