"""What the judge is told: a second small network, which says if the user would give a message its first label."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.ranking.chance.signs import FATES
from mailmind.ranking.evidence.table import Evidence
from mailmind.ranking.ranker import Inputs


def judge_inputs(evidence: Evidence, if_filed: Floats, row: int, signs: Mapping[str, Floats]) -> Inputs:
    """One row. `if_filed` has the ranker's probability of each candidate, and `row` is the one to be judged."""
    first, others = if_filed[row], np.delete(if_filed, row)
    of_ranker = {
        "ranker first": first,
        "ranker log_odds": np.log((first + 0.01) / (1.01 - first)),
        "ranker second": others.max(initial=0),
        "ranker none": 1 - if_filed.sum(),
    }
    names, is_timeless = _layout(tuple(of_ranker), tuple(signs), evidence.inputs.names)
    values = [np.array(list(of_ranker.values())), *signs.values(), evidence.inputs.table[row, is_timeless]]
    return Inputs(np.concatenate(values, dtype=np.float32)[None], names)


@cache
def _layout(
    of_ranker: tuple[str, ...], signs: tuple[str, ...], of_evidence: tuple[str, ...]
) -> tuple[tuple[str, ...], Flags]:
    """The judge's inputs, and which of the ranker's are among them.

    A message must not look less worth filing because it has waited, or because the user was away.
    """
    timeless = [name for name in of_evidence if not name.split()[1].startswith(("days", "minutes"))]
    of_signs = [f"{fate.name.lower()}: {sign}" for sign in signs for fate in FATES]
    return (*of_ranker, *of_signs, *timeless), np.isin(of_evidence, timeless)
