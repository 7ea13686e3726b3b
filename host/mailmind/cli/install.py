"""mailmind install, uninstall, doctor and addon"""

from pathlib import Path
from typing import Annotated

import typer

from mailmind.cli.options import AsJson, output_file
from mailmind.cli.output import say, say_json
from mailmind.install import doctor as checks
from mailmind.install.addon import add_to_profile, package_in, spare_package, write_addon
from mailmind.install.host import host_program, register_host, shake_hands
from mailmind.install.removal import owns_environment, remove_environment, remove_everything
from mailmind.install.thunderbird import find_profiles, find_thunderbird, sandbox
from mailmind.store.locations import data_directory, existing_stores

_BY_HAND = "open Add-ons and Themes, click the gear, choose Install Add-on From File, and pick"


def install(as_json: AsJson = False) -> None:
    """Connect MailMind to Thunderbird, for the current user. Run it again after an upgrade.

    Example: mailmind install
    """
    home = Path.home()
    shake_hands(host_program())
    manifest = register_host(home)
    package = spare_package()
    package.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_addon(package)
    # A profile that has the add-on must not keep an older one than the host.
    having = [profile for profile in find_profiles(home, only_default=False) if package_in(profile).exists()]
    profiles = list(dict.fromkeys(find_profiles(home) + having))
    for profile in profiles:
        add_to_profile(profile)
    if as_json:
        say_json({"manifest": str(manifest), "addon": str(package), "profiles": [str(p) for p in profiles]})
        return
    say(f"The host answers, and is registered in {manifest}")
    for profile in profiles:
        say(f"The add-on is in the profile {profile}")
    if kind := sandbox(find_thunderbird(), home):
        say(f"\nYour Thunderbird is a {kind}. {checks.SANDBOX_ADVICE[kind]}")
    if not profiles:
        say(f"\nOne step is left: in Thunderbird, {_BY_HAND} {package}")
    elif len(having) == len(profiles):
        say("\nRestart Thunderbird to finish. What MailMind has learned is kept.")
    else:
        say("\nOne step is left: restart Thunderbird, open Add-ons and Themes > Extensions and turn MailMind on.")
        say(f"For another profile, {_BY_HAND} {package}")


def uninstall(
    data: Annotated[bool, typer.Option("--data", help="Also erase all that was learned and typed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove MailMind from Thunderbird and from this account. Your mail is not touched.

    Example: mailmind uninstall --data
    """
    removed = [str(path) for path in remove_everything(Path.home(), data)]
    kept = str(data_directory()) if existing_stores() else None
    if as_json:
        say_json({"removed": removed, "kept": kept})
    else:
        say("\n".join(f"Removed {path}" for path in removed) or "Nothing was installed.")
        if kept:
            say(f"What MailMind has learned, and what you typed, stays in {kept}")
        if not owns_environment():
            say(
                "Remove the program the way it came, as with `pipx uninstall mailmind` or `uv tool uninstall mailmind`."
            )
    if owns_environment():
        remove_environment(Path.home())


def doctor(as_json: AsJson = False) -> None:
    """Check each link from Thunderbird to the store, and name the remedy for any that is broken.

    Example: mailmind doctor
    """
    failed = False
    for finding in checks.examine(Path.home()):
        failed |= finding.state == "fault"
        if as_json:
            say_json(finding)
        else:
            say(f"{'FAULT' if finding.state == 'fault' else finding.state:6} {finding.check:12} {finding.detail}")
            if finding.remedy:
                say(f"{'':19} {finding.remedy}")
    raise typer.Exit(failed)


def addon(
    file: Annotated[Path, typer.Argument(metavar="FILE.xpi", help="Where to write it.")],
    as_json: AsJson = False,
) -> None:
    """Write the add-on package.

    Example: mailmind addon mailmind.xpi
    """
    write_addon(output_file(file, ".xpi"))
    if as_json:
        say_json({"addon": str(file.absolute())})
    else:
        say(f"Written. In Thunderbird, {_BY_HAND} {file.absolute()}")
