"""Whether someone is the user's partner.

Partners rarely call each other so, and their tone is that of friends. What shows them is how the user writes: bare
notes and forwards, endearments, and "Anna and I" to others. The weights are model-written.
"""

import math

from mailmind.people.prior import RECIPIENT, SENDER
from mailmind.people.signs import Signs
from mailmind.people.weights import PARTNER

_UNLIKELY = -6.0
# The user's own mail must bear a partner out, and one reply may be "Who is this?"
_LEAST_SENT = 2
HAS_ANOTHER = -3.0


def partner_points(signs: Signs) -> dict[str, float]:
    """What each sign adds to the logarithm of the odds. There are none for a mother, however tender the notes."""
    mail = signs.mail
    if len(mail.sent_alone) < _LEAST_SENT or "Spouse" not in signs.classes.columns or signs.is_other_kin():
        return {}
    bare_notes = [note for note in mail.sent_alone if note.is_brief and not note.is_reply]
    values = {
        "bare_notes": math.log1p(len(bare_notes)) * math.sqrt(len(bare_notes) / len(mail.sent)),
        "your_endearments": math.asinh(signs.voice.endearments[RECIPIENT]),
        "their_endearments": min(math.asinh(signs.voice.endearments[SENDER]), 1),
        "couple": min(math.asinh(mail.named_with_user), 2),
        "household": max(signs.tone("Spouse") - signs.tone("Friend"), 0),
        "shared_address": signs.shares_address(),
        "surname": signs.values["surname"],
        "own_domain": signs.values["own_domain"],
        "tone_Business": max(signs.values["tone_Business"], 0),
    }
    return {name: PARTNER[name] * value for name, value in values.items()}


def partner_chance(points: dict[str, float], has_another: bool) -> float:
    """`has_another` if the user has confirmed someone else as their partner."""
    return 1 / (1 + math.exp(-_UNLIKELY - sum(points.values()) - HAS_ANOTHER * has_another)) if points else 0.0
