"""Says where the mail with a person, or with a class of people, is."""

import heapq
from collections.abc import Sequence

from mailmind.assistant.conversations import Companion
from mailmind.assistant.relationships import Relationships

# Guessing everyone takes a large mailbox several seconds.
_GUESSED = 200


def mail_with(people: Relationships, addresses: Sequence[str], with_sent: bool, limit: int) -> list[Companion]:
    """Newest first. A message that is in two folders is given for each."""
    places = people.places(addresses, with_sent, limit)
    return [Companion(str(place.key), place.date, place.folder, bool(place.is_sent)) for place in places]


def members(people: Relationships, id_: str) -> list[str]:
    """Those who are confirmed, and those who are guessed among the most important people and the busiest senders."""
    classes, choices = people.classes, people.choices
    tallies = people.tallies(unconfirmed=True)
    found = [address for address in choices.confirmed if id_ in classes.lineage(choices.label(address) or "")]
    busiest = heapq.nlargest(_GUESSED, tallies, key=lambda tally: tally.received)
    for mail, guessed, _ in people.guess_each(sorted({tally.address for tally in (*tallies[:_GUESSED], *busiest)})):
        if id_ in classes.lineage(guessed.label) and not guessed.is_own_word:
            found.append(mail.addresses[0])
    return found
