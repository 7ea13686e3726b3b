"""mailmind export, import and erase"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from mailmind.assistant.backup import MAX_BYTES, export_backup, import_backup
from mailmind.cli.options import AsJson, InThunderbird, open_assistant, output_file
from mailmind.cli.output import report
from mailmind.files import read_limited, replacing
from mailmind.store.erasing import erase_everything

BackupFile = Annotated[Path, typer.Argument(metavar="FILE.json")]


def export(file: BackupFile, thunderbird: InThunderbird = False, as_json: AsJson = False) -> None:
    """Save what you have typed: settings, confirmed people, classes and words.

    Example: mailmind export mailmind.json --thunderbird
    """
    with open_assistant(thunderbird) as assistant, replacing(output_file(file, ".json")) as stream:
        stream.write(export_backup(assistant))
    report(as_json, {"file": str(file.absolute())}, f"Written: {file}")


def import_(file: BackupFile, thunderbird: InThunderbird = False, as_json: AsJson = False) -> None:
    """Add what `mailmind export` saved to what is here.

    Example: mailmind import mailmind.json
    """
    with open_assistant(thunderbird, to_change=True) as assistant:
        import_backup(assistant, file, read_limited(file, MAX_BYTES))
        if not thunderbird:
            assistant.folders.note_marks()
        assistant.folders.drop_excluded()
        assistant.settle()
    report(as_json, {"file": str(file.absolute())}, f"Imported: {file}")


def erase(yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False, as_json: AsJson = False) -> None:
    """Erase all that MailMind has learned and all that you have typed, in every profile. Your mail is not touched.

    Example: mailmind erase --yes
    """
    if not yes:
        if not sys.stdin.isatty():
            raise typer.BadParameter("there is no terminal to ask on, so say --yes")
        typer.confirm("Erase everything, confirmed relationships and settings included?", abort=True)
    count = erase_everything()
    report(as_json, {"stores": count}, f"Stores erased: {count}.")
