"""What MailMind believes about words before the user has confirmed anything. The lists are model-written."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

import numpy as np

from mailmind.arrays import Floats
from mailmind.languages import languages
from mailmind.mail.words import fold
from mailmind.people.classes import Classes

SENDER, RECIPIENT = 0, 1

# As counts in the lexicon, these make a word 2, 4, 12 and 60 times as likely in a class as elsewhere.
_COUNTS = {"faint": 2, "some": 6, "strong": 22, "decisive": 118}
# A word of parents is nearly as telling for a mother. The broader class stays first.
_INHERITED = 0.95


@cache
def prior_counts() -> tuple[list[str], Floats]:
    """The words, and their counts by word, side and built-in class."""
    classes = Classes()
    spread = np.maximum(classes.implies**2, (classes.implies.T > 0) * _INHERITED ** -np.log2(classes.implies.T + 1e-9))
    rows: dict[str, int] = {}
    lists = []
    for words, side, id_, count in _lists():
        counts = np.zeros((2, len(classes.ids)))
        counts[side] = spread[classes.ids.index(id_)]
        counts[1 - side] = spread[[classes.ids.index(answer) for answer in classes.answers(id_)]].max(axis=0)
        lists.append(([rows.setdefault(word, len(rows)) for word in words], count * counts))
    table = np.zeros((len(rows), 2, len(classes.ids)))
    for numbers, counts in lists:
        table[numbers] = np.maximum(table[numbers], counts)
    return list(rows), table.round(2)


@cache
def kin_words() -> dict[str, str]:
    """The class of whoever is introduced as "my wife" or "meine Schwester"."""
    return {word: id_ for id_, words in _by_class("introduced") for word in _split(words)}


@cache
def kin_names() -> dict[str, str]:
    """The class of whoever is called "Mum" or "Tante"."""
    return {word: id_ for id_, words in _by_class("called") for word in _split(words)}


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists about addresses."""
    return frozenset(_split(_address_lists()[name]))


def _lists() -> Iterator[tuple[list[str], int, str, int]]:
    for id_, words in _by_class("called"):
        yield [f"hello:{word}" for word in _split(words)], RECIPIENT, id_, _COUNTS["decisive"]
        yield [f"signed:{word}" for word in _split(words)], SENDER, id_, _COUNTS["decisive"]
    for id_, words in _by_class("folders"):
        yield [f"folder:{word}" for word in _split(words)], SENDER, id_, _COUNTS["strong"]
    for entry in (entry for language in languages() for entry in language.get("words", ())):
        for id_ in entry["writers"]:
            for strength in _COUNTS.keys() & entry.keys():
                yield _split(entry[strength]), SENDER, id_, _COUNTS[strength]


def _by_class(table: str) -> list[tuple[str, str]]:
    return [pair for language in languages() for pair in language.get(table, {}).items()]


@cache
def _address_lists() -> dict[str, str]:
    return tomllib.loads((files("mailmind.people") / "addresses.toml").read_text("utf-8"))


def _split(words: str) -> list[str]:
    return [word.replace("_", " ") for word in fold(words).split()]
