"""mailmind settings"""

import unicodedata
from dataclasses import replace
from typing import Annotated, get_args

import typer

from mailmind.assistant import Assistant
from mailmind.cli.options import AsJson, open_assistant
from mailmind.cli.output import say, say_json, warn
from mailmind.filing.folder import Folder
from mailmind.filing.roles import Role
from mailmind.ranking.network.design import NAME_HELP, Design
from mailmind.store.settings import Settings

_ROLES: dict[str, Role | None] = {role: role for role in get_args(Role)} | {"auto": None}


def settings(
    network: Annotated[str | None, typer.Option(metavar="NAME", help=f"The address network: {NAME_HELP}.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="FOLDER", help="Never read it, and erase what was learned from it.")
    ] = None,
    include: Annotated[list[str] | None, typer.Option(metavar="FOLDER", help="Undo --exclude.")] = None,
    role: Annotated[
        tuple[str, str] | None, typer.Option(metavar="FOLDER ROLE", help=f"One of {', '.join(_ROLES)}.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the command line's settings. Thunderbird's are on the add-on's page.

    Example: mailmind settings --exclude Private/Health
    """
    try:
        design = None if network is None else Design.named(network)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--network") from None
    if role and role[1].lower() not in _ROLES:
        raise typer.BadParameter(f"the role must be one of {', '.join(_ROLES)}", param_hint="--role")
    excluded, included = list(map(_as_key, exclude or ())), list(map(_as_key, include or ()))
    roles = {_as_key(role[0]): _ROLES[role[1].lower()]} if role else {}

    def changed(old: Settings) -> Settings:
        return replace(
            old,
            network=design or old.network,
            excluded=tuple(key for key in dict.fromkeys([*old.excluded, *excluded]) if key not in included),
            roles={key: its for key, its in (old.roles | roles).items() if its},
        )

    changing = bool(design or exclude or include or role)
    with open_assistant(to_change=changing) as assistant:
        if changing:
            for key in excluded:
                _warn_if_unknown(assistant, key)
            assistant.settings.change(changed)
            assistant.register.answer([*excluded, *included])
            assistant.folders.note_marks()
            assistant.folders.drop_excluded()
            assistant.settle()
        now = assistant.settings.value
    if as_json:
        say_json({"network": now.network.name, "excluded": now.excluded, "roles": now.roles})
        return
    say(f"Address network: {now.network.name}\nExcluded: {', '.join(now.excluded) or 'nothing'}")
    for key, its in now.roles.items():
        say(f"Role of {key}: {its}")


def _as_key(typed: str) -> str:
    return unicodedata.normalize("NFC", typed).strip("/")


def _warn_if_unknown(assistant: Assistant, key: str) -> None:
    alone = Settings(excluded=(key,))
    if not any(alone.exclusion_of(Folder(f.key, f.path, f.account)) for f in assistant.folders.status()):
        warn(f"No folder {key} has been learned. Check its spelling: it counts from the next training on.")
