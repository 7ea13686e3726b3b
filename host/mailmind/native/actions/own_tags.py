"""The user's own tags."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.own_tags import SuggestedTag, TagReport
from mailmind.mail.message import parse_message
from mailmind.native.memory import release_memory
from mailmind.native.protocol import Action, Batch, Lane, MailInfo, MessageKey, Name
from mailmind.store.sql import key_number


class SetTagLabels(Action):
    lane = Lane.LEARNING
    labels: dict[Name, Name]

    def perform(self, assistant: Assistant) -> None:
        assistant.own_tags.set_labels(self.labels)
        assistant.own_tags.learn_if_quick()


class TagsChanged(Action):
    lane = Lane.LEARNING
    tags: dict[MessageKey, list[Name]]

    def perform(self, assistant: Assistant) -> None:
        assistant.own_tags.note({key_number(key): its for key, its in self.tags.items()}, is_change=True)
        assistant.own_tags.learn_if_quick()


class TagAdded(Action):
    lane = Lane.LEARNING
    tag: Name
    keys: list[MessageKey]
    taken_back: bool = False

    def perform(self, assistant: Assistant) -> None:
        assistant.own_tags.note_added(self.tag, self.keys, not self.taken_back)


@dataclass(frozen=True)
class SuggestedTags:
    tags: list[SuggestedTag]


class SuggestTags(Action):
    lane = Lane.AT_ONCE
    message: MailInfo
    limit: Annotated[int, Field(ge=1, le=50)] = 10

    def perform(self, assistant: Assistant) -> SuggestedTags:
        mail = self.message.as_mail()
        features = assistant.suggesting.features(mail)
        return SuggestedTags(*assistant.own_tags.suggest([parse_message(mail.raw)], [features], self.limit))


@dataclass(frozen=True)
class TagChances:
    probabilities: list[float | None]
    """For each message. None if it has had the tag, or has not been read."""


class RankForTag(Action):
    tag: Name
    messages: Batch

    def perform(self, assistant: Assistant) -> TagChances:
        suggesting, mails = assistant.suggesting, [message.as_mail() for message in self.messages]
        may_get = assistant.own_tags.may_get(self.tag, [mail.key for mail in mails])
        asked = [mail for mail, may in zip(mails, may_get, strict=True) if may and suggesting.has_read(mail)]
        found = assistant.own_tags.chances_of(self.tag, list(map(suggesting.features, asked)))
        by_key = {mail.key: chance for mail, chance in zip(asked, found, strict=True)}
        return TagChances([by_key.get(mail.key) for mail in mails])


@dataclass(frozen=True)
class TagRecords:
    tags: list[TagReport]


class CountTags(Action):
    def perform(self, assistant: Assistant) -> TagRecords:
        return TagRecords(assistant.own_tags.report())


class TagRecord(Action):
    lane = Lane.REPLAY

    def perform(self, assistant: Assistant) -> TagRecords:
        assistant.own_tags.replay_if_stale()
        release_memory()
        return TagRecords(assistant.own_tags.report())


ACTIONS = (SetTagLabels, TagsChanged, TagAdded, SuggestTags, RankForTag, CountTags, TagRecord)
