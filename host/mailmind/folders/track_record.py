"""How the suggestions would have done on the user's own recent mail."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mailmind.folders.destinations import Destinations
from mailmind.folders.evidence.source import Source
from mailmind.folders.history import Filing
from mailmind.folders.model import FolderModel
from mailmind.folders.practice import replay_newest
from mailmind.folders.ranker import Ranker
from mailmind.folders.suggestions import confidences

REPLAYED = 2000
REQUIRED = 0.98
SMALLEST_SAMPLE = 20
# A short run of luck at a low confidence proves little.
_LOWEST_THRESHOLD = 0.8
_PERIODS, _SMALLEST_PERIOD = 12, 20


class Trial(NamedTuple):
    date: int
    folder: int
    suggested: int
    probability: float
    by_sender: int
    """Where the sender's mail last went."""


@dataclass(frozen=True)
class Period:
    until: int
    messages: int
    right: float
    sender_rule: float


@dataclass(frozen=True)
class Threshold:
    """Of `sample` first suggestions at or above `probability`, this share was `right`."""

    probability: float
    sample: int
    right: float


def replay_trials(
    model: FolderModel, newest: Sequence[Filing], destinations: Destinations, shipped: Ranker
) -> list[Trial]:
    """Scored by the shipped ranker, because the adapted one has seen these answers."""
    trials = []
    for filing, evidence in replay_newest(model, newest, REPLAYED, destinations, model.fitted_network.design):
        if len(evidence.folders):
            chances = confidences(shipped, shipped.scores(evidence.inputs))
            latest, fresh = (
                evidence.inputs[:, evidence.names.index(name)]
                for name in ((Source.SENDER, "latest"), (Source.ACTIVITY, "freshness"))
            )
            best, by_sender = evidence.folders[
                [chances.argmax(), (latest if latest.any() else fresh).argmax()]
            ].tolist()
            trials.append(Trial(filing.features.date or 0, filing.folder, best, float(chances.max()), by_sender))
    return trials


def periods(trials: Sequence[Trial]) -> list[Period]:
    """Of equal size, oldest first."""
    count = min(_PERIODS, max(len(trials) // _SMALLEST_PERIOD, 1), len(trials))
    parts = (trials[len(trials) * n // count : len(trials) * (n + 1) // count] for n in range(count))
    return [
        Period(
            part[-1].date,
            len(part),
            sum(trial.suggested == trial.folder for trial in part) / len(part),
            sum(trial.by_sender == trial.folder for trial in part) / len(part),
        )
        for part in parts
    ]


def confusions(trials: Sequence[Trial]) -> Counter[tuple[int, int]]:
    return Counter((trial.folder, trial.suggested) for trial in trials if trial.folder != trial.suggested)


def lowest_threshold(outcomes: Iterable[tuple[float, bool]]) -> Threshold | None:
    """An outcome is a suggestion's probability, and whether it was right."""
    surest_first = sorted((outcome for outcome in outcomes if outcome[0] >= _LOWEST_THRESHOLD), reverse=True)
    found, right = None, 0
    for sample, (probability, was_right) in enumerate(surest_first, 1):
        right += was_right
        tied = sample < len(surest_first) and surest_first[sample][0] == probability
        if was_right and not tied and sample >= SMALLEST_SAMPLE and right >= REQUIRED * sample:
            found = Threshold(probability, sample, right / sample)
    return found
