"""Connects the installed program to Thunderbird."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mailmind.errors import Code, MailMindError
from mailmind.install.addon import add_to_profile, package_in, spare_package, write_addon
from mailmind.install.flatpak import serve_flatpak
from mailmind.install.host import host_program, register_host, shake_hands
from mailmind.install.places import STORE_PYTHON, is_package, is_store_python, owns_program
from mailmind.install.program import link_command, remove_scripted_program
from mailmind.install.thunderbird import find_profiles, installed_flatpaks

NextStep = Literal["add-by-hand", "turn-on", "restart"]


@dataclass(frozen=True)
class Connected:
    # It comes first, because mailmind-setup.exe sees only the beginning of the JSON.
    next_step: NextStep
    manifest: str
    addon: str
    profiles: list[str]


def connect(home: Path) -> Connected:
    if is_store_python():
        raise MailMindError(Code.INSTALL_FAILED, STORE_PYTHON)
    shake_hands(host_program())
    manifest = register_host(home)
    if is_package():
        remove_scripted_program(home)
    if owns_program():
        link_command(home)
    spare = spare_package()
    spare.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_addon(spare)
    # A profile that has the add-on must not keep an older one than the host.
    having = [profile for profile in find_profiles(home, only_default=False) if package_in(profile).exists()]
    profiles = list(dict.fromkeys(find_profiles(home) + having))
    _add_to_profiles(profiles)
    if is_package():
        for flatpak_home in installed_flatpaks(home):
            serve_flatpak(flatpak_home)
    step: NextStep = "add-by-hand" if not profiles else "restart" if len(having) == len(profiles) else "turn-on"
    return Connected(step, str(manifest), str(spare), [str(profile) for profile in profiles])


def _add_to_profiles(profiles: list[Path]) -> None:
    if sys.platform != "win32":
        for profile in profiles:
            add_to_profile(profile)
        return
    from mailmind.install import postponed

    held = [profile for profile in profiles if postponed.is_held(package_in(profile))]
    for profile in profiles:
        postponed.cancel_removal(package_in(profile))
        if profile not in held:
            add_to_profile(profile)
    if any(package_in(profile).read_bytes() != spare_package().read_bytes() for profile in held):
        postponed.postpone_upgrade()
