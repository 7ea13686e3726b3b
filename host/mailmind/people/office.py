"""Ranks colleagues as the user's manager, or as someone who reports to the user.

Words alone do not tell them from other colleagues, but traffic puts them near the top of a short list (Diehl, Namata
and Getoor, 2007). The weights are model-written. A score only orders, and is no chance.
"""

import math
from dataclasses import dataclass
from statistics import median

from mailmind.people.correspondence import Correspondence, Note

# More readers than this are a department and not a team.
_TEAM = range(3, 20)
# So that a few one-word messages make no great ratio.
_FEW_WORDS = 10

_WEIGHTS = {
    "Manager": {
        "you_report": 1.0,
        "you_copy": 0.5,
        "you_write_more": 1.0,
        "they_brief_team": 0.7,
        "they_pass_on": 0.5,
        "you_pass_on": -0.5,
        "you_brief_team": -0.3,
    },
    "Employee": {
        "you_brief_team": 1.0,
        "you_pass_on": 1.0,
        "you_report": 0.2,
        "you_write_more": -0.7,
        "they_brief_team": -0.3,
    },
}
ROLES = tuple(_WEIGHTS)


@dataclass(frozen=True)
class Standing:
    score: float
    signs: list[str]
    """The names of those that speak for the role, the strongest first."""


def standing(mail: Correspondence, role: str) -> Standing:
    values = _traffic(mail)
    points = {name: weight * values[name] for name, weight in _WEIGHTS[role].items()}
    telling = [name for name, gain in points.items() if gain > 0 and values[name] > 0]
    return Standing(sum(points.values()), sorted(telling, key=lambda name: -points[name]))


def _traffic(mail: Correspondence) -> dict[str, float]:
    mine, theirs = mail.notes_sent, mail.notes_received
    counts = {
        "you_report": sum(not note.is_forward for note in mail.sent_alone),
        "you_copy": sum(note.is_copy for note in mine),
        "you_pass_on": sum(note.is_forward and not note.is_copy for note in mine),
        "you_brief_team": sum(note.readers in _TEAM and not note.is_copy for note in mine),
        "they_brief_team": sum(note.readers in _TEAM and not note.is_reply for note in theirs),
        "they_pass_on": sum(note.is_forward and note.readers < _TEAM.stop for note in theirs),
    }
    # People explain themselves upward, and answer briefly downward.
    length_ratio = math.log(_length(mail.sent_alone) / _length(theirs)) if mail.sent_alone and theirs else 0
    return {name: math.log1p(count) for name, count in counts.items()} | {"you_write_more": length_ratio}


def _length(notes: list[Note]) -> float:
    return median(note.words for note in notes) + _FEW_WORDS
