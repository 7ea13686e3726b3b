"""Rules: where the user knows better than the ranker."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from mailmind.errors import Code, MailMindError
from mailmind.filing.destinations import Destinations
from mailmind.filing.folder import is_within
from mailmind.mail.address import normalize_address, organization, split_address, without_tag
from mailmind.mail.features import Features
from mailmind.mail.references import find_numbers
from mailmind.mail.terms import Kind, kinds_of, term
from mailmind.ranking.evidence.matching import correspondent
from mailmind.wording import text

About = Literal["reference", "sender", "list", "domain"]
Sign = tuple[About, str | int]
"""What a message must have for a rule to apply. A list and a reference are terms, as the store has no more of them."""

_ADDRESS, _DOMAIN, _LIST = (re.compile(form) for form in (r"[^\s@]+@[^\s@]+", r"[\w-]+(\.[\w-]+)+", r"[^\s<>]+"))


@dataclass(frozen=True)
class Rule:
    about: About
    value: str
    folder: str
    never: bool = False
    automatic_since: Annotated[int, Field(ge=0, lt=2**53)] | None = None

    @property
    def sign(self) -> Sign:
        if self.about == "reference":
            numbers = find_numbers(self.value)
            return "reference", term(Kind.NUMBER, numbers[0].whole if numbers else "")
        return self.about, term(Kind.AUDIENCE, self.value) if self.about == "list" else self.value

    @property
    def search_term(self) -> int:
        """All mail that has come and that the rule applies to has this term."""
        _, value = self.sign
        if isinstance(value, int):
            return value
        is_sender = self.about == "sender"
        return term(Kind.SENDER, value) if is_sender else term(Kind.ORGANIZATION, organization(f"@{value}"))

    def in_words(self) -> str:
        return text("reasonRule", text(f"about_{self.about}", self.value))

    def contradicts(self, other: "Rule") -> bool:
        """Such mail can always go to only one folder, and only one thing can be said about a folder."""
        return self.sign == other.sign and (self.folder == other.folder or not (self.never or other.never))

    def tidied(self) -> "Rule":
        """With its value, which the user may have typed, as mail has it."""
        if not (value := tidy_value(self.about, self.value.strip())):
            raise MailMindError(Code.BAD_RULE, text(f"errorRule_{self.about}"))
        return replace(self, value=value)


def tidy_value(about: About, typed: str) -> str | None:
    if about == "reference":
        numbers = find_numbers(typed)
        return numbers[0].written if len(numbers) == 1 else None
    # People paste "Ann Orr <ann@north.example>".
    bare = typed.rpartition("<")[2].strip("> ")
    if about == "list":
        return bare.lower() if _LIST.fullmatch(bare) else None
    if about == "sender":
        return without_tag(normalize_address(bare)) if _ADDRESS.fullmatch(bare) else None
    address = normalize_address(f"@{bare.rpartition('@')[2]}")
    # "co.uk" is no one's domain.
    return address[1:] if _DOMAIN.fullmatch(address[1:]) and split_address(address).domain else None


def signs_of(message: Features, me: frozenset[str]) -> Iterator[list[Sign]]:
    """The narrowest first. Those of one list rank alike."""
    kinds, other = kinds_of(message.terms), correspondent(message, me)
    yield [("reference", message.reference)]
    yield [("reference", number) for number in message.terms[kinds == Kind.NUMBER].tolist()]
    yield [("sender", other)]
    yield [("list", audience) for audience in message.terms[kinds == Kind.AUDIENCE].tolist()]
    domain = other.rpartition("@")[2]
    while "." in domain:
        yield [("domain", domain)]
        domain = domain.partition(".")[2]


class Ruling(NamedTuple):
    always: Rule | None
    barred: list[str]
    """The keys of folders that are not to be suggested."""


class Rulebook:
    """A rule about a folder that cannot be suggested, such as a deleted one, does nothing."""

    def __init__(self, rules: Collection[Rule], closed: Collection[str], destinations: Destinations) -> None:
        self.made_of, self._me = (rules, closed, destinations), destinations.me
        self.closed = [key for key in destinations.ids if is_within(key, closed)]
        self._by_sign: dict[Sign, list[Rule]] = defaultdict(list)
        for rule in rules:
            if rule.folder in destinations.ids and not is_within(rule.folder, closed):
                self._by_sign[rule.sign].append(rule)

    def ruling(self, message: Features) -> Ruling:
        """The narrowest rule about a folder decides on it."""
        always: list[Rule] = []
        by_folder: dict[str, Rule] = {}
        for signs in signs_of(message, self._me) if self._by_sign else ():
            rules = [rule for sign in signs for rule in self._by_sign.get(sign, ())]
            by_folder = {rule.folder: rule for rule in rules} | by_folder
            always = always or [rule for rule in rules if not by_folder[rule.folder].never and not rule.never]
        barred = [key for key, rule in by_folder.items() if rule.never]
        # A message that mentions two cases is left to the user.
        is_clear = len({rule.folder for rule in always}) == 1
        return Ruling(always[0] if is_clear else None, self.closed + barred)
