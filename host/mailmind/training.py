"""Brings an assistant in line with mail on disk."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mailmind.assistant import Assistant
from mailmind.choosing import as_folder, mail_from_disk, marks_to_compare
from mailmind.processes import in_processes
from mailmind.sources.mailbox import MailFolder
from mailmind.sources.mailfile import PART_BYTES, Part
from mailmind.store.records import Reading, Record, read_mails
from mailmind.store.sql import key_number

_WORTH_PROCESSES = 8_000_000
# Storing takes about a third as long as reading, so more readers would only wait.
_READERS = min(os.cpu_count() or 1, 3)
# Each transaction rewrites pages all over the indexes, and each batch makes the model merge its own.
_STORED_AT_ONCE = 25_000

_known: frozenset[int] = frozenset()
"""In a reader: the messages that need not be read again."""


@dataclass(frozen=True)
class Trained:
    messages: int
    folders: int
    unreadable: int
    forgotten: int
    tags: int
    """The user's own that are in use."""


def train(
    assistant: Assistant,
    folders: Sequence[MailFolder],
    on_progress: Callable[[float], None] = lambda _: None,
    tag_labels: Mapping[str, str] = {},
) -> Trained:
    """`folders` are all that were found, read or not. `on_progress` gets each step's share of the work."""
    learning = assistant.learning
    learning.catch_up()
    before = learning.key_numbers(whole_only=False)
    assistant.folders.set_folders([as_folder(folder) for folder in folders])
    assistant.folders.identify(marks_to_compare(assistant.register, folders))
    keys: dict[str, list[str]] = {folder.key: [] for folder in folders if assistant.folders.role(folder.key)}
    batches = [(folder.key, *batch) for folder in folders if folder.key in keys for batch in _batches(folder)]
    total, unreadable = sum(size for _, _, size in batches), 0
    readers = _READERS if total > _WORTH_PROCESSES else 0
    readings = in_processes(_read, [parts for _, parts, _ in batches], readers, _know, learning.key_numbers())
    waiting: dict[str, list[str]] = defaultdict(list)
    records: list[Record] = []
    tags: dict[int, set[str]] = defaultdict(set)
    left = left_when_stored = total
    for (folder, _, size), (found, their_tags, reading) in zip(batches, readings, strict=True):
        keys[folder] += found
        waiting[folder] += found
        for number, its in their_tags:
            tags[number].update(its)
        records += reading.records
        unreadable += reading.unreadable
        left -= size
        # Toward the end the batches shrink, so that little remains to be stored when the readers finish.
        if len(records) >= _STORED_AT_ONCE or 2 * left <= left_when_stored:
            learning.learn_read(waiting, records)
            left_when_stored = left
            waiting.clear()
            records.clear()
        on_progress(size / (total or 1))
    # Last, so that a message that has moved keeps its record.
    for folder, present in keys.items():
        learning.keep_only(folder, present)
    assistant.own_tags.note_all(tags, tag_labels)
    assistant.folders.note_marks()
    assistant.settle()
    assistant.own_tags.replay_if_stale()
    forgotten = len(before - learning.key_numbers(whole_only=False)) if before else 0
    in_use = len(set().union(*tags.values()))
    return Trained(learning.message_count(), len(assistant.folders.suggestible()), unreadable, forgotten, in_use)


def _batches(folder: MailFolder) -> Iterator[tuple[list[Part], int]]:
    batch: list[Part] = []
    size = 0
    for part in folder.parts:
        batch.append(part)
        size += part.size()
        if size >= PART_BYTES:
            yield batch, size
            batch, size = [], 0
    if batch:
        yield batch, size


def _know(known: frozenset[int]) -> None:
    global _known
    _known = known


def _read(parts: list[Part]) -> tuple[list[str], list[tuple[int, tuple[str, ...]]], Reading]:
    """The messages' keys, the tags of those that have any, and the records of the new ones."""
    mails = [mail_from_disk(raw) for part in parts for raw in part.messages() if raw]
    tags = [(key_number(mail.key), mail.tags) for mail in mails if mail.tags]
    new = [mail for mail in mails if not _known or key_number(mail.key) not in _known]
    return [mail.key for mail in mails], tags, read_mails(new)
