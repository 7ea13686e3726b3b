"""All that a kind of evidence can draw on. What several kinds need is worked out once."""

from collections.abc import Callable
from functools import cached_property

from mailmind.arrays import Floats, Ints
from mailmind.ranking.evidence.matching import Group, find_groups
from mailmind.ranking.evidence.query import Columns, Query
from mailmind.ranking.evidence.similarity import Similarity
from mailmind.ranking.labels import Labels


class Inquiry:
    def __init__(self, query: Query, labels: Labels, network_outputs: Floats, linear_outputs: Floats) -> None:
        """The outputs are those of the address network and the linear model, for each label id."""
        self.query, self.labels = query, labels
        self.network_outputs, self.linear_outputs = network_outputs, linear_outputs
        self._columns: dict[object, Columns] = {}

    @cached_property
    def groups(self) -> dict[Group, Ints]:
        """The rows of the earlier messages with the same sender, conversation and so on."""
        return find_groups(self.query, self.labels.me)

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.query)

    def columns_of(self, columns: Callable[["Inquiry"], Columns]) -> Columns:
        """For a kind that builds on another's."""
        if columns not in self._columns:
            self._columns[columns] = columns(self)
        return self._columns[columns]
