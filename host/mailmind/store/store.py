"""The mirror of the mailbox: folders, one record per message, and which message is where."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple, TypeVar

import numpy as np

from mailmind.arrays import Ints
from mailmind.filing.folder import Folder, renamed_key
from mailmind.filing.roles import Role
from mailmind.mail.features import Features
from mailmind.ranking.history import Filing
from mailmind.store.conversations import add_threads, remove_threads
from mailmind.store.database import Database
from mailmind.store.exchanges import add_exchanges, remove_exchanges
from mailmind.store.log import rename_in_log
from mailmind.store.records import Record, unpack_record
from mailmind.store.sql import LIST, as_list, key_number, read_note
from mailmind.store.teaching import FILED, OUTDATED, STAND_IN, TEACHES, UNFILED
from mailmind.store.undoing import note_undone

MAX_FAILURES = 3

_FILE = f"""INSERT OR IGNORE INTO filings (message, folder, copies, teaches)
    SELECT messages.id, folders.id, {{copies}}, {TEACHES} FROM messages, folders WHERE {{which}} ORDER BY messages.id"""

_MISSING = "(SELECT id FROM missing_folders)"


class Change(NamedTuple):
    """What a model must learn and forget to keep up with the store."""

    added: Sequence[Filing] = ()
    removed: Sequence[int] = ()


class StoredFolder(NamedTuple):
    folder: Folder
    role: Role


class _FolderRow(NamedTuple):
    id: int | None
    key: str
    path: str
    account: str
    role: Role


class _FilingRow(NamedTuple):
    id: int
    message: int
    folder: int
    copies: int
    teaches: int


class _MessageRow(NamedTuple):
    id: int
    key: int
    provisional: int
    record: bytes


Row = TypeVar("Row", _FolderRow, _FilingRow, _MessageRow)


class Known(NamedTuple):
    provisional: bool
    """Its record is a stand-in, or outdated."""
    wanted: bool
    """It is provisional, and the message is still worth trying to read."""


@dataclass(frozen=True)
class FolderStatus:
    key: str
    path: str
    account: str
    role: Role
    messages: int
    provisional: int
    """Known by their addresses, and waiting to be read."""
    skipped: int
    """Known by their addresses, and too large or unreadable."""
    outdated: int
    """Read by an older release, and waiting to be read again."""


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def identity(self) -> str:
        """Tells this store from one made later in its place."""
        with self._database.reading() as db:
            return str(read_note(db, "identity"))

    def folders(self) -> dict[int, StoredFolder]:
        with self._database.reading() as db:
            rows = db.execute("SELECT id, role, key, path, account FROM folders")
            return {id_: StoredFolder(Folder(key, path, account), role) for id_, role, key, path, account in rows}

    def status(self) -> list[FolderStatus]:
        query = f"""SELECT key, path, account, role,
                (SELECT coalesce(sum(copies), 0) FROM filings WHERE folder = folders.id),
                coalesce(waiting, 0), coalesce(skipped, 0), coalesce(outdated, 0)
            FROM folders LEFT JOIN (
                SELECT folder, sum(provisional = {STAND_IN} AND failures < {MAX_FAILURES}) AS waiting,
                    sum(provisional = {STAND_IN} AND failures >= {MAX_FAILURES}) AS skipped,
                    sum(provisional = {OUTDATED} AND failures < {MAX_FAILURES}) AS outdated
                FROM messages CROSS JOIN filings ON message = messages.id WHERE provisional GROUP BY folder
            ) ON folder = folders.id
            ORDER BY account, path"""
        with self._database.reading() as db:
            return [FolderStatus(*row) for row in db.execute(query)]

    def message_count(self) -> int:
        """A message in several folders counts once."""
        with self._database.reading() as db:
            return int(db.execute("SELECT count(*) FROM messages").fetchone()[0])

    def set_folders(
        self, folders: Mapping[Folder, Role], renamed: Mapping[str, str], missing: Collection[str] = ()
    ) -> Change:
        """Keep these folders and no others. `renamed` maps old keys to new.

        A `missing` folder may turn up under another name. Its mail is forgotten, but it keeps its id, and with that its
        track record and what the user's undos have stopped.
        """
        with self._database.writing() as db:
            db.execute("INSERT OR IGNORE INTO folders SELECT id, key, '', '', 'filing' FROM missing_folders")
            db.execute("DELETE FROM missing_folders")
            _rename_folders(db, renamed)
            rename_in_log(db, renamed)
            stored = {row.key: row for row in _select(db, _FolderRow, "folders", "?", True)}
            with_new_role = []
            for folder, role in {folder.key: (folder, role) for folder, role in folders.items()}.values():
                before = stored.pop(folder.key, None)
                now = _FolderRow(before.id if before else None, folder.key, folder.path, folder.account, role)
                if now != before:
                    db.execute("INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?, ?)", now)
                if before and before.role != role:
                    with_new_role.append(before.id)
            gone = as_list(row.id for row in stored.values())
            db.execute(f"DELETE FROM folders WHERE id IN {LIST}", [gone])
            # Mail that is no longer read has not been deleted, so its claims were not wrong.
            in_gone = f"SELECT key FROM filings JOIN messages ON messages.id = message WHERE folder IN {LIST}"
            db.execute(f"DELETE FROM claims WHERE folder IN {LIST} OR key IN ({in_gone})", [gone, gone])
            waiting = [(row.id, row.key) for row in stored.values() if row.key in missing]
            db.executemany("INSERT INTO missing_folders VALUES (?, ?)", waiting)
            db.execute(f"DELETE FROM stops WHERE folder IN {LIST} AND folder NOT IN {_MISSING}", [gone])
            newest = _newest_filing(db)
            removed = _unfile(db, f"folder IN {LIST}", gone)
            removed += _file_again(db, f"folder IN {LIST}", as_list(with_new_role))
            return _change(db, newest, removed)

    def known_messages(self, keys: Iterable[str]) -> dict[str, Known]:
        """Those that have a record."""
        numbers = {key_number(key): key for key in keys}
        query = f"""SELECT key, provisional > 0, provisional AND failures < {MAX_FAILURES}
            FROM messages WHERE key IN {LIST}"""
        with self._database.reading() as db:
            return {numbers[key]: Known(*known) for key, *known in db.execute(query, [as_list(numbers)])}

    def key_numbers(self, whole_only: bool = True) -> frozenset[int]:
        """Of the messages that need not be read again, or of all."""
        query = "SELECT key FROM messages WHERE NOT provisional" if whole_only else "SELECT key FROM messages"
        with self._database.reading() as db:
            return frozenset(key for (key,) in db.execute(query))

    def key_numbers_in(self, folder: int) -> list[int]:
        query = "SELECT key FROM filings JOIN messages ON messages.id = message WHERE folder = ?"
        with self._database.reading() as db:
            return [key for (key,) in db.execute(query, [folder])]

    def is_filed(self, key: str) -> bool:
        query = f"SELECT 1 FROM messages JOIN filings ON message = messages.id WHERE key = ? AND teaches = {FILED}"
        with self._database.reading() as db:
            return bool(db.execute(query, [key_number(key)]).fetchone())

    def features(self, key: str) -> Features | None:
        """Of a message that has been read whole."""
        with self._database.reading() as db:
            query = f"SELECT record FROM messages WHERE key = ? AND provisional != {STAND_IN}"
            row = db.execute(query, [key_number(key)])
            return next((unpack_record(record) for (record,) in row), None)

    def features_in(self, folders: Iterable[int], limit: int) -> dict[int, Features]:
        """Of the unfiled messages that were learned first, by the number of each key."""
        query = f"""SELECT key, record FROM filings JOIN messages ON messages.id = message
            WHERE folder IN {LIST} AND teaches = {UNFILED} ORDER BY filings.id LIMIT ?"""
        with self._database.reading() as db:
            return {key: unpack_record(record) for key, record in db.execute(query, [as_list(folders), limit])}

    def keys_of_single_filings(self, ids: Ints) -> dict[int, int]:
        """By filing id, the number of the message's key. A message that is filed in several folders is left out."""
        query = f"""SELECT filings.id, key FROM filings JOIN messages ON messages.id = message
            WHERE filings.id IN {LIST} AND NOT EXISTS (SELECT 1 FROM filings AS copy
                WHERE copy.message = messages.id AND copy.id != filings.id AND copy.teaches = {FILED})"""
        with self._database.reading() as db:
            return dict(db.execute(query, [as_list(ids.tolist())]))

    def file(self, keys: Mapping[int, Iterable[str]], records: Sequence[Record]) -> Change:
        """Save new records and those that improve on a stand-in, and note which messages are in these folders."""
        by_key = {record.key: record for record in records}
        with self._database.writing() as db:
            newest = _newest_filing(db)
            replaced = {}
            for old in _select(db, _MessageRow, "messages", f"key IN {LIST}", as_list(by_key)):
                if old.provisional and not by_key[old.key].provisional:
                    replaced[old.key] = old
                else:
                    del by_key[old.key]
            _remove_from_indexes(db, replaced.values())
            improved = as_list(old.id for old in replaced.values())
            (last_id,) = db.execute("SELECT coalesce(max(id), 0) FROM messages").fetchone()
            rows = [
                _MessageRow(replaced[key].id if key in replaced else new_id, key, record.provisional, record.packed)
                for new_id, (key, record) in enumerate(by_key.items(), last_id + 1)
            ]
            # INSERT OR REPLACE would take twice as long, because SQLite copies each page for a rollback of that row.
            db.execute(f"DELETE FROM messages WHERE id IN {LIST}", [improved])
            db.executemany("INSERT INTO messages (id, key, provisional, record) VALUES (?, ?, ?, ?)", rows)
            features = {row.id: unpack_record(row.record) for row in rows}
            add_exchanges(db, features.items())
            add_threads(db, features.items())
            # A better record makes new filings of the old ones.
            removed = _file_again(db, f"message IN {LIST}", improved)
            db.executemany(
                _FILE.format(copies=1, which=f"folders.id = ? AND messages.key IN {LIST}"),
                [(folder, as_list(map(key_number, its))) for folder, its in keys.items()],
            )
            _name_moves(db, [key for its in keys.values() for key in its])
            return _change(db, newest, removed, features)

    def unname_moves(self) -> None:
        """A move's entry spells out its message's key, with the sender. That goes when the message is not stored."""
        with self._database.writing() as db:
            db.execute("UPDATE moves SET name = NULL WHERE name NOT NULL AND key NOT IN (SELECT key FROM messages)")

    def unfile(self, folder: int, keys: Iterable[str]) -> Change:
        """One copy of each has left the folder."""
        lower = """UPDATE filings SET copies = copies - 1
            WHERE folder = ? AND message = (SELECT id FROM messages WHERE key = ?)"""
        with self._database.writing() as db:
            db.executemany(lower, [(folder, key_number(key)) for key in keys])
            return _without_gone_copies(db, folder)

    def keep_only(self, folder: int, keys: Iterable[str]) -> Change:
        """A key stands once for each copy."""
        copies = Counter(map(key_number, keys))
        query = "SELECT filings.id, key, copies FROM filings JOIN messages ON messages.id = message WHERE folder = ?"
        with self._database.writing() as db:
            wrong = [(copies[key], id_) for id_, key, count in db.execute(query, [folder]) if copies[key] != count]
            db.executemany("UPDATE filings SET copies = ? WHERE id = ?", wrong)
            return _without_gone_copies(db, folder)

    def count_failures(self, keys: Iterable[str], failures: int) -> None:
        with self._database.writing() as db:
            update = f"UPDATE messages SET failures = failures + ? WHERE provisional AND key IN {LIST}"
            db.execute(update, [failures, as_list(map(key_number, keys))])

    def forgive_failures(self, folders: Iterable[int]) -> None:
        update = f"""UPDATE messages SET failures = 0 WHERE provisional AND failures
            AND EXISTS (SELECT 1 FROM filings WHERE message = messages.id AND folder IN {LIST})"""
        with self._database.writing() as db:
            db.execute(update, [as_list(folders)])

    def filing_ids(self) -> Ints:
        """Of those that teach."""
        with self._database.reading() as db:
            (ids,) = db.execute("SELECT json_group_array(id) FROM filings WHERE teaches").fetchone()
        return np.array(json.loads(ids), int)

    def filings(self, ids: Ints) -> list[Filing]:
        with self._database.reading() as db:
            return _filings(db, f"filings.id IN {LIST}", as_list(ids.tolist()))


def _rename_folders(db: Connection, renamed: Mapping[str, str]) -> None:
    """All at once, since two folders may have swapped names. A folder whose key is taken from it is left with none."""
    keys = dict(db.execute("SELECT id, key FROM folders"))
    new_keys = {new: id_ for id_, key in keys.items() if (new := renamed_key(key, renamed)) != key}
    freed = [id_ for id_, key in keys.items() if key in new_keys or id_ in new_keys.values()]
    db.execute(f"UPDATE folders SET key = char(0) || id WHERE id IN {LIST}", [as_list(freed)])
    db.executemany("UPDATE folders SET key = ? WHERE id = ?", new_keys.items())


def _name_moves(db: Connection, keys: Sequence[str]) -> None:
    """A message may be learned only after its move's entry has lost its name."""
    if unnamed := {key for (key,) in db.execute("SELECT key FROM moves WHERE name IS NULL")}:
        named = [(key, number) for key in keys if (number := key_number(key)) in unnamed]
        db.executemany("UPDATE moves SET name = ? WHERE key = ?", named)


def _remove_from_indexes(db: Connection, rows: Iterable[_MessageRow]) -> None:
    messages = [(row.id, unpack_record(row.record)) for row in rows]
    remove_exchanges(db, messages)
    remove_threads(db, messages)


def _select(db: Connection, row: type[Row], table: str, condition: str, parameter: object) -> list[Row]:
    """The row's fields are the table's columns."""
    query = f"SELECT {', '.join(row._fields)} FROM {table} WHERE {condition}"
    return list(map(row._make, db.execute(query, [parameter])))


def _take_filings(db: Connection, condition: str, parameter: object) -> list[_FilingRow]:
    rows = _select(db, _FilingRow, "filings", condition, parameter)
    db.execute(f"DELETE FROM filings WHERE {condition}", [parameter])
    return rows


def _newest_filing(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM filings").fetchone()[0])


def _without_gone_copies(db: Connection, folder: int) -> Change:
    newest = _newest_filing(db)
    return _change(db, newest, _unfile(db, "folder = ? AND copies <= 0", folder))


def _change(db: Connection, newest: int, removed: list[int], at_hand: Mapping[int, Features] = {}) -> Change:
    """Ends a transaction that began when `newest` was the newest filing."""
    # A message that is in one folder only has nothing that depends on another, unless MailMind has moved it.
    query = """SELECT message FROM filings AS new WHERE id > ? AND (
        EXISTS (SELECT 1 FROM filings WHERE message = new.message AND id != new.id)
        OR (SELECT key FROM messages WHERE id = new.message) IN (SELECT key FROM moves))"""
    removed += _reconsider(db, [message for (message,) in db.execute(query, [newest])])
    return Change(_filings(db, "filings.id > ?", newest, at_hand), removed)


def _reconsider(db: Connection, messages: list[int]) -> list[int]:
    """What follows from these messages' having come to a folder or left one. Returns the filings that it removes."""
    note_undone(db, messages)
    query = f"""SELECT filings.id FROM filings JOIN messages ON messages.id = filings.message
        JOIN folders ON folders.id = filings.folder
        WHERE filings.message IN {LIST} AND role != 'filing' AND teaches != {TEACHES}"""
    return _file_again(db, f"id IN {LIST}", as_list(id_ for (id_,) in db.execute(query, [as_list(messages)])))


def _filings(db: Connection, condition: str, parameter: object, at_hand: Mapping[int, Features] = {}) -> list[Filing]:
    query = f"SELECT id, folder, message, teaches = {FILED} FROM filings WHERE teaches AND {condition}"
    rows = db.execute(query, [parameter]).fetchall()
    missing = as_list(message for _, _, message, _ in rows if message not in at_hand)
    records = db.execute(f"SELECT id, record FROM messages WHERE id IN {LIST}", [missing])
    features = {**at_hand, **{id_: unpack_record(record) for id_, record in records}}
    # Another thread may have removed a message between the two queries.
    return [
        Filing(id_, folder, features[message], bool(is_filed))
        for id_, folder, message, is_filed in rows
        if message in features
    ]


def _file_again(db: Connection, condition: str, parameter: object) -> list[int]:
    """Gives filings new ids, and returns the old ones that taught."""
    rows = _take_filings(db, condition, parameter)
    file_one = _FILE.format(copies="?", which="messages.id = ? AND folders.id = ?")
    db.executemany(file_one, [(row.copies, row.message, row.folder) for row in rows])
    return [row.id for row in rows if row.teaches]


def _unfile(db: Connection, condition: str, parameter: object) -> list[int]:
    """Remove filings, and all that is kept of messages that are then in no folder."""
    removed = _take_filings(db, condition, parameter)
    messages = [row.message for row in removed]
    db.executemany(
        "UPDATE moves SET has_left = 1 WHERE key = (SELECT key FROM messages WHERE id = ?) AND folder = ?",
        [(row.message, row.folder) for row in removed],
    )
    is_in_no_folder = "NOT EXISTS (SELECT 1 FROM filings WHERE message = messages.id)"
    orphans = _select(db, _MessageRow, "messages", f"id IN {LIST} AND {is_in_no_folder}", as_list(messages))
    db.execute(f"DELETE FROM messages WHERE id IN {LIST}", [as_list(orphan.id for orphan in orphans)])
    _remove_from_indexes(db, orphans)
    keys = as_list(orphan.key for orphan in orphans)
    db.execute(f"UPDATE moves SET name = NULL WHERE has_left AND key IN {LIST}", [keys])
    db.execute(f"UPDATE claims SET date = NULL WHERE key IN {LIST}", [keys])
    return [row.id for row in removed if row.teaches] + _reconsider(db, messages)
