"""Finds why a label was suggested: the theme of evidence whose removal costs its score the most."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags
from mailmind.ranking.evidence.gather import all_kinds
from mailmind.ranking.evidence.grounds import Grounds, Reason
from mailmind.ranking.evidence.kind import Theme
from mailmind.ranking.ranker import Inputs, Ranker


class Explanation(NamedTuple):
    reason: Reason
    gains: dict[str, float]
    """What each theme adds to the score."""


def explain(grounds: Grounds, rows: Sequence[int], ranker: Ranker) -> list[Explanation]:
    """For the candidates in these rows."""
    table, names = grounds.evidence.inputs
    # The weakest candidate's value stands for "no evidence". Values that all candidates share stay as they are.
    without_each_theme = np.where(_inputs_by_theme(names), table.min(axis=0), table[rows, None])
    gains = ranker.scores(Inputs(table[rows, None], names)) - ranker.scores(Inputs(without_each_theme, names))
    by_theme = [dict(zip(Theme, its, strict=True)) for its in gains.tolist()]
    return [
        Explanation(_reason(grounds, row, its), {str(theme): gain for theme, gain in its.items()})
        for row, its in zip(rows, by_theme, strict=True)
    ]


def _reason(grounds: Grounds, row: int, gains: dict[Theme, float]) -> Reason:
    weightiest_first = sorted(gains, key=lambda theme: -round(gains[theme], 3))
    kinds = sorted(all_kinds(), key=lambda kind: -kind.precedence)
    reasons = (
        kind.reasons[theme](grounds, row) for theme in weightiest_first for kind in kinds if theme in kind.reasons
    )
    return next(filter(None, reasons), Reason("reasonNothing"))


@cache
def _inputs_by_theme(names: tuple[str, ...]) -> Flags:
    """A row for each theme, and a column for each input."""
    themes = {source: theme for kind in all_kinds() for source, theme in kind.sources.items()}
    return np.array([[themes[name.split()[0]] == theme for name in names] for theme in Theme])
