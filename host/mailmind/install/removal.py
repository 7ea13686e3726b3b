"""Removes what installing has put in place."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mailmind.install.addon import package_in, spare_package
from mailmind.install.flatpak import leave_flatpaks
from mailmind.install.host import manifest_file, unregister_host
from mailmind.install.places import command_link, is_package, owns_program
from mailmind.install.program import withdraw
from mailmind.install.thunderbird import find_profiles
from mailmind.store.erasing import erase_everything
from mailmind.store.locations import data_directory, existing_stores
from mailmind.store.profiles import mark_left_behind


def remove_everything(home: Path, with_data: bool) -> Iterator[Path]:
    """Yields what it removes."""
    manifest = manifest_file(home)
    was_registered = manifest.is_file()
    if owns_program():
        withdraw(home, Path(sys.prefix))
        yield from leave_flatpaks(home)
    stores = existing_stores()
    # Erasing is refused while a host that is not ours to end uses the data. Nothing else is removed then.
    if not with_data:
        mark_left_behind()
    elif erase_everything():
        for store in stores:
            _remove_empty_parents(store, home)
        yield data_directory()
    unregister_host(home)
    if was_registered:
        _remove_empty_parents(manifest, home)
        yield manifest
    packages = [package_in(profile) for profile in find_profiles(home, only_default=False)]
    yield from (package for package in packages if package.is_file() and _remove_addon(package))
    link = command_link(home)
    is_our_link = owns_program() and link.is_symlink() and link.resolve().is_relative_to(Path(sys.prefix).resolve())
    for file in (spare_package(), *([link] if is_our_link else [])):
        is_there = file.is_file()
        file.unlink(missing_ok=True)
        _remove_empty_parents(file, home)
        if is_there:
            yield file
    if owns_program():
        yield Path(sys.prefix)


def addons_left(home: Path) -> list[Path]:
    """After removing, these are the ones that a running Thunderbird holds."""
    return [package_in(profile) for profile in find_profiles(home, only_default=False) if package_in(profile).exists()]


def remove_program(home: Path) -> None:
    """The last thing that the program does."""
    if sys.platform == "win32":
        from mailmind.install.postponed import start_detached

        # Windows keeps a running program's files, so another program deletes them once this one has ended.
        script = "import shutil, sys, time; time.sleep(3); shutil.rmtree(sys.argv[1], True)"
        by_python = [str(Path(sys.base_prefix, "pythonw.exe")), "-c", script, sys.prefix]
        start_detached([str(Path(sys.prefix, "uninstall.exe")), "/S"] if is_package() else by_python)
    else:
        shutil.rmtree(sys.prefix)
        _remove_empty_parents(Path(sys.prefix), home)


def _remove_addon(package: Path) -> bool:
    if sys.platform == "win32":
        from mailmind.install import postponed

        if postponed.is_held(package):
            postponed.postpone_removal(package)
            return False
    package.unlink()
    return True


def _remove_empty_parents(path: Path, home: Path) -> None:
    with suppress(OSError):
        for parent in path.parents:
            if parent == home or not (parent.is_relative_to(home) or parent == data_directory()):
                return
            with suppress(FileNotFoundError):
                parent.rmdir()
