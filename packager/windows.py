"""Wraps the program in an installer, with NSIS."""

import importlib.metadata
import json
import subprocess
from pathlib import Path

from packager import ROOT
from packager.notices import Notice
from packager.wheels import wheel_notice

MOST_BYTES = 60_000_000
_PREFIX = "setup_"


def write_installer(program: Path, version: str, file: Path) -> None:
    texts = program.with_name("texts.nsh")
    texts.write_text(_installer_texts(), "utf-8")
    size_kb = sum(path.stat().st_size for path in program.rglob("*")) // 1024
    defines = {"PROGRAM": program, "VERSION": version, "SIZE_KB": size_kb, "OUTPUT": file, "TEXTS": texts}
    options = ["-V2", "-WX", "-INPUTCHARSET", "UTF8", *(f"-D{name}={value}" for name, value in defines.items())]
    subprocess.run(["makensis", *options, ROOT / "installers/windows.nsi"], check=True)
    if file.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{file} has grown past {MOST_BYTES:,} bytes. Look for what a new dependency has brought.")


def installer_notices() -> list[Notice]:
    """The installer has code of NSIS in it, and the two commands are launchers from the library `installer`."""
    version, licence = (subprocess.check_output(["makensis", option], text=True) for option in ("-VERSION", "-LICENSE"))
    nsis = Notice("NSIS", version.strip(), "Zlib", (licence.strip(),))
    return [nsis, wheel_notice(importlib.metadata.distribution("installer"))]


def _installer_texts() -> str:
    """The installer speaks each language of the add-on that has `setup_language`, which is NSIS's name for it."""
    catalogues = {file.parent.name: _setup_texts(file) for file in sorted(ROOT.glob("extension/_locales/*/*.json"))}
    # The first is for all whose language is missing.
    english = catalogues.pop("en")
    lines = []
    for texts in [english, *(english | own for own in catalogues.values() if "setup_language" in own)]:
        language = texts["setup_language"]
        lines.append(f"!insertmacro MUI_LANGUAGE {language}")
        lines += [f'LangString {name} ${{LANG_{language.upper()}}} "{_escaped(text)}"' for name, text in texts.items()]
    return "\n".join(lines) + "\n"


def _setup_texts(file: Path) -> dict[str, str]:
    return {name: entry["message"] for name, entry in json.loads(file.read_bytes()).items() if name.startswith(_PREFIX)}


def _escaped(text: str) -> str:
    return text.replace("$", "$$").replace('"', '$\\"').replace("\n", "$\\r$\\n")
