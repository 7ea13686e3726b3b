"""Puts the host inside the sandbox of a Flatpak's Thunderbird, which can start nothing outside it."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mailmind.errors import Code, MailMindError
from mailmind.install.host import host_program, manifest_file, register_host
from mailmind.install.program import stop_processes
from mailmind.install.thunderbird import flatpak_homes


def serve_flatpak(flatpak_home: Path) -> None:
    """Takes a package, since the sandbox has none of the system's Python."""
    if has_own_registration(flatpak_home):
        return
    _keep_mozilla_directory(flatpak_home.name)
    # A copy, and no link: the sandbox may write here, and must not be able to change what runs outside it.
    copy = program_in(flatpak_home)
    _remove(flatpak_home)
    shutil.copytree(sys.prefix, copy, symlinks=True)
    register_host(flatpak_home, copy / host_program().relative_to(Path(sys.prefix).resolve()))


def program_in(flatpak_home: Path) -> Path:
    return flatpak_home / "mailmind-program"


def is_served(flatpak_home: Path) -> bool:
    has_copy = manifest_file(flatpak_home).is_file() and program_in(flatpak_home).is_dir()
    return has_copy or has_own_registration(flatpak_home)


def has_own_registration(flatpak_home: Path) -> bool:
    """The user has led Thunderbird to a host outside the sandbox, which has their data."""
    with suppress(OSError, ValueError, TypeError, KeyError):
        program = Path(json.loads(manifest_file(flatpak_home).read_bytes())["path"])
        return not program.is_relative_to(program_in(flatpak_home))
    return False


def leave_flatpaks(home: Path) -> Iterator[Path]:
    """Yields what it removes."""
    for flatpak_home in flatpak_homes(home):
        if program_in(flatpak_home).exists():
            _remove(flatpak_home)
            yield program_in(flatpak_home)


def _remove(flatpak_home: Path) -> None:
    if not has_own_registration(flatpak_home):
        manifest_file(flatpak_home).unlink(missing_ok=True)
    stop_processes(program_in(flatpak_home))
    with suppress(FileNotFoundError):
        shutil.rmtree(program_in(flatpak_home))


def _keep_mozilla_directory(app: str) -> None:
    """The sandbox's ~/.mozilla is empty at each start, unless it is kept with the app's files. That opens nothing."""
    command = ["flatpak", "override", "--user", "--persist=.mozilla", app]
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=60)
    except (OSError, subprocess.SubprocessError) as error:
        advice = f"`{' '.join(command)}` failed. Run it to see why, then run `mailmind install`."
        raise MailMindError(Code.INSTALL_FAILED, advice) from error
