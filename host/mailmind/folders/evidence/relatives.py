"""Evidence from the folders that share a parent, or a name under different parents."""

from collections.abc import Mapping

import numpy as np

from mailmind.arrays import Ints
from mailmind.folders.evidence.query import Columns


class Relatives:
    def __init__(self, paths: Mapping[int, str]) -> None:
        parts = {id_: path.rpartition("/") for id_, path in paths.items()}
        # A folder at the top is the head of its own family.
        self._families = _numbered({id_: parent or name for id_, (parent, _, name) in parts.items()})
        self._names = _numbered({id_: name.casefold() for id_, (_, _, name) in parts.items()})

    def columns(self, likenesses: Columns) -> Columns:
        """Each of `likenesses` says in its own way, for each folder id, how much the message is like its mail."""
        columns = {}
        for relation, groups in (("siblings", self._families), ("namesakes", self._names)):
            for name, (likeness,) in likenesses.items():
                of_the_others = (np.bincount(groups, likeness)[groups] - likeness).clip(min=0) * (groups > 0)
                columns[f"{relation}_{name}"] = np.sqrt(of_the_others)[None]
        return columns


def _numbered(values: Mapping[int, str]) -> Ints:
    """For each folder id, a number from 1 that those with equal values share. It is 0 for an id that has no folder."""
    numbers: dict[str, int] = {}
    by_id = np.zeros(max(values, default=0) + 1, int)
    by_id[list(values)] = [numbers.setdefault(value, len(numbers) + 1) for value in values.values()]
    return by_id
