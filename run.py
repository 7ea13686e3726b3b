#!/usr/bin/env python3
"""Sets MailMind up from this checkout. It needs nothing but Python 3.11 or later.

python3 run.py demo                open Thunderbird with MailMind on an invented mailbox
python3 run.py install             install MailMind for daily use, or upgrade it
python3 run.py test                install what the tests need, then run linters, type checkers and tests
python3 run.py package [SYSTEM]    build the downloads for windows, linux or macos into dist/, on Linux
python3 run.py trials              install, upgrade and remove the downloads in dist/, as users would
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
WINDOWS = sys.platform == "win32"
# installers/install.ps1 tries the next Python after this status.
UNSUITABLE_PYTHON = 3
# Of the tests in Thunderbird. More failures than this are no accident.
MOST_REPEATED = 6

# Each program that is needed, and the Debian package that has it.
TEST_PROGRAMS = {
    "thunderbird": "thunderbird",
    "/usr/lib/dovecot/imap": "dovecot-imapd",
    "Xvfb": "xvfb",
    "xdotool": "xdotool",
    "import": "imagemagick",
    "npm": "npm",
    "git": "git",
    "wine": "wine",
    "/usr/lib/wine/wine64": "wine64",
    # Without it, Wine now and then finds an address taken that a program needs, and fails to start it.
    "/usr/lib/wine/wine64-preloader": "wine64-preloader",
    "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64",
}
WINDOWS_PACKAGE_PROGRAMS = {"makensis": "nsis"}
TRIAL_PROGRAMS = TEST_PROGRAMS | WINDOWS_PACKAGE_PROGRAMS | {"bwrap": "bubblewrap", "flatpak": "flatpak"}


def run(*command: object) -> None:
    words = [str(word) for word in command]
    if code := subprocess.run(words, cwd=ROOT).returncode:
        sys.exit(f"`{' '.join(words)}` failed with status {code}. Its output above says why.")


def environment(directory: Path, *requirement: str) -> Path:
    """Makes a virtual environment with MailMind in it, and returns the directory of its programs."""
    programs = directory / ("Scripts" if WINDOWS else "bin")
    print(f"Setting up {directory}", file=sys.stderr)
    python = shutil.which("python", path=programs)
    if not python or subprocess.run([python, "-m", "pip", "--version"], capture_output=True).returncode:
        make_environment(directory)
    run(programs / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirement)
    return programs


def make_environment(directory: Path) -> None:
    if not subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        run(sys.executable, "-m", "venv", "--clear", directory)
        return
    # Debian and Ubuntu leave pip out of Python, and adding it there takes an administrator. A wheel of pip can run.
    run(sys.executable, "-m", "venv", "--clear", "--without-pip", directory)
    with tempfile.TemporaryDirectory() as scratch:
        wheel = download_pip(Path(scratch))
        run(directory / "bin" / "python", wheel / "pip", "install", "--quiet", "--no-index", wheel)


def download_pip(directory: Path) -> Path:
    """The system's own wheel of pip. Downloading and unpacking a package takes no administrator."""
    if shutil.which("apt-get"):
        subprocess.run(["apt-get", "download", "-qq", "python3-pip-whl"], cwd=directory)
    for package in directory.glob("*.deb"):
        run("dpkg-deb", "--extract", package, directory)
    wheel = next(directory.rglob("pip-*.whl"), None)
    if not wheel:
        sys.exit("This Python cannot install packages. Have python3-venv installed, or install with uv or pipx.")
    return wheel


def install_missing(programs: dict[str, str]) -> None:
    packages = [package for program, package in programs.items() if not shutil.which(program)]
    if not packages:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Install your system's equivalents of these Debian packages, then try again: {' '.join(packages)}")
    print(f"Installing Debian packages: {' '.join(packages)}", file=sys.stderr)
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    run(*apt, "update")
    run(*apt, "install", "--yes", "--no-install-recommends", *packages)


def demo(*options: str) -> None:
    run(environment(ROOT / ".venv", "--editable", ".") / "mailmind", "demo", *options)


def install(*options: str) -> None:
    sys.path.insert(0, str(ROOT / "host"))
    from mailmind.install import places

    if places.is_store_python():
        print(places.STORE_PYTHON, file=sys.stderr)
        sys.exit(UNSUITABLE_PYTHON)
    directory = places.program_directory(Path.home())
    command = environment(directory, ".") / "mailmind"
    (directory / places.MARK).touch()
    run(command, "install", *options)
    if not shutil.which("mailmind"):
        place = command if WINDOWS else places.command_link(Path.home())
        print(f"To use the `mailmind` command, add {place.parent} to your PATH.")


def package(*options: str) -> None:
    if sys.platform != "linux":
        sys.exit("The packages for all systems are built on Linux. Run this there, or let the release workflow do it.")
    if "windows" in options or not any(option.startswith(("linux", "macos", "--pin")) for option in options):
        install_missing(WINDOWS_PACKAGE_PROGRAMS)
    run(environment(ROOT / ".venv", "--editable", ".[package]") / "python", "-m", "packager", *options)


def trials(*pytest_options: str) -> None:
    install_missing(TRIAL_PROGRAMS)
    run(environment(ROOT / ".venv", "--editable", ".[test]") / "pytest", "tests/packages", *pytest_options)


def test(*pytest_options: str) -> None:
    # apt mostly waits for the network and the disk, and the Python side needs nothing of it.
    with ThreadPoolExecutor() as background:
        installing = background.submit(install_missing, TEST_PROGRAMS)
        programs = environment(ROOT / ".venv", "--editable", ".[test]")
        run(programs / "ruff", "check")
        run(programs / "ruff", "format", "--check")
        run(programs / "mypy")
        installing.result()
    run("npm", "ci", "--no-audit", "--no-fund")
    run("npx", "--no-install", "eslint", ".")
    run("npx", "--no-install", "prettier", "--check", "extension", "types", "tests/node")
    run("npx", "--no-install", "tsc")
    run("node", "--test", *sorted(ROOT.glob("tests/node/*.test.js")))
    run_pytest(programs / "pytest", *pytest_options)


def run_pytest(pytest: Path, *options: str) -> None:
    failures = ROOT / ".pytest_cache/v/cache/lastfailed"
    failures.unlink(missing_ok=True)
    # Tests in Thunderbird often wait, so a third process keeps two cores busy. Those of a file may share their setup.
    in_parallel = ("--numprocesses=3", "--dist=loadfile", "--no-loadscope-reorder")
    if not subprocess.run([pytest, *in_parallel, *options], cwd=ROOT).returncode:
        return
    failed = list(json.loads(failures.read_bytes())) if failures.exists() else []
    if not 0 < len(failed) <= MOST_REPEATED or not all(name.startswith("tests/addon/") for name in failed):
        sys.exit("Tests have failed. The output above says why.")
    print("Real keys and clicks can miss on a busy machine, so the failed tests run once more, alone.", file=sys.stderr)
    run(pytest, *failed)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is run by whichever Python the user has
        sys.exit(f"MailMind needs Python 3.11 or later, and this is {sys.version.split()[0]}. Run it with a newer one.")
    commands = {command.__name__: command for command in (demo, install, test, package, trials)}
    command = commands.get("".join(sys.argv[1:2]))
    if not command:
        sys.exit(__doc__)
    try:
        command(*sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}. Check that it exists and that you may use it, then try again.")


if __name__ == "__main__":
    main()
