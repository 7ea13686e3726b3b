"""Reviewing a folder: proposed folders, previews, and the check of what is filed."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.checking import Untidiness
from mailmind.assistant.proposing import Proposal
from mailmind.filing.proposals.names import Named, Naming, name_group
from mailmind.filing.proposals.ties import About
from mailmind.mail.message import parse_message
from mailmind.native.memory import release_memory
from mailmind.native.protocol import Action, BinaryString, Count, Lane, Model, Name

_PREVIEW_CHARACTERS = 1500


@dataclass(frozen=True)
class Proposals:
    proposals: list[Proposal]


class Propose(Action):
    folder: Name
    limit: Annotated[int, Field(ge=1, le=100)] = 30

    def perform(self, assistant: Assistant) -> Proposals:
        proposals = assistant.proposing.propose([self.folder], self.limit)
        release_memory()
        return Proposals(proposals)


class Split(Action):
    folder: Name
    members: list[Name]

    def perform(self, assistant: Assistant) -> Proposals:
        return Proposals(assistant.proposing.split([self.folder], self.members))


class NamingInfo(Model):
    about: About
    terms: Annotated[list[Count], Field(min_length=1)]
    people: Annotated[list[Name], Field(min_length=1)]
    firm: Name
    address: Name


class NameProposal(Action):
    lane = Lane.AT_ONCE
    naming: NamingInfo
    raw: BinaryString
    taken: list[Name] = []

    def perform(self, assistant: Assistant) -> Named:
        return name_group(Naming(**self.naming.model_dump()), parse_message(self.raw.encode("latin-1")), self.taken)


@dataclass(frozen=True)
class Glimpse:
    text: str
    attachments: list[str]
    encrypted: bool
    reasons: dict[str, str]
    """By the key of each of the best folders."""


class Preview(Action):
    lane = Lane.AT_ONCE
    raw: BinaryString
    folder: Name | None = None
    account: Name | None = None

    def perform(self, assistant: Assistant) -> Glimpse:
        message = parse_message(self.raw.encode("latin-1"))
        best = assistant.suggesting.suggest(message, 3, self.folder, self.account).suggestions
        reasons = {one.folder.key: one.reason for one in best}
        return Glimpse(message.text[:_PREVIEW_CHARACTERS], list(message.attachments), message.encrypted, reasons)


class CheckFolders(Action):
    lane = Lane.REPLAY

    def perform(self, assistant: Assistant) -> Untidiness:
        return assistant.checking.check()


ACTIONS = (Propose, Split, NameProposal, Preview, CheckFolders)
