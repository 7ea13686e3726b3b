"""Suggestions, and how good they have been."""

from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.folders.chance.habits import Habit
from mailmind.folders.folder import Folder
from mailmind.folders.suggestions import UNSURE_BELOW
from mailmind.mail.message import parse_message
from mailmind.native.memory import release_memory
from mailmind.native.protocol import Action, Batch, BinaryString, Lane, Name


def describe_folder(folder: Folder, probability: float) -> dict[str, object]:
    return {"key": folder.key, "path": folder.path, "account": folder.account, "probability": probability}


class _Asking(Action):
    folder: Name | None = None
    account: Name | None = None
    limit: Annotated[int, Field(ge=1, le=20)] = 5

    def shown(self, habit: Habit | None, assistant: Assistant) -> Habit | None:
        """What is in Archives already is not offered for archiving."""
        return "left" if habit and assistant.filing.role(self.folder) == "archive" else habit


class Suggest(_Asking):
    lane = Lane.AT_ONCE
    raw: BinaryString

    def perform(self, assistant: Assistant) -> object:
        message = parse_message(self.raw.encode("latin-1"))
        ranking = assistant.filing.suggest(message, self.limit, self.folder, self.account)
        folders = [describe_folder(s.folder, s.probability) | {"reason": s.reason} for s in ranking.suggestions]
        return {"folders": folders, "unsure": ranking.unsure, "usually": self.shown(ranking.usually, assistant)}


class Rank(_Asking):
    messages: Batch

    def perform(self, assistant: Assistant) -> object:
        filing = assistant.filing
        scored = (filing.score(filing.features(m.as_mail()), self.folder, self.account) for m in self.messages)
        rankings, habits = [], []
        for one in scored:
            rankings.append([describe_folder(f, p) | {"unsure": p < UNSURE_BELOW} for f, p in one.best(self.limit)])
            habits.append(self.shown(one.usually, assistant))
        return {"rankings": rankings, "usually": habits}


class DescribeFolder(Action):
    folder: Name

    def perform(self, assistant: Assistant) -> object:
        return assistant.filing.describe(self.folder)


class TrackRecord(Action):
    lane = Lane.REPLAY

    def perform(self, assistant: Assistant) -> object:
        report = assistant.automatic.report()
        release_memory()
        return report


ACTIONS = (Suggest, Rank, DescribeFolder, TrackRecord)
