"""Sentences for people. They are the add-on's own, so that each is written and translated once."""

import json
import re
from functools import cache

from mailmind.bundle import EXTENSION

_LOCALES = EXTENSION / "_locales"
_language = "en"


def use_language(tag: str) -> None:
    """A host serves one Thunderbird. A language with no translation gets English, as the add-on does."""
    global _language
    code = tag.partition("-")[0]
    _language = code if code in {directory.name for directory in _LOCALES.iterdir()} else "en"


def text(name: str, *values: object) -> str:
    """A text that has not been translated yet is given in English, as Thunderbird does for the add-on."""
    entry = _messages(_language).get(name) or _messages("en")[name]
    if not values:
        return entry["message"]
    return re.sub(r"\$(\d)", lambda place: str(values[int(place[1]) - 1]), entry["message"])


@cache
def _messages(language: str) -> dict[str, dict[str, str]]:
    messages: dict[str, dict[str, str]] = json.loads((_LOCALES / language / "messages.json").read_bytes())
    return messages
