"""The signs that tell the five groups apart, each as one number."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.mail.address import without_tag
from mailmind.mail.terms import (
    Kind,
    kinds_of,
    term,
)
from mailmind.mail.words import fold
from mailmind.people.classes import GROUPS
from mailmind.people.correspondence import Correspondence
from mailmind.people.lexicon import Lexicon
from mailmind.people.names import LETTERS, address_words, has_surname, name_words
from mailmind.people.prior import SENDER, listed
from mailmind.people.user import User, is_provider

# A cue at least this telling names a relative outright, as "Love, Dad" does.
_DECISIVE = 3.3
# A cue that is this much more a partner's than a friend's is an endearment.
_TENDER = 2.0
# "Love, Mum" says as much for each broader class as for Mother, taken together, unless cues count more than once.
_CUE_EMPHASIS = 1.6
_MONTH = 30 * 86_400


class Signs:
    def __init__(self, mail: Correspondence, user: User, lexicon: Lexicon) -> None:
        self.mail, self._user, self._lexicon = mail, user, lexicon
        self.classes = lexicon.classes
        bags = mail.bags
        self.terms = np.concatenate([bag.terms for bag in bags])
        # A word that returns in every message, as in a signature, must not count that many times.
        self._counts = np.sqrt(np.concatenate([bag.counts for bag in bags]))
        self.sides = np.repeat([0, 1], [len(bag.terms) for bag in bags])
        weights = lexicon.weights(self.terms)
        self._theirs = weights[np.arange(len(self.terms)), self.sides]
        self._mine = weights[np.arange(len(self.terms)), 1 - self.sides]
        self._is_cue = kinds_of(self.terms) == Kind.CUE

    @cached_property
    def values(self) -> dict[str, float]:
        mail, user = self.mail, self._user
        own = any(map(user.works_with, mail.addresses))
        words = address_words(mail.addresses[0])
        named = name_words(mail.name, mail.addresses[0])
        unanswered = user.writes and not mail.sent_count and not mail.share("mail:list")
        to_me = [bool(user.addresses & set(map(without_tag, f.recipients))) for f in mail.received]
        values = {
            "always": 1,
            "own_domain": own,
            "provider": any(map(is_provider, mail.addresses)) and not own,
            "machine_address": bool(words & listed("machines")),
            "desk_address": bool(words & listed("desks")),
            "surname": any(name in named[1:] or has_surname(mail.addresses[0], name) for name in user.surnames),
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
            "with_colleagues": not own and self._share_with_colleagues(),
        }
        for name, by_class in (("tone", self._tones), ("folder", self._folder_names())):
            found = dict(zip(self._lexicon.classes.ids, by_class.tolist(), strict=True))
            values |= {f"{name}_{group}": np.arcsinh(found.get(group, 0)) for group in GROUPS}
        return {name: float(value) for name, value in values.items()}

    def tone(self, id_: str) -> float:
        return float(np.arcsinh(self._tones[self.classes.ids.index(id_)])) if id_ in self.classes.ids else 0.0

    @cached_property
    def _tones(self) -> Floats:
        tones: Floats = self._counts @ self._theirs * 10 / (self._counts.sum() + 60)
        return tones

    def is_program(self) -> bool:
        values = self.values
        return not self.mail.sent_count and bool(values["machine_address"] or values["bulk"] or values["unsubscribe"])

    def endearments(self, sent: bool) -> float:
        """In one direction, about how many messages have one."""
        ids = self.classes.ids
        as_friend = self._theirs[:, ids.index("Friend")] if "Friend" in ids else 0
        is_tender = self._is_cue & (self._theirs[:, ids.index("Spouse")] - as_friend > _TENDER)
        return float((self._counts[is_tender & (self.sides == sent)] ** 2).sum())

    def is_other_kin(self) -> bool:
        """Whether a greeting or the user's own word makes them a relative other than a partner."""
        is_introduced = any("Spouse" not in self.classes.lineage(id_) for id_ in self.mail.introduced_as)
        as_partner = self._theirs[:, self.classes.ids.index("Spouse")]
        return is_introduced or bool((self._kin & (as_partner < _DECISIVE)).any())

    def shares_address(self) -> bool:
        """As in "Robin & Sam Holt", where Robin is the user."""
        words = name_words(self.mail.name, "")
        return len(words) > 2 and words[-1] in self._user.surnames and not self._user.given_names.isdisjoint(words)

    def class_scores(self, users_side: bool = False) -> Floats:
        """For telling the classes of one group apart. Greetings decide, and the many words only lean."""
        weights = self._mine if users_side else self._theirs
        words = self._counts * ~self._is_cue
        cues = self._counts * np.where(self._kin, _CUE_EMPHASIS, self._is_cue)
        scores: Floats = (cues + words / np.sqrt(4 + words.sum() / 20)) @ weights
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

    def _share_with_colleagues(self) -> float:
        """Of the mail in both directions, that which also goes to someone else at the user's firm."""
        user, messages = self._user, [*self.mail.sent, *self.mail.received]
        others = ((to for to in features.recipients if to not in user.addresses) for features in messages)
        return sum(any(map(user.works_with, its)) for its in others) / (len(messages) + 1)

    def _likeness(self) -> float:
        """Programs fill in forms, so each message shares most words with the last."""
        texts = [set(features.own_words()[0].tolist()) for features in self.mail.received[:6]]
        return sum(len(a & b) / (len(a | b) + 5) for a, b in pairwise(texts)) / max(len(texts) - 1, 1)

    def _folder_names(self) -> Floats:
        words = Counter(LETTERS.findall(fold(" ".join(self.mail.folders))))
        weights = self._lexicon.weights(np.array([term(Kind.CUE, f"folder:{word}") for word in words], np.uint32))
        by_class: Floats = np.array(list(words.values())) @ weights[:, SENDER] / (len(self.mail.folders) + 1)
        return by_class
