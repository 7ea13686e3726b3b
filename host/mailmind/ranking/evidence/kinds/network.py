"""Evidence from the address network."""

from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import Columns


def columns(inquiry: Inquiry) -> Columns:
    has_mail = inquiry.query.sizes > 0
    return {"output": inquiry.network_outputs[None] * has_mail}


KIND = EvidenceKind({"network": Theme.PEOPLE}, columns)
