"""What the precedents say in plain terms, with no network between."""

from typing import Literal

import numpy as np

from mailmind.ranking.chance.precedents import Fate, Precedents
from mailmind.ranking.evidence.matching import Group
from mailmind.ranking.evidence.table import Evidence

Habit = Literal["left", "archived"]

_NEAREST, _USUALLY = 10, 2 / 3
# One message shows no habit.
_FEWEST = 2
# Unrelated messages in one language come to between 0.05 and 0.11, by their everyday words.
_LEAST_LIKENESS = 0.15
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
    """What a move needs besides a high score: resemblance to a busy label is never enough."""
    return _has_a_tie(precedents) and _closest_here(precedents) >= _NEARLY_AS_CLOSE * precedents.closest_unfiled


def is_named(evidence: Evidence, row: int) -> bool:
    """Whether the message cites the label's reference, or has most of its name in the addresses or the opening."""
    by_name = (evidence.value(row, name) for name in ("name reference", "name opening", "name address_word"))
    return max(by_name) > 0.5 or evidence.value(row, "reference same") > 0


def most_for_a_stranger(precedents: Precedents) -> float:
    """A limit on the probability. A catch-all label has taken all that came, but never mail as foreign as this."""
    return 1.0 if _has_a_tie(precedents) else min(_closest_here(precedents) / _LEAST_LIKENESS, 1) ** 2


def most_for_a_new_matter(evidence: Evidence, row: int) -> float:
    """A limit on the probability. Where each case has had its own label, a new case is not one of the old ones.

    The networks have only invented mail to learn this from, and one fit follows it far less than the next.
    """
    is_bound = evidence.value(row, "reference bound_to_another")
    is_the_custom = min(2 * evidence.value(row, "reference folder_for_each"), 1)
    return 1 - is_bound * is_the_custom


def _has_a_tie(precedents: Precedents) -> bool:
    sources = (Group.CONVERSATION, Group.SENDER, Group.AUDIENCE)
    return any((precedents.sharing(source).fates == Fate.HERE).any() for source in sources)


def _closest_here(precedents: Precedents) -> float:
    _, earlier, likeness, _ = precedents.alike
    return float(likeness[earlier.fates == Fate.HERE].max(initial=0))
