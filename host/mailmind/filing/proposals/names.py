"""A group's name and reason. The store has only hashes of subjects, so those are spelled from one of its messages."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from textwrap import shorten

from mailmind.filing.proposals.ties import About, Tie
from mailmind.mail.address import organization, split_address, without_tag
from mailmind.mail.features import Features, spell_terms
from mailmind.mail.message import Message
from mailmind.mail.terms import Kind, as_terms, term
from mailmind.mail.words import find_words, fold
from mailmind.ranking.evidence.grounds import everyday_words
from mailmind.ranking.evidence.matching import correspondent
from mailmind.wording import text

_LONGEST, _MOST_WORDS = 40, 4
_WORD = re.compile(r"\w+(?:[&'’]\w+)*")
_FILE_ENDING = re.compile(r"\.[a-zA-Z]{3,4}\b")
# What servers or file systems refuse in a folder's name, or take for a separator.
_UNFIT = re.compile(r"[^\w &'’()+,-]+")


@dataclass(frozen=True)
class Naming:
    """All that a name is made of, but for the text of a message."""

    about: About
    terms: Sequence[int]
    people: Sequence[str]
    """The names of those who write most."""
    firm: str
    """What the firm calls itself, if the group is about one."""
    address: str
    """Of that firm, or of the first of those people."""

    @property
    def needs_text(self) -> bool:
        return self.about in ("reference", "list", "subject")


@dataclass(frozen=True)
class Named:
    name: str
    reason: str


def naming_of(tie: Tie, messages: Sequence[Features], me: frozenset[str]) -> Naming:
    others = [correspondent(message, me) for message in messages]
    called = {without_tag(message.sender): message.sender_name for message in messages if message.sender_name}
    most_first = [address for address, _ in Counter(others).most_common()]
    people = list(dict.fromkeys(_person(address, called.get(address, "")) for address in most_first[:3]))
    if tie.about in ("newsletters", "notices"):
        people = [called.get(address) or organization(address) for address in most_first[:3]]
    if tie.about != "organization":
        return Naming(tie.about, tie.terms, people, "", most_first[0])
    own = [address for address in most_first if term(Kind.ORGANIZATION, organization(address)) in tie.terms]
    # Making conversations whole may have taken the firm's own mail away.
    if not own:
        return Naming("people", (), people, "", most_first[0])
    firm = _firm(own[0], [called.get(address, "") for address in own]) or (
        people[0] if len(own) == 1 and own[0] in called else ""
    )
    return Naming(tie.about, tie.terms, people, firm or _title(split_address(own[0]).domain), organization(own[0]))


def name_group(naming: Naming, example: Message | None, taken: Collection[str]) -> Named:
    """With no example, or one whose subject is hidden, the group is named after its people."""
    people = ", ".join(naming.people)
    if naming.about in ("family", "newsletters", "notices"):
        name, reason = text(f"named_{naming.about}"), text(f"tie_{naming.about}", people)
    elif naming.about == "organization":
        name, reason = naming.firm, text("tie_organization", naming.address)
    elif spelled := example and _spelled(naming, example):
        name, reason = spelled.name, text(f"tie_{naming.about}", spelled.reason, people)
    elif naming.about == "person":
        name, reason = naming.people[0], text("tie_person", naming.address)
    else:
        name, reason = " & ".join(naming.people[:2]), text("tie_people", people)
    return Named(_unused(name, naming.people[0], taken), reason)


def _spelled(naming: Naming, example: Message) -> Named | None:
    """Its reason is only the part that is quoted."""
    if naming.about == "list" and example.list_id:
        return Named(_title(example.list_id.partition(".")[0]), example.list_id)
    if naming.about == "reference" and (written := spell_terms(example).get(naming.terms[0])):
        return Named(written.replace("/", "-"), written)
    if naming.about == "subject" and (words := _shared_words(example.subject, naming.terms)):
        return Named(words[0].upper() + words[1:], words)
    return None


def _shared_words(subject: str, terms: Collection[int]) -> str:
    """In the subject's own order and spelling, with a short word that stands between two of them."""
    written = _WORD.findall(_FILE_ENDING.sub("", subject))
    words = find_words(written)
    found = zip(words.text_numbers.tolist(), as_terms(Kind.SUBJECT_WORD, words.hashes).tolist(), strict=True)
    shared = sorted({place for place, its_term in found if its_term in terms and _is_meaningful(written[place])})
    bridges = [place + 1 for place in shared if place + 2 in shared and not _is_meaningful(written[place + 1])]
    chosen = [
        written[place] for place in sorted({*shared[:_MOST_WORDS], *bridges}) if place <= shared[:_MOST_WORDS][-1]
    ]
    return " ".join(dict.fromkeys(chosen))


def _is_meaningful(word: str) -> bool:
    is_short = len(word) < 3 and word.isascii() and not (len(word) == 2 and word.isupper())
    return not (is_short or word.isdigit() or fold(word) in everyday_words())


def _firm(address: str, display_names: Sequence[str]) -> str:
    """The words that spell its domain: "Harbour Bank" in "Harbour Bank Alerts" for harbourbank.example."""
    domain = re.sub(r"\W", "", split_address(address).domain)
    for display_name in display_names:
        words = _WORD.findall(display_name)
        for first in range(len(words)):
            joined = list(accumulate(re.sub(r"\W", "", fold(word)) for word in words[first:]))
            if domain in joined:
                return " ".join(words[first : first + joined.index(domain) + 1])
    return ""


def _person(address: str, display_name: str) -> str:
    """Given name first, from `Doe, Jo (Sales)` or else `jo.doe@`."""
    surname, comma, given = re.sub(r"[(<].*|\S*@.*", "", display_name).partition(",")
    written = f"{given} {surname}" if comma and " " not in surname.strip() else surname
    written = written.title() if written.isupper() and " " in written.strip() else written
    return " ".join(written.split()).strip("\"'") or _capitalized(address.partition("@")[0]) or text("namedUnknown")


def _title(label: str) -> str:
    """A label of three letters is nearly always initials."""
    return label.upper() if len(label) <= 3 else _capitalized(label)


def _capitalized(label: str) -> str:
    return " ".join(map(str.capitalize, re.findall(r"[^\W_]+", label)))


def _unused(name: str, person: str, taken: Collection[str]) -> str:
    fit, person = (shorten(_UNFIT.sub(" ", its), _LONGEST, placeholder="").strip(" &,-") for its in (name, person))
    fit, in_use = fit or text("namedUnknown"), set(map(fold, taken))
    choices = [fit, *([f"{fit} ({person})"] if person not in fit else [])]
    unused = (choice for choice in choices if fold(choice) not in in_use)
    return next(unused, None) or next(f"{fit} {n}" for n in count(2) if fold(f"{fit} {n}") not in in_use)
