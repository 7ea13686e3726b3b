"""The entry point: gathers the commands, and turns failures into one line of advice."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from mailmind import __version__
from mailmind.cli import words
from mailmind.cli.data import erase, export, import_
from mailmind.cli.demo import demo
from mailmind.cli.evaluate import evaluate
from mailmind.cli.groups import groups
from mailmind.cli.install import addon, doctor, install, uninstall
from mailmind.cli.output import say, warn
from mailmind.cli.people import classes, confirm, join, people
from mailmind.cli.settings import settings
from mailmind.cli.suggest import explain, suggest
from mailmind.cli.train import folders, train
from mailmind.errors import MailMindError

# Typer's own tracebacks would print local variables, and so mail.
app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
_COMMANDS: tuple[Callable[..., None], ...] = (
    *(install, uninstall, doctor, addon, demo),
    *(folders, train, suggest, explain, groups, evaluate),
    *(people, confirm, join, classes),
    *(settings, export, import_, erase),
)
for command in _COMMANDS:
    app.command(command.__name__.rstrip("_"))(command)
app.add_typer(words.app, name="words")


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"MailMind {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """MailMind learns how you file mail, on your own machine."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal with a narrow encoding must not fail on a subject.
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except MailMindError as error:
        warn(str(error))
        sys.exit(1)
    except OSError as error:
        warn(f"{error.filename or 'mailmind'}: {error.strerror}. Check the path and its permissions, then try again.")
        sys.exit(1)
