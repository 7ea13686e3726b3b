"""Reads the messages of one file: an mbox, or a single message."""

import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from mailmind.mail.message import MAX_BYTES

PART_BYTES = 2_000_000

# An address or a date, and then a header, tell a separator from an unescaped sentence that begins with "From".
_SEPARATOR = re.compile(
    rb"\nFrom (?=[^\n]{0,500}+\n[!-9;-~]{1,100}:)(?:\S*+\r?\n|(?:- |\S*@|(?=.*\d:\d\d).*\d{4})[^\n]*+\n)"
)
_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?\s*From (?! *:)[^\n]*\n")
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
# Thunderbird puts these before a message, and they differ between its copies.
_LOCAL_HEADERS = re.compile(rb"(?:X-(?:Mozilla-\w++|Account-Key|UIDL):[^\n]*+\n(?:[ \t][^\n]*+\n)*+)*+")
# The one of them that holds the message's tags, which is mostly blank.
_TAGS = re.compile(rb"X-Mozilla-Keys: *+\S[^\n]*+\n(?:[ \t][^\n]*+\n)*+")
# It keeps a moved or deleted message in the file until the folder is compacted, with the flag 0x8 or 0x200000. The flag
# 0x400 marks one of which POP3 has fetched only the beginning.
_DELETED_OR_PARTIAL = re.compile(
    rb"X-Mozilla-Status: (?:[0-9a-f]{3}[89a-f]|[0-9a-f][4-7c-f])|X-Mozilla-Status2: [0-9a-f]{2}[2367abef]",
    re.IGNORECASE,
)


class Part(NamedTuple):
    """Whole messages of an mbox, from byte `start` to `end`. With no `end`, the file is one message."""

    file: Path
    start: int = 0
    end: int | None = None

    def size(self) -> int:
        return self.file.stat().st_size if self.end is None else self.end - self.start

    def messages(self) -> Iterator[bytes]:
        for _, raw in self.located():
            yield raw

    def located(self) -> Iterator[tuple["Part", bytes]]:
        """Each message with its own place."""
        if self.end is None:
            raw = _single_message(self.file)
            if (live := _live_start(raw, 0)) is not None:
                yield self, _tags_header(raw, 0, live) + raw[live:]
            return
        with _mapped(self.file) as mbox:
            start, last = self.start, min(self.end, len(mbox))
            while start < last:
                separator = _SEPARATOR.search(mbox, start, last)
                end, following = separator.span() if separator else (last, last)
                if (live := _live_start(mbox, start)) is not None and live < end:
                    raw = _tags_header(mbox, start, live) + mbox[live : min(end, live + MAX_BYTES)]
                    yield Part(self.file, start, end), _ESCAPED_FROM.sub(rb"\n\1", raw) if b">From " in raw else raw
                start = following


def is_mbox(file: Path) -> bool:
    return bool(_first_message(file))


def mbox_parts(file: Path) -> Iterator[Part]:
    """Parts of about PART_BYTES, so that no process holds much of a large file."""
    start, size = _first_message(file), file.stat().st_size
    while start < size:
        with _mapped(file) as mbox:
            end, following = found.span() if (found := _SEPARATOR.search(mbox, start + PART_BYTES)) else (size, size)
        yield Part(file, start, end)
        start = following


def read_messages(file: Path) -> Iterator[bytes]:
    """The messages of an mbox, or the one message of any other file."""
    # A pipe cannot be mapped or read twice, so it holds one message.
    if file.is_file() and file.suffix.lower() != ".eml" and is_mbox(file):
        for part in mbox_parts(file):
            yield from part.messages()
    else:
        yield _single_message(file)


def _single_message(file: Path) -> bytes:
    with file.open("rb") as stream:
        raw = stream.read(MAX_BYTES)
    return raw[envelope.end() :] if (envelope := _ENVELOPE.match(raw)) else raw


def _first_message(file: Path) -> int:
    with file.open("rb") as stream:
        envelope = _ENVELOPE.match(stream.read(1000))
    return envelope.end() if envelope else 0


def _live_start(content: bytes | mmap.mmap, start: int) -> int | None:
    """Where the message's own headers begin, or None if it is deleted or not all there."""
    local = _LOCAL_HEADERS.match(content, start)
    return None if not local or _DELETED_OR_PARTIAL.search(local[0]) else local.end()


def _tags_header(content: bytes | mmap.mmap, start: int, end: int) -> bytes:
    return found[0] if (found := _TAGS.search(content, start, end)) else b""


@contextmanager
def _mapped(file: Path) -> Iterator[mmap.mmap]:
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        yield mapped
