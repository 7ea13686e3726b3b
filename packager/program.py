"""Puts the program together: Python, the wheels, and two commands that work wherever the directory is moved."""

import csv
import importlib.metadata
import os
import shutil
from pathlib import Path

from installer.scripts import Script

from packager.interpreter import unpack_interpreter
from packager.notices import Notice
from packager.targets import PYTHON, Target
from packager.wheels import RUNTIME_LOCK, install_locked, install_wheel, wheel_notices

# -I keeps the user's own Python settings and packages out.
_WINDOWS_PYTHON = r"<launcher_dir>\python.exe -I"
_SHELL_COMMAND = """#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/python{python}" -I -c \\
  'import sys; sys.argv[0] = "{name}"; from {module} import {function}; {function}()' "$@"
"""


def assemble_program(target: Target, wheel: Path, program: Path) -> list[Notice]:
    """Returns the notices of all in it that others have written."""
    site_packages = program / target.site_packages
    notices = unpack_interpreter(target, program)
    install_locked(target, RUNTIME_LOCK, program)
    notices += wheel_notices(site_packages)
    install_wheel(target, wheel, program)
    # The scripts in `bin` name the Python of the machine that builds.
    for directory in [site_packages / "bin", *site_packages.rglob("tests")]:
        shutil.rmtree(directory, ignore_errors=True)
    # This names the directory that the wheel was built in.
    next(site_packages.glob("mailmind-*.dist-info/direct_url.json")).unlink()
    (mailmind,) = importlib.metadata.distributions(name="mailmind", path=[str(site_packages)])
    _record(site_packages, [_write_command(target, point, program) for point in mailmind.entry_points])
    return notices


def _write_command(target: Target, point: importlib.metadata.EntryPoint, program: Path) -> Path:
    if target.system == "windows":
        # The same small launchers that pip makes. That of a "gui" script opens no console window.
        script = Script(point.name, point.module, point.attr, "gui" if point.group == "gui_scripts" else "console")
        name, content = script.generate(_WINDOWS_PYTHON, "win-amd64")
        file = program / name
    else:
        file = program / "bin" / point.name
        content = _SHELL_COMMAND.format(
            python=PYTHON, name=point.name, module=point.module, function=point.attr
        ).encode()
    file.write_bytes(content)
    file.chmod(0o755)
    return file


def _record(site_packages: Path, commands: list[Path]) -> None:
    """`mailmind install` finds the host through the wheel's record."""
    record = next(site_packages.glob("mailmind-*.dist-info/RECORD"))
    rows = [row for row in csv.reader(record.read_text("utf-8").splitlines()) if (site_packages / row[0]).exists()]
    rows += [[Path(os.path.relpath(command, site_packages)).as_posix(), "", ""] for command in commands]
    with record.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
