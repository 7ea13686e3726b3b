"""Replays a mailbox in date order: each message is ranked before it, or anything later, is learned."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from mailmind.assistant import Assistant
from mailmind.assistant.filing import features_of
from mailmind.errors import MailMindError
from mailmind.folders.folder import Folder
from mailmind.folders.network.design import Design
from mailmind.mail.mailbox import MailFolder
from mailmind.mail.message import Message, parse_message
from mailmind.training import mail_from_disk

WARM_UP = 100
_BANDS = (0.0, 0.35, 0.6, 0.8, 0.95, 1.0)


class Filed(NamedTuple):
    folder: str
    raw: bytes
    message: Message


class Unfiled(NamedTuple):
    raw: bytes
    message: Message


Guesses = Sequence[tuple[str, float | None]]
"""Up to three folders, best first, each with its probability if the method has one."""


class Method(Protocol):
    def learn(self, filed: Sequence[Filed]) -> None: ...
    def guess(self, asked: Sequence[Unfiled]) -> list[Guesses]: ...


class Outcome(NamedTuple):
    folder: str
    guesses: Guesses

    def within(self, rank: int) -> bool:
        return any(folder == self.folder for folder, _ in self.guesses[:rank])

    @property
    def confidence(self) -> float | None:
        return self.guesses[0][1] if self.guesses else None


class MailMind:
    """The code that users run, on a store in memory."""

    def __init__(self, me: Sequence[str], design: Design, network_alone: bool) -> None:
        self._assistant = Assistant(None)
        self._assistant.settings.change(lambda settings: replace(settings, network=design))
        self._filing = self._assistant.filing
        self._filing.set_own_addresses({"": me})
        self._network_alone = network_alone
        self._folders: dict[str, Folder] = {}

    def learn(self, filed: Sequence[Filed]) -> None:
        by_folder: dict[str, list[bytes]] = {}
        for folder, raw, _ in filed:
            by_folder.setdefault(folder, []).append(raw)
        # A folder's name is not known before its first message.
        if by_folder.keys() - self._folders.keys():
            self._folders |= {path: Folder(path, path) for path in by_folder}
            self._filing.set_folders(list(self._folders.values()))
        for folder, raws in by_folder.items():
            self._filing.learn(folder, [mail_from_disk(raw) for raw in raws])
        self._assistant.settle()

    def guess(self, asked: Sequence[Unfiled]) -> list[Guesses]:
        return [self._guess(message) for _, message in asked]

    def _guess(self, message: Message) -> Guesses:
        features, filing = features_of(message), self._filing
        best = filing.ask_network(features, 3) if self._network_alone else filing.score(features).best(3)
        return [(folder.path, probability) for folder, probability in best]


class SenderRule:
    """The folders where this sender's mail last went, and then those last used at all."""

    def __init__(self) -> None:
        self._latest: dict[str | None, list[str]] = {}

    def learn(self, filed: Sequence[Filed]) -> None:
        for folder, _, message in filed:
            for key in (message.sender, None):
                self._latest[key] = list(dict.fromkeys([folder, *self._latest.get(key, [])]))[:3]

    def guess(self, asked: Sequence[Unfiled]) -> list[Guesses]:
        ranked = (self._latest.get(message.sender, []) + self._latest[None] for _, message in asked)
        return [[(folder, None) for folder in dict.fromkeys(folders)][:3] for folders in ranked]


def method_named(name: str, me: Sequence[str] = ()) -> Method:
    """`sender`, `default` or a network design's name. `+alone` leaves out the ranker."""
    if name == "sender":
        return SenderRule()
    network = name.replace("+alone", "")
    return MailMind(me, Design() if network == "default" else Design.named(network), network_alone=network != name)


def in_date_order(folders: Sequence[MailFolder]) -> list[Filed]:
    filed = []
    for folder in folders:
        for raw in folder.messages():
            try:
                filed.append(Filed(folder.key, raw, parse_message(raw)))
            except MailMindError:
                continue  # training skips it too
    return sorted(filed, key=lambda one: (one.message.date or 0, one.message.message_id))


def replay(method: Method, filed: Sequence[Filed], step: int) -> Iterator[Outcome]:
    learned = 0
    for start in range(WARM_UP, len(filed), step):
        method.learn(filed[learned:start])
        learned = start
        asked = filed[start : start + step]
        guesses = method.guess([Unfiled(one.raw, one.message) for one in asked])
        yield from map(Outcome, (one.folder for one in asked), guesses)


class Band(NamedTuple):
    """First suggestions whose probability is from `low` up to `high`."""

    low: float
    high: float
    share: float
    claimed: float
    right: float


class Confusion(NamedTuple):
    folder: str
    suggested: str
    times: int


@dataclass(frozen=True)
class Score:
    outcomes: list[Outcome]

    def top(self, rank: int) -> float:
        return sum(outcome.within(rank) for outcome in self.outcomes) / len(self.outcomes)

    def calibration(self) -> list[Band]:
        bands = []
        for low, high in itertools.pairwise(_BANDS):
            found = [
                (p, o.within(1))
                for o in self.outcomes
                if (p := o.confidence) is not None and (low <= p < high or p == high == 1)
            ]
            if found:
                claimed, right = (sum(column) / len(found) for column in zip(*found, strict=True))
                bands.append(Band(low, high, len(found) / len(self.outcomes), claimed, right))
        return bands

    def confusions(self, limit: int) -> list[Confusion]:
        wrong = Counter((o.folder, o.guesses[0][0]) for o in self.outcomes if o.guesses and not o.within(1))
        return [Confusion(*pair, times) for pair, times in wrong.most_common(limit)]
