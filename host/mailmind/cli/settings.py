"""mailmind settings"""

from dataclasses import replace
from typing import Annotated

import typer

from mailmind.cli.options import AsJson, open_assistant
from mailmind.cli.output import say, say_json, warn
from mailmind.folders.network.design import NAME_HELP, Design
from mailmind.store.settings import Settings


def settings(
    network: Annotated[str | None, typer.Option(metavar="NAME", help=f"The address network: {NAME_HELP}.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="FOLDER", help="Never read it, and erase what was learned from it.")
    ] = None,
    include: Annotated[list[str] | None, typer.Option(metavar="FOLDER", help="Undo --exclude.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the command line's settings. Thunderbird's are on the add-on's page.

    Example: mailmind settings --exclude Private/Health
    """
    try:
        design = None if network is None else Design.named(network)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--network") from None

    def changed(old: Settings) -> Settings:
        excluded = dict.fromkeys([*old.excluded, *(path.strip("/") for path in exclude or ())])
        included = {path.strip("/") for path in include or ()}
        return replace(old, network=design or old.network, excluded=tuple(p for p in excluded if p not in included))

    changing = bool(design or exclude or include)
    with open_assistant(to_change=changing) as assistant:
        if changing:
            for path in exclude or ():
                if not any(f"{f.key}/".startswith(f"{path.strip('/')}/") for f in assistant.filing.store.status()):
                    warn(f"No folder {path} is known now. Check its spelling: it counts from the next training on.")
            assistant.settings.change(changed)
            assistant.filing.drop_excluded()
            assistant.settle()
        now = assistant.settings.value
    if as_json:
        say_json({"network": now.network.name, "excluded": now.excluded})
    else:
        say(f"Address network: {now.network.name}\nExcluded: {', '.join(now.excluded) or 'nothing'}")
