"""What the judge is told: a second small network, which says if the user would file a message in its first folder."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.folders.evidence.gather import Evidence
from mailmind.folders.evidence.source import Source


def judge_inputs(evidence: Evidence, if_filed: Floats, row: int, signs: Mapping[str, Floats]) -> Floats:
    """One row. `if_filed` has the ranker's probability of each candidate, and `row` is the one to be judged."""
    first, others = if_filed[row], np.delete(if_filed, row)
    of_ranker = [first, np.log((first + 0.01) / (1.01 - first)), others.max(initial=0), 1 - if_filed.sum()]
    of_folder = evidence.inputs[row, _timeless(evidence.names)]
    return np.concatenate([of_ranker, *signs.values(), of_folder], dtype=np.float32)[None]


@cache
def _timeless(names: tuple[tuple[Source, str], ...]) -> Flags:
    """A message must not look less worth filing because it has waited, or because the user was away."""
    return np.array([not name.startswith(("days", "minutes")) for _, name in names])
