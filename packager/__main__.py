"""The command behind `python3 run.py package`."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from mailmind import __version__
from mailmind.install.addon import write_addon
from mailmind.install.places import MARK
from packager import DIST, ROOT
from packager.archives import write_linux_archive, write_mac_archive
from packager.binaries import check_binaries
from packager.interpreter import pin_interpreters
from packager.notices import FILE_NAME, write_notices
from packager.program import assemble_program
from packager.targets import TARGETS, Target
from packager.wheels import build_wheel, pin_wheels
from packager.windows import installer_notices, write_installer

_SOURCES = ("host", "extension", "manifest.json", "pyproject.toml", "README.md", "LICENSE")
_CHECKSUMS = "SHA256SUMS"


def package(
    systems: Annotated[list[str] | None, typer.Argument(help="windows, linux or macos. All, if none is named.")] = None,
    homepage: Annotated[str, typer.Option(help="The repository's address. The add-on links to its releases.")] = "",
    pin: Annotated[bool, typer.Option("--pin", help="Only pin the newest Python and wheels.")] = False,
) -> None:
    """Build the packages into dist/, with the add-on, licence notices and checksums."""
    if unknown := set(systems or ()) - {name for target in TARGETS for name in (target.name, target.system)}:
        raise typer.BadParameter(f"There is no package for {unknown.pop()}. Name windows, linux or macos.")
    if homepage and not homepage.startswith("https://"):
        raise typer.BadParameter("The homepage must begin with https://.")
    if pin:
        pin_interpreters()
        pin_wheels()
        return
    DIST.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        source = _copy_source(Path(scratch, "source"), homepage)
        write_addon(DIST / "mailmind.xpi", source / "extension")
        (DIST / "mailmind.xpi").chmod(0o644)
        wheel = build_wheel(source, Path(scratch))
        for target in TARGETS:
            if not systems or {target.name, target.system} & set(systems):
                _build(target, wheel, Path(scratch, target.name, "program"))
    _write_checksums()


def _copy_source(source: Path, homepage: str) -> Path:
    source.mkdir()
    for name in _SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, source)
    if homepage:
        manifest = source / "extension/manifest.json"
        fields = json.loads(manifest.read_bytes()) | {"homepage_url": homepage.rstrip("/")}
        manifest.write_text(json.dumps(fields, indent=2) + "\n", "utf-8")
    return source


def _build(target: Target, wheel: Path, program: Path) -> None:
    print(f"Building the package for {target.name}", file=sys.stderr)
    notices = assemble_program(target, wheel, program)
    write_notices(program / FILE_NAME, notices + (installer_notices() if target.system == "windows" else []))
    shutil.copy(program / FILE_NAME, DIST / f"notices-{target.name}.txt")
    shutil.copy(ROOT / "LICENSE", program / "LICENSE.txt")
    (program / MARK).touch()
    binaries, file = check_binaries(target, program), DIST / target.file
    if target.system == "windows":
        write_installer(program, __version__, file)
    elif target.system == "linux":
        write_linux_archive(program, file)
    else:
        write_mac_archive(program, __version__, target.processor, file)
    caution = " It has never been run on a Mac." if target.system == "macos" else ""
    print(f"Wrote {file}: {file.stat().st_size / 1e6:.1f} MB, with {binaries} binaries checked.{caution}")


def _write_checksums() -> None:
    """As `sha256sum --check` reads them."""
    files = sorted(file for file in DIST.iterdir() if file.is_file() and file.name != _CHECKSUMS)
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (DIST / _CHECKSUMS).write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(package)
    try:
        app(prog_name="python3 run.py package")
    except subprocess.CalledProcessError as error:
        sys.exit(f"`{' '.join(map(str, error.cmd))}` failed. Its output above says why.")
