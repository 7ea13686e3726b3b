"""Filing at the user's word: conversations, drafts, and the log."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.conversations import Companion, name_of
from mailmind.assistant.drafts import Answered, DraftRanking
from mailmind.mail.message import parse_message
from mailmind.native.protocol import Action, Batch, BinaryString, Count, Lane, MessageKey, Model, Name
from mailmind.store.log import Job, LogEntry, Step

EntryId = Annotated[str, Field(min_length=1, max_length=64)]
Traces = list[Annotated[str, Field(max_length=40)]]


@dataclass(frozen=True)
class Companions:
    companions: list[Companion]


class Conversation(Action):
    lane = Lane.AT_ONCE
    messages: Batch
    folders: list[Name] = []

    def perform(self, assistant: Assistant) -> Companions:
        return Companions(assistant.companions.of([message.as_mail() for message in self.messages], self.folders))


@dataclass(frozen=True)
class KeyNames:
    names: list[str]
    conversations: list[int]
    """The same number for the messages of one conversation, or 0."""


class Names(Action):
    lane = Lane.AT_ONCE
    keys: list[MessageKey]

    def perform(self, assistant: Assistant) -> KeyNames:
        return KeyNames(list(map(name_of, self.keys)), assistant.companions.conversations(self.keys))


class AnsweredInfo(Model):
    raw: BinaryString
    folder: Name


class SuggestForDraft(Action):
    lane = Lane.AT_ONCE
    raw: BinaryString
    answered: AnsweredInfo | None = None
    account: Name | None = None

    def perform(self, assistant: Assistant) -> DraftRanking:
        answered = None
        if self.answered:
            answered = Answered(parse_message(self.answered.raw.encode("latin-1")), self.answered.folder)
        return assistant.drafts.suggest(parse_message(self.raw.encode("latin-1")), answered, self.account)


class StepInfo(Model):
    source: Name
    folder: Name
    is_copy: bool
    traces: Traces
    marked_read: Traces


class EntryInfo(Model):
    id: EntryId
    time: float
    job: Job
    brought_back: Count | None
    steps: list[StepInfo]


class LogFiling(Action):
    entry: EntryInfo

    def perform(self, assistant: Assistant) -> None:
        entry, steps = self.entry, [Step(**step.model_dump()) for step in self.entry.steps]
        assistant.log.note(LogEntry(entry.id, entry.time, entry.job, entry.brought_back, steps))


@dataclass(frozen=True)
class LogEntries:
    entries: list[LogEntry]


class Log(Action):
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=500)] = 50

    def perform(self, assistant: Assistant) -> LogEntries:
        return LogEntries(assistant.log.entries(self.offset, self.limit))


@dataclass(frozen=True)
class Undoable:
    entry: LogEntry | None


class ToUndo(Action):
    entry: EntryId | None = None

    def perform(self, assistant: Assistant) -> Undoable:
        return Undoable(assistant.log.to_undo(self.entry))


@dataclass(frozen=True)
class Filed:
    asked: int
    automatic: int


class Totals(Action):
    def perform(self, assistant: Assistant) -> Filed:
        return Filed(assistant.log.count(), assistant.automatic.count_moves())


ACTIONS = (Conversation, Names, SuggestForDraft, LogFiling, Log, ToUndo, Totals)
