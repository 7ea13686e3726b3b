"""What the store's queries share."""

import hashlib
import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any

# One parameter holds a whole list, so SQLite's limit on parameters does not apply.
LIST = "(SELECT value FROM json_each(?))"


def as_list(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def key_number(key: str) -> int:
    """Keys hold Message-IDs, which are long and say who wrote. Only 64 bits of a hash are stored."""
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), signed=True)


def read_note(db: Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
    return row and json.loads(row[0])


def write_note(db: Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [name, json.dumps(value)])
