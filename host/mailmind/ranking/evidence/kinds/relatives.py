"""Evidence from the labels that share a parent, or a name under different parents."""

from collections.abc import Mapping

import numpy as np

from mailmind.arrays import Ints
from mailmind.ranking.evidence.cells import Cells, Columns, shares
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.kinds.linear import HIGHEST_SCORE


def columns(inquiry: Inquiry) -> Columns:
    similarity, candidates, (scores, _) = inquiry.similarity, inquiry.candidates, inquiry.linear_outputs
    cosines = similarity.overall_cosines
    cubes = inquiry.query.cells(similarity.closest.owners, similarity.labels).total(cosines * cosines * cosines)
    # Each says in its own way, for each label id, how much the message is like that label's mail.
    likenesses = {"linear": scores.clip(0, HIGHEST_SCORE) / 4, "neighbours": shares(cubes, 1e-4)}
    messages, found = np.arange(len(cubes))[:, None], {}
    for relation, families in inquiry.labels.prepared(_families).items():
        by_family, family = Cells.of(messages, families, (len(cubes), families.max() + 1)), families[candidates.labels]
        for name, likeness in likenesses.items():
            of_the_others = by_family.total(likeness)[messages, family] - candidates.pick(likeness)
            found[f"{relation}_{name}"] = np.sqrt(of_the_others.clip(min=0) * (family > 0))
    return found


def _families(paths: Mapping[int, str]) -> dict[str, Ints]:
    parts = {id_: path.rpartition("/") for id_, path in paths.items()}
    return {
        # A label at the top is the head of its own family.
        "siblings": _numbered({id_: parent or name for id_, (parent, _, name) in parts.items()}),
        "namesakes": _numbered({id_: name.casefold() for id_, (_, _, name) in parts.items()}),
    }


def _numbered(values: Mapping[int, str]) -> Ints:
    """For each label id, a number from 1 that those with equal values share. It is 0 for an id that has no label."""
    numbers: dict[str, int] = {}
    by_id = np.zeros(max(values, default=0) + 1, int)
    by_id[list(values)] = [numbers.setdefault(value, len(numbers) + 1) for value in values.values()]
    return by_id


KIND = EvidenceKind({"relatives": Theme.TEXT}, columns)
