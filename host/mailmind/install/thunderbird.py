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
FLATPAK_IDS = (
    "org.mozilla.Thunderbird",
    "org.mozilla.thunderbird",
    "org.mozilla.thunderbird_esr",
    "net.thunderbird.Thunderbird",
)

Sandbox = Literal["Snap", "Flatpak"]


def find_thunderbird() -> str | None:
    """THUNDERBIRD names the program, if it is not in a usual place."""
    usual = (
        "thunderbird",
        "/Applications/Thunderbird.app/Contents/MacOS/thunderbird",
        os.path.expandvars(r"%ProgramFiles%\Mozilla Thunderbird\thunderbird.exe"),
        os.path.expandvars(r"%ProgramFiles(x86)%\Mozilla Thunderbird\thunderbird.exe"),
        # Installed without an administrator, and from the Microsoft Store.
        os.path.expandvars(r"%LOCALAPPDATA%\Mozilla Thunderbird\thunderbird.exe"),
        os.path.expandvars(r"%LOCALAPPDATA%\Microsoft\WindowsApps\thunderbird.exe"),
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
    if sys.platform != "linux":
        return None
    if program:
        real = Path(program).resolve()
        # Ubuntu's /usr/bin/thunderbird is a script that starts the Snap.
        with real.open("rb") as stream:
            if real.name == "snap" or "snap" in Path(program).parts or b"/snap/bin/thunderbird" in stream.read(4096):
                return "Snap"
        return "Flatpak" if "flatpak" in real.parts else None
    if (home / "snap/thunderbird").is_dir():
        return "Snap"
    return "Flatpak" if installed_flatpaks(home) else None


def flatpak_homes(home: Path) -> list[Path]:
    """Each Flatpak has one directory of its own, with the same path inside and outside the sandbox."""
    return [home / ".var/app" / name for name in FLATPAK_IDS]


def installed_flatpaks(home: Path) -> list[Path]:
    """The homes of those that are installed, for this user or for all."""
    places = (platformdirs.user_data_path("flatpak") / "app", Path("/var/lib/flatpak/app"))
    return [its for its in flatpak_homes(home) if any((place / its.name).is_dir() for place in places)]


def _profile_roots(home: Path) -> list[Path]:
    if sys.platform == "darwin":
        return [home / "Library/Thunderbird"]
    if sys.platform == "win32":
        from_store = platformdirs.user_data_path().glob("Packages/MozillaThunderbird.*/LocalCache/Roaming/Thunderbird")
        return [platformdirs.user_data_path("Thunderbird", False, roaming=True), *from_store]
    usual = [home / ".thunderbird", platformdirs.user_config_path("thunderbird")]
    in_flatpaks = [its / root for its in flatpak_homes(home) for root in (".thunderbird", "config/thunderbird")]
    return [*usual, home / "snap/thunderbird/common/.thunderbird", *in_flatpaks]


def find_profiles(home: Path, only_default: bool = True) -> list[Path]:
    """The profile that each installation of Thunderbird starts with, or all of them."""
    profiles = [root / path for root in _profile_roots(home) for path in _paths(root / "profiles.ini", only_default)]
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
