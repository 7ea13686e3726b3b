"""Evidence from the earlier messages that are most like this one overall."""

import numpy as np

from mailmind.arrays import Floats, largest
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import Columns
from mailmind.ranking.evidence.similarity import hits_among

_NEIGHBOURS = 60


def columns(inquiry: Inquiry) -> Columns:
    similarity = inquiry.similarity
    return {name: values[-1:] for name, values in similarity.cosine_columns.items()} | {
        "regression": _regression(inquiry, np.ones(len(similarity.closest.rows))),
        "recent_regression": _regression(inquiry, np.sqrt(similarity.closest.decay)),
    }


def _regression(inquiry: Inquiry, trust: Floats) -> Floats:
    """A linear model fitted on the spot, by ridge regression over the neighbours. Each of the closest has a `trust`.

    It discounts what the neighbours all share, such as a signature, and leaves nothing to unlearn.
    """
    similarity = inquiry.similarity
    closest = similarity.closest
    neighbours = largest(similarity.overall_cosines * trust, _NEIGHBOURS)
    hits = hits_among(neighbours, len(closest.rows), closest.hits)
    # By kind of words and neighbour. A long message shares many words by chance.
    discounts = ((similarity.lengths[:, None] + 1) / (closest.lengths[:, neighbours] + 1)).clip(max=1) ** 0.25

    # A row for each neighbour, with the weights of the terms that it shares with the message.
    shared = np.zeros((len(neighbours), len(similarity.terms)), np.float32)
    shared[hits.rows, hits.terms] = similarity.weights[hits.terms] * discounts[similarity.kinds[hits.terms], hits.rows]
    among_themselves, with_message = shared @ shared.T, shared @ similarity.weights
    votes = np.linalg.solve(among_themselves + np.diag(1 / trust[neighbours]), with_message)
    return inquiry.query.cells(closest.labels[neighbours]).total(votes)


KIND = EvidenceKind({"neighbours": Theme.TEXT}, columns, promising=("neighbours best_relative",))
