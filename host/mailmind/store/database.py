"""Opens the SQLite file, checks its format, and turns its failures into advice."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailmind.errors import Code, MailMindError

FORMAT_VERSION = 1

_SCHEMA = (
    "CREATE TABLE identity AS SELECT hex(randomblob(16)) AS token",
    """CREATE TABLE folders (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE,
        path TEXT NOT NULL, account TEXT NOT NULL, listed INTEGER)""",
    """CREATE TABLE messages (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, provisional INTEGER NOT NULL, record BLOB NOT NULL)""",
    "CREATE INDEX provisional_messages ON messages (id) WHERE provisional",
    # Ids are never reused, so a model can tell by ids alone what it lacks.
    """CREATE TABLE filings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, message INTEGER NOT NULL, folder INTEGER NOT NULL,
        UNIQUE (message, folder))""",
    "CREATE INDEX filings_by_folder ON filings (folder)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Database:
    def __init__(self, directory: Path | None) -> None:
        """With no directory, the database lives in memory."""
        self._file = directory / "mail.sqlite" if directory else None
        with self.explaining_failures():
            if self._file:
                self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
                # SQLite gives its journal files the mode of this one.
                if not self._file.exists():
                    self._file.touch(0o600)
            self._connection = sqlite3.connect(
                self._file or ":memory:", timeout=30, isolation_level=None, check_same_thread=False
            )
            is_new = self._format() == 0
            # Records of about 1 kB would leave a tenth of each default page unused.
            for setting in ("page_size = 16384", "journal_mode = WAL", "synchronous = NORMAL", "secure_delete = ON"):
                self._connection.execute(f"PRAGMA {setting}")
        if is_new:
            with self.writing() as connection:
                # Another process may have come first.
                for statement in _SCHEMA if self._format() == 0 else ():
                    connection.execute(statement)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self.explaining_failures():
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is kept, or none."""
        with self.explaining_failures(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            advice = "Check that the disk has room and that you may write there, then try again."
            raise MailMindError(Code.STORE_FAILED, f"Cannot use {self._file}: {error}. {advice}") from error
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our mistake, and no reason to give up the store
        except sqlite3.DatabaseError as error:
            advice = "Move its directory away, and MailMind will learn from your folders again."
            raise MailMindError(Code.STORE_FAILED, f"{self._file} is damaged: {error}. {advice}") from error

    def _format(self) -> int:
        version: int = self._connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            self.close()
            raise MailMindError(
                Code.STORE_TOO_NEW,
                f"{self._file} has format {version}, and this MailMind reads up to {FORMAT_VERSION}. "
                "Upgrade MailMind. The store was left as it is.",
            )
        return version
