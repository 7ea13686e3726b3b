"""All that the user typed, as one file."""

from dataclasses import dataclass, replace
from typing import Literal

from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.people.choices import Choices
from mailmind.people.classes import Classes
from mailmind.people.lexicon import OwnWords
from mailmind.store.settings import Settings
from mailmind.store.typed import from_json, to_json
from mailmind.wording import text

MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class Backup:
    format: Literal[1]
    settings: Settings
    people: Choices
    words: OwnWords


def export_backup(assistant: Assistant) -> bytes:
    return to_json(Backup(1, assistant.settings.value, assistant.choices.value, assistant.own_words.value))


def import_backup(assistant: Assistant, name: object, content: bytes) -> None:
    """Adds to what is here. Where both say something, the file wins."""
    if len(content) > MAX_BYTES:
        raise MailMindError(Code.BAD_FILE, text("errorFileSize", name, MAX_BYTES // 10**6))
    backup = from_json(Backup, content, Code.BAD_FILE, "errorBackup", name)
    assistant.choices.change(lambda here: _choices(here, backup.people))
    assistant.own_words.change(
        lambda here: OwnWords(1, here.trained | backup.words.trained, here.adjusted | backup.words.adjusted)
    )
    assistant.settings.change(lambda here: _settings(here, backup.settings))


def _choices(here: Choices, file: Choices) -> Choices:
    classes = Classes(here.classes.added | file.classes.added, (), here.classes.names | file.classes.names)
    for id_ in file.classes.removed:
        classes = classes.removing(id_)
    # Tags that are on messages here must keep their meaning.
    merged = replace(here, classes=classes, tag_secret=here.tag_secret or file.tag_secret)
    for other, main in file.joined.items():
        merged = merged.joining(main, other)
    for address, label in file.confirmed.items():
        merged = merged.confirming(address, label)
    return merged


def _settings(here: Settings, file: Settings) -> Settings:
    # Folder keys may mean other folders here, so nothing starts moving or tagging mail because of a file.
    return replace(
        file,
        own_addresses=file.own_addresses | here.own_addresses,
        excluded=tuple(dict.fromkeys(here.excluded + file.excluded)),
        folder_classes=here.folder_classes | file.folder_classes,
        automatic=here.automatic,
        tagging_since=here.tagging_since,
    )
