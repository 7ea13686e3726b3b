"""Which message has which of the user's own tags, who put it there, and what became of it."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from sqlite3 import Connection
from typing import Literal, NamedTuple

from mailmind.mail.features import Features
from mailmind.store.database import Database
from mailmind.store.records import unpack_record
from mailmind.store.sql import LIST, as_list, key_number
from mailmind.store.teaching import STAND_IN

State = Literal["given", "taken off", "added", "refused"]
"""The user has given the tag, and perhaps taken it off again. Or MailMind has added it, and the user has refused it."""

# A change that is taken back this soon was a slip. A listing is no proof against a newer change, which it may predate.
_SLIP_SECONDS = 120
_FROM_PEOPLE_WITH_TAGS, _OF_ALL_MAIL, _OF_EACH_TAG = 3000, 2000, 10

# Most mail has no tag, and what sets the tagged mail apart shows best beside the same people's other mail. So those
# people's newest messages are taken in turns, tagged or not. Keys are hashes, so the lowest are a fair sample of all.
_EXAMPLES = f"""WITH
    tagged AS (SELECT id, tag FROM own_tags JOIN messages USING (key) WHERE state IN ('given', 'taken off')),
    tagged_exchanges AS (SELECT address, sent, date, id, tag FROM exchanges CROSS JOIN tagged ON id = message),
    theirs AS (
        SELECT message, date, row_number() OVER (PARTITION BY address, sent ORDER BY date DESC) AS turn FROM exchanges
        WHERE (address, sent) IN (SELECT address, sent FROM tagged_exchanges)
            AND date <= (SELECT max(date) FROM tagged_exchanges)),
    by_tag AS (
        SELECT id, row_number() OVER (PARTITION BY tag ORDER BY date DESC) AS turn
        FROM tagged LEFT JOIN (SELECT DISTINCT id, date FROM tagged_exchanges) USING (id))
    SELECT key, provisional FROM messages WHERE id IN (
        SELECT * FROM (SELECT message FROM theirs ORDER BY turn, date DESC LIMIT {_FROM_PEOPLE_WITH_TAGS})
        UNION SELECT * FROM (SELECT id FROM messages ORDER BY key LIMIT {_OF_ALL_MAIL})
        UNION SELECT id FROM by_tag WHERE turn <= {_OF_EACH_TAG})
    ORDER BY key"""


class _Row(NamedTuple):
    state: State
    changed: float
    """When. It is 0 for a tag that a listing has found."""


class Choice(NamedTuple):
    """The messages to learn from. An equal choice gives an equal model."""

    states: dict[int, dict[str, State]]
    """By the number of each message's key, and then by tag."""
    unread: int
    """How many of them are known only by a stand-in, or by an outdated record."""


class OwnTagStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, tags: Mapping[int, Collection[str]], is_change: bool) -> None:
        """All the tags that these messages have, by the number of each key. Either they have just changed, or a listing
        has found them so."""
        now = time.time()
        with self._database.reading() as db:
            if not any(tags.values()) and not _has_any(db):
                return
        with self._database.writing() as db:
            before = _rows(db, tags)
            # A copy in another folder may lack a tag that the message has.
            copied = set() if is_change else _in_several_folders(db, before)
            for key in before.keys() | {key for key, its in tags.items() if its}:
                for tag in {*tags[key], *before[key]}:
                    row, is_there = before[key].get(tag), tag in tags[key]
                    is_recent = bool(row and now - row.changed < _SLIP_SECONDS)
                    is_proof = is_change or not (is_recent or (key in copied and not is_there))
                    state = _next_state(row and row.state, is_there, is_recent)
                    if is_proof and state != (row and row.state):
                        _write(db, key, tag, state, now if is_change else 0)

    def note_added(self, tag: str, keys: Iterable[str], is_there: bool) -> None:
        """MailMind has put it on these messages, or has taken that back as if it had never been."""
        with self._database.writing() as db:
            for key in keys:
                _write(db, key_number(key), tag, "added" if is_there else None, time.time())

    def states(self, keys: Collection[str]) -> list[dict[str, State]]:
        """For each message, by tag."""
        numbers = list(map(key_number, keys))
        with self._database.reading() as db:
            rows = _rows(db, numbers)
        return [{tag: row.state for tag, row in rows[number].items()} for number in numbers]

    def tagged(self) -> list[int]:
        """The numbers of the keys of the messages that have a tag, or have had one."""
        with self._database.reading() as db:
            return [key for (key,) in db.execute("SELECT DISTINCT key FROM own_tags")]

    def counts(self) -> Counter[tuple[str, State]]:
        """Of messages, by tag and state."""
        with self._database.reading() as db:
            rows = db.execute("SELECT tag, state, count(*) FROM own_tags GROUP BY tag, state")
            return Counter({(tag, state): count for tag, state, count in rows})

    def drop_gone(self) -> None:
        """What MailMind has added is kept, so that it is not taken for the user's if the message comes back."""
        gone = "state IN ('given', 'taken off') AND key NOT IN (SELECT key FROM messages)"
        with self._database.writing() as db:
            db.execute(f"DELETE FROM own_tags WHERE {gone}")

    def choose(self) -> Choice:
        with self._database.reading() as db:
            chosen = dict(db.execute(_EXAMPLES)) if _has_any(db) else {}
            rows = _rows(db, chosen)
        states = {key: {tag: row.state for tag, row in rows[key].items()} for key in chosen}
        return Choice(states, sum(map(bool, chosen.values())))

    def features(self, keys: Iterable[int]) -> dict[int, Features]:
        """Of those that have been read."""
        query = f"SELECT key, record FROM messages WHERE key IN {LIST} AND provisional != {STAND_IN}"
        with self._database.reading() as db:
            return {key: unpack_record(record) for key, record in db.execute(query, [as_list(keys)])}


def _next_state(state: State | None, is_there: bool, is_recent: bool) -> State | None:
    if is_there:
        return "added" if state == "added" or (state == "refused" and is_recent) else "given"
    if state == "given":
        return None if is_recent else "taken off"
    return "refused" if state == "added" else state


def _has_any(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM own_tags").fetchone())


def _rows(db: Connection, keys: Iterable[int]) -> dict[int, dict[str, _Row]]:
    rows: dict[int, dict[str, _Row]] = defaultdict(dict)
    for key, tag, *row in db.execute(f"SELECT * FROM own_tags WHERE key IN {LIST}", [as_list(keys)]):
        rows[key][tag] = _Row(*row)
    return rows


def _in_several_folders(db: Connection, keys: Iterable[int]) -> set[int]:
    query = f"""SELECT key FROM messages JOIN filings ON message = messages.id WHERE key IN {LIST}
        GROUP BY key HAVING sum(copies) > 1"""
    return {key for (key,) in db.execute(query, [as_list(keys)])}


def _write(db: Connection, key: int, tag: str, state: State | None, changed: float) -> None:
    db.execute("DELETE FROM own_tags WHERE key = ? AND tag = ?", [key, tag])
    if state:
        db.execute("INSERT INTO own_tags VALUES (?, ?, ?, ?)", [key, tag, state, changed])
