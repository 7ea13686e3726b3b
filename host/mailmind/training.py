"""Brings an assistant in line with mail on disk."""

import hashlib
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from mailmind.assistant import Assistant
from mailmind.errors import Code, MailMindError
from mailmind.folders.folder import Folder, find_destinations
from mailmind.mail.mailbox import MailFolder, find_folders
from mailmind.store.records import Mail, Reading, read_mails

_BATCH_BYTES = 2_000_000
_WORTH_PROCESSES = 30_000_000
# Storing takes about half as long as reading, so more readers would only wait.
_READERS = 2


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
    for folder, batch, reading in _read_ahead(assistant, folders, on_folder):
        unreadable += assistant.learn(folder.path, batch, reading).unreadable
        keys[folder.path] += [mail.key for mail in batch]
    # Last, so that a message that has moved keeps its record.
    for path, present in keys.items():
        assistant.keep_only(path, present)
    assistant.settle()
    return Trained(sum(status.messages for status in assistant.status()), len(folders), unreadable)


def mail_from_disk(raw: bytes) -> Mail:
    # Named by content, because Message-IDs can be missing or shared.
    return Mail(hashlib.sha256(raw).hexdigest()[:24], raw)


def _read_ahead(
    assistant: Assistant, folders: list[MailFolder], on_folder: Callable[[], None]
) -> Iterator[tuple[MailFolder, list[Mail], Reading]]:
    """In a large mailbox, other processes read the next batches while this one stores."""
    large = sum(file.stat().st_size for folder in folders for file in folder.files) > _WORTH_PROCESSES
    # Spawned, because a forked child would share the open database. Ctrl+C is this process's to handle.
    with (
        ProcessPoolExecutor(_READERS, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN))
        if large
        else ThreadPoolExecutor(1)
    ) as readers:
        ahead: deque[tuple[MailFolder, list[Mail], Future[Reading]]] = deque()
        for folder in folders:
            for batch in _batches(folder):
                ahead.append((folder, batch, readers.submit(read_mails, assistant.unread(batch))))
                if len(ahead) > 4 * _READERS:
                    oldest, its_batch, reading = ahead.popleft()
                    yield oldest, its_batch, reading.result()
            on_folder()
        for folder, batch, reading in ahead:
            yield folder, batch, reading.result()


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
