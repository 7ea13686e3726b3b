"""A message as a letter: the writer's own words, how they greet and sign, and whether a machine sent it."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from mailmind.languages import any_of, listed
from mailmind.mail.body import MAX_TEXT
from mailmind.mail.message import Message
from mailmind.mail.words import fold

# Tone shows in the first paragraphs.
MAX_OWN_TEXT = 2500
_SIGN_OFF_CHARACTERS = 160
_MAX_PHRASES = 8
_LAST_CHARACTERS = 1200
_LONGEST_NAME = 30
_NAME = r"[A-ZÀ-ÖØ-Þ]\w+"

TOGETHER = "&"
"""In a mention, what stands for the kin word where the writer says "Anna and I"."""


class _Patterns(NamedTuple):
    end: re.Pattern[str]
    """The line that begins quoted mail, a forwarded message or a footer."""
    greeting: re.Pattern[str]
    signature: re.Pattern[str]
    phrase: re.Pattern[str]
    mention: re.Pattern[str]
    mention_reversed: re.Pattern[str]
    couple: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    words = partial(any_of, "letters")
    quote = [
        ">",
        r"-{2,}+ ?[^\W\d]",  # -----Original Message
        rf"(?:{words('quoted_headers')}) ?:[ \t]",
        words("forwarded"),
        rf"(?:{words('before_a_date')}) [^\n]{{0,90}}\d:\d\d",
        rf"[^\n@]{{0,70}}+@[^\n]{{0,50}}(?:\d:\d\d|{words('wrote')})",
    ]
    footer = [r"-- ?\n", "[-_*=~]{10}", words("sent_from"), f"(?i:{words('legal_notices')})"]
    # "Anna", "Anna and Ben" or "Anna Orr". Only first names are captured.
    names = rf"(\w+)(?: (?:{words('and')}) (\w+))?(?: \w+)?"
    salutations = rf"((?:(?:{words('salutations')})\b[ ,]*){{0,3}})"
    # "Love, Mum" signs. "Thanks Mum" and "love you Mum" address her.
    closings = rf"((?:(?:{words('closings')})(?:[,!.]+ *|(?<!you) +)){{0,3}})"
    return _Patterns(
        end=re.compile(rf"\n[ \t]*+(?:(?P<quote>{'|'.join(quote)})|{'|'.join(footer)})"),
        greeting=re.compile(rf"\W*{salutations}{names}( ?[,:;!-]|\.\.| *\n| *$)?"),
        signature=re.compile(rf"(?:\n|[.!?)] )[ -]*+{closings}{names}[ ,.!x]*(?=\n)"),
        phrase=re.compile(rf" ({words('phrase_starts')})\s+(\w+)"),
        mention=re.compile(rf"\s(?:{words('my')})\s+(\w+)[,\s(]{{1,3}}({_NAME})"),
        # These two begin with what is rare, because trying them at every capital would slow all learning.
        mention_reversed=re.compile(rf"(?:, | \()(?:{words('my')})\s+(\w+)[,.)]"),
        couple=re.compile(rf" (?:{words('and_i')})\b"),
    )


@cache
def _subject_starts(use: str) -> tuple[str, ...]:
    """Some programs put a forwarded subject in brackets."""
    return tuple(f"{bracket}{prefix}:" for prefix in listed("subjects", use) for bracket in ("", "["))


@cache
def _ways_to_leave() -> list[str]:
    return listed("letters", "leaving")


class Letter:
    def __init__(self, message: Message) -> None:
        self._message = message
        end = _patterns().end.search(f"\n{message.text[:MAX_OWN_TEXT]}\n")
        self._has_end = bool(end) or len(message.text) < MAX_OWN_TEXT
        self._quotes = bool(end and end["quote"])
        self.text = message.text[: end.start() if end else MAX_OWN_TEXT]
        """Without quoted mail and footers."""

    def cues(self) -> Iterator[str]:
        """They are entries of the lexicon, like words: `hello:mum`, `signed:love`, `my wife`, `mail:bulk`."""
        message, text, subject = self._message, fold(self.text).rstrip(), fold(self._message.subject)
        greeting = _patterns().greeting.match(text)
        if not (greeting and (greeting[1] or greeting[4] is not None)):
            # In a subject, a word alone is no greeting.
            greeting = _patterns().greeting.match(subject)
            greeting = greeting if greeting and greeting[1] else None
        if greeting:
            yield from _words_of(greeting, "hello:")
        for signature in _patterns().signature.finditer(f"{fold(self._last_lines())}\n"):
            yield from _words_of(signature, "signed:")
        if not self._has_end:
            yield "mail:long"
        yield from map(" ".join, _patterns().phrase.findall(f" {text}")[:_MAX_PHRASES])

        if message.sent_by:
            yield f"mail:{message.sent_by}"
        if subject.startswith(_subject_starts("forward")):
            yield "mail:forward"
        elif message.references or subject.startswith(_subject_starts("reply")):
            yield "mail:reply"
        elif not self._quotes:
            if "http" in message.text:
                yield "mail:link"
            if any(map(message.text[-_LAST_CHARACTERS:].lower().__contains__, _ways_to_leave())):
                yield "mail:unsubscribe"

    def mentions(self) -> list[str]:
        """People whom the writer introduces: "my wife, Anna" gives `wife anna`, and "Anna and I" gives `& anna`."""
        patterns = _patterns()
        found = patterns.mention.findall(f" {self.text}")
        found += [(match[1], _name_before(match)) for match in patterns.mention_reversed.finditer(self.text)]
        found += [(TOGETHER, _name_before(match)) for match in patterns.couple.finditer(self.text)]
        return [fold(f"{word} {name}") for word, name in found if name][:_MAX_PHRASES]

    def _last_lines(self) -> str:
        """Relatives write long letters, whose sign-off lies beyond the text that is read for its tone."""
        if self._has_end:
            return self.text.rstrip()[-_SIGN_OFF_CHARACTERS:]
        text = self._message.text
        if self._message.sent_by or len(text) >= MAX_TEXT:
            return ""
        end = _patterns().end.search(f"{text}\n", MAX_OWN_TEXT)
        return text[: end.start() if end else None].rstrip()[-_SIGN_OFF_CHARACTERS:]


def _name_before(match: re.Match[str]) -> str:
    *_, word = "", *match.string[max(match.start() - _LONGEST_NAME, 0) : match.start()].split()
    return word if re.fullmatch(_NAME, word) else ""


def _words_of(match: re.Match[str], prefix: str) -> list[str]:
    opening, first, second = match.group(1, 2, 3)
    return [prefix + word.strip(",.!") for word in (*opening.split(), first, second) if word]
