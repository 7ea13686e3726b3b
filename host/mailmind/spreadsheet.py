"""Reads CSV as spreadsheets save it."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mailmind.errors import Code, MailMindError
from mailmind.wording import text

MAX_BYTES = 50_000_000
_TITLE_LINES = 20


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By heading. A required column has its first name."""
    delimiter: str


def bad_line(name: object, line: int, cause: str) -> MailMindError:
    return MailMindError(Code.BAD_FILE, text("errorLine", name, line, cause))


def read_rows(name: object, content: bytes, required: Mapping[str, Sequence[str]]) -> Iterator[Row]:
    """`required` has the other names that each needed column may have. Lines above the header are passed over."""
    if len(content) > MAX_BYTES:
        raise MailMindError(Code.BAD_FILE, text("errorFileSize", name, MAX_BYTES // 10**6))
    try:
        lines = io.StringIO(content.decode("utf-8-sig"), newline="").readlines()
    except UnicodeDecodeError as error:
        raise bad_line(name, content.count(b"\n", 0, error.start) + 1, text("errorEncoding")) from None
    names = {other: column for column, others in required.items() for other in (column, *others)}
    start, delimiter, header = _find_header(name, lines, names)
    if twice := next((h for n, h in enumerate(header) if h and h in header[:n]), None):
        raise bad_line(name, start, text("errorColumnTwice", twice))
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row] + [""] * (len(header) - len(row))
            if any(cell for n, cell in enumerate(cells) if not any(header[n:])):
                raise bad_line(name, line, text("errorExtraCells"))
            if any(cells):
                named = {heading: cell for heading, cell in zip(header, cells, strict=False) if heading}
                yield Row(line, named, delimiter)
            line = start + reader.line_num + 1
    except csv.Error:
        raise bad_line(name, line, text("errorQuotes")) from None


def _find_header(name: object, lines: Sequence[str], names: Mapping[str, str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_TITLE_LINES], 1):
        for delimiter in ",;\t":
            cells = (cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=delimiter), []))
            header = [names.get(cell.strip('"').lower(), cell) for cell in cells]
            if set(names.values()) <= set(header):
                return number, delimiter, header
    raise MailMindError(Code.BAD_FILE, text("errorHeader", name, ", ".join(dict.fromkeys(names.values()))))
