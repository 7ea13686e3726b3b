"""What MailMind has moved and copied at the user's word, so that it can be undone after a restart."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

from mailmind.filing.folder import renamed_key
from mailmind.store.database import Database
from mailmind.store.sql import LIST, as_list

KEPT = 10_000

Job = Literal["message", "conversation", "each", "review", "archive", "sent"]


@dataclass(frozen=True)
class Step:
    """Folders are named by their keys, since they need not be among those that are read."""

    source: str
    folder: str
    is_copy: bool
    traces: Sequence[str]
    """The add-on finds a message by its trace, which is its date and a hash."""
    marked_read: Sequence[str]
    """The traces of those that were unread."""


@dataclass(frozen=True)
class LogEntry:
    id: str
    time: float
    job: Job
    brought_back: int | None
    """None until the user has asked for an undo."""
    steps: Sequence[Step]


class Log:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, entry: LogEntry) -> None:
        """It replaces the entry with its id. One with no steps is dropped."""
        with self._database.writing() as db:
            too_old = db.execute("SELECT id FROM log ORDER BY time DESC LIMIT -1 OFFSET ?", [KEPT - 1]).fetchall()
            gone = as_list([entry.id, *(id_ for (id_,) in too_old)])
            db.execute(f"DELETE FROM log WHERE id IN {LIST}", [gone])
            db.execute(f"DELETE FROM log_steps WHERE entry IN {LIST}", [gone])
            if entry.steps:
                db.execute("INSERT INTO log VALUES (?, ?, ?, ?)", [entry.id, entry.time, entry.job, entry.brought_back])
            db.executemany(
                "INSERT INTO log_steps VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (entry.id, step.source, step.folder, step.is_copy, as_list(step.traces), as_list(step.marked_read))
                    for step in entry.steps
                ],
            )

    def entries(self, offset: int, limit: int) -> list[LogEntry]:
        """Newest first."""
        return self._select("ORDER BY time DESC LIMIT ? OFFSET ?", limit, offset)

    def count(self) -> int:
        """The messages in all entries, without those that were brought back."""
        query = """SELECT (SELECT total(json_array_length(traces)) FROM log_steps) - total(brought_back) FROM log"""
        with self._database.reading() as db:
            return int(db.execute(query).fetchone()[0])

    def to_undo(self, id_: str | None) -> LogEntry | None:
        """With no id, the newest that no undo has been asked for."""
        newest = "WHERE brought_back IS NULL ORDER BY time DESC LIMIT 1"
        return next(iter(self._select("WHERE id = ?", id_) if id_ else self._select(newest)), None)

    def _select(self, which: str, *parameters: object) -> list[LogEntry]:
        with self._database.reading() as db:
            rows = db.execute(f"SELECT id, time, job, brought_back FROM log {which}", parameters).fetchall()
            return [LogEntry(id_, time, job, brought_back, _steps(db, id_)) for id_, time, job, brought_back in rows]


def _steps(db: Connection, entry: str) -> list[Step]:
    query = "SELECT source, folder, is_copy, traces, marked_read FROM log_steps WHERE entry = ? ORDER BY rowid"
    return [
        Step(source, folder, bool(is_copy), json.loads(traces), json.loads(marked_read))
        for source, folder, is_copy, traces, marked_read in db.execute(query, [entry])
    ]


def rename_in_log(db: Connection, renamed: Mapping[str, str]) -> None:
    steps = db.execute("SELECT rowid, source, folder FROM log_steps").fetchall() if renamed else []
    for row, *keys in steps:
        if (new_keys := [renamed_key(key, renamed) for key in keys]) != keys:
            db.execute("UPDATE log_steps SET source = ?, folder = ? WHERE rowid = ?", [*new_keys, row])
