"""Keeping the store in line with the folders."""

from dataclasses import dataclass

from mailmind.assistant import Assistant
from mailmind.assistant.filing import Learned
from mailmind.native.memory import release_memory
from mailmind.native.protocol import Action, Batch, Lane, MessageKey, Name
from mailmind.store.store import MAX_FAILURES, FolderStatus


class _Learning(Action):
    lane = Lane.LEARNING


class Learn(_Learning):
    folder: Name | None = None
    messages: Batch
    backlog: bool = False

    def perform(self, assistant: Assistant) -> Learned:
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


@dataclass(frozen=True)
class StoreStatus:
    folders: list[FolderStatus]
    messages: int


class Status(Action):
    def perform(self, assistant: Assistant) -> StoreStatus:
        store = assistant.filing.store
        return StoreStatus(store.status(), store.message_count())


ACTIONS = (Learn, Skip, RetrySkipped, Forget, KeepOnly, Settle, Status)
