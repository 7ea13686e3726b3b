"""Packs the add-on, and reads what its manifest and the host's say."""

import json
import zipfile
from pathlib import Path
from typing import Any

from mailmind.bundle import BUNDLE, EXTENSION
from mailmind.files import replacing
from mailmind.store.locations import data_directory


def host_manifest() -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((BUNDLE / "manifest.json").read_bytes())
    return manifest


def addon_id(source: Path = EXTENSION) -> str:
    return str(json.loads((source / "manifest.json").read_bytes())["browser_specific_settings"]["gecko"]["id"])


def write_addon(file: Path, source: Path = EXTENSION) -> None:
    """The same source always gives the same bytes."""
    # A running Thunderbird holds the old package open, so it is replaced, not rewritten.
    with replacing(file) as stream, zipfile.ZipFile(stream, "w") as package:
        for path in sorted(source.rglob("*")):
            if path.is_file():
                entry = zipfile.ZipInfo(path.relative_to(source).as_posix())
                package.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def spare_package() -> Path:
    """For installing by hand in another profile."""
    return data_directory() / "mailmind.xpi"


def package_in(profile: Path, source: Path = EXTENSION) -> Path:
    return profile / "extensions" / f"{addon_id(source)}.xpi"


def add_to_profile(profile: Path, source: Path = EXTENSION) -> Path:
    package = package_in(profile, source)
    package.parent.mkdir(exist_ok=True)
    write_addon(package, source)
    return package
