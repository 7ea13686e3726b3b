"""From the mail with one person to what they are to the user, and whether that is sure enough for a tag."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mailmind.arrays import Floats
from mailmind.people.classes import BUILT_IN, GROUPS, Classes
from mailmind.people.partner import HAS_ANOTHER, partner_chance, partner_points
from mailmind.people.signs import Signs
from mailmind.people.ties import Tie, Ties
from mailmind.people.weights import TIES, gains, weigh
from mailmind.wording import text

# A wrong "Friend" on opposing counsel is worse than no tag, and a wrong "Business" is harmless.
_TAG_FROM = {"Colleague": 0.7, "Business": 0.6, "Friend": 0.7, "Family": 0.75, "Automated": 0.7}
_FRIENDLY = 0.25
_PROPOSE_FROM = 0.6
# Guesses, in logarithms of odds: a group's own class is the answer unless the words say more, and among relatives
# the closest write most.
_HEAD_START = (
    dict.fromkeys(("Colleague", "Business", "Friend", "Automated"), 4.0)
    | dict.fromkeys(("Family", "Spouse"), 2.0)
    | dict.fromkeys(("Parent", "Mother", "Father", "Child", "Sibling", "Manager", "Employee"), 1.0)
)
_INTRODUCED = 5.0
# Against its group's head start, a class needs a tie of about two thirds: one person at the firm, or two in a folder.
_TIED = 7.0
# A group has its head start already.
_TIED_TO_GROUP = 3.5
_REASONS = 3
# "Bulk headers" is a reason for Automated, but their absence is no reason for anything.
_TELLING = 0.4


@dataclass(frozen=True)
class Guess:
    label: str
    probability: float
    user_is: str
    """The other side: for a Mother, Child."""
    tag: str | None
    evidence: list[str]
    shares: dict[str, float]
    """The label, and the groups with what is left of their probability."""
    is_own_word: bool = False
    """Only what a stranger says of himself makes him a relative."""


def guess(signs: Signs, circle: Ties, known: str | None = None) -> Guess:
    """`known` is a class that the user has given the person."""
    classes, mail = signs.classes, signs.mail
    if known:
        return Guess(known, 1.0, _answer(classes, known, signs), known, [], {known: 1.0})
    values = signs.values
    ties = circle.of(signs)
    as_partner = partner_points(signs)
    # A namesake may be the confirmed partner, at another address.
    has_other_partner = circle.has_partner and not any(tie.kind == "name" for tie in ties)
    partner = partner_chance(as_partner, has_other_partner)
    shares = _group_shares(signs, ties, partner)
    group = max(shares, key=shares.__getitem__)

    # A firm's desk is one correspondent, whoever answers there.
    is_desk = group in ("Business", "Colleague") and not mail.relayed_by and not values["list"]
    if mail.relayed_by is not None and not is_desk and "Automated" in shares:
        # The tone is that of whoever wrote last. A service's notices still get their tag.
        tag = "Automated" if group == "Automated" and not values["list"] else None
        return Guess("Automated", 1.0, "Automated", tag, [text("signRelayed")], {"Automated": 1.0})

    scores = _class_scores(signs, group, ties, has_other_partner)
    chances = _class_chances(classes, group, scores)
    partner_in_group = partner / shares[group] if group == "Family" else 0
    if partner_in_group:
        chances += partner_in_group * (_class_chances(classes, "Spouse", scores) - chances)
    label, within = _narrowest(classes, group, chances)

    # Strangers on a discussion list are nothing to the user, whatever their tone.
    stranger = (group in ("Friend", "Family") or (group == "Business" and values["list"])) and not signs.is_acquainted()
    tag = group if not stranger and _is_sure(signs, group, shares[group], ties, partner) else None
    evidence = _evidence(signs, group, ties, as_partner if partner_in_group > 0.5 else {})
    if stranger:
        evidence.append(text("signStranger"))
    probability = shares[group] * within
    shares |= {group: shares[group] - probability} | {label: probability}
    is_own_word = bool(stranger and group == "Family" and mail.received)
    return Guess(label, probability, _answer(classes, label, signs), tag, evidence, shares, is_own_word)


def _group_shares(signs: Signs, ties: Sequence[Tie], partner: float) -> dict[str, float]:
    """The chance of each group that the user has kept. A partner is family, whatever else they are."""
    classes = signs.classes
    points = dict(zip(GROUPS, weigh(signs.values), strict=True))
    for tie in ties:
        points = {group: so_far + _gain(classes, tie, group) for group, so_far in points.items()}
    odds = list(map(math.exp, points.values()))
    scale = (1 - partner) / sum(odds)
    chances = {group: scale * its for group, its in zip(GROUPS, odds, strict=True)}
    chances["Family"] += partner
    return {group: chance for group, chance in chances.items() if group in classes.columns} or {classes.ids[0]: 0.0}


def _gain(classes: Classes, tie: Tie, group: str) -> float:
    tied_to = classes.lineage(tie.label)[-1]
    # Relatives are in the same threads as friends, and must not be taken for friends because of that.
    is_for_group = tied_to == group or (tie.kind, tied_to, group) == ("threads", "Friend", "Family")
    return TIES[tie.kind].get(tied_to, 0) * tie.strength if is_for_group else 0


def _is_sure(signs: Signs, group: str, share: float, ties: Sequence[Tie], partner: float) -> bool:
    """Enough for a tag. Anyone can take a confirmed person's name or words, and a folder may hold all sorts."""
    close_ties = [tie for tie in ties if tie.kind in ("firm", "threads")]
    # A private address that the user writes to is as likely a plumber's, unless something sounds like friendship.
    friendly = [signs.values["tone_Friend"], signs.values["folder_Friend"]]
    friendly += [tie.strength for tie in close_ties if _gain(signs.classes, tie, "Friend")]
    is_unproven = group == "Friend" and max(friendly) < _FRIENDLY
    if len(close_ties) < len(ties):
        share = min(share, _group_shares(signs, close_ties, partner)[group])
    return not is_unproven and share >= _TAG_FROM.get(group, 1)


def _evidence(signs: Signs, group: str, ties: Sequence[Tie], as_partner: Mapping[str, float]) -> list[str]:
    """What the user has confirmed comes first, and then what shows a partner."""
    classes, for_group = signs.classes, gains(signs.values, group)
    telling = [
        name
        for by_name in (as_partner, for_group)
        for name, gain in sorted(by_name.items(), key=lambda pair: -pair[1])
        if gain > _TELLING and name != "always"
    ]
    tied = [
        text(f"tie_{tie.kind}", classes.name(tie.label), tie.shared)
        for tie in sorted(ties, key=lambda tie: -tie.strength)
        if tie.strength > _TELLING and (_gain(classes, tie, group) or classes.are_free[classes.columns[tie.label]])
    ]
    return [*tied, *(text(f"sign_{name}") for name in dict.fromkeys(telling))][:_REASONS]


def _class_scores(signs: Signs, group: str, ties: Sequence[Tie], has_partner: bool) -> Floats:
    """In logarithms of odds."""
    classes, columns = signs.classes, signs.classes.columns
    scores = signs.voice.scores.copy()
    # No words ship for a class of the user's own, so it has those of the class that it belongs to.
    for id_ in {tie.label for tie in ties} - BUILT_IN.keys():
        scores[columns[id_]] = max(signs.voice.scores[columns[step]] for step in (*classes.lineage(id_), group))
    for tie in ties:
        # A mother's threads are not full of mothers, so most built-in roles are passed on by name alone.
        if tie.label not in BUILT_IN or tie.label in (*GROUPS, "Employer") or tie.kind == "name":
            scores[columns[tie.label]] += tie.strength * (_TIED_TO_GROUP if tie.label in GROUPS else _TIED)
    for id_ in columns.keys() & signs.mail.introduced_as:
        scores[columns[id_]] += _INTRODUCED
    if has_partner:
        scores[classes.within("Spouse")] += HAS_ANOTHER
    return scores + _head_starts(tuple(classes.ids))


@lru_cache(maxsize=1)
def _head_starts(ids: tuple[str, ...]) -> Floats:
    return np.array([_HEAD_START.get(id_, 0) for id_ in ids])


def _class_chances(classes: Classes, broad: str, scores: Floats) -> Floats:
    """Of someone who is known to be of the broad class. Each class's chance includes those of the narrower ones."""
    logs = np.where(classes.within(broad) | classes.are_free, scores, -np.inf)
    odds = np.exp(logs - np.logaddexp.reduce(logs))
    chances: Floats = odds @ classes.is_within
    return chances


def _narrowest(classes: Classes, group: str, chances: Floats) -> tuple[str, float]:
    """The narrowest class of the group that is probable, and its probability within the group."""
    probable = [(classes.ids[at], min(chances.item(at), 1)) for at in (chances >= _PROPOSE_FROM).nonzero()[0].tolist()]
    return max(probable, key=lambda found: len(classes.lineage(found[0])), default=(group, 1.0))


def _answer(classes: Classes, label: str, signs: Signs) -> str:
    answers = classes.answers(label)
    if not answers:
        return label
    scores = signs.voice.users_scores
    first, *others = sorted(answers, key=lambda id_: -scores[classes.columns[id_]])
    if others and scores[classes.columns[first]] < scores[classes.columns[others[0]]] + 1:
        return classes.lineage(first)[-1]
    return first if first in GROUPS else _narrowest_below(classes, first, scores)


def _narrowest_below(classes: Classes, id_: str, scores: Floats) -> str:
    """A Child is a Daughter only if someone says so."""
    below: list[int] = np.flatnonzero(classes.within(id_)).tolist()
    best = max(below, key=lambda column: scores[column])
    return classes.ids[best] if scores[best] > scores[classes.columns[id_]] + 1 else id_
