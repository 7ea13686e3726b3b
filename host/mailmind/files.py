"""Writing a file so that a reader, or a crash, finds the old one or the new one and nothing between."""

import glob
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_ABANDONED_SECONDS = 600
_TRIES_ON_WINDOWS, _PAUSE_SECONDS = 40, 0.05


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """The new file is private to the user."""
    prefix = f"{file.name}.partial-"
    # A process that was killed while writing leaves its file behind.
    for leftover in file.parent.glob(f"{glob.escape(prefix)}*"):
        with suppress(FileNotFoundError):
            if leftover.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                leftover.unlink()
    descriptor, name = tempfile.mkstemp(prefix=prefix, dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        _replace(Path(name), file)
    finally:
        Path(name).unlink(missing_ok=True)


def _replace(new: Path, file: Path) -> None:
    """Windows refuses while anyone has either file open, as a reader or a virus scanner has for a moment."""
    for _ in range(_TRIES_ON_WINDOWS if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            new.replace(file)
            return
        time.sleep(_PAUSE_SECONDS)
    new.replace(file)


def remove_leftovers(directory: Path) -> None:
    """For the one process that may write there. They hold what has since been erased from the files themselves."""
    for leftover in directory.glob("*.partial-*"):
        leftover.unlink(missing_ok=True)


def read_limited(file: Path, limit: int) -> bytes:
    """One byte more than the limit at most, so that the reader can refuse the file without holding it."""
    with file.open("rb") as stream:
        return stream.read(limit + 1)
