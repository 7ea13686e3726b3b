"""The mail between the user and one person."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mailmind.languages import names
from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import Kind, term
from mailmind.mail.words import fold
from mailmind.people.lexicon import Bag
from mailmind.people.pooling import cue_weight, pool

NEWEST = 30
"""Messages read in each direction. More add nothing, and the cost of a guess does not grow with the mailbox."""

# A family may share an address, and one person may sign in two ways.
_MOST_SHARING = 3
# Words, with the subject's. A sentence and a name fit.
_BRIEF = 20
_REPLY, _FORWARD = term(Kind.CUE, "mail:reply"), term(Kind.CUE, "mail:forward")
_KINDS_OF_MAIL = {
    term(Kind.CUE, cue): cue for cue in ("mail:reply", "mail:forward", "mail:bulk", "mail:list", "mail:unsubscribe")
}


def correspondents(features: Features, me: frozenset[str]) -> list[tuple[str, str, bool]]:
    """The address and name of each person that the message says something about, and whether it was sent to them."""
    sender = without_tag(features.sender)
    if sender not in me:
        return [(sender, features.sender_name, False)] if sender else []
    called = dict(zip(features.recipients, features.addressees, strict=False))
    found = {without_tag(address): called.get(address, "") for address in features.recipients}
    return [(address, name, True) for address, name in found.items() if address not in me]


class Note(NamedTuple):
    """The shape of one message, whatever it says."""

    readers: int
    words: int
    is_reply: bool
    is_forward: bool
    is_copy: bool
    """It was sent to the person, but not under To."""

    @classmethod
    def of(cls, features: Features, is_copy: bool = False) -> "Note":
        cues, words = features.cues.tolist(), len(features.repeats) - features.repeats.count(0)
        return cls(len(features.recipients), words, _REPLY in cues, _FORWARD in cues, is_copy)

    @property
    def is_brief(self) -> bool:
        return self.words <= _BRIEF


@dataclass(frozen=True)
class Correspondence:
    addresses: Sequence[str]
    name: str = ""
    received: Sequence[Features] = ()
    sent: Sequence[Features] = ()
    received_count: int = 0
    sent_count: int = 0
    folders: Sequence[str] = ()
    """The folder of each message that the user has filed."""
    in_address_book: bool = False
    introduced_as: Sequence[str] = ()
    """Classes, from "my wife, Anna" in the user's mail to anyone, or from "Mum" as the name under To."""
    named_with_user: int = 0
    """How often the user has written "Anna and I"."""

    @cached_property
    def notes_received(self) -> list[Note]:
        return list(map(Note.of, self.received))

    @cached_property
    def notes_sent(self) -> list[Note]:
        return [Note.of(features, not self._is_to_them(features)) for features in self.sent]

    @cached_property
    def sent_alone(self) -> list[Note]:
        return [note for note in self.notes_sent if note.readers == 1]

    def _is_to_them(self, features: Features) -> bool:
        return any(without_tag(to) in self.addresses for to in features.recipients[: len(features.addressees)])

    @property
    def piles(self) -> tuple[Sequence[Features], Sequence[Features]]:
        """What they wrote, and what was written to them."""
        return self.received, list(filter(self._is_to_them, self.sent))

    @cached_property
    def bags(self) -> tuple[Bag, Bag]:
        """The words of each pile. A count is a number of messages."""
        piles, terms, counts, _ = pool(self.piles)
        end = piles.searchsorted(1)
        return Bag(terms[:end], counts[:end]), Bag(terms[end:], counts[end:])

    @cached_property
    def relayed_by(self) -> str | None:
        """If several people write from this address, what passes their mail on: "Choir" for "Ann via Choir"."""
        written = {fold(name): name for name in dict.fromkeys(features.sender_name for features in self.received)}
        for name in written.values():
            words = name.replace("(", " ").replace(")", " ").split()
            if relays := [at for at, word in enumerate(words[1:-1], 1) if fold(word) in names("senders", "via")]:
                return " ".join(words[relays[0] + 1 :])
        if len(written) < 2:
            return None
        people = {frozenset(name.replace(",", " ").split()) for name in written if name}
        unrelated = [one for one in people if all(one is other or one.isdisjoint(other) for other in people)]
        return "" if len(unrelated) > (1 if self.shares["mail:list"] else _MOST_SHARING) else None

    @cached_property
    def shares(self) -> dict[str, float]:
        """Of their messages, those of each kind, such as `mail:bulk`."""
        shares = dict.fromkeys(_KINDS_OF_MAIL.values(), 0.0)
        for features in self.received:
            for cue in filter(None, map(_KINDS_OF_MAIL.get, features.cues.tolist())):
                shares[cue] += cue_weight(features) / len(self.received)
        return shares
