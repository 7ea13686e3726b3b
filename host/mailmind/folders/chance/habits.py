"""What the precedents say in plain terms, with no network between."""

from typing import Literal

import numpy as np

from mailmind.folders.chance.precedents import Fate, Precedents
from mailmind.folders.evidence.source import Source

Habit = Literal["left", "archived"]

_NEAREST, _USUALLY = 10, 2 / 3
# One message shows no habit, and neither does mail that shares only everyday words.
_FEWEST, _LEAST_LIKENESS = 2, 0.15
# Two statements differ by their figures, so one in the Inbox may be a little closer by chance.
_NEARLY_AS_CLOSE = 0.8


def habit_of_passing_over(precedents: Precedents) -> Habit | None:
    """What the user usually does with such mail, unless that is to file it."""
    rows, earlier, likeness, _ = precedents.alike
    nearest = np.flatnonzero(likeness[:_NEAREST] >= _LEAST_LIKENESS)
    weights, is_passed_over = likeness[nearest] ** 2, earlier.fates[nearest] == Fate.PASSED_OVER
    passed_over = weights[is_passed_over].sum()
    if is_passed_over.sum() < _FEWEST or passed_over < _USUALLY * weights.sum():
        return None
    return "archived" if weights[precedents.are_archived(rows[nearest])].sum() > passed_over / 2 else "left"


def is_familiar(precedents: Precedents) -> bool:
    """What a move needs besides a high score: resemblance to a busy folder is never enough."""
    sources = (Source.CONVERSATION, Source.SENDER, Source.AUDIENCE)
    has_a_tie = any((precedents.sharing(source).fates == Fate.HERE).any() for source in sources)
    _, earlier, likeness, _ = precedents.alike
    closest_here = likeness[earlier.fates == Fate.HERE].max(initial=0)
    return has_a_tie and bool(closest_here >= _NEARLY_AS_CLOSE * precedents.closest_unfiled)
