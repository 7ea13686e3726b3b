"""Says what each correspondent is to the user, and takes their word for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from mailmind.assistant.correspondents import Correspondents
from mailmind.filing.folder import is_within
from mailmind.mail.address import normalize_address, without_tag
from mailmind.mail.features import Features
from mailmind.mail.words import fold
from mailmind.people.choices import Choices
from mailmind.people.classes import Classes, Described
from mailmind.people.correspondence import Correspondence, correspondents
from mailmind.people.guess import Guess, guess
from mailmind.people.lexicon import Bag, Lesson, Lexicon, OwnWords
from mailmind.people.signs import Signs
from mailmind.people.ties import Example, Ties
from mailmind.people.user import User
from mailmind.people.voice import voices
from mailmind.store.exchanges import Exchanges, Place, Tally
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile
from mailmind.wording import text

# The latest confirmations teach the lexicon. More would slow the first answer after a start.
_TEACHERS = 200
_FILED = 500
# The words of this many people are looked up together, and still fit the processor's cache.
_AT_ONCE = 100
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
    in_words: str
    """As in "Your mother" or "Client"."""
    user_in_words: str
    """The user's side, if it says anything more."""


@dataclass(frozen=True)
class ClassInUse(Described):
    confirmed: int
    """People, with those of the narrower classes."""
    is_tagged: bool


class Guessed(NamedTuple):
    mail: Correspondence
    guess: Guess
    is_confirmed: bool


class _Taught(NamedTuple):
    """What was built from the first three."""

    choices: Choices
    own_words: OwnWords
    user: User
    lexicon: Lexicon
    ties: Ties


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
        self.correspondents = Correspondents(self._exchanges)
        self._built: _Taught | None = None

    @property
    def choices(self) -> Choices:
        return self._choices.value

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

    def described_classes(self) -> list[ClassInUse]:
        lineages = (self.classes.lineage(self.choices.label(address) or "") for address in self.choices.confirmed)
        confirmed = Counter(id_ for lineage in lineages for id_ in lineage)
        return [
            ClassInUse(one.id, one.name, one.implies, confirmed[one.id], self.is_tagged(one.id))
            for one in self.classes.described()
        ]

    def confirm(self, address: str, label: str | None) -> None:
        """With no label, the person is guessed again."""
        self._choices.change(lambda choices: choices.confirming(plain(address), label))

    def join(self, address: str, other: str) -> None:
        self._choices.change(lambda choices: choices.joining(plain(address), plain(other)))

    def separate(self, address: str) -> None:
        self._choices.change(lambda choices: choices.separating(plain(address)))

    def dismiss_question(self, id_: str) -> None:
        self._choices.change(lambda choices: replace(choices, dismissed=tuple(sorted({*choices.dismissed, id_}))))

    def set_address_book(self, addresses: Sequence[str]) -> None:
        self._exchanges.set_contacts(map(plain, addresses))

    def by_importance(self, search: str = "", unconfirmed: bool = False) -> list[str]:
        """Main addresses."""
        return [tally.address for tally in self.tallies(search, unconfirmed)]

    def tallies(self, search: str = "", unconfirmed: bool = False) -> list[Tally]:
        """One for each person, the most important first."""
        choices, wanted = self._choices.value, fold(search.strip())
        people = {tally.address: tally for tally in self._exchanges.tallies()}
        people |= {address: Tally(address, "", 0, 0) for address in choices.confirmed.keys() - people.keys()}
        found = {choices.main(a) for a, one in people.items() if not wanted or wanted in fold(f"{a} {one.name}")}
        for other, main in choices.joined.items():
            if its := people.pop(other, None):
                _, name, received, sent = people.get(main, Tally(main, its.name, 0, 0))
                people[main] = Tally(main, name, received + its.received, sent + its.sent)
        if unconfirmed:
            found -= {main for main in choices.confirmed if choices.label(main)}
        return sorted(map(people.__getitem__, found), key=lambda one: (-one.importance, -one.received, one.address))

    def places(self, people: Sequence[str], with_sent: bool, limit: int) -> list[Place]:
        """Where the newest mail with these people is."""
        mains = {self.choices.main(plain(address)) for address in people}
        others = [other for other, main in self.choices.joined.items() if main in mains]
        return self._exchanges.places([*mains, *others], with_sent, limit)

    def describe(self, address: str, latest: Features | None = None) -> Person:
        return self._described(self.guess(plain(address), latest))

    def describe_each(self, addresses: Sequence[str]) -> Iterator[Person]:
        return map(self._described, self.guess_each(list(map(plain, addresses))))

    def _described(self, guessed: Guessed) -> Person:
        mail, found, confirmed = guessed
        classes = self.classes
        label, tag = classes.name(found.label), self.tag_for(found.tag)
        # The user is nothing to a program.
        user_is = "" if found.label == "Automated" else classes.name(found.user_is)
        return Person(
            address=mail.addresses[0],
            other_addresses=list(mail.addresses[1:]),
            name=mail.name if mail.relayed_by is None else mail.relayed_by,
            received=mail.received_count,
            sent=mail.sent_count,
            label=label,
            probability=found.probability,
            user_is=user_is,
            confirmed=confirmed,
            tag=tag and classes.name(tag),
            evidence=found.evidence,
            in_words=text("byOwnWord", label) if found.is_own_word else classes.in_words(found.label),
            user_in_words="" if found.user_is in classes.lineage(found.label) else text("youAre", user_is),
        )

    def tag_for(self, id_: str | None) -> str | None:
        """A class whose tag is switched off gives way to the next broader one."""
        return next(filter(self.is_tagged, self.classes.lineage(id_ or "")), None)

    def is_tagged(self, id_: str) -> bool:
        return self._settings.value.tag_automated if id_ == "Automated" else id_ not in self.choices.untagged

    def switch_tag(self, id_: str, is_on: bool) -> None:
        def switched(choices: Choices) -> Choices:
            others = tuple(other for other in choices.untagged if other != id_)
            return replace(choices, untagged=others if is_on else (*others, id_))

        if id_ == "Automated":
            self._settings.change(lambda settings: replace(settings, tag_automated=is_on))
        else:
            self._choices.change(switched)

    def broad_classes(self, addresses: Sequence[str]) -> Iterator[str]:
        """Nothing where MailMind is not sure enough to tag."""
        for _, found, _ in self.guess_each(addresses):
            is_sure = found.tag or (found.label == "Automated" and found.probability >= _SURELY_AUTOMATED)
            yield self.classes.lineage(found.label)[-1] if is_sure else ""

    def is_forged(self, features: Features) -> bool:
        return self.correspondents.is_forged(features)

    def other_party(self, features: Features) -> tuple[str, bool] | None:
        """Their address, and whether the message was sent to them."""
        return next(((address, sent) for address, _, sent in correspondents(features, self._exchanges.me())), None)

    def sides(self, features: Features, limit: int) -> tuple[Side, Side]:
        """The sender's and the recipient's. For a stranger, the words of this one message are all there is."""
        address, sent = self.other_party(features) or ("", False)
        choices = self._choices.value
        is_known = choices.label(address) or self._exchanges.knows(choices.addresses(address))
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

    def guess(self, address: str, latest: Features | None = None) -> Guessed:
        """`latest` is a message that may not have been learned yet."""
        return next(self.guess_each([address], latest))

    def guess_each(self, addresses: Sequence[str], latest: Features | None = None) -> Iterator[Guessed]:
        choices, _, user, lexicon, ties = self._taught()
        for start in range(0, len(addresses), _AT_ONCE):
            some = addresses[start : start + _AT_ONCE]
            mails = self.correspondents.mail_with(list(map(choices.addresses, some)), latest)
            for mail, voice in zip(mails, voices(mails, lexicon), strict=True):
                known, evidence = self._as_the_user_says(mail.addresses, choices)
                found = guess(Signs(mail, voice, user, lexicon.classes), ties, known)
                yield Guessed(mail, replace(found, evidence=[evidence]) if known else found, bool(known))

    def _as_the_user_says(self, addresses: Sequence[str], choices: Choices) -> tuple[str | None, str]:
        """The class that they have given the person or the person's folder, and which it was."""
        if label := choices.label(addresses[0]):
            return label, text("signConfirmed")
        if by_folder := self._settings.value.folder_classes:
            filed = self._exchanges.filed_in(addresses, _FILED)
            ruled = ((by_folder.get(is_within(key, by_folder) or ""), path) for key, path in filed)
            for (label, path), _ in Counter(pair for pair in ruled if pair[0] in choices.classes.ids).most_common(1):
                return label, text("signFolder", path)
        return None, ""

    def lexicon(self) -> Lexicon:
        return self._taught().lexicon

    def _taught(self) -> _Taught:
        choices, own, taught = self._choices.value, self._own_words.value, self._built
        user, usual = self.correspondents.sample()
        if not taught or taught.choices is not choices or taught.own_words is not own or taught.user is not user:
            labels = {a: label for a in (*choices.confirmed, *choices.joined) if (label := choices.label(a))}
            teachers = [main for main in choices.confirmed if main in labels][-_TEACHERS:]
            examples = self.correspondents.examples(list(map(choices.addresses, teachers)))
            lessons = [lesson for e in examples for lesson in _lessons(choices.classes, e, labels[e.addresses[0]])]
            lexicon = Lexicon(choices.classes, own, lessons, usual.bags[0] if lessons or own.trained else None)
            ties = Ties(choices.classes, user, labels, examples, usual)
            self._built = taught = _Taught(choices, own, user, lexicon, ties)
        return taught


def _lessons(classes: Classes, example: Example, label: str) -> Iterator[Lesson]:
    answers = classes.answers(label)
    for side, bag in enumerate(example.bags):
        yield Lesson(bag, side, label)
        if len(answers) == 1:
            yield Lesson(bag, 1 - side, answers[0])


def plain(address: str) -> str:
    return without_tag(normalize_address(address))
