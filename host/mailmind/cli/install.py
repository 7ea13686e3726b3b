"""mailmind install and mailmind addon"""

from pathlib import Path
from typing import Annotated

import typer

from mailmind.cli.options import AsJson, output_file
from mailmind.cli.output import say, say_json
from mailmind.install.addon import add_to_profile, write_addon
from mailmind.install.thunderbird import default_profiles
from mailmind.store.locations import data_directory

_BY_HAND = "open Add-ons and Themes, click the gear, choose Install Add-on From File, and pick"


def install(as_json: AsJson = False) -> None:
    """Connect MailMind to Thunderbird, for the current user. It is safe to run again."""
    # Imported here, because pydantic would slow every other command's start.
    from mailmind.install.host import check_host, register_host

    check_host()
    manifest = register_host(Path.home())
    package = data_directory() / "mailmind.xpi"
    package.parent.mkdir(0o700, parents=True, exist_ok=True)
    write_addon(package)
    profiles = default_profiles(Path.home())
    for profile in profiles:
        add_to_profile(profile)
    if as_json:
        say_json({"manifest": str(manifest), "addon": str(package), "profiles": [str(p) for p in profiles]})
        return
    say(f"The host answers, and is registered in {manifest}")
    for profile in profiles:
        say(f"The add-on is in the profile {profile}")
    if profiles:
        say("\nNow restart Thunderbird. The first time, open Add-ons and Themes > Extensions and turn MailMind on.")
        say(f"For another profile, {_BY_HAND} {package}")
    else:
        say(f"\nOne step is left: in Thunderbird, {_BY_HAND} {package}")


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
