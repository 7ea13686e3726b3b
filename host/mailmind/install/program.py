"""Looks after the directory that an installer has put the program in.

Before an installer replaces that directory, it runs this module.
"""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from mailmind.install.host import unregister_host
from mailmind.install.places import MARK, command_link, program_directory

_SECONDS_TO_END = 10


def link_command(home: Path) -> None:
    """A command that pipx or uv has put there stays."""
    link = command_link(home)
    if sys.platform != "win32" and not link.exists():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)  # a link whose target is gone
        link.symlink_to(Path(sys.prefix, "bin/mailmind"))


def withdraw(home: Path, directory: Path) -> None:
    """Ends what runs from there. The registration goes first, or Thunderbird would start the host again at once."""
    unregister_host(home)
    stop_processes(directory)


def stop_processes(directory: Path) -> None:
    """Windows keeps the files of a running program. A store survives its host's end at any moment."""
    spared = {os.getpid(), *(parent.pid for parent in psutil.Process().parents())}
    running = [one for one in psutil.process_iter() if one.pid not in spared and _runs_from(one, directory)]
    for process in running:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(running, _SECONDS_TO_END)


def remove_scripted_program(home: Path) -> None:
    """For a package that takes over from a script's installation in another directory."""
    directory = program_directory(home)
    if (directory / MARK).exists() and not directory.samefile(sys.prefix):
        stop_processes(directory)
        shutil.rmtree(directory, ignore_errors=True)


def _runs_from(process: psutil.Process, directory: Path) -> bool:
    # A virtual environment's Python is a link to the system's, so only the command line tells where it belongs.
    # A system may refuse to tell either of the two.
    for ask in (process.exe, lambda: process.cmdline()[0]):
        with suppress(psutil.Error, OSError, IndexError):
            program = Path(ask())
            if program.is_absolute() and program.parent.resolve().is_relative_to(directory.resolve()):
                return True
    return False


if __name__ == "__main__":
    withdraw(Path.home(), Path(sys.argv[1]))
