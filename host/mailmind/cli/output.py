"""Printing. Text from mail is never taken for markup or terminal commands."""

import dataclasses
import json
import re
import sys
from collections.abc import Iterable, Sequence

from mailmind.filing.suggestions import Suggestion

# Control characters, and those that reverse the direction of the text after them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    print(_UNSAFE.sub("\ufffd", text))


def warn(text: str) -> None:
    print(_UNSAFE.sub("\ufffd", text), file=sys.stderr)


def say_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False, default=dataclasses.asdict))


def say_table(rows: Iterable[Sequence[str]], indent: str = "  ") -> None:
    cells = [[" ".join(cell.splitlines()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def percent(share: float) -> str:
    """Rounded down, so that a figure never promises more than the model did."""
    return "<1%" if 0 < share < 0.01 else f"{min(int(share * 100), 99):2}%"


def say_suggestions(title: str, suggestions: Sequence[Suggestion]) -> None:
    say(title)
    say_table((percent(s.probability), s.folder.key, s.reason) for s in suggestions)


def describe_suggestion(suggestion: Suggestion) -> dict[str, object]:
    return {
        "path": suggestion.folder.path,
        "account": suggestion.folder.account,
        "probability": suggestion.probability,
        "reason": suggestion.reason,
    }


def report(as_json: bool, result: object, sentence: str) -> None:
    if as_json:
        say_json(result)
    else:
        say(sentence)
