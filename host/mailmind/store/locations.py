"""Where MailMind's files live."""

import os
from pathlib import Path

import platformdirs

from mailmind.errors import Code, MailMindError


def data_directory() -> Path:
    chosen = os.environ.get("MAILMIND_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("mailmind", False)


def stores() -> Path:
    return data_directory() / "stores"


def command_line_store() -> Path:
    return stores() / "command-line"


def existing_stores() -> list[Path]:
    return sorted([*stores().glob("profile-*"), *stores().glob(command_line_store().name)])


def thunderbird_store() -> Path:
    """That of the profile which was used last."""
    files = sorted(stores().glob("profile-*/mail.sqlite*"), key=lambda file: file.stat().st_mtime)
    if not files:
        raise MailMindError(Code.STORE_FAILED, "MailMind has not run in Thunderbird yet. Turn the add-on on first.")
    return files[-1].parent
