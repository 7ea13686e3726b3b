"""The lexicon."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.word_scores import MAX_COUNT, SIDES, ClassScore
from mailmind.native.protocol import Action, BinaryString, FileContent, Model, Name


class Edit(Model):
    side: Literal["sender", "recipient"]
    label: Name
    count: Annotated[float, Field(ge=0, le=MAX_COUNT)]


@dataclass(frozen=True)
class Scores:
    scores: list[ClassScore]


@dataclass(frozen=True)
class Imported:
    words: int


class Word(Action):
    word: Name
    edit: Edit | None = None
    reset: bool = False

    def perform(self, assistant: Assistant) -> Scores:
        if self.reset:
            assistant.words.reset(self.word)
        if edit := self.edit:
            assistant.words.edit(
                self.word, SIDES.index(edit.side), assistant.people.classes.find(edit.label), edit.count
            )
        return Scores(assistant.words.look_up(self.word))


class ExportWords(Action):
    def perform(self, assistant: Assistant) -> FileContent:
        return FileContent(assistant.words.export())


class ImportWords(Action):
    name: Name
    content: BinaryString

    def perform(self, assistant: Assistant) -> Imported:
        return Imported(assistant.words.import_(self.name, self.content.encode("latin-1")))


ACTIONS = (Word, ExportWords, ImportWords)
