"""Opens the lexicon to the user: looking up, editing, exporting, importing and training."""

import copy
import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mailmind.assistant.relationships import Relationships
from mailmind.errors import Code, MailMindError
from mailmind.mail.features import own_terms
from mailmind.mail.words import fold
from mailmind.people import labelled
from mailmind.people.lexicon import ALL_WORDS, Cells, Lexicon, OwnWords
from mailmind.spreadsheet import bad_line, read_rows
from mailmind.store.typed import TypedFile
from mailmind.wording import text

SIDES = ("sender", "recipient")
MAX_COUNT = 1e12
_MAX_WORD = 100


@dataclass(frozen=True)
class ClassScore:
    label: str
    counts: tuple[float, float]
    """As the sender, and as the recipient."""
    factors: tuple[float, float]
    """How many times likelier the word makes the class."""


class WordScores:
    def __init__(self, people: Relationships, own_words: TypedFile[OwnWords]) -> None:
        self._people, self._own_words = people, own_words

    def look_up(self, word: str) -> list[ClassScore]:
        lexicon, terms = self._people.lexicon(), own_terms([_entry(word)])
        counts, factors = (
            table[0].T.astype(float).round(2).tolist()
            for table in (lexicon.counts(terms), np.exp(lexicon.weights(terms)))
        )
        names = map(lexicon.classes.name, lexicon.classes.ids)
        return [ClassScore(n, (c[0], c[1]), (f[0], f[1])) for n, c, f in zip(names, counts, factors, strict=True)]

    def edit(self, word: str, side: int, label: str, count: float) -> None:
        word, lexicon = _entry(word), self._people.lexicon()
        change = count - float(lexicon.counts(own_terms([word]))[0, side, lexicon.classes.ids.index(label)])

        def edited(own: OwnWords) -> OwnWords:
            sides = copy.deepcopy(own.adjusted.get(word, ({}, {})))
            sides[side][label] = sides[side].get(label, 0) + change
            return replace(own, adjusted=own.adjusted | {word: sides})

        self._own_words.change(edited)

    def reset(self, word: str) -> None:
        """Undoes its edits."""
        entry = _entry(word)
        self._own_words.change(lambda own: replace(own, adjusted={w: s for w, s in own.adjusted.items() if w != entry}))

    def export(self) -> str:
        """As CSV. What confirmations taught is left out: it is known only by hashes, and is taught again from them."""
        lexicon, out = Lexicon(self._people.classes, self._own_words.value), io.StringIO()
        # The byte-order mark makes Excel read UTF-8.
        out.write("\ufeff")
        writer = csv.writer(out)
        writer.writerow(["word", "side", *map(lexicon.classes.name, lexicon.classes.ids)])
        words = sorted(lexicon.words)
        for word, sides in zip(words, lexicon.counts(own_terms(words)).tolist(), strict=True):
            for side, counts in zip(SIDES, sides, strict=True):
                # The apostrophe keeps a spreadsheet from taking "007" for a number, or anything for a formula.
                cell = word if word[0].isalpha() else f"'{word}"
                writer.writerow([cell, side, *(f"{count:.7g}" if count else "" for count in counts)])
        return out.getvalue()

    def import_(self, name: object, content: bytes) -> int:
        """The file's counts replace all training and edits. Returns the number of words."""
        classes = self._people.classes
        wanted: Cells = {}
        ids: dict[str, str] = {}
        for line, cells, delimiter in read_rows(name, content, {"word": (), "side": ()}):
            try:
                word, side = _entry(cells.pop("word").removeprefix("'")), cells.pop("side").lower()
                ids = ids or {heading: classes.find(heading) for heading in cells}
                if side not in SIDES:
                    raise MailMindError(Code.BAD_FILE, text("errorSide"))
                counts = {ids[heading]: _count(cell, delimiter) for heading, cell in cells.items()}
                row = wanted.setdefault(word, ({}, {}))[SIDES.index(side)]
                if row and row != counts:
                    raise MailMindError(Code.BAD_FILE, text("errorRowTwice"))
                row.update(counts)
            except MailMindError as error:
                raise bad_line(name, line, str(error)) from None
        if not any(counts for sides in wanted.values() for counts in sides):
            raise MailMindError(Code.BAD_FILE, text("errorNoCounts", name))
        priors = Lexicon(classes, OwnWords()).counts(own_terms(list(wanted))).tolist()
        columns = {id_: column for column, id_ in enumerate(classes.ids)}
        adjusted: Cells = {}
        for (word, sides), prior in zip(wanted.items(), priors, strict=True):
            for number, counts in enumerate(sides):
                for label, count in counts.items():
                    if change := round(count - prior[number][columns[label]], 3):
                        adjusted.setdefault(word, ({}, {}))[number][label] = change
        self._own_words.change(lambda _: OwnWords(adjusted=adjusted))
        return len(wanted)

    def train(self, messages: Sequence[labelled.Labelled]) -> None:
        self._own_words.change(lambda own: replace(own, trained=labelled.trained(own.trained, messages)))

    def test(
        self, training: Sequence[labelled.Labelled], messages: Sequence[labelled.Labelled], raw_sum: bool
    ) -> labelled.Marks:
        """With the prior and `training` alone, because all else that was taught may include the test's messages."""
        lexicon = Lexicon(self._people.classes, OwnWords(trained=labelled.trained({}, training)))
        return labelled.test(lexicon, messages, raw_sum)


def _entry(word: str) -> str:
    entry = " ".join(fold(word).split())
    if entry != ALL_WORDS and not (entry and len(entry) <= _MAX_WORD):
        raise MailMindError(Code.BAD_REQUEST, text("errorWord", _MAX_WORD))
    return entry


def _count(cell: str, delimiter: str) -> float:
    try:
        count = float(cell.replace(",", ".") or 0)
    except ValueError:
        count = math.nan
    # "1,234" is a little over one in Berlin and over a thousand in Boston, and "1.234" the other way round. Only commas
    # between the cells show that the point is a decimal one.
    doubtful = "," if delimiter == "," else "[,.]"
    if not 0 <= count <= MAX_COUNT or re.fullmatch(rf"\+?[1-9]\d{{0,2}}{doubtful}\d{{3}}", cell):
        raise MailMindError(Code.BAD_FILE, text("errorCount", cell[:20]))
    return count
