"""Evidence from the case, ticket or order that the message is about. Another one speaks against a folder."""

from collections.abc import Callable

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.folders.evidence.query import Columns, Query
from mailmind.mail.terms import (
    Kind,
)

_NEAREST = 60


def reference_columns(query: Query, closest_rows: Callable[[], Ints]) -> Columns:
    """`closest_rows` gives the most similar earlier messages, the closest first."""
    history, reference = query.history, query.features.reference
    mentioned = query.features.terms[query.kinds == Kind.NUMBER]
    rows = query.search(mentioned, budget=len(history.ids)).rows
    about_a_mentioned = np.unique(rows[np.isin(history.references[rows], mentioned)])
    about_the_same = about_a_mentioned[history.references[about_a_mentioned] == reference]
    matches, same = (query.cells(history.folders[its]).total() for its in (about_a_mentioned, about_the_same))

    bound = one_each = np.zeros_like(same)
    if reference:
        similar, has_no_match = closest_rows(), matches == 0
        bound = has_no_match * _bound_to_references(query, similar)
        one_each = has_no_match * _folder_for_each_reference(query, similar[:_NEAREST])
    return {
        "same": np.log1p(same.clip(max=20)),
        "same_share": same / (same.sum() + 0.5),
        "mentioned_share": matches / (matches.sum() + 0.5),
        "is_new": query.everywhere(np.array([bool(reference) and not len(about_the_same)], float)),
        "bound_to_another": bound,
        "folder_for_each": one_each,
    }


def _bound_to_references(query: Query, rows: Ints) -> Floats:
    """The share of each folder's mail that repeats a reference: high for a case, and low for a shop's orders."""
    folders, references = query.history.folders[rows], query.history.references[rows]
    folder_of_each_distinct = np.unique((folders << 32 | references)[references != 0]) >> 32
    repeats = query.cells(folders[references != 0]).total() - query.cells(folder_of_each_distinct).total()
    return repeats / (query.cells(folders).total() + 1)


def _folder_for_each_reference(query: Query, rows: Ints) -> float:
    """Near 1 if, in such mail, each reference has had a folder of its own."""
    rows = rows[query.history.references[rows] != 0]
    folders, references = (len(np.unique(column[rows])) for column in (query.history.folders, query.history.references))
    return max(min(folders, references) - 1, 0) / max(references, 1) * len(rows) / _NEAREST
