"""Decides which tag a message gets, and takes a changed tag as a correction."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from mailmind.assistant.relationships import Relationships
from mailmind.mail.features import Features
from mailmind.people.choices import Choices
from mailmind.people.classes import GROUPS
from mailmind.store.journal import Journal
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile

# Each can be read on Thunderbird's light and dark lists.
_COLOURS = {
    "Colleague": "#2F7ED8",
    "Business": "#0E9488",
    "Friend": "#B8790A",
    "Family": "#D2459A",
    "Automated": "#7F7F88",
}
_OWN_COLOUR = "#8F63E0"


@dataclass(frozen=True)
class Tag:
    key: str
    label: str
    colour: str


@dataclass(frozen=True)
class TagDefinition(Tag):
    former_keys: list[str]
    """What this tag was here, before an import brought another computer's keys."""
    is_shared: bool
    """Another computer may have put it on mail, where it shows only if it is defined here too."""


class Tagging:
    def __init__(
        self, people: Relationships, journal: Journal, settings: TypedFile[Settings], choices: TypedFile[Choices]
    ) -> None:
        self._people, self._journal, self._settings, self._choices = people, journal, settings, choices

    def tags(self) -> dict[str, Tag]:
        """By class."""
        self._choices.change(lambda c: c if c.tag_secret else replace(c, tag_secret=secrets.token_hex(16)))
        classes, secret = self._people.classes, self._choices.value.tag_secret
        return {
            id_: Tag(_key(secret, id_), classes.name(id_), _COLOURS.get(classes.lineage(id_)[-1], _OWN_COLOUR))
            for id_ in classes.ids
        }

    def definitions(self) -> list[TagDefinition]:
        tags, choices = self.tags(), self._choices.value
        in_use = {*GROUPS, *choices.confirmed.values(), *self._settings.value.folder_classes.values()}
        return [
            TagDefinition(
                *(tag.key, tag.label, tag.colour),
                former_keys=[_key(secret, id_) for secret in choices.former_tag_secrets],
                is_shared=choices.shares_tags and id_ in in_use,
            )
            for id_, tag in tags.items()
        ]

    def forget_tags(self) -> None:
        self._choices.change(lambda choices: replace(choices, shares_tags=False))
        self._journal.forget_tags()

    def handled(self, keys: Sequence[str]) -> dict[str, str | None]:
        """The messages that were dealt with before, each with the class that it was tagged with."""
        return self._journal.arrivals(keys)

    def is_due(self, features: Features, account: str | None, announced: bool) -> bool:
        """Whether the message is new mail in an account that is tagged. Thunderbird has `announced` it, or not."""
        settings = self._settings.value
        if settings.tagging_since is None or account in settings.untagged_accounts:
            return False
        return announced or (features.date or 0) >= settings.tagging_since

    def tags_for(self, messages: Iterable[Features]) -> list[Tag | None]:
        """The user's own mail gets none, and nor does mail whose sender is forged."""
        tags = self.tags()
        by_sender: dict[str, Tag | None] = {}
        found = []
        for features in messages:
            address, sent = self._people.other_party(features) or ("", True)
            is_untagged = sent or self._people.is_forged(features)
            if not is_untagged and address not in by_sender:
                _, guessed, _ = self._people.guess(address, features)
                by_sender[address] = tags.get(self._people.tag_for(guessed.tag) or "")
            found.append(None if is_untagged else by_sender[address])
        return found

    def vouches_for_sender(self, tag: Tag | None) -> bool:
        """Such a tag needs the whole message, because only that has the server's verdict on its sender."""
        return tag is not None and tag != self.tags().get("Automated")

    def note_applied(self, tag_keys: Mapping[str, str | None]) -> None:
        """By message. One with no tag has been seen to arrive all the same.

        An empty key says that MailMind has taken its tag off, which must not pass for the user's doing.
        """
        labels = {tag.key: id_ for id_, tag in self.tags().items()} if any(tag_keys.values()) else {}
        self._journal.note_arrivals({key: tag and labels.get(tag) for key, tag in tag_keys.items()})

    def note_changed(self, key: str, features: Features, added: Sequence[str]) -> bool:
        """The user has put these tags on the message. Returns whether that corrected its sender's class."""
        address, sent = self._people.other_party(features) or ("", True)
        labels = [id_ for id_, tag in self.tags().items() if tag.key in added]
        # Our own tag is never a lesson, and a forgery says nothing of the person whom it names.
        is_ours = len(labels) == 1 and self._journal.arrivals([key]).get(key) == labels[0]
        if sent or len(labels) != 1 or is_ours or self._people.is_forged(features):
            return False
        self._journal.note_arrivals({key: labels[0]})
        confirmed = self._choices.value.label(address)
        # "Family" on a mother's message takes nothing back.
        if confirmed and labels[0] in self._people.classes.lineage(confirmed):
            return False
        self._people.confirm(address, labels[0])
        return True


def _key(secret: str, class_id: str) -> str:
    return "mailmind_" + hashlib.sha256(f"{secret} {class_id}".encode()).hexdigest()[:8]
