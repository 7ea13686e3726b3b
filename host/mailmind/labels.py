"""Pairs the rows of a labels file with the messages that they name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from mailmind.errors import Code, MailMindError
from mailmind.files import read_limited
from mailmind.languages import listed
from mailmind.mail.features import count_own_words
from mailmind.mail.message import parse_message
from mailmind.people.classes import Classes
from mailmind.people.labelled import Labelled
from mailmind.sources.mailbox import MailFolder
from mailmind.spreadsheet import MAX_BYTES, bad_line, read_rows

_COLUMNS = {name: tuple(listed("label_columns", name)) for name in ("message", "sender", "recipient")}
_Labels = tuple[list[str], list[str]]


def labelled_messages(root: Path, folders: Iterable[MailFolder], file: Path, classes: Classes) -> list[Labelled]:
    """Oldest first. A row names a message by its Message-ID, or by its file's name or path under `root`."""
    rows = _read_labels(file, classes)
    found: dict[str, dict[tuple[int, str], dict[str, int]]] = defaultdict(dict)
    for folder in folders:
        for part in folder.parts:
            names = [part.file.name, part.file.relative_to(root).as_posix()] if part.end is None else []
            for raw in part.messages():
                try:
                    message = parse_message(raw)
                except MailMindError:
                    continue
                for name in rows.keys() & map(_plain, [message.message_id, *names]):
                    found[name][message.date or 0, message.message_id + message.text] = count_own_words(message)
    dated: dict[tuple[int, str], Labelled] = {}
    for name, (line, labels) in rows.items():
        if len(found[name]) != 1:
            cause = "Several different messages have" if found[name] else f"No message that is read under {root} has"
            raise bad_line(file, line, f"{cause} this Message-ID or file name. Correct it, or give the file's path.")
        ((identity, words),) = found[name].items()
        if dated.setdefault(identity, Labelled(words, labels)).labels != labels:
            raise bad_line(file, line, "An earlier line names this message with other labels. Delete one of them.")
    return [dated[identity] for identity in sorted(dated)]


def _read_labels(file: Path, classes: Classes) -> dict[str, tuple[int, _Labels]]:
    rows: dict[str, tuple[int, _Labels]] = {}
    for line, cells, _ in read_rows(file, read_limited(file, MAX_BYTES), _COLUMNS):
        try:
            sender, recipient = (
                sorted({classes.find(name.strip()) for name in re.split(r"[,;|/\n]", cells[side]) if name.strip()})
                for side in ("sender", "recipient")
            )
        except MailMindError as error:
            raise bad_line(file, line, str(error)) from None
        if not (sender or recipient):
            continue  # not labelled yet
        if not cells["message"]:
            raise bad_line(file, line, "It has labels but names no message. Give a Message-ID or a file name.")
        first, labels = rows.setdefault(_plain(cells["message"]), (line, (sender, recipient)))
        if labels != (sender, recipient):
            raise bad_line(file, line, f"Line {first} has other labels for this message. Delete one of them.")
    if not rows:
        raise MailMindError(Code.BAD_FILE, f"{file} has no labelled row. Put classes under sender and recipient.")
    return rows


def _plain(name: str) -> str:
    return name.strip("<>").replace("\\", "/").lower()
