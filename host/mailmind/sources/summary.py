"""Reads Thunderbird's index of a folder, the .msf file, which alone knows what an IMAP folder holds now.

Its format, Mork, is a log: dictionaries in <>, tables in {} and rows in [], each changing what came before. A minus
before a row takes it out of its table, and a minus inside the bracket empties the row or table first. No maintained
library reads it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

_CELL = rb"\((?:[^)\\]++|\\.)*+\)"
_ID = rb"([0-9A-Fa-f]++)(?::(\^?\w++))?"
_TOKEN = re.compile(
    rb"|".join(
        [
            rb"<\s*+(?P<columns><\(a=c\)>)?(?P<entries>(?:%s|//[^\n]*+|[^>(])*+)>" % _CELL,
            rb"(?P<table>\{(-?)%s\s*+(?:\{(?:%s|[^}(])*+\})?)" % (_ID, _CELL),
            rb"(?P<row>(-?)\s*+\[(-?)%s((?:%s|[^\](])*+)\])" % (_ID, _CELL),
            rb"(?P<member>(-?)%s(?:\s*+!\s*+\w++)?)" % _ID,
            rb"(?P<table_end>\})",
            rb"//[^\n]*+|@\$\$[{}][^@]*+@",
        ]
    ),
    re.DOTALL,
)
_ENTRY = re.compile(rb"\(([0-9A-Fa-f]++)\s*+=((?:[^)\\]++|\\.)*+)\)", re.DOTALL)
_ESCAPE = re.compile(rb"\\\r?\n|\\(.)|\$([0-9A-Fa-f]{2})", re.DOTALL)
_MESSAGES, _FOLDER = b"ns:msg:db:row:scope:msgs:all", b"ns:msg:db:row:scope:dbfolderinfo:all"
_FIRST = b"1"
"""The table of all messages has this id, and so has the row about the folder."""
# Expunged, and marked as deleted on the server.
_GONE = 0x8 | 0x200000

_Name = tuple[bytes, bytes]
"""Of a row or a table: its scope and its id."""


class Summary:
    def __init__(self, content: bytes) -> None:
        self._columns: dict[bytes, bytes] = {}
        self._values: dict[bytes, bytes] = {}
        self._rows: dict[_Name, bytes] = defaultdict(bytes)
        self._tables: dict[_Name, set[_Name]] = defaultdict(set)
        # Thunderbird may be in the middle of writing a group of changes.
        unfinished = content.rfind(b"@$${")
        self._read(content[:unfinished] if unfinished > content.rfind(b"@$$}") else content)

    @classmethod
    def beside(cls, folder: Path) -> "Summary | None":
        """None if the folder has no index, or one that Thunderbird has not filled."""
        file = folder.with_name(f"{folder.name}.msf")
        summary = cls(file.read_bytes()) if file.is_file() else None
        return summary if summary and _MESSAGES in summary._columns else None

    def names(self) -> list[str]:
        """What the index calls its folder, the most telling first."""
        row = [(self._scope(_FOLDER), _FIRST)]
        found = (value for column in (b"folderName", b"mailboxName") for value in self._column(column, row))
        return [value.decode(errors="replace") for value in found if value]

    def message_ids(self) -> set[bytes]:
        """Of the messages that are in the folder. One with no Message-ID has a made-up one, which begins with md5:."""
        rows = list(self._tables[self._scope(_MESSAGES), _FIRST])
        both = zip(self._column(b"message-id", rows), self._column(b"flags", rows), strict=True)
        return {id_ for id_, flags in both if not (re.fullmatch(rb"[0-9a-f]+", flags) and int(flags, 16) & _GONE)}

    def _read(self, content: bytes) -> None:
        table: _Name | None = None
        for token in _TOKEN.finditer(content):
            kind = token.lastgroup
            fields = token.groups()[token.lastindex :] if token.lastindex else ()
            if kind == "entries" and token["columns"]:
                self._columns |= {name: id_ for id_, name in _ENTRY.findall(token[kind])}
            elif kind == "entries":
                self._values.update(_ENTRY.findall(token[kind]))
            elif kind == "table":
                is_emptied, id_, scope, *_ = fields
                table = (scope or b"", id_)
                if is_emptied:
                    self._tables.pop(table, None)
            elif kind == "table_end":
                table = None
            elif kind == "row":
                is_taken_out, is_emptied, id_, scope, cells, *_ = fields
                row = self._place(table, (scope, id_), is_taken_out)
                self._rows[row] = cells if is_emptied else self._rows[row] + cells
            elif kind == "member":
                is_taken_out, id_, scope, *_ = fields
                self._place(table, (scope, id_), is_taken_out)

    def _place(self, table: _Name | None, written: tuple[bytes | None, bytes], is_taken_out: bytes) -> _Name:
        """A row with no scope of its own has its table's."""
        row = (written[0] or (table[0] if table else b""), written[1])
        if table and is_taken_out:
            self._tables[table].discard(row)
        elif table:
            self._tables[table].add(row)
        return row

    def _scope(self, name: bytes) -> bytes:
        return b"^" + self._columns.get(name, b"")

    def _column(self, name: bytes, rows: list[_Name]) -> Iterator[bytes]:
        """A cell holds its value after `=`, or the id of a dictionary's entry after `^`. The last cell counts."""
        cell = re.compile(rb"\(\^%s\s*+([=^])((?:[^)\\]++|\\.)*+)\)" % self._columns.get(name, b"-"), re.DOTALL)
        for row in rows:
            *_, (mark, value) = (b"=", b""), *cell.findall(self._rows[row])
            yield _ESCAPE.sub(_unescaped, self._values.get(value, b"") if mark == b"^" else value)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[2].decode()) if escape[2] else escape[1] or b""
