"""Scores the probabilities on all mail that arrived, whether the user filed it, left it or archived it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mailmind.evaluation import Outcome, Timeline, in_date_order
from mailmind.filing.roles import Role
from mailmind.sources.mailbox import MailFolder

LEFT, ARCHIVED, DELETED = UNFILED = ("Inbox", "Archives", "Trash")
"""What the places of unfiled mail are called in a replay. No folder that is suggested has one of these keys."""

_WARM_UP_FILINGS = 30


@dataclass(frozen=True)
class Arrivals:
    """`right70` is the share of claims from 70% that came true, and `reach70` those as a share of the filed mail."""

    asked: int
    filed: int
    top1: float
    right70: float | None
    reach70: float
    right90: float | None
    reach90: float

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Arrivals":
        filed = sum(outcome.folder not in UNFILED for outcome in outcomes)

        def right_and_reach(level: float) -> tuple[float | None, float]:
            claims = [outcome.within(1) for outcome in outcomes if (outcome.confidence or 0) >= level]
            return sum(claims) / len(claims) if claims else None, sum(claims) / filed

        top1 = sum(outcome.within(1) for outcome in outcomes) / filed
        return cls(len(outcomes), filed, top1, *right_and_reach(0.7), *right_and_reach(0.9))


def dealt_with(roles: Mapping[MailFolder, Role]) -> Timeline:
    """Mail that is newer than the last filing is left out, because it may only be waiting."""
    called = {folder: LEFT if role == "inbox" else ARCHIVED for folder, role in roles.items() if role != "filing"}
    timeline = in_date_order([folder for folder, role in roles.items() if role != "sent"], called)
    return timeline[: filed_places(timeline)[-1] + 1]


def filed_places(timeline: Timeline) -> list[int]:
    return [place for place, folder in enumerate(timeline.folders()) if folder not in UNFILED]


def first_asked(timeline: Timeline) -> int:
    return filed_places(timeline)[_WARM_UP_FILINGS]
