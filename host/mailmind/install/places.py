"""Where the installers put the program. run.py uses this before any dependency is installed."""

import os
import sys
from pathlib import Path

# An installer writes this file into the directory that it makes. Any other belongs to pipx, uv or the user.
MARK = "made-by-the-mailmind-installer"
STORE_PYTHON = (
    "This Python comes from the Microsoft Store, which hides the files that it writes from Thunderbird. Use "
    "mailmind-setup.exe, which needs no Python, or install Python from python.org and run this again."
)


def program_directory(home: Path) -> Path:
    """Only mailmind-setup.exe has another."""
    base = Path(os.environ["LOCALAPPDATA"]) if sys.platform == "win32" else home / ".local/lib"
    return base / "mailmind-program"


def command_link(home: Path) -> Path:
    return home / ".local/bin/mailmind"


def owns_program() -> bool:
    return (Path(sys.prefix) / MARK).exists()


def is_package() -> bool:
    """A package brings its own Python, where a script makes a virtual environment."""
    return owns_program() and sys.prefix == sys.base_prefix


def is_store_python() -> bool:
    return any(part.startswith("PythonSoftwareFoundation.Python") for part in Path(sys.base_prefix).parts)
