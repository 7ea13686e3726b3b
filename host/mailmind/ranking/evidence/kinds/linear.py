"""Evidence from the linear model."""

import numpy as np

from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import Columns


def columns(inquiry: Inquiry) -> Columns:
    """They are all zero while the model is not fitted."""
    scores, probabilities = inquiry.linear_outputs[:1], inquiry.linear_outputs[1:]
    return {
        "score": scores.clip(-2, 8),
        "probability": probabilities,
        "root": np.sqrt(probabilities),
        "logarithm": np.log1p(300 * probabilities),
    }


KIND = EvidenceKind({"linear": Theme.TEXT}, columns, promising=("linear root",))
