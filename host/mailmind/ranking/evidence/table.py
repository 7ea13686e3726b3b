"""The evidence about one message."""

from dataclasses import dataclass

from mailmind.arrays import Floats, Ints
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.ranker import Inputs


@dataclass(frozen=True)
class Evidence:
    inquiry: Inquiry
    labels: Ints
    """The id of the candidate in each row."""
    inputs: Inputs

    def column(self, name: str) -> Floats:
        return self.inputs.table[:, self.inputs.names.index(name)]

    def value(self, row: int, name: str) -> float:
        return float(self.column(name)[row])
