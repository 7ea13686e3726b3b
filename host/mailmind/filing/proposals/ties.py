"""What ties a group of messages together, as a person would say it."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mailmind.mail.address import organization, without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import Kind, Terms, kinds_of, term
from mailmind.people.user import is_provider
from mailmind.ranking.evidence.matching import correspondent

About = Literal["reference", "list", "organization", "subject", "person", "people", "family", "newsletters", "notices"]

# This share of a group must have a thing for the group to be about it.
_MOST = 0.6
# A word of the subject counts by how much more often the group has it than the other mail.
_TELLING, _STILL_TELLING = 0.5, 0.25
_NEARLY_AS_TELLING = 0.75
_SUBJECT_WORDS = 6
# A firm sets no group apart if it writes nearly all of the mail, or half of it from as many addresses as an employer.
NEARLY_ALL = 0.9
_EMPLOYER_SHARE, _EMPLOYER_ADDRESSES = 0.5, 20
_WORTH_DIVIDING = 200


class Tie(NamedTuple):
    about: About
    terms: tuple[int, ...] = ()
    """The first tells this group from others. Several are the words of a subject."""


def has_cue(message: Features, cue: str) -> bool:
    return term(Kind.CUE, cue) in message.cues


def list_of(message: Features) -> int:
    """The term of its List-Id, or 0. With none, its audience is the people in it."""
    if not (has_cue(message, "mail:list") or has_cue(message, "mail:bulk")):
        return 0
    people = " ".join(sorted({without_tag(message.sender), *message.recipients}))
    audience = int(_of_kind(message, Kind.AUDIENCE).max(initial=0))
    return 0 if audience == term(Kind.AUDIENCE, people) else audience


class Surroundings:
    """All the mail that is being grouped."""

    def __init__(self, messages: Sequence[Features], me: frozenset[str], is_one_group: bool = False) -> None:
        """If they are one group that is to be split, their firm tells nothing however few they are."""
        self.me, self._count = me, len(messages)
        self._subject_words = _count_subject_words(messages)
        others = [correspondent(message, me) for message in messages]
        addresses = Counter(map(organization, set(others)))
        may_be_one_firms = is_one_group or len(messages) >= _WORTH_DIVIDING
        self._no_firms = set(map(organization, me)) | {
            firm
            for firm, count in Counter(map(organization, others)).items()
            if may_be_one_firms
            and count > len(messages) * (_EMPLOYER_SHARE if addresses[firm] >= _EMPLOYER_ADDRESSES else NEARLY_ALL)
        }

    def firm_of(self, message: Features) -> str:
        """The domain of the other party, unless that says nothing about them."""
        address = correspondent(message, self.me)
        return "" if organization(address) in self._no_firms or is_provider(address) else organization(address)

    def tie_of(self, messages: Sequence[Features]) -> Tie:
        """The narrowest thing that most of them have."""

        def of_most(values: Sequence[int]) -> int:
            ((value, count),) = Counter(values).most_common(1)
            return value if count >= _MOST * len(messages) else 0

        if reference := of_most([message.reference for message in messages]):
            return Tie("reference", (reference,))
        list_ = of_most(list(map(list_of, messages)))
        firm = of_most([term(Kind.ORGANIZATION, its) if (its := self.firm_of(one)) else 0 for one in messages])
        if firm:
            return Tie("organization", (firm,))
        words, lead = self._telling_words(messages)
        if lead >= _TELLING:
            return Tie("subject", words)
        if list_ and len(messages) <= NEARLY_ALL * self._count:
            return Tie("list", (list_,))
        if person := of_most([term(Kind.SENDER, correspondent(message, self.me)) for message in messages]):
            return Tie("person", (person,))
        return Tie("subject", words) if lead >= _STILL_TELLING else Tie("people")

    def _telling_words(self, messages: Sequence[Features]) -> tuple[tuple[int, ...], float]:
        others = max(self._count - len(messages), 1)
        leads = {
            word: count / len(messages) - (self._subject_words[word] - count) / others
            for word, count in _count_subject_words(messages).items()
        }
        best = sorted(leads, key=lambda word: -leads[word])[:_SUBJECT_WORDS]
        lead = leads[best[0]] if best else 0.0
        return tuple(word for word in best if leads[word] >= _NEARLY_AS_TELLING * lead), lead


def _count_subject_words(messages: Sequence[Features]) -> Counter[int]:
    return Counter(word for message in messages for word in _of_kind(message, Kind.SUBJECT_WORD).tolist())


def _of_kind(message: Features, kind: Kind) -> Terms:
    return message.terms.compress(kinds_of(message.terms) == kind)
