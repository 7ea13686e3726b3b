"""Only one process at a time changes a store."""

import sqlite3
from pathlib import Path


class Lock:
    """SQLite's file lock, which every system releases when its holder is killed."""

    def __init__(self, directory: Path) -> None:
        self._file = directory / "lock"
        self._holder: sqlite3.Connection | None = None

    @property
    def is_held(self) -> bool:
        return self._holder is not None

    def acquire(self, seconds: float) -> bool:
        if not self._holder:
            # Closing any descriptor of the file would release this process's lock on it.
            if not self._file.exists():
                self._file.touch(0o600)
            connection = sqlite3.connect(self._file, timeout=seconds, isolation_level=None, check_same_thread=False)
            try:
                connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.DatabaseError as error:
                connection.close()
                if error.sqlite_errorname == "SQLITE_BUSY":
                    return False
                raise
            self._holder = connection
        return True

    def release(self) -> None:
        if self._holder:
            self._holder.close()
            self._holder = None
