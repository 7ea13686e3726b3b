"""Gathers all kinds of evidence, and keeps it for the most promising folders."""

from dataclasses import dataclass

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.folders.destinations import Destinations
from mailmind.folders.evidence.activity import Activity
from mailmind.folders.evidence.groups import find_groups, group_columns
from mailmind.folders.evidence.query import Columns, Query
from mailmind.folders.evidence.similarity import Similarity
from mailmind.folders.evidence.source import BAG_SOURCES, Source
from mailmind.folders.history import History
from mailmind.mail.features import BAG_KINDS, Features, Terms

MAX_CANDIDATES = 40

# A plain sum of these picks the candidates.
_PROMISE = (
    (Source.CONVERSATION, "latest"),
    (Source.TOPIC, "latest"),
    (Source.SENDER, "latest"),
    (Source.AUDIENCE, "latest"),
    (Source.NEIGHBOURS, "best_relative"),
    (Source.NUMBERS, "telling_term"),
    (Source.ACTIVITY, "share_40"),
    (Source.NAME, "opening"),
    (Source.NAME, "address_word"),
)


@dataclass(frozen=True)
class Evidence:
    """One row per candidate folder."""

    folders: Ints
    inputs: Floats
    names: list[tuple[Source, str]]
    """What each column of `inputs` is."""
    counts: dict[Source, Ints]
    """Earlier messages in the folder with the same sender, conversation and so on."""
    totals: dict[Source, int]
    """The same, in all folders together."""
    terms: Terms
    term_support: Floats
    """How strongly each of `terms` points to the folder."""

    def value(self, row: int, source: Source, name: str) -> float:
        return float(self.inputs[row, self.names.index((source, name))])


def _group_sources(query: Query, groups: dict[Source, Ints]) -> dict[Source, Columns]:
    """Groups often hold the same messages, such as all from one sender."""
    columns = {rows.tobytes(): rows for rows in groups.values()}
    found = {key: list(group_columns(query, rows)) for key, rows in columns.items()}
    return {source: iter(found[rows.tobytes()]) for source, rows in groups.items()}


def gather_evidence(
    history: History, features: Features, allowed: Flags, destinations: Destinations, network: Floats
) -> Evidence:
    """`allowed` and `network`, the address network's outputs, have an entry for every folder id."""
    query = Query(history, features, allowed)
    groups, similarity, activity = find_groups(query, destinations.me), Similarity(query), Activity(query)
    sources = {
        **_group_sources(query, groups),
        **{source: similarity.columns(kind) for source, kind in zip(BAG_SOURCES, BAG_KINDS, strict=True)},
        Source.NEIGHBOURS: similarity.neighbour_columns(),
        Source.ACTIVITY: activity.columns(),
        Source.NOVELTY: activity.novelty_columns(),
        Source.NAME: destinations.names.columns(query, similarity.terms, similarity.rarity),
        Source.NETWORK: iter([("output", network * (query.sizes > 0))]),
    }
    columns = {(source, name): values for source, found in sources.items() for name, values in found}
    promise = np.sum([columns[name] for name in _PROMISE], axis=0)
    # An empty folder, which is often only a parent, has nothing to go by but its name.
    in_play = allowed & ((query.sizes > 0) | (promise > 0))
    folders = np.flatnonzero(in_play if in_play.any() else allowed)
    folders = folders[np.argsort(-promise[folders], kind="stable")[:MAX_CANDIDATES]]
    return Evidence(
        folders=folders,
        inputs=np.array([values[folders] for values in columns.values()], np.float32).T.copy(),
        names=list(columns),
        counts={source: query.total(history.folders[rows])[folders].astype(int) for source, rows in groups.items()},
        totals={source: len(rows) for source, rows in groups.items()},
        terms=similarity.terms,
        term_support=similarity.support(folders),
    )
