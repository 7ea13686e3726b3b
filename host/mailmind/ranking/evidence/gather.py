"""Gathers all kinds of evidence into the inputs of the ranker."""

import pkgutil
from functools import cache
from importlib import import_module

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.ranking.evidence import kinds
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.evidence.table import BatchEvidence
from mailmind.ranking.labels import Labels
from mailmind.ranking.ranker import Inputs


@cache
def all_kinds() -> tuple[EvidenceKind, ...]:
    modules = pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}.")
    return tuple(import_module(module.name).KIND for module in modules)


def gather_evidence(query: Query, labels: Labels, network_outputs: Floats, linear_outputs: Floats) -> BatchEvidence:
    promises = [kind.promise for kind in all_kinds() if kind.promise]
    inquiry = Inquiry(query, labels, network_outputs, linear_outputs, promises)
    by_kind = [kind.columns(inquiry) for kind in all_kinds()]
    names, places = _layout(tuple(map(tuple, by_kind)))
    by_input = np.empty((len(names), *inquiry.candidates.labels.shape), np.float32)
    for at, values in zip(places, (values for columns in by_kind for values in columns.values()), strict=True):
        by_input[at] = values
    # The last entry is no candidate.
    return BatchEvidence(inquiry, Inputs(np.ascontiguousarray(by_input.transpose(1, 2, 0)[:, :-1]), names))


@cache
def _layout(column_names: tuple[tuple[str, ...], ...]) -> tuple[tuple[str, ...], list[Ints]]:
    """The inputs' names, and for each column of each kind the places of its sources among them.

    The names are sorted, so that no result depends on the order in which a kind gives its columns.
    """
    given = [
        [f"{source} {column}" for source in kind.sources]
        for kind, columns in zip(all_kinds(), column_names, strict=True)
        for column in columns
    ]
    names = sorted(name for of_column in given for name in of_column)
    return tuple(names), [np.array(list(map(names.index, of_column))) for of_column in given]
