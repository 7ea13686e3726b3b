"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]
Mailbox = Annotated[
    Path, typer.Argument(metavar="PATH", help="A directory of mbox files, Maildirs or folders of .eml files.")
]
Me = Annotated[list[str] | None, typer.Option(metavar="ADDRESS", help="An address of your own. May be repeated.")]
