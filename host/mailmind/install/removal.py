"""Removes what installing has put in place."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mailmind.install.addon import package_in, spare_package
from mailmind.install.host import unregister_host
from mailmind.install.thunderbird import find_profiles
from mailmind.store.erasing import erase_everything
from mailmind.store.locations import data_directory
from mailmind.store.profiles import mark_left_behind

# run.py writes this file into the environment that it makes. Any other belongs to pipx, uv or the user.
_MARK = "made-by-the-mailmind-installer"


def owns_environment() -> bool:
    return (Path(sys.prefix) / _MARK).exists()


def remove_everything(home: Path, with_data: bool) -> Iterator[Path]:
    """Yields what it removes. The data goes first, because that is refused while Thunderbird uses it."""
    if not with_data:
        mark_left_behind()
    elif erase_everything():
        yield data_directory()
    packages = [package_in(profile) for profile in find_profiles(home, only_default=False)]
    link = home / ".local/bin/mailmind"
    is_our_link = owns_environment() and link.is_symlink() and link.resolve().is_relative_to(Path(sys.prefix).resolve())
    for file in (unregister_host(home), *packages, spare_package(), *([link] if is_our_link else [])):
        if file.is_file():
            file.unlink()
            if file not in packages:
                _remove_empty_parents(file, home)
            yield file
    _remove_empty_parents(spare_package(), home)
    if owns_environment():
        yield Path(sys.prefix)


def remove_environment(home: Path) -> None:
    """The last thing that the program does, because it removes the program."""
    if sys.platform == "win32":
        # Windows keeps a running program's files, so another Python deletes them once this one has ended.
        script = "import shutil, sys, time; time.sleep(3); shutil.rmtree(sys.argv[1], True)"
        python = Path(sys.base_prefix) / "pythonw.exe"
        subprocess.Popen([python, "-c", script, sys.prefix], cwd=home, creationflags=subprocess.DETACHED_PROCESS)
    else:
        shutil.rmtree(sys.prefix)
        _remove_empty_parents(Path(sys.prefix), home)


def _remove_empty_parents(path: Path, home: Path) -> None:
    with suppress(OSError):
        for parent in path.parents:
            if parent == home or not (parent.is_relative_to(home) or parent == data_directory()):
                return
            with suppress(FileNotFoundError):
                parent.rmdir()
