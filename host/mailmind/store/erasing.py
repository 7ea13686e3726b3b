"""Erases stores, with all that the user typed."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from mailmind.store.failures import explaining_failures, in_use
from mailmind.store.locations import existing_stores, stores
from mailmind.store.lock import Lock


def erase_stores(directories: Sequence[Path]) -> None:
    """All of them, or none if one is in use."""
    with ExitStack() as held:
        for directory in directories:
            with explaining_failures(directory):
                lock = Lock(directory)
                if not lock.acquire(0):
                    raise in_use(directory)
                held.callback(lock.release)
    # Windows does not delete a file that is open, so the locks go first.
    for directory in directories:
        with explaining_failures(directory):
            shutil.rmtree(directory)


def erase_everything() -> int:
    """Returns the number of stores. MAILMIND_HOME may name a directory with other things in it, so those stay."""
    found = existing_stores()
    erase_stores(found)
    with suppress(OSError):
        stores().rmdir()
    return len(found)
