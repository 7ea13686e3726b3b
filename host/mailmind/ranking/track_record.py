"""How the suggestions would have done on the user's own recent mail, and when that is good enough to move it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mailmind.arrays import logistic
from mailmind.mail.features import Features
from mailmind.mail.terms import (
    Kind,
    kind_of,
)
from mailmind.ranking.chance.calibration import Claim
from mailmind.ranking.history import Filing
from mailmind.ranking.labels import Labels
from mailmind.ranking.model import RankingModel
from mailmind.ranking.practice import LARGE, PRACTICE_STEP, replay_newest
from mailmind.ranking.replay import SenderRule, replay

REPLAYED = 2000
"""At most this many filings are replayed, and this many messages that were passed over."""

NAMED_FROM = 0.7
"""From this probability, the button names the label."""

# Whatever the record says, a move needs the first of these probabilities. If what the user did lately has lowered the
# cautious score, it needs the second.
_MOVED_FROM, _MOVED_THOUGH_LOWERED = 0.9, 0.95
# For one time in twenty.
_DEVIATIONS = 1.645
_PERIODS, _SMALLEST_PERIOD = 12, 20
# Each step copies the history's columns. A replay that learns later has the harder task.
_STEP_WHEN_LARGE = 50


class Bar(NamedTuple):
    """How good a label's record must be for MailMind to act unasked."""

    right: float
    right_at_worst: float
    """The record must be so long that a worse label than this would show it by luck one time in twenty."""
    lowest: float = 0.5
    """A score may be low where a sender also writes mail that is left. Below this, it says that acting is wrong."""


_FOR_A_MOVE = Bar(right=0.98, right_at_worst=0.92)


class Trial(NamedTuple):
    date: int
    label: int | None
    """None if the message was left, archived or deleted."""
    suggested: int
    probability: float
    is_familiar: bool
    by_sender: int | None
    """Where the sender's mail last went."""


@dataclass(frozen=True)
class Period:
    """Of filed mail."""

    until: int
    messages: int
    right: float
    sender_rule: float


@dataclass(frozen=True)
class Arrivals:
    """How many messages came, filed or not, for how many a label was named, and how many of those went there."""

    messages: int
    named: int
    right: int


@dataclass(frozen=True)
class Threshold:
    """Of `sample` messages that would have been moved from `probability` on, this share was `right`."""

    probability: float
    sample: int
    right: float


def replay_trials(
    model: RankingModel, filed: Sequence[Filing], passed: Sequence[Filing], labels: Labels
) -> list[Trial]:
    """`filed` and `passed` are the newest mail that was filed and that was passed over, each oldest first."""
    count = REPLAYED
    if len(passed) >= REPLAYED:
        # Filings with no unfiled mail beside them would flatter the record.
        since = passed[-REPLAYED].features.date or 0
        count = min(count, sum((filing.features.date or 0) > since for filing in filed))
    step = PRACTICE_STEP if len(model.history.timeline.rows) < LARGE else _STEP_WHEN_LARGE
    trials, by_sender_rule = [], _guesses_by_sender(filed, step)
    for filing, scored in replay_newest(model, filed, passed, count, labels, model.fitted_network.design, step):
        if scored.claim:
            went = filing.label if filing.is_filed else None
            trials.append(trial_of(scored.claim, filing.features.date or 0, went, by_sender_rule.get(filing.id)))
    return trials


def _guesses_by_sender(filed: Sequence[Filing], step: int) -> dict[int, int]:
    """By filing id. The rule learns as often as the model does in its replay."""
    rule = SenderRule[int]()

    def ask(arriving: list[Filing]) -> list[tuple[int, int]]:
        return [(filing.id, label) for filing in arriving for label in rule.guess(filing.features.sender)[:1]]

    def learn(arriving: list[Filing]) -> None:
        for filing in arriving:
            rule.learn(filing.features.sender, filing.label)

    return dict(replay(filed, step, ask, learn))


def trial_of(claim: Claim, date: int = 0, went: int | None = None, by_sender: int | None = None) -> Trial:
    """Its probability is the one score that the record measures and that a move acts on."""
    return Trial(date, went, claim.label, float(logistic(claim.cautious)), bool(claim.is_familiar), by_sender)


def may_move(trial: Trial, shown: float, threshold: Threshold) -> bool:
    """`shown` is the probability that the user would see. It reacts sooner than the record, and can only forbid."""
    needed = _MOVED_FROM if shown >= trial.probability else _MOVED_THOUGH_LOWERED
    return trial.is_familiar and trial.probability >= threshold.probability and shown >= needed


def periods(trials: Sequence[Trial]) -> list[Period]:
    """Of equal size, oldest first."""
    trials = [trial for trial in trials if trial.label is not None]
    count = min(_PERIODS, max(len(trials) // _SMALLEST_PERIOD, 1), len(trials))
    parts = (trials[len(trials) * n // count : len(trials) * (n + 1) // count] for n in range(count))
    return [
        Period(
            part[-1].date,
            len(part),
            sum(trial.suggested == trial.label for trial in part) / len(part),
            sum(trial.by_sender == trial.label for trial in part) / len(part),
        )
        for part in parts
    ]


def arrivals(trials: Sequence[Trial]) -> Arrivals:
    named = [trial for trial in trials if trial.probability >= NAMED_FROM]
    return Arrivals(len(trials), len(named), sum(trial.suggested == trial.label for trial in named))


def confusions(trials: Sequence[Trial]) -> Counter[tuple[int, int]]:
    return Counter((t.label, t.suggested) for t in trials if t.label is not None and t.label != t.suggested)


def lowest_threshold(outcomes: Iterable[tuple[float, bool]], bar: Bar = _FOR_A_MOVE) -> Threshold | None:
    """An outcome is a suggestion's probability, and whether it was right."""
    surest_first = sorted((outcome for outcome in outcomes if outcome[0] >= bar.lowest), reverse=True)
    found, right = None, 0
    for sample, (probability, was_right) in enumerate(surest_first, 1):
        right += was_right
        tied = sample < len(surest_first) and surest_first[sample][0] == probability
        if was_right and not tied and right >= bar.right * sample and lower_bound(right, sample) >= bar.right_at_worst:
            found = Threshold(probability, sample, right / sample)
    return found


def lower_bound(right: int, sample: int) -> float:
    """The low end of Wilson's interval for the share that is right."""
    spread: float = _DEVIATIONS * (right * (sample - right) / sample + _DEVIATIONS**2 / 4) ** 0.5
    return (right + _DEVIATIONS**2 / 2 - spread) / (sample + _DEVIATIONS**2)


def kind_of_mail(features: Features) -> list[int]:
    """Mail is of one kind if it shares any of these terms: the sender, the list or circle of people, the subject."""
    return [term for term in features.terms.tolist() if kind_of(term) in (Kind.SENDER, Kind.AUDIENCE, Kind.TOPIC)]
