"""mailmind suggest and mailmind explain"""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from mailmind.assistant import Assistant
from mailmind.assistant.own_tags import SuggestedTag
from mailmind.assistant.relationships import Side
from mailmind.cli.options import AsJson, open_assistant
from mailmind.cli.output import describe_suggestion, percent, say, say_json, say_suggestions, say_table, warn
from mailmind.errors import MailMindError
from mailmind.filing.suggestions import Ranking
from mailmind.mail.message import Message, parse_message
from mailmind.sources.mailfile import read_messages
from mailmind.store.records import features_of_each

_UNTRAINED = "No folder is known yet. Run `mailmind train PATH` first."
_SHOWN_TEXT = 600
_READ_AT_ONCE = 100
_TAGS, _SHOWN_TAG = 10, 0.2


def suggest(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Messages (.eml) or mbox files.")],
    limit: Annotated[int, typer.Option(min=1, max=20, help="Folders to show for each message.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Show the best folders and tags for each message, and what its sender and recipient are to each other.

    Example: mailmind suggest invoice.eml
    """
    failed = False
    with open_assistant() as assistant:
        if not assistant.folders.suggestible() and not assistant.own_tags.report():
            warn(_UNTRAINED)
        for file, answer in _answers(assistant, files, limit):
            result: dict[str, object] = {"file": str(file), "folders": [], "usually": None, "tags": []}
            result |= {"sender": [], "recipient": []}
            if isinstance(answer, str):
                failed = True
                warn(answer)
                result["error"] = answer
            else:
                message, ranking, tags, sides = answer
                result["folders"] = [describe_suggestion(suggestion) for suggestion in ranking.suggestions]
                result["usually"], result["tags"] = ranking.usually, tags
                result["sender"], result["recipient"] = map(_describe_side, sides)
                if not as_json:
                    note = f" (usually {ranking.usually})" if ranking.usually else " (no good guess)" * ranking.unsure
                    say_suggestions(f"{file}: {message.subject}{note}", ranking.suggestions)
                    _say_tags([tag for tag in tags if tag.probability >= _SHOWN_TAG])
                    say(f"  {_both_sides(sides)}")
            if as_json:
                say_json(result)
    raise typer.Exit(failed)


def explain(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A message (.eml) or an mbox file.")],
    as_json: AsJson = False,
) -> None:
    """Show what MailMind reads in a message, and the evidence for its best folders.

    Example: mailmind explain invoice.eml
    """
    with open_assistant() as assistant:
        for _, answer in _answers(assistant, [file], 3):
            if isinstance(answer, str):
                warn(answer)
                raise typer.Exit(1)
            message, ranking, tags, sides = answer
            read, suggestions = _describe_message(message), ranking.suggestions
            if as_json:
                sender, recipient = map(_describe_side, sides)
                read |= {"sender": sender, "recipient": recipient}
                folders = [describe_suggestion(s) | {"evidence": s.evidence} for s in suggestions]
                say_json(read | {"text": message.text, "folders": folders, "tags": tags})
                continue
            shown = {name: ", ".join(value) if isinstance(value, tuple) else value for name, value in read.items()}
            say_table([(name, str(value)) for name, value in shown.items() if value], indent="")
            say(f"\n{message.text[:_SHOWN_TEXT]}{'…' * (len(message.text) > _SHOWN_TEXT)}\n")
            say(f"Relationship: {_both_sides(sides)}\n")
            say_suggestions("Best folders" if suggestions else _UNTRAINED, suggestions)
            _say_tags(tags[:3])
            if suggestions:
                say("\nWhat each kind of evidence adds to the score")
                gains = [(s.folder.path, *(f"{gain:+.1f}" for gain in s.evidence.values())) for s in suggestions]
                say_table([("", *suggestions[0].evidence), *gains])


class _Answer(NamedTuple):
    message: Message
    ranking: Ranking
    tags: list[SuggestedTag]
    sides: tuple[Side, Side]


def _answers(assistant: Assistant, files: list[Path], limit: int) -> Iterator[tuple[Path, _Answer | str]]:
    """For each message, or in its place what is wrong with it."""
    found = _messages(files)
    while some := list(islice(found, _READ_AT_ONCE)):
        messages = [message for _, message in some if isinstance(message, Message)]
        features = features_of_each(messages)
        scored, tags = assistant.suggesting.score(features), assistant.own_tags.suggest(messages, features, _TAGS)
        answers = (
            _Answer(message, candidates.explained(message, limit), its_tags, assistant.people.sides(its, max(limit, 3)))
            for message, its, candidates, its_tags in zip(messages, features, scored, tags, strict=True)
        )
        yield from ((file, message if isinstance(message, str) else next(answers)) for file, message in some)


def _say_tags(tags: list[SuggestedTag]) -> None:
    say_table((percent(tag.probability), f"Tag: {tag.label}", tag.reason) for tag in tags)


def _describe_side(side: Side) -> list[dict[str, object]]:
    return [{"label": label, "probability": probability} for label, probability in side]


def _both_sides(sides: tuple[Side, Side]) -> str:
    return " → ".join(f"{label} ({percent(share).strip()})" for side in sides for label, share in side[:1])


def _messages(files: list[Path]) -> Iterator[tuple[Path, Message | str]]:
    """Each message, or in its place what is wrong with it."""
    for file in files:
        try:
            for raw in read_messages(file):
                try:
                    yield file, parse_message(raw)
                except MailMindError as error:
                    yield file, f"{file}: {error}"
        except OSError as error:
            yield file, f"{file}: {error.strerror}. Name an .eml or mbox file that you may read."


def _describe_message(message: Message) -> dict[str, object]:
    return {
        "from": message.sender,
        "to": message.recipients,
        "date": message.date and datetime.fromtimestamp(message.date, UTC).isoformat(),
        "subject": message.subject,
        "list": message.list_id,
        "references": message.references,
        "attachments": message.attachments,
        "encrypted": message.encrypted,
        "body_unreadable": message.body_unreadable,
    }
