"""The judge's inputs: how mail like this has fared, in numbers that mean the same in every mailbox."""

import numpy as np

from mailmind.arrays import Floats
from mailmind.ranking.chance.precedents import Earlier, Fate, Precedents
from mailmind.ranking.evidence.matching import Group
from mailmind.ranking.evidence.query import closeness

FATES = (Fate.HERE, Fate.ELSEWHERE, Fate.PASSED_OVER)
_GROUPS = (Group.CONVERSATION, Group.TOPIC, Group.SENDER, Group.AUDIENCE, Group.ORGANIZATION)
_NEIGHBOURS = 60
_AGE_THAT_HALVES = 100
_RIDGE = 0.05


def signs_of(precedents: Precedents) -> dict[str, Floats]:
    """Each has a value for each of FATES."""
    signs: dict[str, Floats] = {}
    for source in _GROUPS:
        signs |= {f"{source} {name}": values for name, values in _group_signs(precedents.sharing(source)).items()}
    around = precedents.around(1000)
    for half_life in (10, 50, 250):
        signs[f"share of all {half_life}"] = np.sqrt(_shares(around, np.exp2(-around.ages / half_life), 1e-3))
    signs["count of all"] = np.log1p(_totals(around).clip(max=300))
    return signs | _likeness_signs(precedents)


def _group_signs(group: Earlier) -> dict[str, Floats]:
    newer = np.argsort(np.argsort(group.ages, kind="stable"))
    return {
        "count": np.log1p(_totals(group).clip(max=100)),
        "share": _shares(group, np.ones(len(newer)), 1),
        "recent share": _shares(group, 0.7**newer, 0.3),
        "decayed share": _shares(group, 20 / (group.ages + 20), 0.2),
        "freshness": _best(group, closeness(group.ages / 5)),
    }


def _likeness_signs(precedents: Precedents) -> dict[str, Floats]:
    rows, earlier, likeness, by_kind = precedents.alike
    decay = 1 / (1 + earlier.ages / _AGE_THAT_HALVES)
    relative = likeness / (likeness.max(initial=0) + 1e-6)
    signs = {f"best of kind {kind}": _best(earlier, values) for kind, values in enumerate(by_kind)}
    signs |= {
        "best": _best(earlier, likeness),
        "best relative": _best(earlier, relative),
        "best recent": _best(earlier, likeness * np.sqrt(decay)),
        "mass": np.log1p(10 * _totals(earlier, likeness**3).clip(max=30)),
        "recent mass": np.log1p(10 * _totals(earlier, likeness**3 * decay).clip(max=30)),
        "near share": _shares(earlier, relative**6, 1e-3),
        "recent near share": _shares(earlier, relative**4 * decay**2, 1e-6),
    }
    # Ridge regression over the nearest discounts what they all share, such as a bank's footer.
    nearest = Earlier(earlier.fates[:_NEIGHBOURS], earlier.ages[:_NEIGHBOURS])
    words, shared = precedents.shared_words(rows[:_NEIGHBOURS])
    products, with_message = shared @ shared.T, shared @ words
    for name, trust in (("regression", np.ones(len(shared))), ("recent regression", decay[:_NEIGHBOURS] ** 2 / 4)):
        signs[name] = _totals(nearest, np.linalg.solve(products + np.diag(_RIDGE / trust), with_message))
    return signs


def _totals(earlier: Earlier, values: Floats | None = None) -> Floats:
    return np.bincount(earlier.fates, values, len(FATES)).astype(float)


def _shares(earlier: Earlier, weights: Floats, doubt: float) -> Floats:
    """`doubt` is the weight that is kept back, so that little evidence gives small shares."""
    shares: Floats = _totals(earlier, weights) / (weights.sum() + doubt)
    return shares


def _best(earlier: Earlier, values: Floats) -> Floats:
    best = np.zeros(len(FATES))
    np.maximum.at(best, earlier.fates, values)
    return best
