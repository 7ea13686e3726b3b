"""Arguments that several commands take, and the store that they choose."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from mailmind.assistant import Assistant
from mailmind.store.locations import command_line_store, thunderbird_store

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]
Mailbox = Annotated[
    Path,
    typer.Argument(
        metavar="PATH", help="A Thunderbird profile, an mbox, or a directory of mboxes, Maildirs or .eml files."
    ),
]
Me = Annotated[list[str] | None, typer.Option(metavar="ADDRESS", help="An address of your own. May be repeated.")]
InThunderbird = Annotated[
    bool, typer.Option("--thunderbird", help="Use the add-on's store. To change it, close Thunderbird first.")
]


def open_assistant(thunderbird: bool = False, to_change: bool = False) -> closing[Assistant]:
    assistant = Assistant(thunderbird_store() if thunderbird else command_line_store(), to_change)
    assistant.filing.catch_up()
    return closing(assistant)


def output_file(file: Path, suffix: str) -> Path:
    # A slip must not overwrite a mailbox.
    if file.suffix.lower() != suffix:
        raise typer.BadParameter(f"the name must end in {suffix}, as in mailmind{suffix}")
    file.parent.mkdir(parents=True, exist_ok=True)
    return file
