"""Learning from the user's own history, by replaying it with no look ahead."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags
from mailmind.ranking.chance.backlog import dealt_with_until
from mailmind.ranking.evidence.table import Evidence
from mailmind.ranking.history import Filing, History
from mailmind.ranking.labels import Labels
from mailmind.ranking.linear import LinearModel
from mailmind.ranking.model import RankingModel
from mailmind.ranking.network.design import Design
from mailmind.ranking.ranker import Lesson, Networks, Ranker
from mailmind.ranking.replay import replay
from mailmind.ranking.scoring import Scored, score

LARGE = 4000
"""From this many filings, refits are rarer and shorter."""

JUDGED = 300
"""The judge practises on this many of the newest messages that the user has dealt with, filed or not."""

_PRACTICE_FILINGS = 500
# In a large mailbox each takes twice as long.
_PRACTICE_FILINGS_WHEN_LARGE = 300
PRACTICE_STEP = 20
_WARM_UP = 20
_CANDIDATES_IN_A_LESSON = 12
_LONGEST_WAIT, _FEWEST_UNFILED = 2500, 30
# So much of what the ranker learned from mail that is now too old to be replayed is kept. It is worth half a point.
_RANKER_MEMORY = 0.7
# The linear model in a replay knows less than the one in use, so practice underrates it. This much is added to its
# weight before and after, which is worth about 0.2 of top-1.
_LINEAR, _LEANING_ON_LINEAR = "linear logarithm", 0.3
# A replay cannot see deleted mail. Where it sees little unfiled mail either, it may be that much was deleted.
_LEAST_TRUST, _UNFILED_SHARE_FOR_FULL_TRUST = 0.25, 0.25


class _Course(NamedTuple):
    pull: float
    """Back to where the network started, counted in lessons."""
    half_life: float | None = None
    steps: int = 200
    rate: float = 0.002

    def adapted(self, network: Ranker, lessons: Sequence[Lesson]) -> Ranker:
        if not lessons:
            return network
        lessons = [network.hardest(lesson, _CANDIDATES_IN_A_LESSON) for lesson in lessons]
        return network.trained(lessons, self.steps, self.rate, self.pull / len(lessons), network, self.half_life)


# Adapting the ranker is worth one to three points of top-1. A longer or faster course adds nothing.
_RANKER_COURSE = _Course(pull=60)
# Whether someone files at all changes sooner than where.
_JUDGE_COURSE = _Course(pull=3, half_life=150)


def needs_refit(model: RankingModel) -> bool:
    def is_much(changes: int, history: History) -> bool:
        size = len(history.timeline.rows)
        # A small mailbox's habits are still taking shape. A large one's change slowly, and its refit takes longer.
        return changes > min(size // 5, 300 if size < LARGE else _LONGEST_WAIT)

    # Each new message is unfiled for a while, so a small Inbox must not bring on a refit every few messages.
    has_left_much = model.newly_unfiled > _FEWEST_UNFILED and is_much(model.newly_unfiled, model.unfiled)
    return is_much(model.changes, model.history) or has_left_much


def refit(
    model: RankingModel, filed: Sequence[Filing], passed: Sequence[Filing], labels: Labels, design: Design
) -> RankingModel:
    """Fit the address network and the linear model afresh, and adapt the ranker and the judge to the user.

    `filed` and `passed` are the newest mail that was filed and that was passed over, each oldest first.
    """
    count = _PRACTICE_FILINGS if len(model.history.timeline.rows) < LARGE else _PRACTICE_FILINGS_WHEN_LARGE
    judged = {filing.id for filing in in_date_order(filed, passed)[-JUDGED:]}
    passed = [filing for filing in passed if filing.id in judged]
    for_ranker, for_judge, unfiled = [], [], 0
    for filing, scored in replay_newest(model, filed, passed, count, labels, design):
        if filing.is_filed:
            for_ranker.append(ranker_lesson(filing, scored.evidence))
        if filing.id in judged:
            for_judge.append(judge_lesson(filing, scored))
            unfiled += not filing.is_filed
    ranker = model.shipped.ranker
    if for_ranker:
        start = ranker.for_inputs(for_ranker[0].inputs.names).favouring(_LINEAR, _LEANING_ON_LINEAR)
        if len(filed) > count + _WARM_UP:
            start = start.moved_toward(model.adapted.ranker, _RANKER_MEMORY)
        ranker = _RANKER_COURSE.adapted(start, for_ranker).favouring(_LINEAR, _LEANING_ON_LINEAR)
    adapted = Networks(ranker, _JUDGE_COURSE.adapted(model.shipped.judge, for_judge))
    trust = min(_LEAST_TRUST + unfiled / max(len(for_judge), 1) / _UNFILED_SHARE_FOR_FULL_TRUST, 1)
    fitted = model.fitted(filed, labels.me, design)
    return replace(fitted, adapted=adapted, trust=trust, changes=0, newly_unfiled=0)


def ranker_lesson(filing: Filing, evidence: Evidence) -> Lesson:
    right = np.flatnonzero(evidence.labels == filing.label)
    return Lesson(evidence.inputs, int(right[0]) if len(right) else None)


def judge_lesson(filing: Filing, scored: Scored) -> Lesson:
    return Lesson(scored.judge_inputs, 0 if scored.first_label == filing.label else None)


def in_date_order(filed: Sequence[Filing], passed: Sequence[Filing]) -> list[Filing]:
    return sorted([*filed, *passed], key=lambda filing: filing.features.date or 0)


def replay_newest(
    model: RankingModel,
    filed: Sequence[Filing],
    passed: Sequence[Filing],
    count: int,
    labels: Labels,
    design: Design,
    step: int = PRACTICE_STEP,
) -> Iterator[tuple[Filing, Scored]]:
    """Takes the model back to before the last `count` filings, and replays those and what was passed over since."""
    first = max(len(filed) - count, _WARM_UP)
    if len(filed) < first:
        return
    since = filed[first - 1].features.date or 0
    asked = in_date_order(filed[first:], [filing for filing in passed if (filing.features.date or 0) > since])
    # The adapted networks have seen the answers.
    past = replace(model, adapted=model.shipped).forget([filing.id for filing in asked])
    past, known = past.fitted(filed[:first], labels.me, design), list(filed[:first])

    def ask(arriving: list[Filing]) -> Iterator[tuple[Filing, Scored]]:
        if not (allowed := labels_in_use(past, labels)).any():
            return
        messages = [filing.features for filing in arriving]
        each = list(score(past, labels, messages, allowed, list(map(labels.account_of, messages))))
        untils = dealt_with_until(model.history, np.array([scored.first_label for scored in each]))
        for filing, scored, until in zip(arriving, each, untils.tolist(), strict=True):
            if filing.is_filed or filing.label in labels.archives or (filing.features.date or 0) < until:
                yield filing, scored

    def learn(arriving: list[Filing]) -> None:
        nonlocal past
        past = past.learn(arriving, labels.me)
        known.extend(filing for filing in arriving if filing.is_filed)
        if past.linear.is_outgrown:
            past = replace(past, linear=LinearModel.fit(known))

    yield from replay(asked, step, ask, learn)


def labels_in_use(model: RankingModel, labels: Labels) -> Flags:
    """In a replay, a label does not exist before its first message."""
    return labels.exists & (model.history.label_sizes(len(labels.exists)) > 0)
