"""What MailMind has done to messages by itself: which it has seen arrive, tagged and moved."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from mailmind.store.database import Database
from mailmind.store.sql import LIST, as_list, key_number, read_note, write_note

_STATE = "CASE WHEN was_undone THEN 'undone' WHEN has_left THEN 'gone' ELSE 'moved' END"


@dataclass(frozen=True)
class Move:
    key: str
    source: str | None
    folder: str
    path: str
    time: float
    probability: float
    by_rule: bool
    state: Literal["moved", "undone", "gone"]


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database

    def arrivals(self, keys: Sequence[str]) -> dict[str, str | None]:
        """Those that were dealt with before, each with the class that it was tagged with."""
        numbers = {key_number(key): key for key in keys}
        with self._database.reading() as db:
            rows = db.execute(f"SELECT key, tag FROM arrivals WHERE key IN {LIST}", [as_list(numbers)])
            return {numbers[number]: tag for number, tag in rows}

    def note_arrivals(self, tags: Mapping[str, str | None]) -> None:
        insert = "INSERT INTO arrivals VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET tag = coalesce(?2, tag)"
        with self._database.writing() as db:
            db.executemany(insert, [(key_number(key), tag) for key, tag in tags.items()])

    def forget_tags(self) -> None:
        with self._database.writing() as db:
            db.execute("UPDATE arrivals SET tag = NULL")

    def note_move(self, key: str, source: int, folder: int, probability: float, by_rule: bool) -> None:
        with self._database.writing() as db:
            values = (key_number(key), key, source, folder, time.time(), probability, by_rule)
            db.execute("INSERT OR REPLACE INTO moves VALUES (?, ?, ?, ?, ?, ?, 0, 0, ?)", values)

    def drop_move(self, key: str) -> None:
        with self._database.writing() as db:
            db.execute("DELETE FROM moves WHERE key = ?", [key_number(key)])

    def moves(self, offset: int, limit: int) -> list[Move]:
        """Newest first. Those of deleted messages are left out."""
        query = f"""SELECT name, (SELECT key FROM folders WHERE id = source), target.key, path, time, probability,
            by_rule, {_STATE}
            FROM moves JOIN folders AS target ON target.id = folder WHERE name NOT NULL
            ORDER BY time DESC LIMIT ? OFFSET ?"""
        with self._database.reading() as db:
            moves = [Move(*row) for row in db.execute(query, [limit, offset])]
        return [replace(move, by_rule=bool(move.by_rule)) for move in moves]

    def count_moves(self) -> int:
        """Without those that were undone."""
        with self._database.reading() as db:
            return int(db.execute("SELECT count(*) FROM moves WHERE NOT was_undone").fetchone()[0])

    def mistakes(self) -> list[int]:
        """The folder of each move that the user has undone. What their own rule did is no mistake of the ranker's."""
        with self._database.reading() as db:
            return [folder for (folder,) in db.execute("SELECT folder FROM moves WHERE was_undone AND NOT by_rule")]

    def stops(self) -> set[tuple[int, int]]:
        """Each folder, with a term of a kind of mail that is no longer moved there."""
        with self._database.reading() as db:
            return set(db.execute("SELECT folder, term FROM stops"))

    def lift_stops(self, folders: Iterable[int]) -> None:
        with self._database.writing() as db:
            db.execute(f"DELETE FROM stops WHERE folder IN {LIST}", [as_list(folders)])

    def recall(self, name: str) -> Any:
        with self._database.reading() as db:
            return read_note(db, name)

    def remember(self, name: str, value: object) -> None:
        with self._database.writing() as db:
            write_note(db, name, value)
