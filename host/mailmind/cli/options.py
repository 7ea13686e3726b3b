"""Arguments that several commands take, and the store that they choose."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from mailmind.assistant import Assistant, typed_files
from mailmind.assistant.register import Register
from mailmind.choosing import Mailbox
from mailmind.cli.output import warn
from mailmind.store.locations import command_line_store, thunderbird_store

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]
MailPath = Annotated[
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
    assistant.learning.catch_up()
    return closing(assistant)


def open_mailbox(path: Path) -> Mailbox:
    """With the exclusions and roles that were set on the command line."""
    settings, _, _, landmarks = typed_files(command_line_store())
    return Mailbox(path, Register(settings, landmarks))


def warn_of_doubts(mailbox: Mailbox) -> None:
    """Call it once the mail has been read."""
    for key, excluded in mailbox.register.questions().items():
        warn(
            f"{key} is not read, because it may be the excluded folder {excluded} under a new name. "
            "Say which with `mailmind settings --include FOLDER` or `--exclude FOLDER`."
        )
    if stale := [folder.key for folder in mailbox.folders if folder.may_hold_moved_mail]:
        warn(
            f"Mail that you have moved or deleted may have been read in {', '.join(stale)}. The file of an IMAP folder "
            "is only a cache, and its index (.msf) is missing. Open and compact it in Thunderbird, then try again."
        )


def output_file(file: Path, suffix: str) -> Path:
    # A slip must not overwrite a mailbox.
    if file.suffix.lower() != suffix:
        raise typer.BadParameter(f"the name must end in {suffix}, as in mailmind{suffix}")
    file.parent.mkdir(parents=True, exist_ok=True)
    return file
