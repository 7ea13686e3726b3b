"""Opens the SQLite file, checks its format, and begins a new one if it is damaged."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailmind.errors import Code, MailMindError
from mailmind.files import remove_leftovers
from mailmind.formats import FORMAT
from mailmind.store.failures import explaining_failures, in_use
from mailmind.store.lock import Lock
from mailmind.store.migration import migrate
from mailmind.store.records import DamagedRecord
from mailmind.wording import text

# Red Hat Enterprise Linux 9 has 3.34, so no statement may use RETURNING, or an upsert that names no column.
OLDEST_SQLITE = (3, 34)
# A host that Thunderbird has just let go has six seconds to end.
_WAIT_SECONDS = 7

_FORMAT_1 = """
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO notes VALUES ('identity', json_quote(hex(randomblob(16))));
CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL, account TEXT NOT NULL, role TEXT NOT NULL);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY, key INTEGER NOT NULL UNIQUE,
    provisional INTEGER NOT NULL, failures INTEGER NOT NULL DEFAULT 0, record BLOB NOT NULL);
CREATE INDEX provisional_messages ON messages (id, failures) WHERE provisional;
-- Ids are never reused, so a model can tell by ids alone what it lacks.
CREATE TABLE filings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, message INTEGER NOT NULL, folder INTEGER NOT NULL,
    copies INTEGER NOT NULL, teaches INTEGER NOT NULL, UNIQUE (message, folder));
CREATE INDEX filings_by_folder ON filings (folder, copies);
CREATE TABLE exchanges (
    address TEXT, sent INTEGER, date INTEGER, message INTEGER, name TEXT NOT NULL,
    PRIMARY KEY (address, sent, date, message)) WITHOUT ROWID;
CREATE TABLE mentions (term INTEGER, message INTEGER, PRIMARY KEY (term, message)) WITHOUT ROWID;
CREATE TABLE contacts (address TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE arrivals (key INTEGER PRIMARY KEY, tag TEXT);
CREATE TABLE moves (
    key INTEGER PRIMARY KEY, name TEXT, source INTEGER NOT NULL, folder INTEGER NOT NULL,
    time REAL NOT NULL, probability REAL NOT NULL, has_left INTEGER NOT NULL DEFAULT 0)"""
# Records of about 1 kB would leave a tenth of each default page unused.
_SETTINGS = (
    "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;"
    "PRAGMA cache_size = -12000"
)


class Database:
    """Each thread has a connection of its own, so that a question never waits for a transaction."""

    def __init__(self, directory: Path | None, to_change: bool = True) -> None:
        """With no directory, the database lives in memory and serves one thread."""
        self._directory = directory
        self._connections: dict[int, sqlite3.Connection] = {}
        self._lock = Lock(directory) if directory else None
        try:
            with explaining_failures(directory):
                self._open(to_change)
        except BaseException:
            self.close()
            raise

    @property
    def is_writer(self) -> bool:
        return not self._lock or self._lock.is_held

    def claim(self) -> bool:
        """Whether this process is the one that may write, or can now become it."""
        with explaining_failures(self._directory):
            return not self._lock or self._lock.acquire(0)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with explaining_failures(self._directory):
                yield self._connection()
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our mistake, and no reason to give up the store
        except (sqlite3.DatabaseError, DamagedRecord) as error:
            if isinstance(error, sqlite3.OperationalError) and not str(error).startswith("no such column"):
                raise
            if self._directory:
                with explaining_failures(self._directory):
                    (self._directory / "damaged").touch(0o600)
            raise MailMindError(Code.STORE_DAMAGED, text("errorDamaged", self._directory)) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is kept, or none."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def flush(self) -> None:
        """Puts every change safely on the disk, and empties the journal, which still holds what was deleted."""
        with self.reading() as connection:
            connection.executescript("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory")

    def close(self) -> None:
        self._disconnect()
        if self._lock:
            self._lock.release()

    def _open(self, to_change: bool) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            needed = ".".join(map(str, OLDEST_SQLITE))
            raise MailMindError(Code.INSTALL_FAILED, text("errorOldSqlite", sqlite3.sqlite_version, needed))
        if self._directory and self._lock:
            for directory in reversed([self._directory, *self._directory.parents][:3]):
                directory.mkdir(0o700, parents=True, exist_ok=True)
            if to_change and not self._lock.acquire(_WAIT_SECONDS):
                raise in_use(self._directory)
            if self._is_damaged(self._directory):
                self._discard(self._directory)
        with self.reading() as connection:
            version = self._format(connection)
        if self._directory and to_change:
            _remove_side_copies(self._directory)
        # An older release may be at work in an older store.
        if version == 1 and self._directory and not self.claim():
            raise in_use(self._directory)
        if version < FORMAT:
            with self.writing() as connection:
                self._upgrade(connection)

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        # Asked again, because another process may have come first.
        version = self._format(connection)
        for statement in _FORMAT_1.split(";\n") if version == 0 else ():
            connection.execute(statement)
        if version < FORMAT:
            migrate(connection)
            connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _is_damaged(self, directory: Path) -> bool:
        try:
            with self.reading() as connection:
                connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        except MailMindError as error:
            if error.code != Code.STORE_DAMAGED:
                raise
        return (directory / "damaged").exists()

    def _discard(self, directory: Path) -> None:
        """It is not kept, because nothing could erase deleted or excluded mail from it."""
        if not self.claim():
            raise in_use(directory)
        self._disconnect()
        # The journals first: a new database must not find them.
        for file in (*directory.glob("*.snapshot"), *sorted(directory.glob("mail.sqlite*"), reverse=True)):
            file.unlink()
        (directory / "damaged").unlink()

    def _connection(self) -> sqlite3.Connection:
        if not (connection := self._connections.get(threading.get_ident())):
            file = self._directory and self._directory / "mail.sqlite"
            # SQLite gives its journal files the mode of this one.
            if file and not file.exists():
                file.touch(0o600)
            connection = sqlite3.connect(file or ":memory:", timeout=30, isolation_level=None, check_same_thread=False)
            self._connections[threading.get_ident()] = connection
            self._format(connection)
            connection.executescript(_SETTINGS)
        return connection

    def _disconnect(self) -> None:
        while self._connections:
            self._connections.popitem()[1].close()

    def _format(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise MailMindError(Code.STORE_TOO_NEW, text("errorTooNew", self._directory))
        return version


def _remove_side_copies(directory: Path) -> None:
    remove_leftovers(directory)
    # Release 0.1.0 kept damaged databases.
    for aside in directory.glob("damaged-*"):
        shutil.rmtree(aside)
