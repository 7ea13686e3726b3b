"""What a reason is made from, and what it is before it is put into words."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from mailmind.arrays import Ints
from mailmind.languages import listed
from mailmind.mail.features import spell_terms
from mailmind.mail.message import Message
from mailmind.mail.terms import Kind, kind_of
from mailmind.mail.words import fold
from mailmind.ranking.evidence.matching import Group
from mailmind.ranking.evidence.table import Evidence

QUOTED_WORDS = 3


class Quoted(NamedTuple):
    words: tuple[str, ...]


@dataclass(frozen=True)
class Reason:
    text_name: str
    """In extension/_locales."""
    values: "tuple[Reason | Quoted | str | int, ...]" = ()
    """For the text's $1, $2 and so on."""


@dataclass(frozen=True)
class Grounds:
    message: Message
    evidence: Evidence
    count_dealt_with: Callable[[Group], int]
    """The earlier messages in a group, also those that were passed over."""

    @cached_property
    def group_sizes(self) -> dict[Group, Ints]:
        """How many of each group's messages have each label id."""
        inquiry, number = self.evidence.inquiry, self.evidence.number
        return {group: inquiry.groups.sizes_by_label(number, group) for group in Group}

    @cached_property
    def spellings(self) -> dict[int, str]:
        """The message's words and numbers, by their terms."""
        return spell_terms(self.message)

    @cached_property
    def numbers(self) -> list[str]:
        """The message's case, ticket and order numbers, case-folded."""
        return [fold(spelled) for one, spelled in self.spellings.items() if kind_of(one) == Kind.NUMBER]

    def most_telling(self, support: Mapping[int, float]) -> list[str]:
        """The message's own words for the terms with the most support, where they would convince a reader."""
        by_word = {self.spellings[one]: its for one, its in support.items()}
        persuasive = (word for word in sorted(by_word, key=lambda word: -by_word[word]) if self._persuades(word))
        words = list(islice(persuasive, 2 * QUOTED_WORDS))
        # "345/26" says all that "345" does, and a part of another reference says nothing.
        wholes = words + self.numbers
        return [word for word in words if not any(word != whole and word in whole for whole in wholes)]

    def _persuades(self, word: str) -> bool:
        """In a small mailbox "can" may point as clearly as "skylight" or "VAT", but it convinces nobody."""
        if word in everyday_words():
            return False
        # Two Chinese characters take six bytes, and say as much as a long word.
        if len(word) > 3 or len(word.encode()) > 5:
            return True
        return len(word) == 3 and word.upper() in self.message.subject + self.message.text

    def path(self, row: int) -> str:
        return self.evidence.inquiry.labels.paths[int(self.evidence.labels[row])]


def quoting(text_name: str, words: Iterable[str]) -> Reason | None:
    """With the first few of the words, if there are any."""
    first = tuple(islice(words, QUOTED_WORDS))
    return Reason(text_name, (Quoted(first),)) if first else None


@cache
def everyday_words() -> frozenset[str]:
    return frozenset(" ".join(listed("reasons", "everyday")).split())
