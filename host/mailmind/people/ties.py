"""What joins a person to those whom the user has confirmed: a firm, threads, a folder, a name, or their words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mailmind.mail.address import split_address, without_tag
from mailmind.mail.terms import Terms
from mailmind.people.classes import BUILT_IN, Classes
from mailmind.people.correspondence import NEWEST, Correspondence
from mailmind.people.lexicon import Bag
from mailmind.people.names import name_words
from mailmind.people.signs import Signs
from mailmind.people.user import User
from mailmind.people.vocabulary import Vocabulary

TieKind = Literal["firm", "threads", "folder", "name", "words"]

# Anyone can take a name. The user must have answered to it more than once.
_LEAST_SENT_TO_NAMESAKE = 2
# Friends take their name before the @ along to a new provider or job. A short one, like `jsmith`, is anyone's.
_SHORTEST_HANDLE = 8
_LEAST_WITH_HANDLE = 4


@dataclass(frozen=True)
class Tie:
    kind: TieKind
    label: str
    strength: float
    """From 0 to 1."""
    shared: str
    """The firm, the folder, or the confirmed person."""


@dataclass(frozen=True)
class Example:
    """What is kept of a confirmed person's mail."""

    addresses: Sequence[str]
    name: str
    bags: tuple[Bag, Bag]
    companions: Counter[str]
    """For each other address, the messages that it shares with them."""
    folders: Counter[str]

    @classmethod
    def of(cls, mail: Correspondence) -> "Example":
        # Only the user and the confirmed person chose these readers. A stranger can copy anyone in.
        readers = (set(map(without_tag, features.recipients)) for features in (*mail.received, *mail.sent))
        companions = Counter(address for its in readers for address in its)
        return cls(mail.addresses, mail.name, mail.bags, companions, Counter(mail.folders))

    @property
    def called(self) -> str:
        return self.name or self.addresses[0]


class Ties:
    def __init__(
        self,
        classes: Classes,
        user: User,
        labels: Mapping[str, str],
        examples: Sequence[Example],
        usual: Correspondence,
    ) -> None:
        """`labels` has every confirmed address. `examples` are the latest of those, and `usual` is a sample of mail."""
        self._classes, self._user = classes, user
        self.has_partner = any("Spouse" in classes.lineage(label) for label in labels.values())
        self._at_firm: dict[str | None, Counter[str]] = defaultdict(Counter)
        for address, label in labels.items():
            self._at_firm[user.firm_of(address)][label] += 1
        self._examples = [(example, labels[example.addresses[0]]) for example in examples]

        self._in_folder: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._by_name: dict[tuple[str, ...], tuple[Example, str]] = {}
        self._friends_by_handle: dict[str, tuple[Example, str]] = {}
        self._beside: dict[str, list[tuple[Example, str]]] = defaultdict(list)
        by_own_class = defaultdict(list)
        for example, label in self._examples:
            for path, count in example.folders.items():
                self._in_folder[path][label] += count / example.folders.total()
            for address in example.companions:
                self._beside[address].append((example, label))
            for name in _full_names(example.name, example.addresses):
                self._by_name[name] = example, label
            # Firms share `accounting@`, and relatives an initial and a surname. An impostor gains most as a relative.
            if "Friend" in classes.lineage(label):
                self._friends_by_handle |= dict.fromkeys(_handles(example.addresses), (example, label))
            if label not in BUILT_IN:
                by_own_class[label].append(Bag.pooled(example.bags).terms)
        self._vocabularies = {label: Vocabulary(words, usual) for label, words in by_own_class.items() if words[1:]}

    def of(self, signs: Signs) -> list[Tie]:
        """A firm's notices and its people say nothing about each other."""
        if not self._examples:
            return []
        mail, is_program = signs.mail, signs.is_program()
        found = [*self._firm(mail), *self._threads(mail), *self._folders(mail), *self._name(mail)]
        found += self._words(signs.voice.terms)
        return [tie for tie in found if tie.strength > 0 and self._fits(tie, mail, is_program)]

    def _fits(self, tie: Tie, mail: Correspondence, is_program: bool) -> bool:
        group = self._classes.lineage(tie.label)[-1]
        if group == "Automated":
            return not mail.sent_count
        # A class of the user's own that belongs to no group may well be one of programs, such as Shops.
        return not is_program or (group not in BUILT_IN and tie.kind != "firm")

    def _firm(self, mail: Correspondence) -> Iterator[Tie]:
        if firm := next(filter(None, map(self._user.firm_of, mail.addresses)), None):
            labels = self._at_firm.get(firm, Counter())
            people = sum(count for label, count in labels.items() if not self._is_automated(label))
            for label, count in labels.items():
                alike = labels.total() - people if self._is_automated(label) else people
                yield Tie("firm", label, count / (alike + 0.25), firm)

    def _threads(self, mail: Correspondence) -> Iterator[Tie]:
        """Colleagues are copied in on mail with anyone, so only those on one side of the firm's wall are alike."""
        is_inside = self._user.works_with(mail.addresses[0])
        shared: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for address in mail.addresses:
            for example, label in self._beside.get(address, ()):
                if not self._is_automated(label) and self._user.works_with(example.addresses[0]) == is_inside:
                    shared[label].append((example.companions[address], example.called))
        all_counts = sum(count for its in shared.values() for count, _ in its)
        exchanged = min(mail.sent_count + mail.received_count, NEWEST)
        for label, its in shared.items():
            count = sum(count for count, _ in its)
            yield Tie("threads", label, count / (max(all_counts, exchanged) + 1), max(its)[1])

    def _folders(self, mail: Correspondence) -> Iterator[Tie]:
        """One confirmed sender in a folder gives a half, two give two thirds, and so on."""
        for path, count in Counter(mail.folders).most_common(1):
            labels = self._in_folder.get(path, {})
            for label, people in labels.items():
                yield Tie("folder", label, count / len(mail.folders) * people / (sum(labels.values()) + 1), path)

    def _name(self, mail: Correspondence) -> Iterator[Tie]:
        namesakes: list[tuple[Example, str] | None] = []
        if mail.sent_count >= _LEAST_SENT_TO_NAMESAKE:
            namesakes += map(self._by_name.get, sorted(_full_names(mail.name, mail.addresses)))
        if mail.sent_count + mail.received_count >= _LEAST_WITH_HANDLE:
            namesakes += map(self._friends_by_handle.get, _handles(mail.addresses))
        if found := next(filter(None, namesakes), None):
            example, label = found
            yield Tie("name", label, 1.0, example.addresses[0])

    def _words(self, terms: Terms) -> Iterator[Tie]:
        """The built-in classes have the lexicon, which needs far more than three examples to learn a new one."""
        if self._vocabularies:
            words = np.unique(terms)
            for label, vocabulary in self._vocabularies.items():
                yield Tie("words", label, vocabulary.fit(words), "")

    def _is_automated(self, label: str) -> bool:
        return "Automated" in self._classes.lineage(label)


def _handles(addresses: Sequence[str]) -> list[str]:
    """The parts before the @ that are long enough to be one person's."""
    return [handle for address in addresses if len(handle := split_address(address).user) >= _SHORTEST_HANDLE]


def _full_names(name: str, addresses: Sequence[str]) -> set[tuple[str, ...]]:
    """The given name and the surname, in either order."""
    written = [name_words(name, ""), *(name_words("", address) for address in addresses)]
    return {tuple(sorted((words[0], words[-1]))) for words in written if len(words) > 1}
