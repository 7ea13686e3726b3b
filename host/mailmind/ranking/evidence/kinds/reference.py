"""Evidence from the case, ticket or order that the message is about. Another one speaks against a label."""

from typing import NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints, largest_of_each, owners_by_lengths, run_starts
from mailmind.mail.terms import Kind, owners_of, with_owners
from mailmind.ranking.evidence.cells import Cells, Columns, shares
from mailmind.ranking.evidence.grounds import Grounds, Reason, quoting
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme

_NEAREST = 60


class _Mentioned(NamedTuple):
    """The earlier messages that are about a number which the message mentions."""

    owners: Ints
    labels: Ints
    is_same: Floats
    """1 if the message is about that number too."""


def _mentioned(inquiry: Inquiry) -> _Mentioned:
    query, bags = inquiry.query, inquiry.query.batch.bags
    lookup, numbers = inquiry.similarity.lookup, np.flatnonzero(bags.kinds == Kind.NUMBER)
    entries, rows = numbers[owners_by_lengths(lookup.counts[numbers])], lookup.found.rows(lookup.numbers[numbers])
    is_about_it = (query.history.references.take(rows) == bags.terms.take(entries)) & query.usable(rows)
    entries, rows = entries[is_about_it], rows[is_about_it]
    is_same = bags.terms[entries] == query.batch.references[bags.owners[entries]]
    return _Mentioned(bags.owners[entries], query.history.labels[rows], is_same.astype(float))


def promise(inquiry: Inquiry) -> Floats:
    owners, labels, is_same = inquiry.once(_mentioned)
    return shares(inquiry.query.cells(owners, labels).total(is_same), 0.5)


def columns(inquiry: Inquiry) -> Columns:
    owners, labels, is_same = inquiry.once(_mentioned)
    cells, has_reference = inquiry.candidates.cells(owners, labels), inquiry.query.batch.references[:, None] != 0
    matches, same = cells.total(), cells.total(is_same)
    is_about_another = has_reference & (matches == 0)
    return {
        "same": np.log1p(same.clip(max=20)),
        "same_share": shares(same, 0.5),
        "mentioned_share": shares(matches, 0.5),
        "is_new": (has_reference & ~same.any(axis=1, keepdims=True)).astype(float),
        "bound_to_another": is_about_another * _bound_to_references(inquiry),
        "folder_for_each": is_about_another * _label_for_each_reference(inquiry)[:, None],
    }


def _similar(inquiry: Inquiry) -> Ints:
    """The positions among the closest of those that are close to a message with a reference."""
    return np.flatnonzero(inquiry.query.batch.references.take(inquiry.similarity.closest.owners))


def _bound_to_references(inquiry: Inquiry) -> Floats:
    """The share of each label's mail that repeats a reference: high for a case, and low for a shop's orders."""
    similarity, similar = inquiry.similarity, inquiry.once(_similar)
    cells = inquiry.candidates.cells(similarity.closest.owners[similar], similarity.labels[similar])
    references = inquiry.query.history.references[similarity.closest.rows[similar]]
    with_one = cells.only(references != 0)
    return (with_one.total() - _count_distinct(with_one, references[references != 0])) / (cells.total() + 1)


def _label_for_each_reference(inquiry: Inquiry) -> Floats:
    """For each message. Near 1 if, in such mail, each reference has had a label of its own."""
    similarity, similar = inquiry.similarity, inquiry.once(_similar)
    owners, rows, _ = similarity.closest
    nearest = similar[largest_of_each(similarity.overall_cosines[similar] + 1e-9, owners[similar], _NEAREST)]
    references = inquiry.query.history.references[rows[nearest]]
    nearest, references = nearest[references != 0], references[references != 0]
    cells = Cells(owners[nearest], (inquiry.query.batch.count,))
    labels, distinct = _count_distinct(cells, similarity.labels[nearest]), _count_distinct(cells, references)
    share_with_own_label = (np.minimum(labels, distinct) - 1).clip(min=0) / distinct.clip(min=1)
    found: Floats = share_with_own_label * cells.total() / _NEAREST
    return found


def _count_distinct(cells: Cells, values: Ints) -> Floats:
    in_order = np.sort(with_owners(cells.at, values))
    return Cells(owners_of(in_order[run_starts(in_order)]), cells.shape).total()


def reason(grounds: Grounds, row: int) -> Reason | None:
    reference = grounds.evidence.features.reference
    is_same = grounds.evidence.value(row, "reference same")
    return quoting("reasonWords", [grounds.spellings[reference]]) if is_same else None


KIND = EvidenceKind({"reference": Theme.TEXT}, columns, promise, reasons={Theme.TEXT: reason}, precedence=1)
