"""Replays a mailbox in date order: each message is ranked before it, or anything later, is learned."""

import itertools
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, overload

from mailmind.assistant import Assistant
from mailmind.choosing import mail_from_disk
from mailmind.errors import MailMindError
from mailmind.filing.folder import Folder
from mailmind.mail.message import Message, parse_message
from mailmind.processes import in_processes
from mailmind.ranking.network.design import Design
from mailmind.ranking.practice import LARGE
from mailmind.ranking.replay import SenderRule, replay
from mailmind.sources.mailbox import MailFolder
from mailmind.sources.mailfile import Part
from mailmind.store.records import Mail, Record, as_records, unpack_record
from mailmind.store.sql import key_number

WARM_UP = 100
# These do not depend on the machine, so that the result does not either.
_SHORTEST_STRETCH, _MOST_STRETCHES = 3300, 6
_BATCH = 2000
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

    def __init__(self, me: Sequence[str], design: Design, network_alone: bool, order_only: bool = False) -> None:
        self.assistant = Assistant(None)
        self.assistant.settings.change(lambda settings: replace(settings, network=design))
        self.assistant.folders.set_own_addresses({"": me})
        self._network_alone, self._order_only = network_alone, order_only
        self._folders: dict[str, Folder] = {}
        self._asked: dict[Mail, Record] = {}

    def learn(self, filed: Sequence[Filed]) -> None:
        for start in range(0, len(filed), _BATCH):
            batch = list(filed[start : start + _BATCH])
            # A folder's name is not known before its first message.
            if new := dict.fromkeys(one.folder for one in batch if one.folder not in self._folders):
                self._folders |= {path: Folder(path, path) for path in new}
                self.assistant.folders.set_folders(list(self._folders.values()))
            mails = [mail_from_disk(one.raw) for one in batch]
            keys = defaultdict(list)
            for one, mail in zip(batch, mails, strict=True):
                keys[one.folder].append(mail.key)
            self.assistant.learning.learn_read(keys, list(self._read(mails, batch).values()))
        self.assistant.settle()

    def guess(self, asked: Sequence[Unfiled]) -> list[Guesses]:
        mails = [mail_from_disk(one.raw) for one in asked]
        self._asked = self._read(mails, asked)
        features = [unpack_record(self._asked[mail].packed) for mail in mails]
        if self._network_alone:
            return [_by_path(self.assistant.suggesting.ask_network(its, 3)) for its in features]
        scored = list(self.assistant.suggesting.score(features))
        if self._order_only:
            return [[(folder.path, None) for folder in one.order(3)] for one in scored]
        # As if they had waited in the Inbox, so that what becomes of them corrects later probabilities.
        self.assistant.suggesting.note_claims(
            {key_number(mail.key): one for mail, one in zip(mails, scored, strict=True)}
        )
        return [_by_path(one.best(3)) for one in scored]

    def _read(self, mails: Sequence[Mail], parsed: Sequence[Filed | Unfiled]) -> dict[Mail, Record]:
        """What was asked about last is learned next, and is not read twice."""
        new = [(mail, one.message) for mail, one in zip(mails, parsed, strict=True) if mail not in self._asked]
        records = dict(zip((mail for mail, _ in new), as_records(new), strict=True))
        return {mail: records.get(mail) or self._asked[mail] for mail in mails}


def _by_path(best: Sequence[tuple[Folder, float]]) -> Guesses:
    return [(folder.path, probability) for folder, probability in best]


class BySender:
    def __init__(self) -> None:
        self._rule = SenderRule[str]()

    def learn(self, filed: Sequence[Filed]) -> None:
        for one in filed:
            self._rule.learn(one.message.sender, one.folder)

    def guess(self, asked: Sequence[Unfiled]) -> list[Guesses]:
        return [[(folder, None) for folder in self._rule.guess(one.message.sender)] for one in asked]


def method_named(name: str, me: Sequence[str] = (), order_only: bool = False) -> Method:
    """`sender`, `default` or a network design's name. `+alone` leaves out the ranker."""
    if name == "sender":
        return BySender()
    network = name.replace("+alone", "")
    design = Design() if network == "default" else Design.named(network)
    return MailMind(me, design, network_alone=network != name, order_only=order_only)


class Timeline(Sequence[Filed]):
    """Mail in date order. Only each message's place is held, and it is read when it is asked for."""

    def __init__(self, places: Sequence[tuple[str, Part]]) -> None:
        self._places = places

    def folders(self) -> list[str]:
        return [folder for folder, _ in self._places]

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, at: int) -> Filed: ...
    @overload
    def __getitem__(self, at: slice) -> "Timeline": ...
    def __getitem__(self, at: int | slice) -> "Filed | Timeline":
        if isinstance(at, slice):
            return Timeline(self._places[at])
        folder, place = self._places[at]
        raw = next(place.messages())
        return Filed(folder, raw, parse_message(raw))


def in_date_order(folders: Sequence[MailFolder], called: Mapping[MailFolder, str] = {}) -> Timeline:
    """A folder goes by its key, unless it is `called` something else."""
    found = []
    for folder in folders:
        for place, raw in (located for part in folder.parts for located in part.located()):
            # Training skips what is no mail too.
            with suppress(MailMindError):
                message = parse_message(raw)
                found.append((message.date or 0, message.message_id, called.get(folder, folder.key), place))
    return Timeline([(key, place) for _, _, key, place in sorted(found, key=lambda one: one[:2])])


def outcomes_of(method: Method, filed: Sequence[Filed], step: int, first: int = WARM_UP) -> Iterator[Outcome]:
    """The messages before `first` are only learned."""

    def ask(arriving: list[Filed]) -> Iterator[Outcome]:
        guesses = method.guess([Unfiled(one.raw, one.message) for one in arriving])
        return map(Outcome, (one.folder for one in arriving), guesses)

    method.learn(filed[:first])
    return replay(filed[first:], step, ask, method.learn)


def replay_in_stretches(
    make_method: Callable[[], Method], filed: Timeline, step: int, first: int = WARM_UP
) -> Iterator[Outcome]:
    """A long replay is cut into stretches for several processes. Each first learns all that came before it."""
    count = min((len(filed) - first + WARM_UP) // _SHORTEST_STRETCH, _MOST_STRETCHES)
    if count < 2:
        yield from outcomes_of(make_method(), filed, step, first)
        return
    # Early steps count double, because their frequent refits make them take twice as long.
    starts = sorted([*range(first, len(filed), step), *range(first, LARGE, step)])
    bounds = [*dict.fromkeys(starts[len(starts) * number // count] for number in range(count)), len(filed)]
    jobs = [(make_method, filed[:stop], step, start) for start, stop in itertools.pairwise(bounds)]
    for outcomes in in_processes(_replay_stretch, jobs, os.cpu_count() or 1):
        yield from outcomes


def _replay_stretch(job: tuple[Callable[[], Method], Timeline, int, int]) -> list[Outcome]:
    make_method, filed, step, first = job
    return list(outcomes_of(make_method(), filed, step, first))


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
