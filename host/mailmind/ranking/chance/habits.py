"""What the precedents say in plain terms, with no network between. Each function answers for each message."""

from typing import Literal

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.ranking.chance.alike import Alike
from mailmind.ranking.chance.precedents import Fate
from mailmind.ranking.chance.signs import Signs
from mailmind.ranking.evidence.matching import Group
from mailmind.ranking.evidence.table import BatchEvidence

Habit = Literal["left", "archived"]

_NEAREST, _USUALLY = 10, 2 / 3
# One message shows no habit.
_FEWEST = 2
# Unrelated messages in one language come to between 0.05 and 0.11, by their everyday words.
_LEAST_LIKENESS = 0.15
# Two statements differ by their figures, so one in the Inbox may be a little closer by chance.
_NEARLY_AS_CLOSE = 0.8


def habits_of_passing_over(alike: Alike) -> list[Habit | None]:
    """What the user usually does with such mail, unless that is to file it."""
    nearest = np.flatnonzero((alike.ranks < _NEAREST) & (alike.likeness >= _LEAST_LIKENESS))
    cells, weights = alike.cells.only(nearest), alike.likeness[nearest] ** 2
    totals = cells.total(weights)
    passed_over, archived = totals[:, Fate.PASSED_OVER], cells.total(weights * alike.is_archived[nearest]).sum(axis=1)
    is_habit = (cells.total()[:, Fate.PASSED_OVER] >= _FEWEST) & (passed_over >= _USUALLY * totals.sum(axis=1))
    each = zip(is_habit.tolist(), (archived > passed_over / 2).tolist(), strict=True)
    return [("archived" if is_archived else "left") if is_one else None for is_one, is_archived in each]


def are_familiar(signs: Signs, alike: Alike) -> Flags:
    """What a move needs besides a high score: resemblance to a busy label is never enough."""
    return _have_a_tie(signs) & (alike.closest_here >= _NEARLY_AS_CLOSE * alike.closest_unfiled)


def highest_probabilities(evidence: BatchEvidence, firsts: Ints, signs: Signs, alike: Alike) -> Floats:
    """Limits for the first candidates, for two cases that the networks know too little of."""

    def value(name: str) -> Floats:
        return evidence.column(name)[np.arange(len(firsts)), firsts]

    # A catch-all label has taken all that came, but never mail as foreign as this.
    for_a_stranger = np.where(_have_a_tie(signs), 1, np.minimum(alike.closest_here / _LEAST_LIKENESS, 1) ** 2)
    # Where each case has had its own label, a new case is not one of the old ones. The networks have only invented mail
    # to learn this from, and one fit follows it far less than the next.
    is_the_custom = np.minimum(2 * value("reference folder_for_each"), 1)
    for_a_new_matter = 1 - value("reference bound_to_another") * is_the_custom

    # Neither holds if the message cites the label's reference, or has most of its name in the addresses or the opening.
    by_name = np.max([value(name) for name in ("name reference", "name opening", "name address_word")], axis=0)
    is_named = (by_name > 0.5) | (value("reference same") > 0)
    return np.where(is_named, 1, np.minimum(for_a_stranger, for_a_new_matter))


def _have_a_tie(signs: Signs) -> Flags:
    ties = (Group.CONVERSATION, Group.SENDER, Group.AUDIENCE)
    have_one: Flags = np.any([signs[f"{group} count"][:, Fate.HERE] for group in ties], axis=0)
    return have_one
