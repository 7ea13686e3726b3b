"""Cuts a message into its headers and parts, by searching for their ends. Nothing is copied or decoded until asked for.

Python's own parser goes through every line of every attachment, which takes three to four times as long.
"""

import email.message
import re
from collections.abc import Iterator
from functools import lru_cache

from mailmind.mail.decoding import as_text, header_text, transfer_decoded

MAX_FIELD = 10_000
"""Characters of one header. A hundred recipients fit."""
MAX_PARTS = 1000
MAX_DEPTH = 50

_MAX_HEAD = 2_000_000
_MAX_PARAMETERS = 2000
_FIELD = re.compile(r"^([!-9;-~]++)[ \t]*+:[ \t]*+(.*+(?:\n[ \t].*+)*+)", re.MULTILINE)
_STARTS_WITH_FIELD = re.compile(rb"(?:From [^\n]*+\n)?[!-9;-~]++[ \t]*+:")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_AFTER_BOUNDARY = re.compile(rb"(--)?[ \t\r]*+(?:\n|\Z)")


class MimePart:
    """The bytes of `raw` from `start` to `end`. Header values have one byte in each character."""

    def __init__(self, raw: bytes, start: int, end: int, default_type: str = "text/plain") -> None:
        self._raw, self._start, self._end = raw, start, end
        self.fields: list[tuple[str, str]] = []
        """Each header's name and folded value, in order."""
        if _STARTS_WITH_FIELD.match(raw, start, end):
            blank = _BLANK_LINE.search(raw, start, end)
            head_end, self._start = blank.span() if blank else (end, end)
            self.fields = _FIELD.findall(raw[start : min(head_end, start + _MAX_HEAD)].decode("latin-1"))
        self.first_values = {name.lower(): value for name, value in reversed(self.fields)}
        declared, self._parameters = _with_parameters(self.header("content-type")[:_MAX_PARAMETERS])
        self.content_type = declared if "/" in declared else default_type

    def header(self, name: str) -> str:
        """The first of that name, on one line."""
        return unfolded(self.first_values[name]) if name in self.first_values else ""

    def parameter(self, name: str) -> str:
        """Of the content type."""
        return self._parameters.get(name, "")

    @property
    def is_attachment(self) -> bool:
        return self.header("content-disposition").lower().startswith("attachment")

    @property
    def filename(self) -> str:
        _, parameters = _with_parameters(self.header("content-disposition")[:_MAX_PARAMETERS])
        return header_text(parameters.get("filename") or self.parameter("name"))

    def content(self) -> bytes:
        return transfer_decoded(self._raw[self._start : self._end], self.header("content-transfer-encoding"))

    def text(self) -> str:
        return as_text(self.content(), self.parameter("charset")).replace("\r\n", "\n")

    def children(self) -> Iterator["MimePart"]:
        """Of a multipart. If the closing boundary is missing, the last part runs to the end."""
        marker = b"\n--" + self.parameter("boundary").encode("latin-1")
        default_type = "message/rfc822" if self.content_type == "multipart/digest" else "text/plain"
        # The line end before the body belongs to the first boundary.
        position, part_start = self._start - 1, None
        for _ in range(MAX_PARTS):
            found = self._raw.find(marker, position, self._end)
            if found < 0:
                break
            position = found + len(marker)
            if rest := _AFTER_BOUNDARY.match(self._raw, position, self._end):
                if part_start is not None:
                    yield MimePart(self._raw, part_start, max(found, part_start), default_type)
                if rest[1]:
                    return
                part_start = rest.end()
        if part_start is not None:
            yield MimePart(self._raw, part_start, self._end, default_type)


def unfolded(value: str) -> str:
    return value[:MAX_FIELD].replace("\r", "").replace("\n", "").strip(" \t")


@lru_cache(maxsize=256)
def _with_parameters(value: str) -> tuple[str, dict[str, str]]:
    """`Text/Plain; charset="utf-8"` is `text/plain` with {"charset": "utf-8"}."""
    holder = email.message.Message()
    holder["content-type"] = value
    try:
        (first, _), *parameters = holder.get_params() or [("", "")]
    except (TypeError, ValueError):  # the pieces of an RFC 2231 value that do not go together
        first, parameters = value.partition(";")[0], []
    return first.strip().lower(), {name.lower(): _parameter_value(value) for name, value in reversed(parameters)}


def _parameter_value(value: str | tuple[str, str, str]) -> str:
    """An RFC 2231 value comes with its charset. It is written as UTF-8 bytes, like any other header."""
    if isinstance(value, str):
        return value
    charset, _, content = value
    return as_text(content.encode("latin-1"), charset).encode().decode("latin-1")
