"""What the judge is told: a second small network, which says if the user would give a message its first label."""

from functools import cache

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.ranking.chance.precedents import Fate
from mailmind.ranking.chance.signs import Signs
from mailmind.ranking.evidence.table import BatchEvidence
from mailmind.ranking.ranker import Inputs


def judge_inputs(evidence: BatchEvidence, if_filed: Floats, firsts: Ints, signs: Signs) -> Inputs:
    """A row for each message. `if_filed` has the ranker's probability of each candidate, and `firsts` are judged."""
    messages = np.arange(len(firsts))
    first, is_other = if_filed[messages, firsts], np.arange(if_filed.shape[1]) != firsts[:, None]
    of_ranker = {
        "ranker first": first,
        "ranker log_odds": np.log((first + 0.01) / (1.01 - first)),
        "ranker second": (if_filed * is_other).max(axis=1),
        "ranker none": 1 - if_filed.sum(axis=1),
    }
    names, is_timeless = _layout(tuple(of_ranker), tuple(signs), evidence.inputs.names)
    of_evidence = evidence.inputs.table[messages, firsts][:, is_timeless]
    return Inputs(
        np.hstack([np.array(list(of_ranker.values())).T, *signs.values(), of_evidence], dtype=np.float32), names
    )


@cache
def _layout(
    of_ranker: tuple[str, ...], signs: tuple[str, ...], of_evidence: tuple[str, ...]
) -> tuple[tuple[str, ...], Flags]:
    """The judge's inputs, and which of the ranker's are among them.

    A message must not look less worth filing because it has waited, or because the user was away.
    """
    timeless = [name for name in of_evidence if not name.split()[1].startswith(("days", "minutes"))]
    of_signs = [f"{fate.name.lower()}: {sign}" for sign in signs for fate in Fate]
    return (*of_ranker, *of_signs, *timeless), np.isin(of_evidence, timeless)
