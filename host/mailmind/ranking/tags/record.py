"""How each tag's suggestions would have done on the user's own mail, and when that is good enough to set it unasked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from mailmind.ranking.ranker import Networks
from mailmind.ranking.replay import replay
from mailmind.ranking.tags.examples import Example, dealt_with
from mailmind.ranking.tags.model import TagModel, Vocabulary
from mailmind.ranking.tags.weighing import SHIPPED, TagTrial, Weighing
from mailmind.ranking.track_record import Bar, Threshold, lowest_threshold

REPLAYED = 1000
"""At most this many messages."""

# A wrong tag hides no mail, as a wrong move does, so less is asked of a tag than of a folder.
_BAR = Bar(right=0.95, right_at_worst=0.85)
# Each step fits a model.
_MOST_STEPS, _SHORTEST_STEP = 8, 5


class TagClaim(NamedTuple):
    tag: str
    probability: float
    """By the weights that ship. These have seen none of the user's answers, so a replay can test them."""
    was_right: bool


def replay_tags(networks: Networks, examples: Sequence[Example], vocabulary: Vocabulary) -> list[TagTrial]:
    """`examples` come oldest first."""
    examples = dealt_with(examples)
    first_tagged = next((number for number, example in enumerate(examples) if example.tags), len(examples))
    first_asked = max(first_tagged + 1, len(examples) - REPLAYED)
    known, asked = list(examples[:first_asked]), examples[first_asked:]

    def ask(arriving: list[Example]) -> Iterator[TagTrial]:
        scored = TagModel(networks, known, vocabulary).score([example.features for example in arriving])
        for number, example, its in zip(count(len(known)), arriving, scored):
            yield from (trial for trial in its.trials(number, example.tags) if trial.tag not in example.undecided)

    return list(replay(asked, max(len(asked) // _MOST_STEPS + 1, _SHORTEST_STEP), ask, known.extend))


def claims_of(trials: Sequence[TagTrial], shipped: Weighing = SHIPPED) -> list[TagClaim]:
    """Those that could count toward a threshold."""
    found = zip(trials, shipped.of_trials(trials).tolist(), strict=True)
    return [TagClaim(trial.tag, chance, trial.was_right) for trial, chance in found if chance >= _BAR.lowest]


def thresholds(claims: Iterable[TagClaim]) -> dict[str, Threshold]:
    outcomes = defaultdict(list)
    for claim in claims:
        outcomes[claim.tag].append((claim.probability, claim.was_right))
    return {tag: found for tag, its in outcomes.items() if (found := lowest_threshold(its, _BAR))}
