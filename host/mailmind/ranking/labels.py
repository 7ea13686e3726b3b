"""The labels that may be suggested."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

import numpy as np

from mailmind.arrays import Floats
from mailmind.mail.features import Features
from mailmind.ranking.history import History

Prepared = TypeVar("Prepared")


class Labels:
    def __init__(self, paths: Mapping[int, str], me: frozenset[str], archives: Collection[int] = ()) -> None:
        """`paths` are their names, by id, with a slash after a parent's. `me` has the user's addresses.

        `archives` are the ids of places for mail that the user has put away with no label.
        """
        self.paths, self.me = paths, me
        self.archives = np.array(list(archives), int)
        self.exists = np.zeros(max(paths, default=0) + 1, bool)
        self.exists[list(paths)] = True
        self._prepared: dict[object, Any] = {}

    def prepared(self, prepare: Callable[[Mapping[int, str]], Prepared]) -> Prepared:
        """What a kind of evidence works out from the paths alone. That is done once."""
        if prepare not in self._prepared:
            self._prepared[prepare] = prepare(self.paths)
        prepared: Prepared = self._prepared[prepare]
        return prepared

    def penalties(self, history: History, account: str | None) -> Floats:
        """What to take off the score of each label id, for a message that is now in `account`."""
        return np.zeros(len(self.exists))

    def account_of(self, features: Features) -> str | None:
        """Where a message that is replayed first arrived, if that bears on the penalties."""
        return None
