"""Proposes folders for the mail that fits none, and remembers which the user has declined."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from mailmind.assistant.folders import Folders
from mailmind.assistant.live_model import LiveModel
from mailmind.assistant.relationships import Relationships
from mailmind.assistant.suggesting import Suggesting
from mailmind.filing.proposals.grouping import SMALLEST, Group, find_groups, split_group
from mailmind.filing.proposals.names import Naming, name_group, naming_of
from mailmind.filing.proposals.ties import Surroundings, Tie, has_cue, list_of
from mailmind.filing.suggestions import UNSURE_BELOW
from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.mail.message import Message
from mailmind.mail.terms import Kind, term
from mailmind.ranking.track_record import NAMED_FROM
from mailmind.store.records import features_of
from mailmind.store.settings import Settings
from mailmind.store.store import Store
from mailmind.store.typed import TypedFile

Value = TypeVar("Value")

MOST_MESSAGES = 50_000
# A guess takes about two milliseconds. Rarer senders are judged by their headers.
_GUESSED_SENDERS = 300
# A sender has a folder if this share of their mail is filed.
_HOUSED = 0.1
_CLEAR, _LARGE = ("reference", "list", "organization"), 20
_SAMPLE, _SIGNED_BY = 6, 12


@dataclass(frozen=True)
class Proposal:
    name: str
    reason: str
    parent: str | None
    """The key of the folder that it would be made in. None for the top of the account."""
    members: list[str]
    """The names of its messages, oldest first."""
    signature: str
    """It tells the group again, once it has been declined."""
    naming: Naming
    example: str | None
    """The member whose text would give it a better name."""


@dataclass(frozen=True)
class NewFolder:
    name: str
    reason: str
    parent: str | None
    messages: int


class Proposing:
    def __init__(
        self,
        store: Store,
        folders: Folders,
        model: LiveModel,
        suggesting: Suggesting,
        people: Relationships,
        settings: TypedFile[Settings],
    ) -> None:
        self._store, self._folders, self._model = store, folders, model
        self._suggesting, self._people, self._settings = suggesting, people, settings

    def propose(self, folders: Collection[str], limit: int) -> list[Proposal]:
        """For the mail in these folders, which are Inboxes or Archives."""
        mail = self._homeless(everything := self._mail_in(folders))
        messages = list(mail.values())
        groups = find_groups(messages, self._folders.destinations.me, self._classes(messages), limit)
        # Whoever files most of their mail has made their folders, and wants a new one only for a clear matter.
        if len(self._model.now.history.filing_ids()) > len(everything):
            groups = [one for one in groups if one.tie.about in _CLEAR or len(one.rows) >= _LARGE]
        return self._described(mail, groups, is_asked_for=False)

    def split(self, folders: Collection[str], members: Collection[str]) -> list[Proposal]:
        wanted = set(members)
        mail = {name: message for name, message in self._mail_in(folders).items() if name in wanted}
        parts = split_group(list(mail.values()), self._folders.destinations.me) if mail else []
        return self._described(mail, parts, is_asked_for=True)

    def new_folder_for(self, message: Message) -> NewFolder | None:
        """For the picker, which cannot wait for all mail to be grouped: a case, list or firm that has no folder."""
        features, model, me = features_of(message), self._model.now, self._folders.destinations.me
        firm = Surroundings([], me).firm_of(features)
        ties = [
            Tie("reference", (features.reference,)),
            Tie("list", (list_of(features) if has_cue(features, "mail:list") else 0,)),
            Tie("organization", (term(Kind.ORGANIZATION, firm) if firm else 0,)),
        ]
        for tie in (tie for tie in ties if tie.terms[0] and not self._is_declined(tie, ())):
            filed, unfiled = (len(history.rows_with(tie.terms[0])) for history in (model.history, model.unfiled))
            if unfiled >= SMALLEST and filed < _HOUSED * unfiled:
                named = name_group(naming_of(tie, [features], me), message, ())
                parent, fits = self._place([features])
                is_new = named.name not in (folder.path.rpartition("/")[2] for folder in self._folders.suggestible())
                return NewFolder(named.name, named.reason, parent, unfiled) if is_new and not fits else None
        return None

    def _mail_in(self, folders: Collection[str]) -> dict[str, Features]:
        """By name, oldest first."""
        ids = [self._folders.folder_id(key) for key in folders if self._folders.role(key)]
        by_date = sorted(self._store.features_in(ids, MOST_MESSAGES).items(), key=lambda it: (it[1].date or 0, it[0]))
        return {str(number): message for number, message in by_date}

    def _homeless(self, mail: dict[str, Features]) -> dict[str, Features]:
        history = self._model.now.history
        filed = Counter(history.senders[history.timeline.rows].tolist())
        senders = {name: term(Kind.SENDER, without_tag(message.sender)) for name, message in mail.items()}
        here = Counter(senders.values())
        return {name: mail[name] for name, sender in senders.items() if filed[sender] < _HOUSED * here[sender]}

    def _classes(self, messages: Sequence[Features]) -> Callable[[Features], str]:
        senders = Counter(without_tag(message.sender) for message in messages)
        me = self._folders.destinations.me
        others = [address for address, _ in senders.most_common(_GUESSED_SENDERS) if address and address not in me]
        known = dict(zip(others, self._people.broad_classes(others), strict=True))
        return lambda one: known.get(without_tag(one.sender), "Automated" if has_cue(one, "mail:bulk") else "")

    def _described(self, mail: dict[str, Features], groups: Sequence[Group], is_asked_for: bool) -> list[Proposal]:
        names, proposals = list(mail), list[Proposal]()
        for rows, tie in groups:
            members = [names[row] for row in rows.tolist()]
            messages = [mail[name] for name in members]
            parent, fits = self._place(_spread(messages, _SAMPLE))
            if is_asked_for or not (fits or self._is_declined(tie, members)):
                naming = naming_of(tie, messages, self._folders.destinations.me)
                named = name_group(naming, None, [one.name for one in proposals if not one.example])
                example = _example(tie, members, messages) if naming.needs_text else None
                signature = " ".join([_tie_in_short(tie), *_spread(members, _SIGNED_BY)])
                proposals.append(Proposal(named.name, named.reason, parent, members, signature, naming, example))
        return proposals

    def _place(self, sample: Sequence[Features]) -> tuple[str | None, bool]:
        """The parent for their folder, and whether they fit an existing folder after all."""
        firsts = [first for candidates in self._suggesting.score(sample) for first in candidates.best(1)]
        fits = 2 * sum(probability >= NAMED_FROM for _, probability in firsts) >= len(sample)
        # It goes beside the folders that such mail is nearest to, or beside all the others.
        related = [folder for folder, probability in firsts if probability >= UNSURE_BELOW]
        beside = related if 2 * len(related) >= len(sample) else self._folders.suggestible()
        parents = {folder.key.rpartition("/")[0] if "/" in folder.path else None for folder in beside}
        is_clear = len(parents) == 1 and (beside is related or len(beside) > 2)
        return parents.pop() if is_clear else None, fits

    def _is_declined(self, tie: Tie, members: Collection[str]) -> bool:
        """It is about the same thing, or has half of the messages that a declined group was signed by."""
        held = set(members)
        for its_tie, *signed_by in map(str.split, filter(str.strip, self._settings.value.declined)):
            is_same_thing = its_tie == _tie_in_short(tie) and tie.about not in ("subject", "people")
            if is_same_thing or 2 * len(held.intersection(signed_by)) >= max(len(signed_by), 1):
                return True
        return False


def _tie_in_short(tie: Tie) -> str:
    return f"{tie.about}:{tie.terms[0] if tie.terms else 0}"


def _spread(values: Sequence[Value], count: int) -> list[Value]:
    return [values[at] for at in np.unique(np.linspace(0, len(values) - 1, count).astype(int)).tolist()]


def _example(tie: Tie, members: Sequence[str], messages: Sequence[Features]) -> str:
    """The oldest that has most of the tie's terms, since Thunderbird lists that first."""
    held = [np.isin(tie.terms, message.terms, assume_unique=True).sum() for message in messages[:200]]
    return members[int(np.argmax(held))]
