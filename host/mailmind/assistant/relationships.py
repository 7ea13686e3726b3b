"""Says what each correspondent is to the user, and takes their word for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mailmind.filing.folder import is_within
from mailmind.mail.address import normalize_address, without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import (
    Kind,
    term,
)
from mailmind.mail.words import fold
from mailmind.people.choices import Choices
from mailmind.people.classes import Classes
from mailmind.people.correspondence import NEWEST, Correspondence, correspondents
from mailmind.people.forgery import is_forged, own_server
from mailmind.people.guess import Guess, guess
from mailmind.people.lexicon import Bag, Lesson, Lexicon, OwnWords
from mailmind.people.prior import kin_words
from mailmind.people.signs import User, name_words
from mailmind.store.exchanges import Exchanges, Tally
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile
from mailmind.wording import text

_SAMPLE = 1000
# The latest confirmations teach the lexicon. More would slow the first answer after a start.
_TEACHERS = 200
_FILED = 500
_SAMPLE_OF_INBOX = 100
# A program has no tag where the user has turned that off.
_SURELY_AUTOMATED = 0.9

Side = list[tuple[str, float]]
"""Names of classes with their probabilities, best first."""


@dataclass(frozen=True)
class Person:
    address: str
    other_addresses: list[str]
    name: str
    received: int
    sent: int
    label: str
    probability: float
    user_is: str
    confirmed: bool
    tag: str | None
    evidence: list[str]


class Relationships:
    def __init__(
        self,
        exchanges: Exchanges,
        settings: TypedFile[Settings],
        choices: TypedFile[Choices],
        own_words: TypedFile[OwnWords],
    ) -> None:
        self._exchanges, self._settings, self._choices, self._own_words = exchanges, settings, choices, own_words
        self.refresh()

    def refresh(self) -> None:
        """Drops what was worked out from the mail as it was."""
        self._sampled: tuple[User, Correspondence] | None = None
        self._own_servers: frozenset[str] | None = None
        self._taught: dict[tuple[str, ...], tuple[Bag, Bag]] = {}
        self._built: tuple[Choices, OwnWords, Lexicon] | None = None

    @property
    def classes(self) -> Classes:
        return self._choices.value.classes

    def change_classes(
        self, add: str | None, broader: str | None, rename: str | None, to: str, remove: str | None
    ) -> None:
        """Classes are given by their names."""

        def changed(choices: Choices) -> Choices:
            classes = choices.classes
            if add is not None:
                classes = classes.adding(add, classes.find(broader) if broader else None)
            if rename is not None:
                classes = classes.renaming(classes.find(rename), to)
            if remove is not None:
                classes = classes.removing(classes.find(remove))
            return choices if classes is choices.classes else replace(choices, classes=classes)

        self._choices.change(changed)

    def confirm(self, address: str, label: str | None) -> None:
        """With no label, the person is guessed again."""
        self._choices.change(lambda choices: choices.confirming(_plain(address), label))

    def join(self, address: str, other: str) -> None:
        self._choices.change(lambda choices: choices.joining(_plain(address), _plain(other)))

    def separate(self, address: str) -> None:
        self._choices.change(lambda choices: choices.separating(_plain(address)))

    def set_address_book(self, addresses: Sequence[str]) -> None:
        self._exchanges.set_contacts(map(_plain, addresses))

    def by_importance(self, search: str = "", unconfirmed: bool = False) -> list[str]:
        """Main addresses. Writing to someone says more than hearing from them."""
        choices, wanted = self._choices.value, fold(search.strip())
        received: Counter[str] = Counter()
        sent: Counter[str] = Counter()
        found = set()
        absent = (Tally(address, "", 0, 0) for address in choices.confirmed)
        for tally in (*self._exchanges.tallies(), *absent):
            main = choices.main(tally.address)
            received[main] += tally.received
            sent[main] += tally.sent
            if not wanted or wanted in fold(f"{tally.address} {tally.name}"):
                found.add(main)
        return sorted(
            (main for main in found if not (unconfirmed and choices.label(main))),
            key=lambda main: (-3 * sent[main] - min(received[main], 2 + 5 * sent[main]), -received[main], main),
        )

    def describe(self, address: str, latest: Features | None = None) -> Person:
        mail, found, confirmed = self.guess(_plain(address), latest)
        name = self.classes.name
        main, *others = mail.addresses
        counts = (mail.received_count, mail.sent_count)
        label, user_is, tag = name(found.label), name(found.user_is), found.tag and name(found.tag)
        # The user is nothing to a program.
        user_is = "" if found.label == "Automated" else user_is
        called = mail.name if mail.relayed_by is None else mail.relayed_by
        return Person(main, others, called, *counts, label, found.probability, user_is, confirmed, tag, found.evidence)

    def broad_class(self, address: str) -> str:
        """Nothing where MailMind is not sure enough to tag."""
        _, found, _ = self.guess(address)
        is_sure = found.tag or (found.label == "Automated" and found.probability >= _SURELY_AUTOMATED)
        return self.classes.lineage(found.label)[-1] if is_sure else ""

    def is_forged(self, features: Features) -> bool:
        if not (features.delivery and any(verdict.is_forged for verdict in features.delivery.verdicts)):
            return False
        if self._own_servers is None:
            servers = map(own_server, self._exchanges.newest_in_inboxes(_SAMPLE_OF_INBOX))
            self._own_servers = frozenset(server for server in servers if server is not None)
        return is_forged(features, self._own_servers)

    def other_party(self, features: Features) -> tuple[str, bool] | None:
        """Their address, and whether the message was sent to them."""
        return next(((address, sent) for address, _, sent in correspondents(features, self._exchanges.me())), None)

    def sides(self, features: Features, limit: int) -> tuple[Side, Side]:
        """The sender's and the recipient's. For a stranger, the words of this one message are all there is."""
        address, sent = self.other_party(features) or ("", False)
        choices = self._choices.value
        is_known = choices.label(address) or any(
            self._exchanges.count(choices.addresses(address), s) for s in (False, True)
        )
        if is_known and not self.is_forged(features):
            _, found, _ = self.guess(address, features)
            mine: dict[str, float] = defaultdict(float)
            for label, share in found.shares.items():
                mine[found.user_is if label == found.label else label] += share
            ranked = [sorted(shares.items(), key=lambda pair: -pair[1]) for shares in (found.shares, mine)]
            ranked = ranked[::-1] if sent else ranked
        else:
            lexicon = self.lexicon()
            ranked = [lexicon.ranked(side) for side in lexicon.score(Bag(*features.own_words()))]
        sender, recipient = ([(self.classes.name(id_), p) for id_, p in side[:limit] if p > 0] for side in ranked)
        return sender, recipient

    def guess(self, address: str, latest: Features | None = None) -> tuple[Correspondence, Guess, bool]:
        """With whether the user has said so. `latest` is a message that may not have been learned yet."""
        choices, settings = self._choices.value, self._settings.value
        addresses = choices.addresses(address)
        filed = self._exchanges.filed_in(addresses, _FILED)
        mail = replace(self._correspondence(addresses, latest), folders=[path for _, path in filed[:NEWEST]])
        known, evidence = choices.label(address), text("signConfirmed")
        if not known and settings.folder_classes:
            ruled = (
                (settings.folder_classes.get(is_within(key, settings.folder_classes) or ""), p) for key, p in filed
            )
            for (label, path), _ in Counter(pair for pair in ruled if pair[0] in self.classes.ids).most_common(1):
                known, evidence = label, text("signFolder", path)
        found = guess(mail, self._sample()[0], self.lexicon(), known)
        if found.tag == "Automated" and not settings.tag_automated:
            found = replace(found, tag=None)
        return mail, replace(found, evidence=[evidence]) if known else found, bool(known)

    def lexicon(self) -> Lexicon:
        choices, own, built = self._choices.value, self._own_words.value, self._built
        if not built or built[0] is not choices or built[1] is not own:
            lessons = list(self._lessons(choices))
            usual = self._sample()[1].bags[0] if lessons or own.trained else None
            self._built = built = (choices, own, Lexicon(choices.classes, own, lessons, usual))
        return built[2]

    def _lessons(self, choices: Choices) -> Iterator[Lesson]:
        for address in list(choices.confirmed)[-_TEACHERS:]:
            if label := choices.label(address):
                addresses = tuple(choices.addresses(address))
                bags = self._taught.get(addresses) or self._taught.setdefault(
                    addresses, self._correspondence(addresses, None).bags
                )
                answers = choices.classes.answers(label)
                for side, bag in enumerate(bags):
                    yield Lesson(bag, side, label)
                    if len(answers) == 1:
                        yield Lesson(bag, 1 - side, answers[0])

    def _correspondence(self, addresses: Sequence[str], latest: Features | None) -> Correspondence:
        exchanges = self._exchanges
        found = [exchanges.newest(addresses, sent, NEWEST) for sent in (False, True)]
        counts = [
            len(part) if len(part) < NEWEST else exchanges.count(addresses, bool(n)) for n, part in enumerate(found)
        ]
        # Mail that only claims to be the user's counts once it is learned, when its folder can bear that out.
        for address, name, sent in correspondents(latest, exchanges.me()) if latest else ():
            if latest and not sent and address in addresses and all(other.date != latest.date for _, other in found[0]):
                found[0].insert(0, (name, latest))
                counts[0] += 1
        genuine = [(name, features) for name, features in found[0] if not self.is_forged(features)]
        counts[0], found[0] = counts[0] - len(found[0]) + len(genuine), genuine
        name = next((name for part in found for name, _ in part if name), "")
        given = name_words(name, addresses[0])[:1]
        kin = {term(Kind.CUE, f"{word} {first}"): label for word, label in kin_words().items() for first in given}
        return Correspondence(
            addresses,
            name,
            [features for _, features in found[0]],
            [features for _, features in found[1]],
            counts[0],
            counts[1],
            in_address_book=exchanges.is_contact(addresses),
            introduced_as=[kin[mention] for mention in exchanges.mentioned(kin)] if found[1] else [],
        )

    def _sample(self) -> tuple[User, Correspondence]:
        """The user as their mail shows them, and mail that shows the words that everyone uses."""
        me, sampled = self._exchanges.me(), self._sampled
        if not sampled or sampled[0].addresses != me:
            sample = self._exchanges.sample(_SAMPLE)
            own = [features for features in sample if features.sender in me]
            names = Counter(f.sender_name for f in own if f.sender_name) or Counter(
                name for f in sample for to, name in zip(f.recipients, f.addressees, strict=False) if name and to in me
            )
            user = User(me, [name for name, _ in names.most_common(1)], bool(own))
            self._sampled = sampled = (user, Correspondence((), received=sample))
        return sampled


def _plain(address: str) -> str:
    return without_tag(normalize_address(address))
