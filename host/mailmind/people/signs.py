"""The signs that tell the five groups apart, each as one number."""

import math

from mailmind.mail.address import without_tag
from mailmind.people.classes import GROUPS, Classes
from mailmind.people.correspondence import Correspondence
from mailmind.people.names import address_words, has_surname, name_words
from mailmind.people.prior import RECIPIENT, listed
from mailmind.people.user import User, is_provider
from mailmind.people.voice import Voice

_MONTH = 30 * 86_400
_OF_GROUPS = [(group, f"tone_{group}", f"folder_{group}") for group in GROUPS]


class Signs:
    def __init__(self, mail: Correspondence, voice: Voice, user: User, classes: Classes) -> None:
        self.mail, self.voice, self._user, self.classes = mail, voice, user, classes
        self.values = self._values()

    def _values(self) -> dict[str, float]:
        mail, user = self.mail, self._user
        own = any(map(user.works_with, mail.addresses))
        words = address_words(mail.addresses[0])
        shares = mail.shares
        unanswered = user.writes and not mail.sent_count and not shares["mail:list"]
        values = {
            "always": 1,
            "own_domain": own,
            "provider": not own and any(map(is_provider, mail.addresses)),
            "machine_address": bool(words & listed("machines")),
            "desk_address": bool(words & listed("desks")),
            "surname": any(map(self._has_surname, user.surnames)),
            "address_book": mail.in_address_book,
            "introduced": bool(mail.introduced_as and mail.sent_count),
            "unanswered": unanswered,
            "often_unanswered": unanswered * min(math.log1p(mail.received_count), 4) / 3,
            "written_to": min(math.log1p(mail.sent_count), 4) / 3,
            "replies": math.sqrt(shares["mail:reply"] + shares["mail:forward"]),
            "not_addressed": self._share_to_others(),
            "bulk": shares["mail:bulk"],
            "list": shares["mail:list"],
            "unsubscribe": math.sqrt(shares["mail:unsubscribe"]),
            "alike": self.voice.likeness,
            "kin_greeting": math.asinh(sum(self.voice.kin_cues)),
            "with_colleagues": not own and self._share_with_colleagues(),
        }
        for group, tone, folder in _OF_GROUPS:
            column = self.classes.columns.get(group)
            values[tone] = 0 if column is None else self.voice.tones.item(column)
            values[folder] = 0 if column is None else self.voice.folder_tones.item(column)
        return values

    def tone(self, id_: str) -> float:
        return float(self.voice.tones[self.classes.columns[id_]]) if id_ in self.classes.columns else 0.0

    def is_program(self) -> bool:
        values = self.values
        return not self.mail.sent_count and bool(values["machine_address"] or values["bulk"] or values["unsubscribe"])

    def is_other_kin(self) -> bool:
        """Whether a greeting or the user's own word makes them a relative other than a partner."""
        is_introduced = any("Spouse" not in self.classes.lineage(id_) for id_ in self.mail.introduced_as)
        return is_introduced or self.voice.other_kin_cues > 0

    def shares_address(self) -> bool:
        """As in "Robin & Sam Holt", where Robin is the user."""
        words = name_words(self.mail.name, "")
        return len(words) > 2 and words[-1] in self._user.surnames and not self._user.given_names.isdisjoint(words)

    def is_acquainted(self) -> bool:
        """Anyone can sign "Love, Mum", and give it any date. The user's own mail must bear a stranger out, or time."""
        mail = self.mail
        dates = [features.delivery.time for features in mail.received if features.delivery and features.delivery.time]
        for_months = len(dates) >= 4 and max(dates) - min(dates) > _MONTH and not mail.shares["mail:list"]
        in_touch = mail.sent_count > 1 or (mail.sent_count == 1 and mail.received_count > 2)
        return for_months or in_touch or self.voice.kin_cues[RECIPIENT] > 0

    def _has_surname(self, surname: str) -> bool:
        address = self.mail.addresses[0]
        return surname in name_words(self.mail.name, address)[1:] or has_surname(address, surname)

    def _share_to_others(self) -> float:
        """Of their mail, that which does not name the user among its readers."""
        me, received = self._user.addresses, self.mail.received
        if not (me and received):
            return 0
        return sum(me.isdisjoint(map(without_tag, features.recipients)) for features in received) / len(received)

    def _share_with_colleagues(self) -> float:
        """Of the mail in both directions, that which also goes to someone else at the user's firm."""
        user, messages = self._user, [*self.mail.sent, *self.mail.received]
        if not user.organizations:
            return 0
        others = ((to for to in features.recipients if to not in user.addresses) for features in messages)
        return sum(any(map(user.works_with, its)) for its in others) / (len(messages) + 1)
