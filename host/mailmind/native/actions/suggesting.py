"""Suggestions, and how good they have been."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.automatic import Report
from mailmind.assistant.proposing import NewFolder
from mailmind.assistant.suggesting import FolderSummary
from mailmind.filing.folder import Folder
from mailmind.filing.suggestions import UNSURE_BELOW
from mailmind.mail.message import parse_message
from mailmind.native.memory import release_memory
from mailmind.native.protocol import Action, Batch, BinaryString, Lane, Name
from mailmind.ranking.chance.habits import Habit


@dataclass(frozen=True)
class Destination:
    key: str
    path: str
    account: str
    probability: float
    by_rule: bool
    """A rule has decided where the message goes, so the probability is 1 for that folder and 0 for any other."""

    @staticmethod
    def of(folder: Folder, probability: float, by_rule: bool) -> "Destination":
        return Destination(folder.key, folder.path, folder.account, probability, by_rule)


@dataclass(frozen=True)
class Suggestion(Destination):
    reason: str


@dataclass(frozen=True)
class Ranking:
    folders: list[Suggestion]
    unsure: bool
    usually: Habit | None
    new_folder: NewFolder | None


@dataclass(frozen=True)
class RankedFolder(Destination):
    unsure: bool


@dataclass(frozen=True)
class Rankings:
    """Each list has an entry for each message."""

    rankings: list[list[RankedFolder]]
    usually: list[Habit | None]


class _Asking(Action):
    folder: Name | None = None
    account: Name | None = None
    limit: Annotated[int, Field(ge=1, le=20)] = 5

    def shown(self, habit: Habit | None, assistant: Assistant) -> Habit | None:
        """What is in Archives already is not offered for archiving."""
        return "left" if habit and assistant.folders.role(self.folder) == "archive" else habit


class Suggest(_Asking):
    lane = Lane.AT_ONCE
    raw: BinaryString

    def perform(self, assistant: Assistant) -> Ranking:
        message = parse_message(self.raw.encode("latin-1"))
        ranking = assistant.suggesting.suggest(message, self.limit, self.folder, self.account)
        folders = [
            Suggestion(
                one.folder.key, one.folder.path, one.folder.account, one.probability, ranking.by_rule, one.reason
            )
            for one in ranking.suggestions
        ]
        is_unfiled = assistant.folders.role(self.folder) in ("inbox", "archive")
        has_no_place = ranking.unsure and is_unfiled and ranking.usually != "archived"
        new_folder = assistant.proposing.new_folder_for(message) if has_no_place else None
        return Ranking(folders, ranking.unsure, self.shown(ranking.usually, assistant), new_folder)


class Rank(_Asking):
    messages: Batch

    def perform(self, assistant: Assistant) -> Rankings:
        suggesting, result = assistant.suggesting, Rankings([], [])
        messages = [suggesting.features(message.as_mail()) for message in self.messages]
        for candidates in suggesting.score(messages, self.folder, self.account):
            result.rankings.append(
                [
                    RankedFolder(
                        folder.key, folder.path, folder.account, chance, bool(candidates.rule), chance < UNSURE_BELOW
                    )
                    for folder, chance in candidates.best(self.limit)
                ]
            )
            result.usually.append(self.shown(candidates.usually, assistant))
        return result


class DescribeFolder(Action):
    folder: Name

    def perform(self, assistant: Assistant) -> FolderSummary:
        return assistant.suggesting.describe(self.folder)


class TrackRecord(Action):
    lane = Lane.REPLAY

    def perform(self, assistant: Assistant) -> Report:
        report = assistant.automatic.report()
        release_memory()
        return report


ACTIONS = (Suggest, Rank, DescribeFolder, TrackRecord)
