"""The rest of a conversation, as far as it would be filed along."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mailmind.assistant.folders import Folders
from mailmind.assistant.suggesting import Suggesting
from mailmind.store.conversations import Conversations
from mailmind.store.records import Mail
from mailmind.store.sql import key_number
from mailmind.store.store import StoredFolder

# A message that is in several of these places is taken from the first.
_TAKEN_FROM = ("filing", "inbox", "archive", "sent")


@dataclass(frozen=True)
class Companion:
    name: str
    """What `name_of` gives for its key, which the store does not keep."""
    date: int
    folder: str
    is_sent: bool


def name_of(key: str) -> str:
    return str(key_number(key))


class Companions:
    def __init__(self, conversations: Conversations, folders: Folders, suggesting: Suggesting) -> None:
        self._conversations, self._folders, self._suggesting = conversations, folders, suggesting

    def conversations(self, keys: Sequence[str]) -> list[int]:
        return self._conversations.of_each(list(map(key_number, keys)))

    def of(self, mails: Sequence[Mail], leaving: Collection[str]) -> list[Companion]:
        """Oldest first. `leaving` are the folders that `mails` are in. What is filed in any other stays there."""
        given = {key_number(mail.key) for mail in mails}
        companions = []
        for member in self._conversations.around(map(self._suggesting.features, mails)):
            place = _place_to_take_from(self._folders.with_ids(member.folders), leaving)
            # Thunderbird is asked for a message by its date.
            if place and member.date and member.key not in given:
                companions.append(Companion(str(member.key), member.date, place.folder.key, place.role == "sent"))
        return sorted(companions, key=lambda one: one.date)


def _place_to_take_from(places: Sequence[StoredFolder], leaving: Collection[str]) -> StoredFolder | None:
    filed_in = [place.folder.key for place in places if place.role == "filing"]
    if filed_in and not any(key in leaving for key in filed_in):
        return None
    open_to_us = [place for place in places if place.role != "filing" or place.folder.key in leaving]
    return min(open_to_us, key=lambda place: _TAKEN_FROM.index(place.role), default=None)
