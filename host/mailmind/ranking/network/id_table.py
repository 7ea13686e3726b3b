"""Numbers the values of one address part, within a fixed number of IDs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mailmind.arrays import Floats

# A use counts half as much after this many others. It is a guess.
_HALF_LIFE = 500


@dataclass(frozen=True)
class IdTable:
    ids: dict[str, int]
    priorities: Floats
    """By ID - 1: the logarithm of its uses, each weighted by how late it came."""
    clock: int = 0

    @classmethod
    def empty(cls, capacity: int) -> "IdTable":
        return cls({}, np.full(capacity, -np.inf))

    def using(self, values: Iterable[str]) -> "IdTable":
        """The table after these uses. When it is full, a new value takes the ID that is least in use."""
        ids, priorities, clock = dict(self.ids), self.priorities.copy(), self.clock
        owners = list(ids)
        for value, id_ in ids.items():
            owners[id_ - 1] = value
        for value in filter(None, values):
            clock += 1
            now = clock / _HALF_LIFE
            if value in ids:
                priorities[ids[value] - 1] = np.logaddexp2(priorities[ids[value] - 1], now)
                continue
            weakest = int(priorities.argmin())
            # Otherwise a run of strangers would push each other out before any was learned.
            if priorities[weakest] > now - 1:
                continue
            if weakest < len(owners):
                del ids[owners[weakest]]
            owners[weakest : weakest + 1] = [value]
            ids[value], priorities[weakest] = weakest + 1, now
        return IdTable(ids, priorities, clock)
