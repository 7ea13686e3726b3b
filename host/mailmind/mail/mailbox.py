"""Reads mail from disk, one message at a time: mbox files and trees, Maildir, and .eml files."""

import codecs
import mmap
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mailmind.mail.message import MAX_BYTES

# A separator is followed by a header, which tells it from an unescaped sentence that begins with "From".
_SEPARATOR = re.compile(rb"\nFrom [^\n]{0,500}\n(?=[!-9;-~]{1,100}:)")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
# Thunderbird keeps a moved or deleted message in the mbox, flagged, until the folder is compacted.
_STATUS = re.compile(rb"X-Mozilla-Status: ([0-9a-fA-F]{4})")
_EXPUNGED = 0x0008


@dataclass(frozen=True)
class MailFolder:
    path: str
    files: tuple[Path, ...]

    def messages(self) -> Iterator[bytes]:
        for file in self.files:
            yield from filter(None, read_messages(file))


def find_folders(root: Path) -> list[MailFolder]:
    """The folders at or under `root`. Indexes and other files that hold no mail are passed over."""
    if not root.is_dir():
        return [MailFolder(_readable(root.name.removesuffix(".mbox")), (root,))] if _is_mbox(root) else []
    files: dict[str, list[Path]] = {}
    for directory, children, names in os.walk(root, onerror=_raise):
        place = Path(directory).relative_to(root).parts
        in_maildir = place[-1:] in (("cur",), ("new",)) and Path(directory, "..", "cur").is_dir()
        children[:] = sorted(child for child in children if not (child == "tmp" and "cur" in children))
        for name in sorted(names):
            file = Path(directory, name)
            if name.startswith(".") or not file.is_file():
                continue
            if in_maildir:
                path = _folder_path(place[:-1]) or "Inbox"
            elif name.lower().endswith(".eml"):
                path = _folder_path(place) or _readable(root.resolve().name)
            elif _is_mbox(file) or _is_empty_folder(file):
                path = _folder_path((*place, name.removesuffix(".mbox")))
            else:
                continue
            files.setdefault(path, []).append(file)
    return [MailFolder(path, tuple(found)) for path, found in sorted(files.items())]


def read_messages(file: Path) -> Iterator[bytes]:
    """The messages of an mbox, or the one message of any other file."""
    with file.open("rb") as stream:
        # A pipe cannot be mapped or read twice, so it holds one message.
        if not (file.is_file() and _is_mbox(file)):
            yield stream.read(MAX_BYTES)
            return
        with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as mbox:
            start = mbox.find(b"\n") + 1
            while start < len(mbox):
                separator = _SEPARATOR.search(mbox, start)
                end, following = separator.span() if separator else (len(mbox), len(mbox))
                raw = mbox[start : min(end, start + MAX_BYTES)]
                if not _is_expunged(raw):
                    yield _ESCAPED_FROM.sub(rb"\n\1", raw) if b">From " in raw else raw
                start = following


def _is_mbox(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(8).removeprefix(codecs.BOM_UTF8).startswith(b"From ")


def _is_empty_folder(file: Path) -> bool:
    return file.stat().st_size == 0 and file.with_name(f"{file.name}.msf").exists()


def _is_expunged(raw: bytes) -> bool:
    # Thunderbird writes the status first, or after two lines of its own for POP mail.
    status = _STATUS.search(raw, 0, 300)
    return bool(status and int(status[1], 16) & _EXPUNGED)


def _folder_path(parts: tuple[str, ...]) -> str:
    # Thunderbird keeps children in `Name.sbd`, and Maildir++ spells A/B as `.A.B`.
    names = (part[1:].replace(".", "/") if part[0] == "." else part.removesuffix(".sbd") for part in parts)
    return _readable("/".join(names))


def _readable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _raise(error: OSError) -> None:
    # A directory that cannot be listed must not look empty: its mail would be forgotten.
    raise error
