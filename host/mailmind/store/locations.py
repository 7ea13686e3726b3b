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


def profile_store(profile: str) -> Path:
    return stores() / f"profile-{profile}"


def thunderbird_store() -> Path:
    """That of the profile which was used last."""
    files = sorted(stores().glob("profile-*/mail.sqlite*"), key=lambda file: file.stat().st_mtime)
    if not files:
        raise MailMindError(Code.STORE_FAILED, "MailMind has not run in Thunderbird yet. Turn the add-on on first.")
    return files[-1].parent
