"""Python itself, from conda-forge. Its builds find their libraries by relative paths, so they run from anywhere."""

import asyncio
import json
import shutil
import tempfile
from pathlib import Path
from typing import cast

from rattler import BuildString, Channel, Client, GenericVirtualPackage, PackageName, Subdir, Version, solve
from rattler.package_streaming import download_and_extract
from rattler.platform.subdir import SubdirLiteral

from packager import ROOT
from packager.notices import Notice, licence_texts
from packager.targets import OLDEST_GLIBC, OLDEST_MACOS, PYTHON, TARGETS, Target

LOCK = ROOT / "packager/locks/python.json"
_CHANNEL = "conda-forge"
# MailMind has no windows, prompts or network, and compiles nothing. What is not shipped needs no security updates.
_UNUSED_PACKAGES = {
    *("tk", "readline", "ncurses", "openssl", "ca-certificates", "tzdata", "pip", "python_abi"),
    *("ld_impl_linux-64", "zstd", "libgomp", "_openmp_mutex", "vc", "vcomp14"),
    # The program `python` is linked statically, and every Linux has libgcc.
    *("libpython", "libgcc"),
}
# The parts of the standard library that need those, or that are for developers.
_UNUSED_MODULES = (
    *("_tkinter.*", "readline.*", "_curses*", "_ssl.*", "_hashlib.*", "_test*", "_ctypes_test.*", "xx*"),
    *("tkinter", "idlelib", "turtledemo", "ensurepip", "test", "config-3*"),
)


def pin_interpreters() -> None:
    pins = {target.name: asyncio.run(_newest(target)) for target in TARGETS}
    LOCK.write_text(json.dumps(pins, indent=2) + "\n", "utf-8")


async def _newest(target: Target) -> dict[str, str]:
    """The SHA-256 of each file, by its path in the channel."""
    oldest = {"linux": {"__glibc": OLDEST_GLIBC, "__unix": "0"}, "macos": {"__osx": OLDEST_MACOS, "__unix": "0"}}
    system = oldest.get(target.system, {"__win": "10"})
    records = await solve(
        [_CHANNEL],
        # The build without the global lock has a `t` at the end, and other wheels.
        [f"python {PYTHON}.* *_cp{PYTHON.replace('.', '')}"],
        platforms=[Subdir(cast(SubdirLiteral, target.conda_platform)), Subdir("noarch")],
        virtual_packages=[
            GenericVirtualPackage(PackageName(name), Version(version), BuildString("0"))
            for name, version in system.items()
        ],
    )
    used = [record for record in records if record.name.normalized not in _UNUSED_PACKAGES]
    return dict(sorted((f"{record.subdir}/{record.file_name}", (record.sha256 or b"").hex()) for record in used))


def unpack_interpreter(target: Target, program: Path) -> list[Notice]:
    pins: dict[str, str] = json.loads(LOCK.read_bytes())[target.name]
    notices = []
    with tempfile.TemporaryDirectory() as scratch:
        for package in asyncio.run(_download(pins, Path(scratch))):
            about = json.loads((package / "info/index.json").read_bytes())
            texts = licence_texts((package / "info/licenses").rglob("*"))
            notices.append(Notice(about["name"], about["version"], about["license"], texts))
            shutil.rmtree(package / "info")
            shutil.copytree(package, program, symlinks=True, dirs_exist_ok=True)
    _trim(target, program)
    return notices


async def _download(pins: dict[str, str], directory: Path) -> list[Path]:
    client, channel = Client(), Channel(_CHANNEL).base_url.rstrip("/")
    places = {file: directory / Path(file).name for file in pins}
    await asyncio.gather(
        *(download_and_extract(client, f"{channel}/{file}", places[file], bytes.fromhex(pins[file])) for file in pins)
    )
    return list(places.values())


def _trim(target: Target, program: Path) -> None:
    """Takes out what only building and developing need. No binary is changed, so signatures stay valid."""
    library = program / target.library
    places = (library, library / "lib-dynload", program / "DLLs")
    unused = [path for place in places for pattern in _UNUSED_MODULES for path in place.glob(pattern)]
    unused += [path for pattern in ("*.a", "*.pdb", "__pycache__") for path in program.rglob(pattern)]
    if target.system == "windows":
        # Windows looks beside the program first. conda's own place is found only through a changed PATH.
        for file in program.glob("Library/bin/*.dll"):
            file.replace(program / file.name)
        unused += [program / name for name in ("Library", "Scripts", "Tools", "include", "libs", "vcamp140.dll")]
    else:
        unused += [path for path in program.iterdir() if path.name not in ("bin", "lib")]
        unused += [path for path in program.glob("bin/*") if path.name != f"python{PYTHON}"]
        unused += [program / "lib" / name for name in ("pkgconfig", "cmake", f"libpython{PYTHON}.dylib")]
    for path in unused:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
