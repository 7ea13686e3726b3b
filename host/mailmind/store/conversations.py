"""Which messages answer each other: the index from a Message-ID's hash to the messages that have or cite it."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from mailmind.mail.features import Features
from mailmind.store.database import Database
from mailmind.store.records import unpack_record
from mailmind.store.sql import LIST, as_list

MAX_CONVERSATION = 500


class Member(NamedTuple):
    key: int
    """The number of the message's key."""
    date: int | None
    folders: list[int]


class Conversations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def around(self, messages: Iterable[Features]) -> list[Member]:
        """All that is linked to these messages by a chain of replies, in either direction."""
        query = f"""SELECT id, key, record FROM messages
            WHERE id IN (SELECT message FROM threads WHERE hash IN {LIST} LIMIT {3 * MAX_CONVERSATION})"""
        members: dict[int, Member] = {}
        newest = list(messages)
        with self._database.reading() as db:
            while newest and len(members) < MAX_CONVERSATION:
                own = {one.message_id for one in newest}
                cited = {hash_ for one in newest for hash_ in one.answers}
                newest = []
                for id_, key, record in db.execute(query, [as_list(own | cited)]).fetchall():
                    if id_ not in members and _is_linked(found := unpack_record(record), own, cited):
                        members[id_] = Member(key, found.date, [])
                        newest.append(found)
            filings = db.execute(f"SELECT message, folder FROM filings WHERE message IN {LIST}", [as_list(members)])
            for message, folder in filings:
                members[message].folders.append(folder)
        return list(members.values())[:MAX_CONVERSATION]

    def of_each(self, keys: Sequence[int]) -> list[int]:
        """For each key's number, its message's `conversation`, or 0."""
        with self._database.reading() as db:
            records = db.execute(f"SELECT key, record FROM messages WHERE key IN {LIST}", [as_list(keys)])
            found = {key: unpack_record(record).conversation for key, record in records}
        return [found.get(key, 0) for key in keys]


def _is_linked(message: Features, own: set[int], cited: set[int]) -> bool:
    """The same Message-ID is no link, because some programs give one to all their mail."""
    return message.message_id in cited or any(hash_ in own or hash_ in cited for hash_ in message.answers)


def add_threads(db: Connection, messages: Iterable[tuple[int, Features]]) -> None:
    db.executemany("INSERT OR IGNORE INTO threads VALUES (?, ?)", _rows(messages))


def remove_threads(db: Connection, messages: Iterable[tuple[int, Features]]) -> None:
    db.executemany("DELETE FROM threads WHERE hash = ? AND message = ?", _rows(messages))


def _rows(messages: Iterable[tuple[int, Features]]) -> list[tuple[int, int]]:
    return [(hash_, id_) for id_, one in messages for hash_ in (one.message_id, *one.answers) if hash_]
