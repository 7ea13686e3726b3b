"""Which store belongs to which Thunderbird profile.

The add-on's id is not enough. Thunderbird forgets it when the add-on is removed, and a copy of a profile has it too. So
each store also notes its profile's directory.
"""

import shutil
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mailmind.files import replacing
from mailmind.formats import FORMAT, Format
from mailmind.store.failures import explaining_failures
from mailmind.store.locations import stores
from mailmind.store.settings import Settings
from mailmind.store.typed import FILE_NAMES, TypedFile

_PREFIX = "profile-"
_LEFT_BEHIND = "left-behind"


@dataclass(frozen=True)
class Home:
    format: Format = FORMAT
    directory: str = ""


@dataclass(frozen=True)
class Caller:
    id: str
    directory: Path | None
    """None if it cannot be told, as under a Snap's portal."""
    addresses: Mapping[str, list[str]]
    """By account."""
    is_only_profile: bool = False


def profile_store(profile: str) -> Path:
    return stores() / f"{_PREFIX}{profile}"


def profile_of(store: Path) -> str:
    """The id that the add-on should give from now on."""
    return store.name.removeprefix(_PREFIX)


def find_store(caller: Caller) -> Path:
    with explaining_failures(stores()):
        store = _choose_store(caller)
        (store / _LEFT_BEHIND).unlink(missing_ok=True)
    return store


def note_home(store: Path, directory: Path | None) -> None:
    if directory:
        _home_file(store).change(lambda _: Home(directory=str(directory)))


def mark_left_behind() -> None:
    """The add-on is being removed from every profile, so no id will come back."""
    for directory in stores().glob(f"{_PREFIX}*"):
        (directory / _LEFT_BEHIND).touch(0o600)


def _choose_store(caller: Caller) -> Path:
    named = profile_store(caller.id)
    homes = {store: _home_file(store).value.directory for store in sorted(stores().glob(f"{_PREFIX}*"))}
    at_home = [store for store, home in homes.items() if home and _is_same(Path(home), caller.directory)]
    if named in homes:
        # A profile whose old directory has gone was moved.
        has_other_home = bool(homes[named]) and (Path(homes[named]) / "prefs.js").exists()
        is_copy = caller.directory and has_other_home and named not in at_home
        return (
            _with_choices_of(named, at_home[0] if at_home else profile_store(str(uuid.uuid4()))) if is_copy else named
        )
    if at_home:
        return at_home[0]
    # Release 0.1.0 noted no directory, and a profile may have moved while it had no add-on. Its accounts tell it.
    homeless = [store for store, home in homes.items() if not (home and (Path(home) / "prefs.js").exists())]
    alike = [store for store in homeless if _has_accounts(store, caller.addresses)]
    abandoned = [store for store in alike if caller.is_only_profile or (store / _LEFT_BEHIND).exists()]
    if abandoned:
        return max(abandoned, key=lambda store: store.stat().st_mtime)
    # It may be a copy's, which has not been started since the upgrade. What it excludes is excluded here too.
    return _with_choices_of(alike[0], named) if alike and caller.addresses else named


def _has_accounts(store: Path, addresses: Mapping[str, list[str]]) -> bool:
    """With no addresses to go by, any store may be the one."""
    stored = TypedFile(store, FILE_NAMES.settings, Settings).value.own_addresses
    return not addresses or all(set(its) <= set(addresses.get(account, ())) for account, its in stored.items())


def _with_choices_of(original: Path, store: Path) -> Path:
    """A copy of a profile has its original's folders, so it begins with what the user chose there."""
    store.mkdir(0o700, exist_ok=True)
    for name in FILE_NAMES:
        if (original / name).exists():
            with (original / name).open("rb") as source, replacing(store / name) as copy:
                shutil.copyfileobj(source, copy)
    return store


def _is_same(home: Path, directory: Path | None) -> bool:
    return directory is not None and home.exists() and home.samefile(directory)


def _home_file(store: Path) -> TypedFile[Home]:
    return TypedFile(store, "profile.json", Home)
