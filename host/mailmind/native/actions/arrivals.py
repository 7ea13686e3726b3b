"""Tagging and filing new mail."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mailmind.assistant import Assistant
from mailmind.assistant.tagging import Tag, TagDefinition
from mailmind.native.actions.suggesting import Destination
from mailmind.native.protocol import Action, Batch, Count, Lane, MailInfo, MessageKey, Name
from mailmind.store.journal import Move


@dataclass(frozen=True)
class Decision:
    tag: Tag | None = None
    move: Destination | None = None
    needs_text: bool = False
    """The whole message may get a tag, and its stand-in may not."""
    own_tags: Sequence[str] = ()
    """The keys of the user's own tags that it is to get."""


class Arrived(Action):
    lane = Lane.AT_ONCE
    folder: Name
    account: Name | None = None
    message: MailInfo
    announced: bool = False

    def perform(self, assistant: Assistant) -> Decision:
        mail, suggesting, tagging = self.message.as_mail(), assistant.suggesting, assistant.tagging
        if not assistant.folders.role(self.folder) or assistant.tagging.handled([mail.key]):
            return Decision()
        features = suggesting.features(mail)
        (tag,) = tagging.tags_for([features]) if tagging.is_due(features, self.account, self.announced) else [None]
        # The track record says nothing about guesses from addresses alone.
        if mail.provisional:
            needs_text = tagging.vouches_for_sender(tag) and not suggesting.has_read(mail)
            return Decision(None if needs_text else tag, needs_text=needs_text)
        move = assistant.automatic.destination(mail.key, features, self.folder, self.account)
        is_received = assistant.folders.role(self.folder) != "sent" and not assistant.people.is_forged(features)
        own_tags = assistant.own_tags.automatic(mail.key, features) if is_received else []
        return Decision(tag, move and Destination.of(*move), own_tags=own_tags)


@dataclass(frozen=True)
class UnseenPositions:
    unseen: list[int]


class Unseen(Action):
    lane = Lane.AT_ONCE
    keys: list[MessageKey]

    def perform(self, assistant: Assistant) -> UnseenPositions:
        seen = assistant.tagging.handled(self.keys)
        return UnseenPositions([position for position, key in enumerate(self.keys) if key not in seen])


@dataclass(frozen=True)
class ChosenTags:
    tags: list[Tag | None]
    tagged_before: list[bool]
    needs_text: list[bool]


class ChooseTags(Action):
    messages: Batch

    def perform(self, assistant: Assistant) -> ChosenTags:
        suggesting, tagging = assistant.suggesting, assistant.tagging
        mails = [message.as_mail() for message in self.messages]
        earlier = assistant.tagging.handled([mail.key for mail in mails])
        tags = tagging.tags_for(map(suggesting.features, mails))
        unread = [
            not suggesting.has_read(m) and tagging.vouches_for_sender(t) for m, t in zip(mails, tags, strict=True)
        ]
        return ChosenTags(
            tags=[None if is_unread else tag for tag, is_unread in zip(tags, unread, strict=True)],
            tagged_before=[bool(earlier.get(mail.key)) for mail in mails],
            needs_text=unread,
        )


@dataclass(frozen=True)
class TagDefinitions:
    tags: list[TagDefinition]


class Tags(Action):
    def perform(self, assistant: Assistant) -> TagDefinitions:
        return TagDefinitions(assistant.tagging.definitions())


class Handled(Action):
    tags: dict[MessageKey, Name | None]

    def perform(self, assistant: Assistant) -> None:
        assistant.tagging.note_applied(self.tags)


@dataclass(frozen=True)
class Correction:
    corrected: bool


class Retagged(Action):
    message: MailInfo
    added: list[Name]

    def perform(self, assistant: Assistant) -> Correction:
        features = assistant.suggesting.features(self.message.as_mail())
        return Correction(assistant.tagging.note_changed(self.message.key, features, self.added))


class ForgetTags(Action):
    def perform(self, assistant: Assistant) -> None:
        assistant.tagging.forget_tags()


class LogMove(Action):
    key: MessageKey
    source: Name
    folder: Name
    probability: Annotated[float, Field(ge=0, le=1)]
    by_rule: bool = False

    def perform(self, assistant: Assistant) -> None:
        assistant.automatic.log_move(self.key, self.source, self.folder, self.probability, self.by_rule)


class DropMove(Action):
    key: MessageKey

    def perform(self, assistant: Assistant) -> None:
        assistant.automatic.drop_move(self.key)


@dataclass(frozen=True)
class LoggedMoves:
    moves: list[Move]


class Moves(Action):
    offset: Count = 0
    limit: Annotated[int, Field(ge=1, le=500)] = 50

    def perform(self, assistant: Assistant) -> LoggedMoves:
        return LoggedMoves(assistant.automatic.moves(self.offset, self.limit))


ACTIONS = (Arrived, Unseen, ChooseTags, Tags, Handled, Retagged, ForgetTags, LogMove, DropMove, Moves)
