"""Evidence from the linear model."""

import numpy as np

from mailmind.arrays import Floats
from mailmind.ranking.evidence.cells import Columns
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme

HIGHEST_SCORE = 8


def promise(inquiry: Inquiry) -> Floats:
    _, probabilities = inquiry.linear_outputs
    roots: Floats = np.sqrt(probabilities)
    return roots


def columns(inquiry: Inquiry) -> Columns:
    """They are all zero while the model is not fitted."""
    scores, probabilities = inquiry.candidates.pick(inquiry.linear_outputs)
    return {
        "score": scores.clip(-2, HIGHEST_SCORE),
        "probability": probabilities,
        "root": np.sqrt(probabilities),
        "logarithm": np.log1p(300 * probabilities),
    }


KIND = EvidenceKind({"linear": Theme.TEXT}, columns, promise)
