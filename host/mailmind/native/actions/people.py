"""Correspondents and the classes of relationship."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant, asking, their_mail
from mailmind.assistant.conversations import Companion
from mailmind.assistant.relationships import ClassInUse, Person
from mailmind.languages import names, plain_name
from mailmind.native.protocol import Action, Count, Lane, MailInfo, Name

_PAGE = 500


@dataclass(frozen=True)
class OtherParty:
    person: Person | None
    sent: bool
    forged: bool


class Relationship(Action):
    lane = Lane.AT_ONCE
    message: MailInfo

    def perform(self, assistant: Assistant) -> OtherParty:
        people, features = assistant.people, assistant.suggesting.features(self.message.as_mail())
        address, sent = people.other_party(features) or ("", False)
        forged = people.is_forged(features)
        return OtherParty(people.describe(address, features) if address and not forged else None, sent, forged)


@dataclass(frozen=True)
class PeoplePage:
    people: list[Person]
    total: int
    questions: list[asking.Question]


class People(Action):
    search: Name = ""
    unconfirmed: bool = False
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=_PAGE)] = 50
    shown: list[Name] | None = None
    """Asks for those next whose answer would teach most. Each answer changes that order, so no offset would do."""

    def perform(self, assistant: Assistant) -> PeoplePage:
        people = assistant.people
        tallies = people.tallies(self.search, self.unconfirmed)
        if self.shown is None:
            page = list(people.describe_each([tally.address for tally in tallies[self.offset :][: self.limit]]))
        else:
            page = asking.most_telling(people, tallies, set(self.shown), self.limit)
        return PeoplePage(page, len(tallies), [] if self.search else asking.open_questions(people, tallies))


@dataclass(frozen=True)
class Guesses:
    people: list[Person]


class DescribePeople(Action):
    addresses: Annotated[list[Name], Field(max_length=_PAGE)]

    def perform(self, assistant: Assistant) -> Guesses:
        return Guesses(list(assistant.people.describe_each(self.addresses)))


@dataclass(frozen=True)
class RankedCandidates:
    candidates: list[asking.Candidate]


class Candidates(Action):
    label: Name
    limit: Annotated[int, Field(ge=1, le=_PAGE)] = 10

    def perform(self, assistant: Assistant) -> RankedCandidates:
        people = assistant.people
        return RankedCandidates(asking.candidates(people, people.classes.find(self.label), self.limit))


class DismissQuestion(Action):
    label: Name

    def perform(self, assistant: Assistant) -> None:
        assistant.people.dismiss_question(assistant.people.classes.find(self.label))


@dataclass(frozen=True)
class Whereabouts:
    messages: list[Companion]


class MailWith(Action):
    """With one person, or with all of a class."""

    address: Name | None = None
    label: Name | None = None
    with_sent: bool = True
    limit: Annotated[int, Field(ge=1, le=100_000)] = 50

    def perform(self, assistant: Assistant) -> Whereabouts:
        people = assistant.people
        addresses = [self.address] if self.address else []
        addresses += their_mail.members(people, people.classes.find(self.label)) if self.label else []
        return Whereabouts(their_mail.mail_with(people, addresses, self.with_sent, self.limit))


class Confirm(Action):
    address: Name
    label: Name | None

    def perform(self, assistant: Assistant) -> Person:
        people = assistant.people
        people.confirm(self.address, self.label and people.classes.find(self.label))
        return people.describe(self.address)


class Join(Action):
    address: Name
    other: Name | None

    def perform(self, assistant: Assistant) -> Person:
        if self.other:
            assistant.people.join(self.address, self.other)
        else:
            assistant.people.separate(self.address)
        return assistant.people.describe(self.address)


@dataclass(frozen=True)
class BookPositions:
    own: list[int]


class OwnBooks(Action):
    """Thunderbird fills one address book by itself, and marks it by nothing but its name."""

    names: list[Name]

    def perform(self, assistant: Assistant) -> BookPositions:
        collected = names("address_books", "collected")
        return BookPositions([at for at, name in enumerate(self.names) if plain_name(name) not in collected])


class SetAddressBook(Action):
    lane = Lane.LEARNING
    addresses: list[Name]

    def perform(self, assistant: Assistant) -> None:
        assistant.people.set_address_book(self.addresses)


@dataclass(frozen=True)
class AllClasses:
    classes: list[ClassInUse]


class Classes(Action):
    add: Name | None = None
    broader: Name | None = None
    rename: Name | None = None
    to: Name = ""
    remove: Name | None = None
    tagged: dict[Name, bool] = {}

    def perform(self, assistant: Assistant) -> AllClasses:
        people = assistant.people
        people.change_classes(self.add, self.broader, self.rename, self.to, self.remove)
        for name, is_on in self.tagged.items():
            people.switch_tag(people.classes.find(name), is_on)
        return AllClasses(people.described_classes())


ACTIONS = (
    Relationship,
    People,
    DescribePeople,
    Candidates,
    DismissQuestion,
    MailWith,
    Confirm,
    Join,
    OwnBooks,
    SetAddressBook,
    Classes,
)
