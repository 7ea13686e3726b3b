"""Which folders there are, and which of them may be read."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.register import Entry
from mailmind.filing.folder import Folder
from mailmind.native.protocol import Action, Count, Lane, Model, Name

Marks = list[Annotated[int, Field(ge=0, lt=2**32)]]


class FolderInfo(Model):
    key: Name
    path: Name
    account: Name = ""
    special_use: list[Name] = []
    virtual: bool = False
    on_server: bool = False

    def as_folder(self) -> Folder:
        return Folder(self.key, self.path, self.account, tuple(self.special_use), self.virtual, self.on_server)


class SetFolders(Action):
    lane = Lane.LEARNING
    folders: Annotated[list[FolderInfo], Field(max_length=50_000)]
    unlisted_accounts: list[Name] = []
    own_addresses: dict[Name, list[Name]] = {}
    renamed: dict[Name, Name] = {}

    def perform(self, assistant: Assistant) -> None:
        # The addresses first, since they tell an account that was set up again.
        assistant.folders.set_own_addresses(self.own_addresses)
        folders = [folder.as_folder() for folder in self.folders]
        assistant.folders.set_folders(folders, self.renamed, self.unlisted_accounts)


@dataclass(frozen=True)
class FolderEntries:
    folders: list[Entry]
    excluded_marks: list[int]


class Folders(Action):
    def perform(self, assistant: Assistant) -> FolderEntries:
        return FolderEntries(assistant.register.entries(), assistant.register.excluded_marks())


class Identify(Action):
    lane = Lane.LEARNING
    folder: Name
    marks: Marks

    def perform(self, assistant: Assistant) -> None:
        assistant.folders.identify({self.folder: self.marks})


class Mark(Action):
    folder: Name
    added: Marks = []
    removed: Marks = []
    messages: Count | None = None

    def perform(self, assistant: Assistant) -> None:
        assistant.register.mark(self.folder, self.added, self.removed, self.messages)


ACTIONS = (SetFolders, Folders, Identify, Mark)
