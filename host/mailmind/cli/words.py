"""mailmind words"""

import math
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mailmind.assistant.word_scores import MAX_COUNT, SIDES, ClassScore
from mailmind.cli.options import (
    AsJson,
    InThunderbird,
    MailPath,
    open_assistant,
    open_mailbox,
    output_file,
    warn_of_doubts,
)
from mailmind.cli.output import report, say, say_json, say_table
from mailmind.files import read_limited, replacing
from mailmind.labels import labelled_messages
from mailmind.people.labelled import training_size
from mailmind.spreadsheet import MAX_BYTES

app = typer.Typer(
    no_args_is_help=True,
    help="Look into, edit and train the lexicon behind relationships.\n\nExample: mailmind words show dude",
)

Word = Annotated[str, typer.Argument(help="A word, or a cue such as hello:mum or signed:love.")]
_BAR = 24


class Side(StrEnum):
    SENDER = "sender"
    RECIPIENT = "recipient"


@app.command()
def show(word: Word, thunderbird: InThunderbird = False, as_json: AsJson = False) -> None:
    """Show a word's count for each class, on both sides.

    Example: mailmind words show hello:mum
    """
    with open_assistant(thunderbird) as assistant:
        _chart(word, assistant.words.look_up(word), as_json)


@app.command("set")
def set_(
    word: Word,
    side: Side,
    label: Annotated[str, typer.Argument(metavar="CLASS")],
    count: Annotated[float, typer.Argument(min=0, max=MAX_COUNT, help="2 is a hint, and 20 is strong.")],
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Change one of a word's counts.

    Example: mailmind words set rehearsal sender Friend 20
    """
    if math.isnan(count):
        raise typer.BadParameter("the count must be a number")
    with open_assistant(thunderbird, to_change=True) as assistant:
        assistant.words.edit(word, SIDES.index(side), assistant.people.classes.find(label), count)
        _chart(word, assistant.words.look_up(word), as_json)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE.csv")],
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Write the lexicon for a spreadsheet.

    Example: mailmind words export lexicon.csv
    """
    with open_assistant(thunderbird) as assistant, replacing(output_file(file, ".csv")) as stream:
        stream.write(assistant.words.export().encode())
    report(as_json, {"file": str(file.absolute())}, f"Written: {file}")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE.csv")],
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Take a lexicon's counts, in place of all training and edits.

    Example: mailmind words import lexicon.csv
    """
    with open_assistant(thunderbird, to_change=True) as assistant:
        count = assistant.words.import_(file, read_limited(file, MAX_BYTES))
    report(as_json, {"words": count}, f"Words imported: {count:,}.")


@app.command()
def train(
    path: MailPath,
    labels: Annotated[Path, typer.Argument(metavar="LABELS.csv", help="With the columns message, sender, recipient.")],
    ratio: Annotated[float, typer.Option(min=1, max=100, help="The percentage to train on. The newest test.")] = 88,
    thunderbird: InThunderbird = False,
    as_json: AsJson = False,
) -> None:
    """Train the lexicon on messages that you have labelled, and test it on the rest.

    Example: mailmind words train ~/Mail labels.csv --ratio 90
    """
    with open_assistant(thunderbird, to_change=True) as assistant:
        mailbox = open_mailbox(path)
        warn_of_doubts(mailbox)
        messages = labelled_messages(path, mailbox.read(), labels, assistant.people.classes)
        size = training_size(len(messages), ratio)
        training, rest = messages[:size], messages[size:]
        assistant.words.train(training)
        ways = {"weighted": False, "raw_sum": True} if rest else {}
        marks = {name: assistant.words.test(training, rest, raw_sum) for name, raw_sum in ways.items()}
    if as_json:
        say_json({"training": size, "test": len(rest)} | marks)
        return
    say(f"Messages trained on: {size:,}. Tested on: {len(rest):,}.")
    if marks:
        rows = ((n.replace("_", " "), f"{m.top1:.1%}", f"{m.top3:.1%}", f"{m.macro_f1:.2f}") for n, m in marks.items())
        say_table([("Scoring", "First", "In top 3", "Macro-F1"), *rows])


def _chart(word: str, scores: list[ClassScore], as_json: bool) -> None:
    if as_json:
        say_json({"word": word, "scores": scores})
    elif used := sorted((score for score in scores if any(score.counts)), key=lambda score: -max(score.counts)):
        largest = max(used[0].counts)
        # A pipe on Windows has a code page, which may lack the block.
        block = "█" if "█".encode(sys.stdout.encoding, "ignore") else "#"
        bars = ((s.label, *(f"{block * round(_BAR * n / largest):{_BAR}} {n:g}" for n in s.counts)) for s in used)
        say_table([(word, "Sender", "Recipient"), *bars], indent="")
    else:
        say(f"No class has a count for {word}.")
