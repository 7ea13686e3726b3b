"""Checks each link between Thunderbird and the store, and changes nothing."""

import json
import os
import re
import sqlite3
import sys
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mailmind import __version__
from mailmind.assistant import typed_files
from mailmind.errors import MailMindError
from mailmind.formats import FORMAT
from mailmind.install import thunderbird
from mailmind.install.addon import addon_id, host_manifest, package_in
from mailmind.install.flatpak import is_served
from mailmind.install.host import REINSTALL, registered_manifest, shake_hands
from mailmind.store.locations import data_directory, existing_stores

_INSTALL = "Run `mailmind install`."
_PORTAL = (
    "It reaches MailMind through the desktop's WebExtensions portal. Allow that when you are asked. If nothing asks, "
    "set widget.use-xdg-desktop-portal.native-messaging to 1 in Thunderbird's Config Editor. This is untested."
)
_INTO_SANDBOX = (
    "It cannot start programs outside its sandbox, and MailMind will not open the sandbox for you. Install MailMind "
    "from mailmind-linux.tar.gz, which puts the helper program inside."
)


@dataclass(frozen=True)
class Finding:
    check: str
    state: Literal["ok", "note", "fault"]
    detail: str
    remedy: str = ""


def examine(home: Path) -> Iterator[Finding]:
    yield from _thunderbird(home)
    yield from _host(home)
    yield from _addon(home)
    yield from _stores()


def _thunderbird(home: Path) -> Iterator[Finding]:
    program = thunderbird.find_thunderbird()
    version = program and thunderbird.major_version(program)
    if not version:
        found = f"{program} does not tell its version" if program else "It is in none of the usual places"
        remedy = f"Install version {thunderbird.OLDEST} or later, or set THUNDERBIRD to its path."
        yield Finding("thunderbird", "note", f"{found}.", remedy)
    elif version < thunderbird.OLDEST:
        remedy = f"Upgrade Thunderbird to {thunderbird.OLDEST} or later."
        yield Finding("thunderbird", "fault", f"Version {version} is too old.", remedy)
    else:
        yield Finding("thunderbird", "ok", f"Version {version}, {program}")
    if sandbox := sandbox_finding(program, home):
        yield sandbox
    elif program:
        yield Finding("packaging", "ok", "No sandbox")


def sandbox_finding(program: str | None, home: Path) -> Finding | None:
    kind = thunderbird.sandbox(program, home)
    if kind == "Snap":
        return Finding("packaging", "note", "Thunderbird is a Snap.", _PORTAL)
    if kind != "Flatpak":
        return None
    flatpaks = thunderbird.installed_flatpaks(home)
    if flatpaks and all(map(is_served, flatpaks)):
        return Finding("packaging", "ok", "Thunderbird is a Flatpak, and MailMind is registered in its sandbox.")
    return Finding("packaging", "fault", "Thunderbird is a Flatpak.", _INTO_SANDBOX)


def _host(home: Path) -> Iterator[Finding]:
    """Each link needs the one before it."""
    file = registered_manifest(home)
    try:
        manifest = json.loads(file.read_bytes())
        program = Path(manifest["path"])
    except FileNotFoundError:
        yield Finding("manifest", "fault", f"The host is not registered: {file} is missing.", _INSTALL)
        return
    except (OSError, ValueError, TypeError, KeyError):
        yield Finding("manifest", "fault", f"{file} cannot be read as a host manifest.", _INSTALL)
        return
    wanted = host_manifest()
    wrong = [field for field in ("name", "type", "allowed_extensions") if manifest.get(field) != wanted[field]]
    if wrong or not program.is_absolute():
        yield Finding("manifest", "fault", f"{file} has a wrong {(wrong or ['path'])[0]}.", _INSTALL)
        return
    yield Finding("manifest", "ok", str(file))

    if not program.is_file():
        yield Finding("program", "fault", f"The manifest names {program}, which does not exist.", _INSTALL)
    elif not os.access(program, os.X_OK | os.R_OK):
        yield Finding("program", "fault", f"{program} is not executable.", REINSTALL)
    elif (interpreter := _interpreter(program)) and not os.access(interpreter, os.X_OK):
        detail = f"The host's Python, {interpreter}, is missing, as after a system upgrade."
        yield Finding("interpreter", "fault", detail, REINSTALL)
    else:
        yield Finding("interpreter", "ok", str(interpreter or program))
        try:
            version = shake_hands(program)
        except MailMindError as error:
            yield Finding("handshake", "fault", str(error).removesuffix(f" {REINSTALL}"), REINSTALL)
            return
        if version == __version__:
            yield Finding("handshake", "ok", f"The host answers as version {version}")
        else:
            yield Finding("handshake", "fault", f"The host is version {version}, and not {__version__}.", _INSTALL)


def _interpreter(program: Path) -> Path | None:
    if sys.platform == "win32":
        return None
    with program.open("rb") as stream:
        # For a path with spaces, pip has the shell start Python.
        named = re.match(rb"""#!/bin/sh\n'''exec' (?:"([^"]+)"|'([^']+)' |(\S+))|#! ?(\S+)""", stream.read(5000))
    return Path(os.fsdecode(named[named.lastindex or 0])) if named else None


def _addon(home: Path) -> Iterator[Finding]:
    profiles = thunderbird.find_profiles(home)
    if not profiles:
        yield Finding(
            "add-on", "note", "Thunderbird has no profile yet.", "Start it once, then run `mailmind install`."
        )
    for profile in profiles:
        try:
            with zipfile.ZipFile(package_in(profile)) as package:
                version = json.loads(package.read("manifest.json"))["version"]
        except (OSError, zipfile.BadZipFile, KeyError, ValueError):
            yield Finding("add-on", "fault", f"It is missing from the profile {profile}, or damaged.", _INSTALL)
            continue
        turn_on = "open Add-ons and Themes > Extensions and turn MailMind on."
        if version != __version__:
            detail = f"It is version {version} in {profile}, and the host is {__version__}."
            yield Finding("add-on", "fault", detail, f"{_INSTALL} Then restart Thunderbird.")
        elif (is_on := _is_on(profile)) is None:
            yield Finding("add-on", "note", f"Thunderbird has not seen it in {profile} yet.", f"Restart it, {turn_on}")
        elif is_on:
            yield Finding("add-on", "ok", f"Turned on in {profile}")
        else:
            yield Finding("add-on", "fault", f"It is turned off in {profile}.", f"In Thunderbird, {turn_on}")


def _is_on(profile: Path) -> bool | None:
    try:
        known = json.loads((profile / "extensions.json").read_bytes())["addons"]
        return next(bool(addon["active"]) for addon in known if addon["id"] == addon_id())
    except (OSError, ValueError, KeyError, TypeError, StopIteration):
        return None


def _stores() -> Iterator[Finding]:
    place = next(path for path in (data_directory(), *data_directory().parents) if os.path.exists(path))  # noqa: PTH110
    if not place.is_dir() or not os.access(place, os.W_OK | os.X_OK):
        remedy = "Make it a directory that you may write in, or set MAILMIND_HOME to another."
        yield Finding("store", "fault", f"{place} cannot be written.", remedy)
    elif not existing_stores():
        yield Finding("store", "ok", f"Nothing learned yet, in {data_directory()}")
    else:
        yield from map(_store, existing_stores())


def _store(directory: Path) -> Finding:
    file = directory / "mail.sqlite"
    if not all(os.access(path, os.W_OK) for path in (directory, file) if path.exists()):
        return Finding("store", "fault", f"{directory} cannot be written.", "Give yourself write permission there.")
    try:
        typed_files(directory)
    except MailMindError as error:
        return Finding("store", "fault", str(error))
    damaged = f"{file} is damaged.", "Restart Thunderbird or train again. It is then learned anew."
    if not file.exists():
        return Finding("store", "ok", f"Nothing learned yet, in {directory}")
    try:
        with closing(sqlite3.connect(file)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                return Finding("store", "fault", f"A newer release wrote {file}.", "Upgrade MailMind.")
            if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                # MailMind itself notices only when it comes upon the damaged page.
                return Finding("store", "fault", damaged[0], "Close Thunderbird and move that file away.")
            (count,) = database.execute("SELECT count(*) FROM messages").fetchone()
    except sqlite3.DatabaseError:
        return Finding("store", "fault", *damaged)
    return Finding("store", "ok", f"{count:,} messages in {directory}")
