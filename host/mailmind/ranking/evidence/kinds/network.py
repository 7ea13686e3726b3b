"""Evidence from the address network."""

from mailmind.ranking.evidence.cells import Columns
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme


def columns(inquiry: Inquiry) -> Columns:
    has_mail = inquiry.candidates.sizes > 0
    return {"output": inquiry.candidates.pick(inquiry.network_outputs) * has_mail}


KIND = EvidenceKind({"network": Theme.PEOPLE}, columns)
