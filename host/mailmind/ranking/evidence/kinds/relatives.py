"""Evidence from the labels that share a parent, or a name under different parents."""

from collections.abc import Mapping

import numpy as np

from mailmind.arrays import Ints
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.kinds import linear, neighbours
from mailmind.ranking.evidence.query import Columns


def columns(inquiry: Inquiry) -> Columns:
    # Each says in its own way, for each label id, how much the message is like that label's mail.
    likenesses = {
        "linear": inquiry.columns_of(linear.columns)["score"].clip(min=0) / 4,
        "neighbours": inquiry.columns_of(neighbours.columns)["cubes_share"],
    }
    found = {}
    for relation, families in inquiry.labels.prepared(_families).items():
        for name, (likeness,) in likenesses.items():
            of_whole_family = np.bincount(families, likeness)[families]
            of_the_others = (of_whole_family - likeness).clip(min=0) * (families > 0)
            found[f"{relation}_{name}"] = np.sqrt(of_the_others)[None]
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
