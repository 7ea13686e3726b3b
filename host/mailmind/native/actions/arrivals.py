"""Tagging and filing new mail."""

from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.native.actions.suggesting import describe_folder
from mailmind.native.protocol import Action, Batch, Count, Lane, MailInfo, MessageKey, Name


class Arrived(Action):
    lane = Lane.AT_ONCE
    folder: Name
    account: Name | None = None
    message: MailInfo
    announced: bool = False

    def perform(self, assistant: Assistant) -> object:
        mail, filing = self.message.as_mail(), assistant.filing
        tag = move = None
        if filing.role(self.folder) and not assistant.journal.arrivals([mail.key]):
            features = filing.features(mail)
            if assistant.tagging.is_due(features, self.account, self.announced):
                (tag,) = assistant.tagging.tags_for([features])
            # The track record says nothing about guesses from addresses alone.
            if not mail.provisional:
                move = assistant.automatic.destination(mail.key, features, self.folder, self.account)
        return {"tag": tag, "move": move and describe_folder(*move)}


class Unseen(Action):
    lane = Lane.AT_ONCE
    keys: list[MessageKey]

    def perform(self, assistant: Assistant) -> object:
        seen = assistant.journal.arrivals(self.keys)
        return {"unseen": [position for position, key in enumerate(self.keys) if key not in seen]}


class ChooseTags(Action):
    messages: Batch

    def perform(self, assistant: Assistant) -> object:
        earlier = assistant.journal.arrivals([message.key for message in self.messages])
        return {
            "tags": assistant.tagging.tags_for(assistant.filing.features(m.as_mail()) for m in self.messages),
            "tagged_before": [bool(earlier.get(message.key)) for message in self.messages],
        }


class Tags(Action):
    def perform(self, assistant: Assistant) -> object:
        return {"tags": list(assistant.tagging.tags().values())}


class Handled(Action):
    tags: dict[MessageKey, Name | None]

    def perform(self, assistant: Assistant) -> None:
        assistant.tagging.note_applied(self.tags)


class Retagged(Action):
    message: MailInfo
    added: list[Name]

    def perform(self, assistant: Assistant) -> object:
        features = assistant.filing.features(self.message.as_mail())
        return {"corrected": assistant.tagging.note_changed(self.message.key, features, self.added)}


class ForgetTags(Action):
    def perform(self, assistant: Assistant) -> None:
        assistant.journal.forget_tags()


class LogMove(Action):
    key: MessageKey
    source: Name
    folder: Name
    probability: Annotated[float, Field(ge=0, le=1)]

    def perform(self, assistant: Assistant) -> None:
        source, folder = map(assistant.filing.folder_id, (self.source, self.folder))
        assistant.journal.note_move(self.key, source, folder, self.probability)


class DropMove(Action):
    key: MessageKey

    def perform(self, assistant: Assistant) -> None:
        assistant.journal.drop_move(self.key)


class Moves(Action):
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=500)] = 50

    def perform(self, assistant: Assistant) -> object:
        return {"moves": assistant.journal.moves(self.offset, self.limit)}


ACTIONS = (Arrived, Unseen, ChooseTags, Tags, Handled, Retagged, ForgetTags, LogMove, DropMove, Moves)
