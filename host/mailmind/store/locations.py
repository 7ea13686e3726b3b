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
    return sorted([*_profile_stores(), *stores().glob(command_line_store().name)])


def thunderbird_store() -> Path:
    """That of the profile which was used last."""
    files = [file for store in _profile_stores() for file in store.glob("mail.sqlite*")]
    if not files:
        raise MailMindError(Code.STORE_FAILED, "MailMind has not run in Thunderbird yet. Turn the add-on on first.")
    return max(files, key=lambda file: file.stat().st_mtime).parent


def _profile_stores() -> list[Path]:
    """A host in a Flatpak's sandbox has its data directory there."""
    in_flatpaks = () if os.environ.get("MAILMIND_HOME") else Path.home().glob(".var/app/*/data/mailmind/stores")
    return [store for directory in (stores(), *in_flatpaks) for store in directory.glob("profile-*")]
