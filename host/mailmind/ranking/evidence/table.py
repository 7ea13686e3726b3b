"""The evidence about a batch of messages, and about one of them."""

from dataclasses import dataclass
from functools import cached_property

from mailmind.arrays import Floats, Ints
from mailmind.mail.features import Features
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.ranker import Inputs


@dataclass(frozen=True)
class BatchEvidence:
    inquiry: Inquiry
    inputs: Inputs
    """Its table has one for each message, in a further dimension in front."""

    def column(self, name: str) -> Floats:
        """A row for each message, with an entry for each candidate."""
        return self.inputs.table[..., self.inputs.names.index(name)]

    def about(self, number: int) -> "Evidence":
        return Evidence(self, number)


@dataclass(frozen=True)
class Evidence:
    of_batch: BatchEvidence
    number: int
    """The message's in the batch."""

    @property
    def inquiry(self) -> Inquiry:
        return self.of_batch.inquiry

    @property
    def features(self) -> Features:
        return self.inquiry.query.batch.messages[self.number]

    @cached_property
    def labels(self) -> Ints:
        """The id of the candidate in each row."""
        candidates = self.inquiry.candidates
        return candidates.labels[self.number, : candidates.counts[self.number]]

    @cached_property
    def inputs(self) -> Inputs:
        """A copy, because a lesson outlives its batch."""
        table, names = self.of_batch.inputs
        return Inputs(table[self.number, : len(self.labels)].copy(), names)

    def value(self, row: int, name: str) -> float:
        return float(self.of_batch.column(name)[self.number, row])
