"""The invented mail of someone who sorts by tags. A tag hangs on what a message says, and not on who sent it."""

import random

from tests.support.mail import compose, now

_PEOPLE = ("ida@north.example", "jon@south.example", "kit@east.example")
_SAYS = {
    "invoice": ("Payment due", "Please settle the enclosed invoice by transfer within thirty days."),
    "travel": ("Itinerary", "Your flight and the hotel are booked, and the boarding pass follows."),
}
_CHAT = ("garden", "tickets", "weekend", "recipe", "bicycle", "concert", "holiday", "paint", "camera", "picnic")


def about(*topics, days=0.0, **headers):
    """With no topic, it is chat."""
    choose = random.Random(days)
    subjects, texts = zip(*(_SAYS[topic] for topic in topics), strict=True) if topics else ((), ())
    subject, chat = " and ".join(subjects) or choose.choice(_CHAT), " ".join(choose.sample(_CHAT, 3))
    return compose(choose.choice(_PEOPLE), subject, f"{' '.join(texts)} {chat}", Date=now(days), **headers)


def history(count):
    """Each message with its topics, oldest first."""
    kinds = [("invoice",), (), ("travel",), (), ("invoice",), ("invoice", "travel")]
    return [(kinds[n % len(kinds)], about(*kinds[n % len(kinds)], days=count - n + 1)) for n in range(count)]


def with_keywords(topics, raw):
    return (f"X-Keywords: {' '.join(topics)}\n".encode() if topics else b"") + raw
