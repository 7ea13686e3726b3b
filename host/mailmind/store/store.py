"""The mirror of the mailbox: folders, one record per message, and which message is where."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Ints
from mailmind.folders.folder import Folder
from mailmind.folders.history import Filing
from mailmind.store.database import Database
from mailmind.store.records import Record, unpack_record

# One parameter holds a whole list, so SQLite's limit on parameters does not apply.
_LIST = "(SELECT value FROM json_each(?))"


class Change(NamedTuple):
    """What a model must learn and forget to keep up with the store."""

    added: Sequence[Filing] = ()
    removed: Sequence[int] = ()


class FolderStatus(NamedTuple):
    key: str
    path: str
    account: str
    messages: int
    provisional: int
    listed: int | None
    """The mail program's own count of the folder, when it was last compared in full."""


class Store:
    def __init__(self, directory: Path | None) -> None:
        self.database = Database(directory)

    def identity(self) -> str:
        """Tells this store from one made later in its place."""
        with self.database.reading() as db:
            return str(db.execute("SELECT token FROM identity").fetchone()[0])

    def folders(self) -> dict[int, Folder]:
        with self.database.reading() as db:
            return {row[0]: Folder(*row[1:]) for row in db.execute("SELECT id, key, path, account FROM folders")}

    def status(self) -> list[FolderStatus]:
        query = """SELECT key, path, account,
                (SELECT count(*) FROM filings WHERE folder = folders.id), coalesce(waiting, 0), listed
            FROM folders LEFT JOIN (
                SELECT folder, count(*) AS waiting FROM messages CROSS JOIN filings ON message = messages.id
                WHERE provisional GROUP BY folder) ON folder = folders.id
            ORDER BY account, path"""
        with self.database.reading() as db:
            return [FolderStatus(*row) for row in db.execute(query)]

    def set_folders(self, folders: Sequence[Folder], renamed: Mapping[str, str]) -> Change:
        """Keep these folders and no others. `renamed` maps old keys to new."""
        with self.database.writing() as db:
            db.executemany("UPDATE OR IGNORE folders SET key = ?2 WHERE key = ?1", renamed.items())
            for folder in folders:
                values = (folder.path, folder.account, folder.key)
                # An upsert would use up an id each time.
                if not db.execute("UPDATE folders SET path = ?, account = ? WHERE key = ?", values).rowcount:
                    db.execute("INSERT INTO folders (path, account, key) VALUES (?, ?, ?)", values)
            db.execute(f"DELETE FROM folders WHERE key NOT IN {_LIST}", [_list(f.key for f in folders)])
            return _unfile(db, "folder NOT IN (SELECT id FROM folders)")

    def known_messages(self, keys: Iterable[str]) -> dict[str, bool]:
        """For each key that has a record, whether the record is provisional."""
        with self.database.reading() as db:
            return dict(db.execute(f"SELECT key, provisional FROM messages WHERE key IN {_LIST}", [_list(keys)]))

    def file(self, folder: int | None, keys: Collection[str], records: Sequence[Record]) -> Change:
        """Save new and better records, and note that the messages with these keys are in the folder."""
        with self.database.writing() as db:
            # A better record makes new filings of the old ones.
            filings = db.execute(
                f"""DELETE FROM filings WHERE message IN (SELECT id FROM messages WHERE key IN {_LIST})
                RETURNING id, message, folder""",
                [_list(record.key for record in records)],
            ).fetchall()
            (newest,) = db.execute("SELECT coalesce(max(id), 0) FROM filings").fetchone()
            db.executemany("INSERT INTO filings (message, folder) VALUES (?, ?)", [row[1:] for row in filings])
            db.executemany(
                """INSERT INTO messages (key, provisional, record) VALUES (?1, ?2, ?3)
                ON CONFLICT (key) DO UPDATE SET provisional = ?2, record = ?3""",
                records,
            )
            if folder is not None:
                db.execute(
                    f"""INSERT OR IGNORE INTO filings (message, folder)
                    SELECT id, ? FROM messages WHERE key IN {_LIST} ORDER BY id""",
                    [folder, _list(keys)],
                )
            return Change(_filings(db, "filings.id > ?", newest), [row[0] for row in filings])

    def unfile(self, folder: int, keys: Iterable[str]) -> Change:
        with self.database.writing() as db:
            condition = f"+folder = ? AND message IN (SELECT id FROM messages WHERE key IN {_LIST})"
            change = _unfile(db, condition, folder, _list(keys))
            # One message out and another in leaves the count as it was, so it no longer proves anything.
            db.execute("UPDATE folders SET listed = NULL WHERE id = ?", [folder])
            return change

    def keep_only(self, folder: int, keys: Iterable[str], listed: int | None) -> Change:
        with self.database.writing() as db:
            db.execute("UPDATE folders SET listed = ? WHERE id = ?", [listed, folder])
            condition = f"folder = ? AND message NOT IN (SELECT id FROM messages WHERE key IN {_LIST})"
            return _unfile(db, condition, folder, _list(keys))

    def filing_ids(self) -> Ints:
        with self.database.reading() as db:
            (ids,) = db.execute("SELECT json_group_array(id) FROM filings").fetchone()
        return np.array(json.loads(ids), int)

    def filings(self, ids: Ints) -> list[Filing]:
        with self.database.reading() as db:
            return _filings(db, f"filings.id IN {_LIST}", _list(ids.tolist()))


def _list(values: Iterable[str] | Iterable[int]) -> str:
    return json.dumps(list(values))


def _filings(db: Connection, condition: str, parameter: object) -> list[Filing]:
    query = f"SELECT filings.id, folder, record FROM filings JOIN messages ON messages.id = message WHERE {condition}"
    return [Filing(id_, folder, unpack_record(record)) for id_, folder, record in db.execute(query, [parameter])]


def _unfile(db: Connection, condition: str, *parameters: object) -> Change:
    """Remove filings, and the records of messages that are then in no folder."""
    removed = db.execute(f"DELETE FROM filings WHERE {condition} RETURNING id, message", parameters).fetchall()
    db.execute(
        f"DELETE FROM messages WHERE id IN {_LIST} AND NOT EXISTS (SELECT 1 FROM filings WHERE message = messages.id)",
        [_list(message for _, message in removed)],
    )
    return Change(removed=[id_ for id_, _ in removed])
