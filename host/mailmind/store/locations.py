"""Where MailMind's files live."""

import os
from pathlib import Path

import platformdirs


def data_directory() -> Path:
    chosen = os.environ.get("MAILMIND_HOME")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("mailmind", False)


def command_line_store() -> Path:
    return data_directory() / "stores" / "command-line"


def profile_store(profile: str) -> Path:
    return data_directory() / "stores" / f"profile-{profile}"
