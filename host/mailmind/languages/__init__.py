"""The words of each language, in one file for each. en.toml explains the tables, and any of them may be left out.

A mailbox mixes languages, so all files count at all times.
"""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def languages() -> list[dict[str, Any]]:
    found = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".toml")), key=str)
    return [tomllib.loads(file.read_text("utf-8")) for file in found]


def listed(table: str, key: str) -> list[str]:
    """One list, joined over all languages."""
    return [entry for language in languages() for entry in language.get(table, {}).get(key, ())]


def any_of(table: str, key: str) -> str:
    """A list of regular expressions, as the alternatives of one."""
    return "|".join(listed(table, key))


@cache
def names(table: str, key: str) -> frozenset[str]:
    """A list, for looking up a `plain_name`."""
    return frozenset(map(plain_name, listed(table, key)))


def plain_name(name: str) -> str:
    """`Junk_E-Mail` is `junk e mail`. Accents stay, since they tell the Czech bin from a Greek island."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(folded.replace("_", " ").replace("-", " ").replace("’", "'").split())
