"""The signs that tell the five groups apart, each as one number."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.mail.address import organization, split_address, without_tag
from mailmind.mail.terms import (
    Kind,
    kinds_of,
    term,
)
from mailmind.mail.words import fold
from mailmind.people.classes import GROUPS
from mailmind.people.correspondence import Correspondence
from mailmind.people.lexicon import Lexicon
from mailmind.people.prior import SENDER, listed

_LETTERS = re.compile(r"[^\W\d_]{2,}")
# A cue at least this telling names a relative outright, as "Love, Dad" does.
_DECISIVE = 3.3
_MONTH = 30 * 86_400


def name_words(name: str, address: str) -> list[str]:
    """Given name first and surname last, from `Doe, Jo`, `Jo Doe (Sales)` or else `jo.doe@`."""
    surname, comma, given = re.sub(r"\(.*|\S*@.*", "", name).partition(",")
    written = f"{given} {surname}" if comma and " " not in surname.strip() else surname
    return _LETTERS.findall(fold(written)) or _LETTERS.findall(address.partition("@")[0])


def _has_surname(address_words: set[str], surname: str) -> bool:
    """Also after initials, as in `jmdoe@`. A short surname would be the end of too many other names."""
    initials = 2 if len(surname) > 4 else 0
    return any(word.endswith(surname) and len(word) <= len(surname) + initials for word in address_words)


def is_provider(address: str) -> bool:
    return not listed("providers").isdisjoint((split_address(address).domain, organization(address)))


class User:
    """What the signs need to know of the mailbox's owner."""

    def __init__(self, addresses: frozenset[str], names: Sequence[str], writes: bool) -> None:
        self.addresses = addresses
        self.writes = writes
        """With no sent mail to go by, silence says nothing."""
        self.organizations = {organization(address) for address in addresses if not is_provider(address)}
        named = [name_words(name, "") for name in names] or [name_words("", address) for address in addresses]
        self.surnames = {words[-1] for words in named if len(words) > 1}


class Signs:
    def __init__(self, mail: Correspondence, user: User, lexicon: Lexicon) -> None:
        self.mail, self._user, self._lexicon = mail, user, lexicon
        bags = mail.bags
        self.terms = np.concatenate([bag.terms for bag in bags])
        # A word that returns in every message, as in a signature, must not count that many times.
        self._counts = np.sqrt(np.concatenate([bag.counts for bag in bags]))
        self.sides = np.repeat([0, 1], [len(bag.terms) for bag in bags])
        weights = lexicon.weights(self.terms)
        self._theirs = weights[np.arange(len(self.terms)), self.sides]
        self._mine = weights[np.arange(len(self.terms)), 1 - self.sides]
        self._is_cue = kinds_of(self.terms) == Kind.CUE

    def values(self) -> dict[str, float]:
        mail, user = self.mail, self._user
        own = any(organization(address) in user.organizations for address in mail.addresses)
        words = set(_LETTERS.findall(mail.addresses[0].partition("@")[0]))
        named = name_words(mail.name, mail.addresses[0])
        unanswered = user.writes and not mail.sent_count and not mail.share("mail:list")
        to_me = [bool(user.addresses & set(map(without_tag, f.recipients))) for f in mail.received]
        values = {
            "always": 1,
            "own_domain": own,
            "provider": any(map(is_provider, mail.addresses)) and not own,
            "machine_address": bool(words & listed("machines")),
            "desk_address": bool(words & listed("desks")),
            "surname": any(surname in named[1:] or _has_surname(words, surname) for surname in user.surnames),
            "address_book": mail.in_address_book,
            "introduced": bool(mail.introduced_as and mail.sent_count),
            "unanswered": unanswered,
            "often_unanswered": unanswered * min(np.log1p(mail.received_count), 4) / 3,
            "written_to": min(np.log1p(mail.sent_count), 4) / 3,
            "replies": np.sqrt(mail.share("mail:reply") + mail.share("mail:forward")),
            "not_addressed": 1 - np.mean(to_me) if to_me and user.addresses else 0,
            "bulk": mail.share("mail:bulk"),
            "list": mail.share("mail:list"),
            "unsubscribe": np.sqrt(mail.share("mail:unsubscribe")),
            "alike": self._likeness(),
            "kin_greeting": self._kin_cues(),
        }
        tone = self._counts @ self._theirs * 10 / (self._counts.sum() + 60)
        for name, by_class in (("tone", tone), ("folder", self._folder_names())):
            found = dict(zip(self._lexicon.classes.ids, by_class.tolist(), strict=True))
            values |= {f"{name}_{group}": np.arcsinh(found.get(group, 0)) for group in GROUPS}
        return {name: float(value) for name, value in values.items()}

    def class_scores(self, users_side: bool = False) -> Floats:
        """For telling the classes of one group apart. Greetings decide, and the many words only lean."""
        weights = self._mine if users_side else self._theirs
        words = self._counts * ~self._is_cue
        scores: Floats = (self._counts * self._is_cue + words / np.sqrt(4 + words.sum() / 20)) @ weights
        return scores

    def is_acquainted(self) -> bool:
        """Anyone can sign "Love, Mum", and give it any date. The user's own mail must bear a stranger out, or time."""
        mail = self.mail
        dates = [features.delivery.time for features in mail.received if features.delivery and features.delivery.time]
        for_months = len(dates) >= 4 and max(dates) - min(dates) > _MONTH and not mail.share("mail:list")
        in_touch = mail.sent_count > 1 or (mail.sent_count == 1 and mail.received_count > 2)
        return for_months or in_touch or bool((self._kin & (self.sides != SENDER)).any())

    @cached_property
    def _kin(self) -> Flags:
        classes, cues = self._lexicon.classes, self._is_cue
        family = [column for column, id_ in enumerate(classes.ids) if "Family" in classes.lineage(id_)]
        decisive = np.zeros(len(cues), bool)
        decisive[cues] = (np.maximum(self._theirs[cues], self._mine[cues])[:, family] > _DECISIVE).any(axis=1)
        return decisive

    def _kin_cues(self) -> float:
        return float(np.arcsinh((self._counts[self._kin] ** 2).sum()))

    def _likeness(self) -> float:
        """Programs fill in forms, so each message shares most words with the last."""
        texts = [set(features.own_words()[0].tolist()) for features in self.mail.received[:6]]
        return sum(len(a & b) / (len(a | b) + 5) for a, b in pairwise(texts)) / max(len(texts) - 1, 1)

    def _folder_names(self) -> Floats:
        words = Counter(_LETTERS.findall(fold(" ".join(self.mail.folders))))
        weights = self._lexicon.weights(np.array([term(Kind.CUE, f"folder:{word}") for word in words], np.uint32))
        by_class: Floats = np.array(list(words.values())) @ weights[:, SENDER] / (len(self.mail.folders) + 1)
        return by_class
