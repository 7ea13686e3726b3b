"""What each sign says for each group. The weights are model-written, and fitted to no mailbox."""

from collections.abc import Mapping

import numpy as np

from mailmind.people.classes import GROUPS

# In the order of GROUPS: Colleague, Business, Friend, Family, Automated. They add up to logarithms of odds.
_WEIGHTS = {
    "always": (-2.0, 0.5, 0.0, -2.0, -1.5),
    "own_domain": (5.0, -1.5, -1.0, -0.5, 1.0),
    "provider": (-1.0, -0.5, 0.8, 1.0, -1.0),
    "machine_address": (-1.0, -0.5, -1.0, -1.0, 3.0),
    "desk_address": (-0.5, 1.0, -1.5, -1.5, 1.0),
    "surname": (0.0, -1.0, -0.5, 3.0, -1.0),
    "address_book": (0.0, 0.0, 0.5, 0.5, -1.5),
    "introduced": (0.0, 0.0, 0.0, 2.5, 0.0),
    "unanswered": (0.0, 0.0, -0.5, -0.5, 1.0),
    "often_unanswered": (0.0, -0.5, -0.5, -0.5, 1.5),
    "written_to": (0.5, 0.0, 0.5, 0.5, -3.0),
    "replies": (0.5, 0.0, 0.5, 0.5, -3.0),
    "not_addressed": (0.0, 0.0, 0.0, -0.5, 1.0),
    "bulk": (-1.0, -0.5, -1.0, -1.0, 4.0),
    "list": (0.0, 1.0, -1.0, -2.0, -0.5),
    "unsubscribe": (-0.5, 0.0, -0.5, -0.5, 2.0),
    "alike": (0.0, 0.0, -1.0, -1.0, 3.0),
    "kin_greeting": (-0.5, -0.5, -0.5, 3.5, -0.5),
    "with_colleagues": (0.5, 1.0, 0.0, -1.0, 0.5),
    "tone_Colleague": (1.5, 0.5, -1.0, -1.0, 0.0),
    "tone_Business": (0.0, 2.5, -1.5, -1.5, 0.0),
    "tone_Friend": (-0.5, -1.5, 3.0, 0.0, -1.0),
    "tone_Family": (-0.5, -0.5, -0.5, 3.0, -0.5),
    "tone_Automated": (-0.5, 0.0, -0.5, -0.5, 2.0),
    "folder_Colleague": (1.0, 0.3, -0.5, -0.5, 0.0),
    "folder_Business": (0.0, 1.5, -1.0, -1.0, 0.0),
    "folder_Friend": (0.0, -0.5, 1.5, 0.5, 0.0),
    "folder_Family": (-0.5, -0.5, -0.5, 2.5, 0.0),
    "folder_Automated": (0.0, 0.0, -0.5, -0.5, 2.0),
}

PARTNER = {
    "bare_notes": 2.0,
    "your_endearments": 2.2,
    "their_endearments": 1.5,
    "couple": 1.5,
    "household": 2.0,
    "shared_address": 3.0,
    "surname": 3.5,
    "own_domain": -2.0,
    "tone_Business": -1.5,
}
"""What each sign says for being the user's partner."""

TIES = {
    "firm": {"Business": 3.0, "Automated": 3.0, "Colleague": 4.0, "Friend": 1.0},
    "threads": {"Business": 3.0, "Colleague": 2.0, "Friend": 3.0, "Family": 2.0},
    "folder": dict.fromkeys(("Business", "Automated", "Colleague", "Friend", "Family"), 3.0),
    "name": dict.fromkeys(("Business", "Colleague", "Friend", "Family"), 6.0),
    "words": dict.fromkeys(("Business", "Automated", "Colleague", "Friend"), 2.0),
}
"""What a tie to someone of a group says for that group. A relative's firm says nothing of those who work there."""


_TABLE = np.array(list(_WEIGHTS.values()))
# By group and sign: how much more the sign says for that group than for any.
_LEANINGS = dict(zip(GROUPS, (_TABLE.T - _TABLE.mean(axis=1)).tolist(), strict=True))


def weigh(signs: Mapping[str, float]) -> list[float]:
    """By group."""
    points: list[float] = (np.array([signs[name] for name in _WEIGHTS], float) @ _TABLE).tolist()
    return points


def gains(signs: Mapping[str, float], group: str) -> dict[str, float]:
    """What each sign that is present says for the group."""
    leanings = zip(_WEIGHTS, _LEANINGS.get(group, ()), strict=False)
    return {name: leaning * signs[name] for name, leaning in leanings if signs[name] > 0}
