"""Keeping the store in line with the folders."""

from dataclasses import dataclass

from mailmind.assistant import Assistant
from mailmind.assistant.learning import Learned
from mailmind.native.memory import release_memory
from mailmind.native.protocol import Action, Batch, Lane, MessageKey, Name
from mailmind.store.store import FolderStatus


class _Learning(Action):
    lane = Lane.LEARNING


class Learn(_Learning):
    folder: Name | None = None
    messages: Batch
    backlog: bool = False

    def perform(self, assistant: Assistant) -> Learned:
        return assistant.learning.learn(self.folder, [message.as_mail() for message in self.messages], self.backlog)


class Skip(_Learning):
    keys: list[MessageKey]
    for_good: bool = False

    def perform(self, assistant: Assistant) -> None:
        assistant.learning.skip(self.keys, self.for_good)


class RetrySkipped(_Learning):
    folders: list[Name]

    def perform(self, assistant: Assistant) -> None:
        assistant.learning.retry_skipped(self.folders)


class Forget(_Learning):
    folder: Name
    keys: list[MessageKey]

    def perform(self, assistant: Assistant) -> None:
        assistant.learning.forget(self.folder, self.keys)


class KeepOnly(_Learning):
    folder: Name
    keys: list[MessageKey]

    def perform(self, assistant: Assistant) -> None:
        assistant.learning.keep_only(self.folder, self.keys)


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
        return StoreStatus(assistant.folders.status(), assistant.learning.message_count())


ACTIONS = (Learn, Skip, RetrySkipped, Forget, KeepOnly, Settle, Status)
