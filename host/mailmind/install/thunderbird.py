"""Finds Thunderbird and its profiles."""

import configparser
import os
import shutil
import sys
from pathlib import Path

import platformdirs


def find_thunderbird() -> str | None:
    """THUNDERBIRD names the program, if it is not in a usual place."""
    usual = (
        "thunderbird",
        "/Applications/Thunderbird.app/Contents/MacOS/thunderbird",
        os.path.expandvars(r"%ProgramFiles%\Mozilla Thunderbird\thunderbird.exe"),
    )
    chosen = os.environ.get("THUNDERBIRD")
    return next(filter(None, map(shutil.which, [chosen] if chosen else usual)), None)


def default_profiles(home: Path) -> list[Path]:
    """The profile that each installation of Thunderbird starts with."""
    roots = {
        "darwin": [home / "Library/Thunderbird"],
        "win32": [platformdirs.user_data_path("Thunderbird", False, roaming=True)],
    }.get(sys.platform, [home / ".thunderbird", platformdirs.user_config_path("thunderbird")])
    profiles = [root / path for root in roots for path in _default_paths(root / "profiles.ini")]
    return [profile for profile in dict.fromkeys(profiles) if profile.is_dir()]


def _default_paths(file: Path) -> list[str]:
    ini = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        ini.read(file, encoding="utf-8-sig")
    except (configparser.Error, UnicodeError):
        return []  # the user is then shown how to add the add-on by hand
    sections = [ini[name] for name in ini.sections()]
    by_installation = [s["Default"] for s in sections if s.name.startswith("Install") and "Default" in s]
    return by_installation or [s["Path"] for s in sections if s.get("Default") == "1" and "Path" in s]
