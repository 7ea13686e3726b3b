"""Keeping the store in line with the folders."""

from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.folders.folder import Folder
from mailmind.native.memory import release_memory
from mailmind.native.protocol import Action, Batch, Lane, MessageKey, Model, Name
from mailmind.store.store import MAX_FAILURES


class _Learning(Action):
    lane = Lane.LEARNING


class FolderInfo(Model):
    key: Name
    path: Name
    account: Name = ""
    special_use: list[Name] = []
    virtual: bool = False


class SetFolders(_Learning):
    folders: Annotated[list[FolderInfo], Field(max_length=50_000)]
    unlisted_accounts: list[Name] = []
    own_addresses: dict[Name, list[Name]] = {}
    renamed: dict[Name, Name] = {}

    def perform(self, assistant: Assistant) -> None:
        folders = [Folder(f.key, f.path, f.account, tuple(f.special_use), f.virtual) for f in self.folders]
        assistant.filing.set_folders(folders, self.renamed, self.unlisted_accounts)
        assistant.filing.set_own_addresses(self.own_addresses)


class Learn(_Learning):
    folder: Name | None = None
    messages: Batch
    backlog: bool = False

    def perform(self, assistant: Assistant) -> object:
        return assistant.filing.learn(self.folder, [message.as_mail() for message in self.messages], self.backlog)


class Skip(_Learning):
    keys: list[MessageKey]
    for_good: bool = False

    def perform(self, assistant: Assistant) -> None:
        assistant.filing.store.count_failures(self.keys, MAX_FAILURES if self.for_good else 1)


class RetrySkipped(_Learning):
    folders: list[Name]

    def perform(self, assistant: Assistant) -> None:
        filing = assistant.filing
        filing.store.forgive_failures(filing.folder_id(key) for key in self.folders if filing.role(key))


class Forget(_Learning):
    folder: Name
    keys: list[MessageKey]

    def perform(self, assistant: Assistant) -> None:
        assistant.filing.forget(self.folder, self.keys)


class KeepOnly(_Learning):
    folder: Name
    keys: list[MessageKey]

    def perform(self, assistant: Assistant) -> None:
        assistant.filing.keep_only(self.folder, self.keys)


class Settle(_Learning):
    rebuild: bool = False

    def perform(self, assistant: Assistant) -> None:
        assistant.settle(self.rebuild)
        release_memory()


class Status(Action):
    def perform(self, assistant: Assistant) -> object:
        store = assistant.filing.store
        return {"folders": store.status(), "messages": store.message_count()}


ACTIONS = (SetFolders, Learn, Skip, RetrySkipped, Forget, KeepOnly, Settle, Status)
