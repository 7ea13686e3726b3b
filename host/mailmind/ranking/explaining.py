"""Finds why a label was suggested: the theme of evidence whose removal costs its score the most."""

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


def explain(grounds: Grounds, row: int, ranker: Ranker) -> Explanation:
    table, names = grounds.evidence.inputs
    # The weakest candidate's value stands for "no evidence". Values that all candidates share stay as they are.
    without_each_theme = np.where(_inputs_by_theme(names), table.min(axis=0), table[row])
    score, *scores_without = ranker.scores(Inputs(np.vstack([table[row], without_each_theme]), names))
    gains = {theme: float(score - rest) for theme, rest in zip(Theme, scores_without, strict=True)}

    weightiest_first = sorted(gains, key=lambda theme: -round(gains[theme], 3))
    kinds = sorted(all_kinds(), key=lambda kind: -kind.precedence)
    reasons = (
        kind.reasons[theme](grounds, row) for theme in weightiest_first for kind in kinds if theme in kind.reasons
    )
    reason = next(filter(None, reasons), Reason("reasonNothing"))
    return Explanation(reason, {str(theme): gain for theme, gain in gains.items()})


@cache
def _inputs_by_theme(names: tuple[str, ...]) -> Flags:
    """A row for each theme, and a column for each input."""
    themes = {source: theme for kind in all_kinds() for source, theme in kind.sources.items()}
    return np.array([[themes[name.split()[0]] == theme for name in names] for theme in Theme])
