"""Wraps the program in an archive for Linux or macOS, with the script that installs it."""

import plistlib
import tarfile
from pathlib import Path

from packager import ROOT
from packager.targets import OLDEST_MACOS

_SCRIPT = ROOT / "installers/package.sh"
_APPLICATION = "Install MailMind.app/Contents"
_NEVER_RUN = """This package has never been run on a Mac. It was built on Linux, where only its binaries were checked.
It is not signed, so macOS refuses it at first. Allow it under System Settings > Privacy & Security > Open Anyway.
"""


def write_linux_archive(program: Path, file: Path) -> None:
    _write(file, {"mailmind/install.sh": _SCRIPT, "mailmind/program": program})


def write_mac_archive(program: Path, version: str, processor: str, file: Path) -> None:
    """The script is an application here, so that a double click runs it with no terminal."""
    about, note = program.with_name("Info.plist"), program.with_name("note.txt")
    properties = {
        "CFBundleExecutable": "install",
        "CFBundleIdentifier": "invalid.mailmind.installer",
        "CFBundleName": "Install MailMind",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version,
        # macOS cannot tell a script's processor, and would ask for Rosetta.
        "LSArchitecturePriority": [processor],
        "LSMinimumSystemVersion": OLDEST_MACOS,
    }
    about.write_bytes(plistlib.dumps(properties))
    note.write_text(_NEVER_RUN, "utf-8")
    contents = {"Info.plist": about, "MacOS/install": _SCRIPT, "Resources/program": program}
    named = {f"MailMind/{_APPLICATION}/{name}": path for name, path in contents.items()}
    _write(file, named | {"MailMind/Never run on a Mac.txt": note})


def _write(file: Path, contents: dict[str, Path]) -> None:
    with tarfile.open(file, "w:gz", compresslevel=6) as archive:
        for name, path in contents.items():
            archive.add(path, name, filter=_without_owner)


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry
