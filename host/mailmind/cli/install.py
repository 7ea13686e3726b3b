"""mailmind install, uninstall, doctor and addon"""

from pathlib import Path
from typing import Annotated

import typer

from mailmind.cli.options import AsJson, output_file
from mailmind.cli.output import say, say_json
from mailmind.install import doctor as checks
from mailmind.install.addon import write_addon
from mailmind.install.connecting import connect
from mailmind.install.places import owns_program
from mailmind.install.removal import addons_left, remove_everything, remove_program
from mailmind.install.thunderbird import find_thunderbird
from mailmind.store.locations import existing_stores

_BY_HAND = "open Add-ons and Themes, click the gear, choose Install Add-on From File, and pick"


def install(as_json: AsJson = False) -> None:
    """Connect MailMind to Thunderbird, for the current user. Run it again after an upgrade.

    Example: mailmind install
    """
    connected = connect(Path.home())
    if as_json:
        say_json(connected)
        return
    say(f"The host answers, and is registered in {connected.manifest}")
    for profile in connected.profiles:
        say(f"The add-on is in the profile {profile}")
    if sandbox := checks.sandbox_finding(find_thunderbird(), Path.home()):
        say(f"\n{sandbox.detail} {sandbox.remedy}".rstrip())
    if connected.next_step == "add-by-hand":
        say(f"\nOne step is left: in Thunderbird, {_BY_HAND} {connected.addon}")
    elif connected.next_step == "restart":
        say("\nRestart Thunderbird to finish. What MailMind has learned is kept.")
    else:
        say("\nOne step is left: restart Thunderbird, open Add-ons and Themes > Extensions and turn MailMind on.")
        say(f"For another profile, {_BY_HAND} {connected.addon}")


def uninstall(
    data: Annotated[bool, typer.Option("--data", help="Also erase all that was learned and typed.")] = False,
    as_json: AsJson = False,
    # For the Windows uninstaller, which removes the program itself.
    keep_program: Annotated[bool, typer.Option("--keep-program", hidden=True)] = False,
) -> None:
    """Remove MailMind from Thunderbird and from this account. Your mail is not touched.

    Example: mailmind uninstall --data
    """
    removed = [str(path) for path in remove_everything(Path.home(), data)]
    kept = next((str(store.parents[1]) for store in existing_stores()), None)
    if as_json:
        say_json({"removed": removed, "kept": kept})
    else:
        say("\n".join(f"Removed {path}" for path in removed) or "Nothing was installed.")
        for package in addons_left(Path.home()):
            say(f"Thunderbird has {package} open. It is removed when you next sign in to Windows, at the latest.")
        if kept:
            say(f"What MailMind has learned, and what you typed, stays in {kept}")
        if not owns_program():
            say(
                "Remove the program the way it came, as with `pipx uninstall mailmind` or `uv tool uninstall mailmind`."
            )
    if owns_program() and not keep_program:
        remove_program(Path.home())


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
