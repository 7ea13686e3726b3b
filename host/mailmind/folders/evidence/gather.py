"""Gathers all kinds of evidence, and keeps it for the most promising folders."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.folders.destinations import Destinations
from mailmind.folders.evidence.activity import Activity
from mailmind.folders.evidence.groups import find_groups, group_columns
from mailmind.folders.evidence.linear import linear_columns
from mailmind.folders.evidence.query import Query
from mailmind.folders.evidence.references import reference_columns
from mailmind.folders.evidence.similarity import Similarity
from mailmind.folders.evidence.source import BAG_SOURCES, Source
from mailmind.folders.history import History
from mailmind.mail.features import Features
from mailmind.mail.terms import (
    Terms,
)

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
    (Source.NAME, "reference"),
    (Source.REFERENCE, "same_share"),
    (Source.LINEAR, "root"),
)


@dataclass(frozen=True)
class Evidence:
    """One row per candidate folder."""

    query: Query
    folders: Ints
    inputs: Floats
    names: tuple[tuple[Source, str], ...]
    """What each column of `inputs` is."""
    groups: dict[Source, Ints]
    """The rows of the earlier messages with the same sender, conversation and so on."""
    terms: Terms
    term_support: Callable[[int], Floats]
    """How strongly each of `terms` points to the folder with this id."""

    def count(self, row: int, source: Source) -> int:
        return int(np.count_nonzero(self.query.history.folders[self.groups[source]] == self.folders[row]))

    def is_named(self, row: int) -> bool:
        """Whether the message cites the folder's reference, or has most of its name in the addresses or the opening."""
        by_name = (self.value(row, Source.NAME, name) for name in ("reference", "opening", "address_word"))
        return max(by_name) > 0.5 or self.value(row, Source.REFERENCE, "same") > 0

    def value(self, row: int, source: Source, name: str) -> float:
        return float(self.inputs[row, self.names.index((source, name))])


def gather_evidence(
    history: History, features: Features, allowed: Flags, destinations: Destinations, network: Floats, linear: Floats
) -> Evidence:
    """`allowed`, and the outputs of the address network and the linear model, have an entry for every folder id."""
    query = Query(history, features, allowed)
    groups, similarity, activity = find_groups(query, destinations.me), Similarity(query), Activity.around(query)
    bags, neighbours = similarity.columns()
    by_words = linear_columns(linear)
    likenesses = {"linear": by_words["score"].clip(min=0) / 4, "neighbours": neighbours["cubes_share"]}
    blocks = {
        tuple(groups): group_columns(query, groups.values()),
        BAG_SOURCES: bags,
        (Source.NEIGHBOURS,): neighbours,
        (Source.ACTIVITY,): activity.columns(query),
        (Source.NOVELTY,): activity.novelty,
        (Source.NAME,): destinations.names.columns(query, similarity.terms, similarity.rarity),
        (Source.NETWORK,): {"output": network[None] * (query.sizes > 0)},
        (Source.LINEAR,): by_words,
        (Source.REFERENCE,): reference_columns(query, similarity.closest_rows),
        (Source.RELATIVES,): destinations.relatives.columns(likenesses),
    }
    names, order, promising = _layout(tuple((sources, tuple(columns)) for sources, columns in blocks.items()))
    table = np.concatenate([values for columns in blocks.values() for values in columns.values()])
    promise = table[promising].sum(axis=0)
    # An empty folder, which is often only a parent, has nothing to go by but its name.
    in_play = allowed & ((query.sizes > 0) | (promise > 0))
    folders = np.flatnonzero(in_play if in_play.any() else allowed)
    folders = folders[np.argsort(-promise[folders], kind="stable")[:MAX_CANDIDATES]]
    return Evidence(
        query=query,
        folders=folders,
        inputs=table.take(folders, axis=1).take(order, axis=0).T.astype(np.float32, order="C"),
        names=names,
        groups=groups,
        terms=similarity.terms,
        term_support=similarity.support,
    )


@cache
def _layout(
    blocks: tuple[tuple[tuple[Source, ...], tuple[str, ...]], ...],
) -> tuple[tuple[tuple[Source, str], ...], Ints, Ints]:
    """The ranker's inputs, source by source. Then the row of the table for each, and for each of _PROMISE."""
    rows = [(source, name) for sources, names in blocks for name in names for source in sources]
    inputs = tuple((source, name) for sources, names in blocks for source in sources for name in names)
    return inputs, np.array(list(map(rows.index, inputs))), np.array(list(map(rows.index, _PROMISE)))
