"""Finds Thunderbird and its profiles."""

import configparser
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal

import platformdirs

OLDEST = 140
FLATPAK_IDS = ("org.mozilla.Thunderbird", "org.mozilla.thunderbird", "net.thunderbird.Thunderbird")

Sandbox = Literal["Snap", "Flatpak"]


def find_thunderbird() -> str | None:
    """THUNDERBIRD names the program, if it is not in a usual place."""
    usual = (
        "thunderbird",
        "/Applications/Thunderbird.app/Contents/MacOS/thunderbird",
        os.path.expandvars(r"%ProgramFiles%\Mozilla Thunderbird\thunderbird.exe"),
    )
    chosen = os.environ.get("THUNDERBIRD")
    return next(filter(None, map(shutil.which, [chosen] if chosen else usual)), None)


def major_version(program: str) -> int | None:
    try:
        told = subprocess.run([program, "--version"], capture_output=True, text=True, errors="replace", timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return int(version[1]) if (version := re.search(r"Thunderbird\D*(\d+)\.\d", told.stdout)) else None


def sandbox(program: str | None, home: Path) -> Sandbox | None:
    """Of the Thunderbird that the user starts."""
    if program:
        real = Path(program).resolve()
        # Ubuntu's /usr/bin/thunderbird is a script that starts the Snap.
        with real.open("rb") as stream:
            if real.name == "snap" or "snap" in Path(program).parts or b"/snap/bin/thunderbird" in stream.read(4096):
                return "Snap"
        return "Flatpak" if "flatpak" in real.parts else None
    if (home / "snap/thunderbird").is_dir():
        return "Snap"
    places = (home / ".var/app", home / ".local/share/flatpak/app", Path("/var/lib/flatpak/app"))
    return "Flatpak" if any((place / name).is_dir() for place in places for name in FLATPAK_IDS) else None


def find_profiles(home: Path, only_default: bool = True) -> list[Path]:
    """The profile that each installation of Thunderbird starts with, or all of them."""
    on_linux = [home / ".thunderbird", platformdirs.user_config_path("thunderbird")]
    on_linux += [home / "snap/thunderbird/common/.thunderbird"]
    on_linux += [home / ".var/app" / name / ".thunderbird" for name in FLATPAK_IDS]
    roots = {
        "darwin": [home / "Library/Thunderbird"],
        "win32": [platformdirs.user_data_path("Thunderbird", False, roaming=True)],
    }.get(sys.platform, on_linux)
    profiles = [root / path for root in roots for path in _paths(root / "profiles.ini", only_default)]
    return [profile for profile in dict.fromkeys(profiles) if profile.is_dir()]


def _paths(file: Path, only_default: bool) -> list[str]:
    ini = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        ini.read(file, encoding="utf-8-sig")
    except (configparser.Error, UnicodeError):
        return []  # the user is then shown how to add the add-on by hand
    sections = [ini[name] for name in ini.sections()]
    by_installation = [s["Default"] for s in sections if s.name.startswith("Install") and "Default" in s]
    listed = [s["Path"] for s in sections if "Path" in s]
    if not only_default:
        return by_installation + listed
    marked = [s["Path"] for s in sections if s.get("Default") == "1" and "Path" in s]
    return by_installation or marked or listed[:1]
