"""Chooses whom to ask the user about."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mailmind.assistant.relationships import Person, Relationships
from mailmind.errors import Code, MailMindError
from mailmind.people.names import address_words
from mailmind.people.office import ROLES, standing
from mailmind.people.prior import listed
from mailmind.people.user import User
from mailmind.store.exchanges import Tally
from mailmind.wording import text

# Only the most important are put in another order, so that the cost does not grow with the mailbox.
_CONSIDERED = 300
_COLLEAGUES = 40
_TEAM = 3
_REASONS = 3
# About how often a guess is wrong, by what is known before any mail is read.
_DOUBT_OF_COLLEAGUE, _DOUBT_OF_PROGRAM, _DOUBT_OF_UNANSWERED, _DOUBT_OF_OTHERS = 0.05, 0.03, 0.15, 0.3
# What is left to learn about a firm after each answer.
_STILL_OPEN = 0.3


@dataclass(frozen=True)
class Question:
    label: str
    """The class that the answer gets."""
    text: str
    has_several: bool
    """It stays open after an answer."""


@dataclass(frozen=True)
class Candidate:
    address: str
    name: str
    evidence: list[str]


def most_telling(people: Relationships, tallies: Sequence[Tally], shown: Collection[str], limit: int) -> list[Person]:
    """The next page of `tallies`, which are in order of importance. Those who are confirmed come after the questions.

    An answer is worth the doubt about the guess, times the mail that it bears on. Guessing means reading a person's
    mail, so the page is chosen by a rough doubt, and only then ordered by the real one.
    """
    user, label = people.correspondents.sample()[0], people.choices.label
    considered = [tally for tally in tallies[:_CONSIDERED] if not label(tally.address)]
    reaches = _reaches(user, considered, people.choices.confirmed)
    considered.sort(key=lambda tally: -_rough_doubt(user, tally) * reaches[tally.address])
    in_order = dict.fromkeys(tally.address for tally in (*considered, *tallies[: _CONSIDERED + len(shown) + limit]))
    page = people.describe_each([address for address in in_order if address not in shown][:limit])
    return sorted(page, key=lambda person: -_doubt(user, person) * reaches.get(person.address, 0))


def _doubt(user: User, person: Person) -> float:
    """Most of the doubt about a colleague is whether they are the manager, and that is a question of its own."""
    return max(1 - person.probability - _DOUBT_OF_COLLEAGUE * user.works_with(person.address), 0)


def _reaches(user: User, tallies: Sequence[Tally], confirmed: Collection[str]) -> dict[str, float]:
    """How much each answer bears on. The first person of a firm stands for all of it."""
    weights = {tally.address: math.log1p(3 * tally.sent + tally.received) for tally in tallies}
    firms = {address: user.firm_of(address) for address in weights}
    left_at_firm: dict[str | None, float] = dict.fromkeys(firms.values(), 0)
    for address, firm in firms.items():
        left_at_firm[firm] += weights[address]
    asked = Counter(map(user.firm_of, confirmed))
    reaches = {}
    for address, firm in firms.items():
        reaches[address] = left_at_firm[firm] * _STILL_OPEN ** asked[firm] if firm else weights[address]
        left_at_firm[firm] -= weights[address]
        asked[firm] += 1
    return reaches


def _rough_doubt(user: User, tally: Tally) -> float:
    if user.works_with(tally.address):
        return _DOUBT_OF_COLLEAGUE
    if tally.sent:
        return _DOUBT_OF_OTHERS
    return _DOUBT_OF_PROGRAM if address_words(tally.address) & listed("machines") else _DOUBT_OF_UNANSWERED


def open_questions(people: Relationships, tallies: Sequence[Tally]) -> list[Question]:
    """They are asked of someone who has colleagues, until a manager is confirmed or the user puts them aside."""
    choices = people.choices
    if len(_colleagues(people, tallies)) < _TEAM:
        return []
    roles = [role for role in ROLES if role in people.classes.ids and role not in choices.dismissed]
    return [
        Question(people.classes.name(role), text(f"ask_{role}"), has_several=role != "Manager")
        for role in roles
        if role != "Manager" or role not in choices.confirmed.values()
    ]


def candidates(people: Relationships, role: str, limit: int) -> list[Candidate]:
    """The unconfirmed colleagues whose mail best fits the role."""
    if role not in ROLES:
        raise MailMindError(Code.BAD_CLASS, text("errorRole", *map(people.classes.name, ROLES)))
    ranked = []
    for mail, guessed, _ in people.guess_each(_colleagues(people, people.tallies())):
        address = mail.addresses[0]
        # Someone who was confirmed as just a colleague may still be the manager.
        is_open = people.choices.label(address) in (None, "Colleague")
        if is_open and "Colleague" in people.classes.lineage(guessed.label) and (its := standing(mail, role)).signs:
            evidence = [text(f"sign_{name}") for name in its.signs[:_REASONS]]
            ranked.append((its.score, Candidate(address, mail.name, evidence)))
    return [candidate for _, candidate in sorted(ranked, key=lambda pair: -pair[0])[:limit]]


def _colleagues(people: Relationships, tallies: Sequence[Tally]) -> list[str]:
    """The most important ones. Someone who writes from a private address has them too, once one is confirmed."""
    user, choices = people.correspondents.sample()[0], people.choices
    confirmed = (a for a in choices.confirmed if "Colleague" in people.classes.lineage(choices.label(a) or ""))
    firms = set(map(user.firm_of, confirmed)) - {None}
    written_to = (tally.address for tally in tallies[:_CONSIDERED] if tally.sent)
    return [address for address in written_to if user.works_with(address) or user.firm_of(address) in firms][
        :_COLLEAGUES
    ]
