"""The judge's inputs: how mail like this has fared, in numbers that mean the same in every mailbox."""

import numpy as np

from mailmind.arrays import Floats, numbers_within_runs
from mailmind.ranking.chance.alike import Alike
from mailmind.ranking.chance.precedents import Precedents
from mailmind.ranking.evidence.cells import shares
from mailmind.ranking.evidence.matching import WEIGHT_BY_RANK, Group
from mailmind.ranking.evidence.query import closeness

Signs = dict[str, Floats]
"""Each has a row for each message, with an entry for each fate."""

_GROUPS = (Group.CONVERSATION, Group.TOPIC, Group.SENDER, Group.AUDIENCE, Group.ORGANIZATION)
_NEIGHBOURS = 60
_AGE_THAT_HALVES = 100
_RIDGE = 0.05


def signs_of(precedents: Precedents, alike: Alike) -> Signs:
    return _group_signs(precedents) | _recent_signs(precedents) | _likeness_signs(alike)


def _group_signs(precedents: Precedents) -> Signs:
    earlier, groups = precedents.sharing(_GROUPS)
    cells = precedents.cells(earlier).by_source(groups, len(_GROUPS))
    # One number for each group of each message.
    lists = earlier.owners * len(_GROUPS) + groups
    nearest_first = np.argsort(lists * (earlier.ages.max(initial=0) + 1) + earlier.ages, kind="stable")
    by_rank = WEIGHT_BY_RANK.take(numbers_within_runs(lists.take(nearest_first)), mode="clip")
    counts = cells.total()
    tables = {
        "count": np.log1p(counts.clip(max=100)),
        "share": shares(counts, 1),
        "recent share": shares(cells.only(nearest_first).total(by_rank), 0.3),
        "decayed share": shares(cells.total(20 / (earlier.ages + 20)), 0.2),
        "freshness": closeness(cells.least(earlier.ages) / 5),
    }
    return {f"{group} {name}": table[at] for at, group in enumerate(_GROUPS) for name, table in tables.items()}


def _recent_signs(precedents: Precedents) -> Signs:
    earlier, stand_ins = precedents.around(1000)
    cells, ages = precedents.cells(earlier), earlier.ages.astype(np.float32)
    signs = {"count of all": np.log1p(cells.total().clip(max=300))}
    for half_life in (10, 50, 250):
        # Tiny floats are slow, and count for nothing.
        weights = np.exp((ages / half_life).clip(max=60) * np.float32(-np.log(2)))
        signs[f"share of all {half_life}"] = np.sqrt(shares(cells.total(weights), 1e-3))
    return {name: table[stand_ins] for name, table in signs.items()}


def _likeness_signs(alike: Alike) -> Signs:
    cells, likeness = alike.cells, alike.likeness.astype(float)
    decay, best = 1 / (1 + alike.earlier.ages / _AGE_THAT_HALVES), cells.best(likeness)
    highest = best.max(axis=1) + 1e-6
    cubes, relative_squares = likeness * likeness * likeness, (likeness / highest.take(alike.earlier.owners)) ** 2
    signs = {f"best of kind {kind}": cells.best(values) for kind, values in enumerate(alike.by_kind)}
    signs |= {
        "best": best,
        "best relative": best / highest[:, None],
        "best recent": cells.best(likeness * np.sqrt(decay)),
        "mass": np.log1p(10 * cells.total(cubes).clip(max=30)),
        "recent mass": np.log1p(10 * cells.total(cubes * decay).clip(max=30)),
        "near share": shares(cells.total(relative_squares * relative_squares**2), 1e-3),
        "recent near share": shares(cells.total((relative_squares * decay) ** 2), 1e-6),
    }
    nearest = np.flatnonzero(alike.ranks < _NEIGHBOURS)
    votes = alike.votes(nearest, [np.full(len(nearest), _RIDGE), 4 * _RIDGE / decay[nearest] ** 2])
    return signs | dict(zip(("regression", "recent regression"), map(cells.only(nearest).total, votes), strict=True))
