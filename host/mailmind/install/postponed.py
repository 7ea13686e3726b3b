"""Replaces or removes the add-on later, because Windows allows neither while Thunderbird has it open.

Each job is noted under RunOnce, so that Windows does it at the next sign-in at the latest. An upgrade is finished
sooner by this module, run as a program, and a removal by the uninstaller.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from mailmind.install.addon import add_to_profile, package_in
from mailmind.install.thunderbird import find_profiles

assert sys.platform == "win32"

import winreg  # noqa: E402

_RUN_ONCE = r"Software\Microsoft\Windows\CurrentVersion\RunOnce"
_UPGRADE = "MailMind upgrades its add-on"
# The path follows. installers/windows.nsi reads these names.
_REMOVAL = "MailMind removes "
# Thunderbird may be started again within a second or two.
_PAUSE_SECONDS = 0.25


def is_held(package: Path) -> bool:
    """Renaming a file to itself changes nothing, and is refused just as replacing it would be."""
    try:
        package.rename(package)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def postpone_upgrade() -> None:
    command = [str(Path(sys.executable).with_name("pythonw.exe")), "-I", "-m", "mailmind.install.postponed"]
    _note(_UPGRADE, subprocess.list2cmdline(command))
    start_detached(command)


def postpone_removal(package: Path) -> None:
    _forget(_UPGRADE)
    _note(f"{_REMOVAL}{package}", f'cmd.exe /c del "{package}"')


def cancel_removal(package: Path) -> None:
    _forget(f"{_REMOVAL}{package}")


def start_detached(command: list[str]) -> None:
    """It holds neither the caller's pipes nor the program's directory."""
    nothing, flags = subprocess.DEVNULL, subprocess.DETACHED_PROCESS
    subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, cwd=Path.home(), creationflags=flags)


def _note(name: str, command: str) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_ONCE) as key:
        winreg.SetValueEx(key, name, 0, winreg.REG_SZ, command)


def _forget(name: str) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_ONCE) as key, suppress(FileNotFoundError):
        winreg.DeleteValue(key, name)


def _finish_upgrade() -> None:
    waiting = find_profiles(Path.home(), only_default=False)
    while waiting:
        for profile in [profile for profile in waiting if not is_held(package_in(profile))]:
            with suppress(PermissionError):
                if package_in(profile).exists():
                    add_to_profile(profile)
                waiting.remove(profile)
        time.sleep(_PAUSE_SECONDS)
    _forget(_UPGRADE)


if __name__ == "__main__":
    _finish_upgrade()
