"""Gathers all kinds of evidence, and keeps it for the most promising labels."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Ints
from mailmind.ranking.evidence import kinds
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind
from mailmind.ranking.evidence.table import Evidence
from mailmind.ranking.ranker import Inputs

MAX_CANDIDATES = 40


class _Layout(NamedTuple):
    names: tuple[str, ...]
    """Sorted, so that no result depends on the order in which a kind gives its columns."""
    rows: Ints
    """For each name, its row among all kinds' columns as they were given."""
    promising_rows: Ints


@cache
def all_kinds() -> tuple[EvidenceKind, ...]:
    modules = pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}.")
    return tuple(import_module(module.name).KIND for module in modules)


def gather_evidence(inquiry: Inquiry) -> Evidence:
    query, by_kind = inquiry.query, [inquiry.columns_of(kind.columns) for kind in all_kinds()]
    layout = _layout(tuple(map(tuple, by_kind)))
    # A row for each input, and a column for each label id.
    table = np.concatenate([values for columns in by_kind for values in columns.values()])

    promise = table[layout.promising_rows].sum(axis=0)
    allowed = query.allowed[: query.label_count]
    # A label with no mail, which is often only a parent, has nothing to go by but its name.
    in_play = allowed & ((query.sizes > 0) | (promise > 0))
    candidates = np.flatnonzero(in_play if in_play.any() else allowed)
    candidates = candidates[np.argsort(-promise[candidates], kind="stable")[:MAX_CANDIDATES]]

    by_candidate = table.take(candidates, axis=1).take(layout.rows, axis=0).T.astype(np.float32, order="C")
    return Evidence(inquiry, candidates, Inputs(by_candidate, layout.names))


@cache
def _layout(column_names: tuple[tuple[str, ...], ...]) -> _Layout:
    """`column_names` has those of each kind."""
    given = [
        f"{source} {column}"
        for kind, columns in zip(all_kinds(), column_names, strict=True)
        for column in columns
        for source in kind.sources
    ]
    names, promising = sorted(given), [name for kind in all_kinds() for name in kind.promising]
    return _Layout(tuple(names), np.array(list(map(given.index, names))), np.array(list(map(given.index, promising))))
