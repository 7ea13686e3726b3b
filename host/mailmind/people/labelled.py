"""Training and testing the lexicon on messages whose two sides the user has labelled."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mailmind.mail.features import own_terms
from mailmind.people.lexicon import ALL_WORDS, Bag, Cells, Lexicon


class Labelled(NamedTuple):
    words: dict[str, int]
    labels: tuple[Sequence[str], Sequence[str]]
    """The sender's and the recipient's."""


@dataclass(frozen=True)
class Marks:
    top1: float
    top3: float
    macro_f1: float


def training_size(messages: int, percent: float) -> int:
    """Half a message goes to training: 10,278 at 88% gives 9,045."""
    return int(messages * Fraction(str(percent)) / 100 + Fraction(1, 2))


def trained(earlier: Cells, messages: Sequence[Labelled]) -> Cells:
    """The classes that the messages have are counted afresh, and all others stay as they were."""
    columns: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for words, labels in messages:
        for side, found in enumerate(labels):
            for label in found:
                columns[side, label].update(words | {ALL_WORDS: sum(words.values())})
    cells: Cells = defaultdict(lambda: ({}, {}))
    for word, sides in earlier.items():
        for side, counts in enumerate(sides):
            for label in [label for label in counts if (side, label) not in columns]:
                cells[word][side][label] = counts[label]
    for (side, label), column in columns.items():
        for word, count in column.items():
            cells[word][side][label] = count
    return dict(cells)


def test(lexicon: Lexicon, messages: Sequence[Labelled], raw_sum: bool) -> Marks:
    """Over both sides. A class is right if it is one of the labels, or implied by one."""
    outcomes = []
    for words, labels in messages:
        shares = lexicon.score(Bag(own_terms(list(words)), np.array(list(words.values()))), raw_sum)
        for found, side in zip(labels, shares, strict=True):
            if found:
                right = [implied for label in found for implied in lexicon.classes.lineage(label)]
                outcomes.append((right, [label for label, _ in lexicon.ranked(side)[:3]]))
    top1, top3 = (sum(bool({*right} & {*best[:rank]}) for right, best in outcomes) / len(outcomes) for rank in (1, 3))
    f1 = f1_by_class([(best[0] if best[0] in right else right[0], best[0]) for right, best in outcomes])
    return Marks(top1, top3, sum(f1.values()) / len(f1))


def f1_by_class(outcomes: Sequence[tuple[str, str]]) -> dict[str, float]:
    """An outcome is the right class and the one given."""
    wanted, given = (Counter(column) for column in zip(*outcomes, strict=True))
    hits = Counter(right for right, found in outcomes if right == found)
    return {label: 2 * hits[label] / (wanted[label] + given[label]) for label in wanted}
