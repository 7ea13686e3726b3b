"""Turns the failures of disks and files into advice."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailmind.errors import Code, MailMindError
from mailmind.wording import text


@contextmanager
def explaining_failures(place: Path | None) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
            raise  # a statement that SQLite does not understand, for which the disk is not to blame
        cause = error.strerror if isinstance(error, OSError) else error
        raise MailMindError(Code.STORE_FAILED, text("errorDisk", place, cause)) from error


def in_use(directory: Path) -> MailMindError:
    return MailMindError(Code.STORE_IN_USE, text("errorInUse", directory))
