"""What a kind of evidence must say about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from mailmind.arrays import Floats
from mailmind.ranking.evidence.cells import Columns
from mailmind.ranking.evidence.grounds import Grounds, Reason
from mailmind.ranking.evidence.inquiry import Inquiry


class Theme(StrEnum):
    """Sources that tell the same story stand in for each other, so a reason weighs them together."""

    CONVERSATION = "conversation"
    PEOPLE = "people"
    TEXT = "text"
    NAME = "name"
    ACTIVITY = "activity"


@dataclass(frozen=True)
class EvidenceKind:
    sources: Mapping[str, Theme]
    """Most kinds have one. Its name and a column's make the name of an input to the ranker: "sender latest"."""
    columns: Callable[[Inquiry], Columns]
    """Where all candidates have the same value, one entry will do."""
    promise: Callable[[Inquiry], Floats] | None = None
    """From 0 to about 1, for each message and label id. A plain sum of all kinds' picks the candidates."""
    reasons: Mapping[Theme, Callable[[Grounds, int], Reason | None]] = field(default_factory=dict)
    """For the candidate in that row of the evidence, if this kind has something to say of it."""
    precedence: int = 0
    """Within a theme, the kind with the highest is asked first: 1 for an exact match, and -1 for a last resort."""
