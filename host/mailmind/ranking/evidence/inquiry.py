"""All that a kind of evidence can draw on. What several kinds need is worked out once."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from mailmind.arrays import Floats
from mailmind.ranking.evidence.candidates import Candidates
from mailmind.ranking.evidence.matching import Groups, terms_of_groups
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.evidence.similarity import Similarity
from mailmind.ranking.labels import Labels

Result = TypeVar("Result")


class Inquiry:
    def __init__(
        self,
        query: Query,
        labels: Labels,
        network_outputs: Floats,
        linear_outputs: Floats,
        promises: Iterable[Callable[["Inquiry"], Floats]],
    ) -> None:
        """The outputs are those of the address network and the linear model, for each message and label id."""
        self.query, self.labels = query, labels
        self.network_outputs, self.linear_outputs = network_outputs, linear_outputs
        self._results: dict[object, Any] = {}
        self.candidates = Candidates(query, np.sum([promise(self) for promise in promises], axis=0))

    @cached_property
    def groups(self) -> Groups:
        """The earlier messages with the same sender, conversation and so on."""
        return Groups(self.query, [terms_of_groups(one, self.labels.me) for one in self.query.batch.messages])

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.query)

    def once(self, work: Callable[["Inquiry"], Result]) -> Result:
        """For what both the promise and the columns of a kind need."""
        if work not in self._results:
            self._results[work] = work(self)
        result: Result = self._results[work]
        return result
