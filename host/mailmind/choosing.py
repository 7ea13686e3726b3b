"""Chooses which folders on disk are read: none that is special, excluded, or an excluded one under a new name."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from mailmind.assistant.register import Register
from mailmind.errors import Code, MailMindError
from mailmind.filing.folder import Folder
from mailmind.filing.landmarks import mark_of
from mailmind.filing.roles import Role
from mailmind.mail.keywords import split_off_tags
from mailmind.sources.mailbox import MailFolder, find_folders
from mailmind.store.records import Mail
from mailmind.store.sql import key_number


class Mailbox:
    """The folders under `root`, as the user's choices in `register` have them. Nothing is stored."""

    def __init__(self, root: Path, register: Register | None = None) -> None:
        self.root, self.folders = root, find_folders(root)
        if not self.folders:
            raise MailMindError(
                Code.NOT_MAIL,
                f"{root} holds no mail. Name a Thunderbird profile, an mbox, or a directory of mbox files, Maildirs or "
                ".eml files.",
            )
        self.register = register.in_memory() if register else Register.empty()
        self.register.follow([as_folder(folder) for folder in self.folders])
        for key, marks in marks_to_compare(self.register, self.folders).items():
            self.register.identify(key, marks)

    def read(self) -> dict[MailFolder, Role]:
        roles = {folder.key: role for folder, role in self.register.readable().items()}
        if not roles:
            raise MailMindError(
                Code.NOT_MAIL,
                f"{self.root} has only folders such as Trash and Junk, or ones that you have excluded. "
                "Name the directory that holds your own folders.",
            )
        return {folder: roles[folder.key] for folder in self.folders if folder.key in roles}

    def filed(self) -> list[MailFolder]:
        """Those that the user files mail in."""
        if filed := [folder for folder, role in self.read().items() if role == "filing"]:
            return filed
        raise MailMindError(
            Code.NOT_MAIL,
            f"{self.root} has only folders such as Inbox and Sent, which show nothing about filing. "
            "Name the directory that holds your own folders.",
        )


def as_folder(folder: MailFolder) -> Folder:
    aliases = tuple("/".join([*folder.above[start:], folder.path]) for start in range(len(folder.above)))
    is_imap = folder.imap_cache is not None
    return Folder(folder.key, folder.path, folder.account, folder.special_use, on_server=is_imap, aliases=aliases)


def mail_from_disk(raw: bytes) -> Mail:
    raw, tags = split_off_tags(raw)
    # Named by content, because Message-IDs can be missing or shared.
    return Mail(hashlib.sha256(raw.rstrip()).hexdigest()[:24], raw, tags=tags)


def marks_to_compare(register: Register, folders: Sequence[MailFolder]) -> dict[str, list[int]]:
    """Of each new folder, and of all the user's own if one is excluded, since that may have taken another's name."""
    entries = {entry.key: entry for entry in register.entries()}
    has_marks = bool(register.excluded_marks())
    return {
        folder.key: [mark_of(key_number(mail_from_disk(raw).key)) for raw in folder.messages()]
        for folder in folders
        for entry in [entries[folder.key]]
        if entry.is_read_if_known and (entry.is_new or (has_marks and entry.role == "filing"))
    }
