"""Correspondents and the classes of relationship."""

from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.native.protocol import Action, Count, Lane, MailInfo, Name


class Relationship(Action):
    lane = Lane.AT_ONCE
    message: MailInfo

    def perform(self, assistant: Assistant) -> object:
        features = assistant.filing.features(self.message.as_mail())
        address, sent = assistant.people.other_party(features) or ("", False)
        return {"person": assistant.people.describe(address, features) if address else None, "sent": sent}


class People(Action):
    search: Name = ""
    unconfirmed: bool = False
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=500)] = 50

    def perform(self, assistant: Assistant) -> object:
        addresses = assistant.people.by_importance(self.search, self.unconfirmed)
        page = addresses[self.offset : self.offset + self.limit]
        return {"people": [assistant.people.describe(address) for address in page], "total": len(addresses)}


class Confirm(Action):
    address: Name
    label: Name | None

    def perform(self, assistant: Assistant) -> object:
        people = assistant.people
        people.confirm(self.address, self.label and people.classes.find(self.label))
        return people.describe(self.address)


class Join(Action):
    address: Name
    other: Name | None

    def perform(self, assistant: Assistant) -> object:
        if self.other:
            assistant.people.join(self.address, self.other)
        else:
            assistant.people.separate(self.address)
        return assistant.people.describe(self.address)


class SetAddressBook(Action):
    lane = Lane.LEARNING
    addresses: list[Name]

    def perform(self, assistant: Assistant) -> None:
        assistant.people.set_address_book(self.addresses)


class Classes(Action):
    add: Name | None = None
    broader: Name | None = None
    rename: Name | None = None
    to: Name = ""
    remove: Name | None = None

    def perform(self, assistant: Assistant) -> object:
        assistant.people.change_classes(self.add, self.broader, self.rename, self.to, self.remove)
        return {"classes": assistant.people.classes.described()}


ACTIONS = (Relationship, People, Confirm, Join, SetAddressBook, Classes)
