"""Finds the profile of the Thunderbird that started the host. No API tells it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

# Thunderbird keeps one of these open in its profile for as long as it runs.
_LOCKS = (".parentlock", "parent.lock")
# A launcher or a script may stand between Thunderbird and the host.
_ANCESTORS = 4


def calling_profile() -> Path | None:
    # Firefox has the same files, and may have started Thunderbird.
    found = (directory for directory in _candidates() if any(map(Path.exists, _mail_files(directory))))
    return next(found, None)


def _candidates() -> Iterator[Path]:
    # The crash reporter's directory is PROFILE/crashes/events. Mozilla's builds set it, and not all others do.
    if events := os.environ.get("MOZ_CRASHREPORTER_EVENTS_DIRECTORY"):
        yield Path(events).parent.parent
    with suppress(psutil.Error):
        for process in psutil.Process().parents()[:_ANCESTORS]:
            files = (Path(file.path) for file in process.open_files())
            yield from (file.parent for file in files if file.name in _LOCKS)


def _mail_files(directory: Path) -> list[Path]:
    return [directory / name for name in ("Mail", "ImapMail", "abook.sqlite", "mailViews.dat", "folderCache.json")]
