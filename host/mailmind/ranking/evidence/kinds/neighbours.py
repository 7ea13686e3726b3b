"""Evidence from the earlier messages that are most like this one overall."""

import numpy as np

from mailmind.arrays import Floats, largest_of_each
from mailmind.mail.terms import BAG_KINDS
from mailmind.ranking.evidence.cells import Columns
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.search import Closest, regression_votes

_NEIGHBOURS = 60


def promise(inquiry: Inquiry) -> Floats:
    similarity = inquiry.similarity
    best = inquiry.query.cells(similarity.closest.owners, similarity.labels).best(similarity.overall_cosines)
    relative: Floats = best / (best.max(axis=1, keepdims=True) + 1e-6)
    return relative


def columns(inquiry: Inquiry) -> Columns:
    similarity = inquiry.similarity
    cells = inquiry.candidates.cells(similarity.closest.owners, similarity.labels)
    return similarity.columns_from(similarity.overall_cosines, cells) | {
        "regression": _regression(inquiry, np.ones_like(similarity.decay)),
        "recent_regression": _regression(inquiry, np.sqrt(similarity.decay)),
    }


def _regression(inquiry: Inquiry, trust: Floats) -> Floats:
    """Each of the closest has a `trust`."""
    similarity, batch = inquiry.similarity, inquiry.query.batch
    chosen = largest_of_each(similarity.overall_cosines * trust, similarity.closest.owners, _NEIGHBOURS)
    neighbours = Closest(*(array[chosen] for array in similarity.closest))
    # By kind and neighbour. A long message shares many words by chance.
    own_lengths = batch.sizes[: len(BAG_KINDS), neighbours.owners]
    discounts = np.sqrt(np.sqrt(((own_lengths + 1) / (similarity.lengths[:, chosen] + 1)).clip(max=1)))
    (votes,) = regression_votes(batch, neighbours, similarity.weights, discounts, [1 / trust[chosen]])
    return inquiry.candidates.cells(neighbours.owners, similarity.labels[chosen]).total(votes)


KIND = EvidenceKind({"neighbours": Theme.TEXT}, columns, promise)
