"""Correspondents and the classes of relationship."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.relationships import Person
from mailmind.languages import names, plain_name
from mailmind.native.protocol import Action, Count, Lane, MailInfo, Name
from mailmind.people.classes import Described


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


class People(Action):
    search: Name = ""
    unconfirmed: bool = False
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=500)] = 50

    def perform(self, assistant: Assistant) -> PeoplePage:
        addresses = assistant.people.by_importance(self.search, self.unconfirmed)
        page = addresses[self.offset : self.offset + self.limit]
        return PeoplePage([assistant.people.describe(address) for address in page], len(addresses))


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
    classes: list[Described]


class Classes(Action):
    add: Name | None = None
    broader: Name | None = None
    rename: Name | None = None
    to: Name = ""
    remove: Name | None = None

    def perform(self, assistant: Assistant) -> AllClasses:
        assistant.people.change_classes(self.add, self.broader, self.rename, self.to, self.remove)
        return AllClasses(assistant.people.classes.described())


ACTIONS = (Relationship, People, Confirm, Join, OwnBooks, SetAddressBook, Classes)
