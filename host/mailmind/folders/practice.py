"""Learning from the user's own history, by replaying it with no look ahead."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mailmind.arrays import Flags
from mailmind.folders.destinations import Destinations
from mailmind.folders.evidence.gather import Evidence
from mailmind.folders.history import Filing
from mailmind.folders.model import FolderModel
from mailmind.folders.network.design import Design
from mailmind.folders.ranker import Lesson, Ranker

LARGE = 4000
"""From this many filings, refits are rarer and shorter."""

_PRACTICE_FILINGS = 500
# In a large mailbox each takes twice as long.
_PRACTICE_FILINGS_WHEN_LARGE = 300
_PRACTICE_STEP = 10
_WARM_UP = 40
_LONGEST_WAIT = 2500
# Adapting is worth about a point of top-1. A longer or faster course adds nothing.
_STEPS, _RATE, _PULL_TO_SHIPPED = 150, 0.001, 30


def needs_refit(model: FolderModel) -> bool:
    size = len(model.history.timeline.rows)
    # A small mailbox's habits are still taking shape. A large one's change slowly, and its refit takes longer.
    return model.changes > min(size // 5, 300 if size < LARGE else _LONGEST_WAIT)


def refit(
    model: FolderModel, newest: Sequence[Filing], destinations: Destinations, shipped: Ranker, design: Design
) -> FolderModel:
    """Fit the address network afresh, and adapt the shipped ranker. `newest` come oldest first."""
    ranker = shipped
    count = _PRACTICE_FILINGS if len(model.history.timeline.rows) < LARGE else _PRACTICE_FILINGS_WHEN_LARGE
    if lessons := [lesson(*asked) for asked in replay_newest(model, newest, count, destinations, design)]:
        ranker = shipped.trained(lessons, _STEPS, _RATE, _PULL_TO_SHIPPED / len(lessons), toward=shipped)
    return replace(model.with_network_fitted(newest, destinations.me, design), ranker=ranker, changes=0)


def lesson(filing: Filing, evidence: Evidence) -> Lesson:
    right = np.flatnonzero(evidence.folders == filing.folder)
    return Lesson(evidence.inputs, int(right[0]) if len(right) else None)


def replay_newest(
    model: FolderModel, newest: Sequence[Filing], count: int, destinations: Destinations, design: Design
) -> Iterator[tuple[Filing, Evidence]]:
    """Takes the model back to before the last `count` filings, and replays those."""
    first = max(len(newest) - count, _WARM_UP)
    if asked := newest[first:]:
        past = model.forget([filing.id for filing in asked])
        past = past.with_network_fitted(newest[:first], destinations.me, design)
        yield from replay(past, asked, destinations, _PRACTICE_STEP)


def replay(
    model: FolderModel,
    filings: Sequence[Filing],
    destinations: Destinations,
    step: int,
    empty: Flags | None = None,
) -> Iterator[tuple[Filing, Evidence]]:
    """Ask about `step` filings, then learn them. Only folders that hold mail by then, or `empty`, exist."""
    for start in range(0, len(filings), step):
        allowed = destinations.other_than(None)
        used = model.history.folder_sizes(len(allowed)) > 0
        allowed &= used if empty is None else used | empty
        for filing in filings[start : start + step]:
            yield filing, model.evidence(filing.features, destinations, allowed)
        model = model.learn(filings[start : start + step], destinations.me)
