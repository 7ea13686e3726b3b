"""Evidence from the linear model."""

import numpy as np

from mailmind.arrays import Floats
from mailmind.folders.evidence.query import Columns


def linear_columns(outputs: Floats) -> Columns:
    """`outputs` are as `LinearModel.predict` gives them, and all zero while the model is not fitted."""
    scores, probabilities = outputs[:1], outputs[1:]
    return {
        "score": scores.clip(-2, 8),
        "probability": probabilities,
        "root": np.sqrt(probabilities),
        "logarithm": np.log1p(300 * probabilities),
    }
