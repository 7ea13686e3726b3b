"""Replays the user's own tags: each message's are suggested before they, or any later ones, are learned."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, zip_longest
from typing import NamedTuple

import numpy as np

from mailmind.assistant import Assistant
from mailmind.choosing import mail_from_disk
from mailmind.evaluation import WARM_UP, Filed, Timeline
from mailmind.filing.folder import Folder
from mailmind.mail.keywords import split_off_tags
from mailmind.ranking.replay import replay
from mailmind.ranking.tags.record import REPLAYED, TagClaim, claims_of, thresholds
from mailmind.ranking.tags.weighing import SHIPPED, TagTrial, Weighing
from mailmind.sources.mailbox import MailFolder
from mailmind.store.records import as_records, features_of_each

# Each step fits the tags' model afresh.
SHORTEST_STEP, MOST_SCORED = 100, 3000
_BATCH = 2000
# Tags are learned in any folder. In this one, mail brings on no work for the folders' model.
_FOLDER = "Sent"


class TagOutcome(NamedTuple):
    tags: tuple[str, ...]
    trials: Sequence[TagTrial]


@dataclass(frozen=True)
class TagScore:
    messages: int
    tags: int
    """That the user has given them."""
    average_precision: float
    """Of all claims in one list, the surest first. A tag that was never claimed is a miss."""
    automatic: int
    """The tags that MailMind would have set, with each turned on as soon as its record allowed."""
    automatic_right: int

    @classmethod
    def of(cls, outcomes: Sequence[TagOutcome], step: int, shipped: Weighing = SHIPPED) -> "TagScore":
        claims, automatic = shown_and_automatic(outcomes, step, shipped)
        given = sum(len(outcome.tags) for outcome in outcomes)
        is_right = np.array([claim.was_right for claim in sorted(claims, key=lambda claim: -claim.probability)], bool)
        precisions = is_right.cumsum() / np.arange(1, len(claims) + 1)
        average = float(precisions[is_right].sum() / max(given, 1))
        return cls(len(outcomes), given, average, len(automatic), sum(one.was_right for one in automatic))


def shown_and_automatic(
    outcomes: Sequence[TagOutcome], step: int, shipped: Weighing
) -> tuple[list[TagClaim], list[TagClaim]]:
    """The trials before each step stand for the replay that corrects its probabilities and sets its thresholds."""
    shown: list[TagClaim] = []
    automatic: list[TagClaim] = []
    for start in range(0, len(outcomes), step):
        earlier, new = (
            [trial for outcome in part for trial in outcome.trials]
            for part in (outcomes[max(start - REPLAYED, 0) : start], outcomes[start : start + step])
        )
        chances = shipped.corrected(earlier).of_trials(new).tolist()
        shown += (TagClaim(trial.tag, chance, trial.was_right) for trial, chance in zip(new, chances, strict=True))
        least = {tag: found.probability for tag, found in thresholds(claims_of(earlier, shipped)).items()}
        automatic += (claim for claim in claims_of(new, shipped) if claim.probability >= least.get(claim.tag, 2))
    return shown, automatic


def has_tags(folders: Sequence[MailFolder]) -> bool:
    return any(split_off_tags(raw)[1] for folder in folders for raw in folder.messages())


def first_scored(mail: Timeline) -> int:
    return max(WARM_UP, len(mail) - MOST_SCORED)


def replay_tags(mail: Timeline, step: int, labels: Mapping[str, str], me: Sequence[str] = ()) -> Iterator[TagOutcome]:
    """With the code that users run, on a store in memory. `labels` are by key."""
    assistant = Assistant(None)
    assistant.folders.set_own_addresses({"": me})
    assistant.folders.set_folders([Folder(_FOLDER, _FOLDER)])
    tags: dict[int, tuple[str, ...]] = {}
    numbers = count()

    def learn(arriving: Sequence[Filed]) -> None:
        for start in range(0, len(arriving), _BATCH):
            read = [(mail_from_disk(one.raw), one.message) for one in arriving[start : start + _BATCH]]
            records = as_records(read)
            assistant.learning.learn_read({_FOLDER: [mail.key for mail, _ in read]}, records)
            tags.update({record.key: one.tags for record, (one, _) in zip(records, read, strict=True) if one.tags})
        assistant.own_tags.note_all(tags, labels)
        assistant.own_tags.settle()

    def ask(arriving: list[Filed]) -> Iterator[TagOutcome]:
        scored = assistant.own_tags.score(features_of_each([one.message for one in arriving]))
        for one, its in zip_longest(arriving, scored):
            given = split_off_tags(one.raw)[1]
            yield TagOutcome(given, its.trials(next(numbers), given) if its else [])

    first = first_scored(mail)
    learn(mail[:first])
    return replay(mail[first:], step, ask, learn)
