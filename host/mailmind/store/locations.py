"""Where MailMind's files live."""

import os
from pathlib import Path

import platformdirs

from mailmind.errors import Code, MailMindError
from mailmind.store.failures import explaining_failures

_LEFT_BEHIND = "left-behind"


def data_directory() -> Path:
    chosen = os.environ.get("MAILMIND_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("mailmind", False)


def stores() -> Path:
    return data_directory() / "stores"


def command_line_store() -> Path:
    return stores() / "command-line"


def profile_store(profile: str) -> Path:
    """Thunderbird forgets the id with the add-on, so a new id takes over the one store that was left behind."""
    directory = stores() / f"profile-{profile}"
    marks = list(stores().glob(f"profile-*/{_LEFT_BEHIND}"))
    with explaining_failures(directory):
        if len(marks) == 1 and not directory.exists():
            marks[0].parent.rename(directory)
        (directory / _LEFT_BEHIND).unlink(missing_ok=True)
    return directory


def mark_left_behind() -> None:
    for directory in stores().glob("profile-*"):
        (directory / _LEFT_BEHIND).touch(0o600)


def existing_stores() -> list[Path]:
    return sorted([*stores().glob("profile-*"), *stores().glob(command_line_store().name)])


def thunderbird_store() -> Path:
    """That of the profile which was used last."""
    files = sorted(stores().glob("profile-*/mail.sqlite*"), key=lambda file: file.stat().st_mtime)
    if not files:
        raise MailMindError(Code.STORE_FAILED, "MailMind has not run in Thunderbird yet. Turn the add-on on first.")
    return files[-1].parent
