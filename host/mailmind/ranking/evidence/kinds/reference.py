"""Evidence from the case, ticket or order that the message is about. Another one speaks against a label."""

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.mail.terms import (
    Kind,
    owners_of,
    with_owners,
)
from mailmind.ranking.evidence.grounds import Grounds, Reason, quoting
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import Columns, Query

_NEAREST = 60


def columns(inquiry: Inquiry) -> Columns:
    query = inquiry.query
    history, reference = query.history, query.features.reference
    mentioned = query.features.terms[query.kinds == Kind.NUMBER]
    rows = query.search(mentioned, budget=len(history.ids)).rows
    about_a_mentioned = np.unique(rows[np.isin(history.references[rows], mentioned)])
    about_the_same = about_a_mentioned[history.references[about_a_mentioned] == reference]
    matches, same = (query.cells(history.labels[its]).total() for its in (about_a_mentioned, about_the_same))

    bound = one_each = np.zeros_like(same)
    if reference:
        similar, has_no_match = inquiry.similarity.rows_closest_first(), matches == 0
        bound = has_no_match * _bound_to_references(query, similar)
        one_each = has_no_match * _label_for_each_reference(query, similar[:_NEAREST])
    return {
        "same": np.log1p(same.clip(max=20)),
        "same_share": same / (same.sum() + 0.5),
        "mentioned_share": matches / (matches.sum() + 0.5),
        "is_new": query.everywhere(np.array([bool(reference) and not len(about_the_same)], float)),
        "bound_to_another": bound,
        "folder_for_each": one_each,
    }


def _bound_to_references(query: Query, rows: Ints) -> Floats:
    """The share of each label's mail that repeats a reference: high for a case, and low for a shop's orders."""
    labels, references = query.history.labels[rows], query.history.references[rows]
    label_of_each_distinct = owners_of(np.unique(with_owners(labels, references)[references != 0]))
    repeats = query.cells(labels[references != 0]).total() - query.cells(label_of_each_distinct).total()
    return repeats / (query.cells(labels).total() + 1)


def _label_for_each_reference(query: Query, rows: Ints) -> float:
    """Near 1 if, in such mail, each reference has had a label of its own."""
    rows = rows[query.history.references[rows] != 0]
    labels, references = (len(np.unique(column[rows])) for column in (query.history.labels, query.history.references))
    return max(min(labels, references) - 1, 0) / max(references, 1) * len(rows) / _NEAREST


def reason(grounds: Grounds, row: int) -> Reason | None:
    reference = grounds.evidence.inquiry.query.features.reference
    is_same = grounds.evidence.value(row, "reference same")
    return quoting("reasonWords", [grounds.spellings[reference]]) if is_same else None


KIND = EvidenceKind(
    {"reference": Theme.TEXT}, columns, promising=("reference same_share",), reasons={Theme.TEXT: reason}, precedence=1
)
