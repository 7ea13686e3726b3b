"""Brings an assistant in line with mail on disk."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from mailmind.assistant import Assistant, Mail
from mailmind.errors import Code, MailMindError
from mailmind.folders.folder import Folder, find_destinations
from mailmind.mail.mailbox import MailFolder, find_folders

_BATCH_BYTES = 2_000_000


class Trained(NamedTuple):
    messages: int
    folders: int
    unreadable: int


def find_filed_mail(root: Path) -> list[MailFolder]:
    """The folders under `root` that the user files mail in."""
    found = {folder.path: folder for folder in find_folders(root)}
    if not found:
        raise MailMindError(
            Code.NOT_MAIL, f"{root} holds no mail. Name a directory of mbox files, Maildirs or .eml files."
        )
    if filed := [found[folder.path] for folder in find_destinations([Folder(path, path) for path in found])]:
        return filed
    raise MailMindError(
        Code.NOT_MAIL,
        f"{root} has only folders such as Inbox, Sent and Trash, which show nothing about filing. "
        "Name the directory that holds your own folders.",
    )


def train(assistant: Assistant, folders: list[MailFolder], on_folder: Callable[[], None] = lambda: None) -> Trained:
    assistant.set_folders([Folder(folder.path, folder.path) for folder in folders])
    unreadable = 0
    keys: dict[str, list[str]] = {folder.path: [] for folder in folders}
    for folder in folders:
        for batch in _batches(folder):
            unreadable += assistant.learn(folder.path, batch).unreadable
            keys[folder.path] += [mail.key for mail in batch]
        on_folder()
    # Last, so that a message that has moved keeps its record.
    for path, present in keys.items():
        assistant.keep_only(path, present)
    assistant.settle()
    return Trained(sum(status.messages for status in assistant.status()), len(folders), unreadable)


def mail_from_disk(raw: bytes) -> Mail:
    # Named by content, because Message-IDs can be missing or shared.
    return Mail(hashlib.sha256(raw).hexdigest()[:24], raw)


def _batches(folder: MailFolder) -> Iterator[list[Mail]]:
    batch: list[Mail] = []
    size = 0
    for raw in folder.messages():
        batch.append(mail_from_disk(raw))
        size += len(raw)
        if size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
