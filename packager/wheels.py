"""MailMind and its dependencies, as wheels for another system. uv fetches them and checks their hashes."""

import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

from packager import ROOT
from packager.notices import Notice, licence_texts
from packager.targets import OLDEST_MACOS, PYTHON, Target

RUNTIME_LOCK = ROOT / "packager/locks/runtime.txt"
WINE_LOCK = ROOT / "packager/locks/wine-tests.txt"
_LICENCE_FILE = re.compile(r"\.dist-info/licenses/|(^|/)(LICEN[CS]E|COPYING|NOTICE)[^/]*$")


def pin_wheels() -> None:
    options = ("--universal", "--upgrade", "--generate-hashes", "--no-header", "--no-annotate", "--only-binary=:all:")
    for lock, wanted in ((RUNTIME_LOCK, ["pyproject.toml"]), (WINE_LOCK, ["--group=wine"])):
        _uv("pip", "compile", *wanted, *options, f"--python-version={PYTHON}", f"--output-file={lock}")


def build_wheel(source: Path, directory: Path) -> Path:
    _uv("build", "--wheel", "--out-dir", directory, source)
    return next(directory.glob("mailmind-*.whl"))


def install_locked(target: Target, lock: Path, program: Path) -> None:
    _install(target, program, "--require-hashes", "--requirements", lock)


def install_wheel(target: Target, wheel: Path, program: Path) -> None:
    _install(target, program, wheel)


def wheel_notices(site_packages: Path) -> list[Notice]:
    return [wheel_notice(wheel) for wheel in importlib.metadata.distributions(path=[str(site_packages)])]


def wheel_notice(wheel: importlib.metadata.Distribution) -> Notice:
    about = wheel.metadata
    files = [Path(str(file.locate())) for file in wheel.files or () if _LICENCE_FILE.search(str(file))]
    # The older field may hold a whole text.
    named = [name for field in ("License-Expression", "License") for name in about.get_all(field, []) if len(name) < 80]
    return Notice(wheel.name, wheel.version, next(iter(named), "see its text"), licence_texts(files))


def _install(target: Target, program: Path, *what: str | Path) -> None:
    system = (f"--python-platform={target.wheel_platform}", f"--python-version={PYTHON}", "--only-binary=:all:")
    _uv("pip", "install", *system, "--no-deps", "--link-mode=copy", "--target", program / target.site_packages, *what)


def _uv(*words: str | Path) -> None:
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS, "UV_PYTHON": sys.executable}
    command = [sys.executable, "-m", "uv", "--quiet", *words]
    subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL, check=True)
