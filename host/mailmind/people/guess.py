"""From the mail with one person to what they are to the user, and whether that is sure enough for a tag."""

from dataclasses import dataclass

import numpy as np

from mailmind.arrays import Floats
from mailmind.people.classes import GROUPS, Classes
from mailmind.people.correspondence import Correspondence
from mailmind.people.lexicon import Lexicon
from mailmind.people.signs import Signs, User
from mailmind.people.weights import weigh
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


def guess(mail: Correspondence, user: User, lexicon: Lexicon, known: str | None = None) -> Guess:
    """`known` is a class that the user has given the person."""
    classes, signs = lexicon.classes, Signs(mail, user, lexicon)
    if known:
        return Guess(known, 1.0, _answer(classes, known, signs), known, [], {known: 1.0})
    values = signs.values()
    points = weigh(values)
    odds = np.exp(points.sum(axis=0))
    chances = {group: float(p) for group, p in zip(GROUPS, odds / odds.sum(), strict=True)}
    shares = {group: chance for group, chance in chances.items() if group in classes.ids} or {classes.ids[0]: 0.0}
    group = max(shares, key=shares.__getitem__)

    # A firm's desk is one correspondent, whoever answers there.
    is_desk = group in ("Business", "Colleague") and not mail.relayed_by and not values["list"]
    if mail.relayed_by is not None and not is_desk and "Automated" in shares:
        # The tone is that of whoever wrote last. A service's notices still get their tag.
        tag = "Automated" if group == "Automated" and not values["list"] else None
        return Guess("Automated", 1.0, "Automated", tag, [text("signRelayed")], {"Automated": 1.0})

    scores = signs.class_scores() + [_INTRODUCED * (id_ in mail.introduced_as) for id_ in classes.ids]
    label, within = _narrowest(classes, group, scores)
    # Strangers on a discussion list are nothing to the user, whatever their tone.
    stranger = not signs.is_acquainted() and (group in ("Friend", "Family") or (group == "Business" and values["list"]))
    # A private address that the user writes to is as likely a plumber's, unless something sounds like friendship.
    unproven = group == "Friend" and max(values["tone_Friend"], values["folder_Friend"]) < _FRIENDLY
    tag = group if shares[group] >= _TAG_FROM.get(group, 1) and not (stranger or unproven) else None
    gains = points[:, GROUPS.index(group)] - points.mean(axis=1) if group in GROUPS else np.zeros(len(values))
    telling = sorted((-gain, name) for name, gain in zip(values, gains.tolist(), strict=True) if gain > _TELLING)
    evidence = [text(f"sign_{name}") for _, name in telling if name != "always" and values[name] > 0][:_REASONS]
    if stranger:
        evidence.append(text("signStranger"))
    probability = shares[group] * within
    shares |= {group: shares[group] - probability} | {label: probability}
    return Guess(label, probability, _answer(classes, label, signs), tag, evidence, shares)


def _narrowest(classes: Classes, group: str, scores: Floats) -> tuple[str, float]:
    """The narrowest class of the group that is probable, and its probability within the group."""
    # A class of the user's own that belongs to no group may be the answer in any.
    members = [line[-1] == group or line[-1] in classes.added for line in map(classes.lineage, classes.ids)]
    logs = np.where(members, scores + [_HEAD_START.get(id_, 0) for id_ in classes.ids], -np.inf)
    odds = np.exp(logs - logs.max())
    chances = odds / odds.sum() @ (classes.implies > 0)
    probable = [(id_, min(float(p), 1)) for id_, p in zip(classes.ids, chances, strict=True) if p >= _PROPOSE_FROM]
    return max(probable, key=lambda found: len(classes.lineage(found[0])), default=(group, 1.0))


def _answer(classes: Classes, label: str, signs: Signs) -> str:
    answers = classes.answers(label)
    if not answers:
        return label
    scores = signs.class_scores(users_side=True)
    first, *others = sorted(answers, key=lambda id_: -scores[classes.ids.index(id_)])
    if others and scores[classes.ids.index(first)] < scores[classes.ids.index(others[0])] + 1:
        return classes.lineage(first)[-1]
    return first if first in GROUPS else _narrowest_below(classes, first, scores)


def _narrowest_below(classes: Classes, id_: str, scores: Floats) -> str:
    """A Child is a Daughter only if someone says so."""
    below = [column for column, other in enumerate(classes.ids) if id_ in classes.lineage(other)]
    best = max(below, key=lambda column: scores[column])
    return classes.ids[best] if scores[best] > scores[classes.ids.index(id_)] + 1 else id_
