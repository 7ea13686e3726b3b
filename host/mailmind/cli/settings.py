"""mailmind settings"""

from contextlib import closing
from typing import Annotated

import typer

from mailmind.assistant import Assistant
from mailmind.cli.options import AsJson
from mailmind.cli.output import say, say_json
from mailmind.folders.network.design import NAME_HELP, Design
from mailmind.store.locations import command_line_store


def settings(
    network: Annotated[str | None, typer.Option(metavar="NAME", help=f"The address network: {NAME_HELP}.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the command line's settings. Thunderbird's are on the add-on's page.

    Example: mailmind settings --network binary+two-layers
    """
    try:
        design = None if network is None else Design.named(network)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--network") from None
    with closing(Assistant(command_line_store())) as assistant:
        if design:
            assistant.set_network_design(design)
            assistant.settle()
        if as_json:
            say_json({"network": assistant.network_design.name})
        else:
            say(f"Address network: {assistant.network_design.name}")
