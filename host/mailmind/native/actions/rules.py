"""Making and trying rules. `settings` lists them."""

import time
from dataclasses import dataclass

from mailmind.assistant import Assistant
from mailmind.assistant.rules import Offer, Tryout
from mailmind.filing.rules import About, Rule
from mailmind.mail.message import parse_message
from mailmind.native.protocol import Action, BinaryString, Model, Name


class RuleInfo(Model):
    about: About
    value: Name
    folder: Name
    never: bool = False
    automatic: bool = False

    def as_rule(self) -> Rule:
        since = int(time.time()) if self.automatic and not self.never else None
        return Rule(self.about, self.value, self.folder, self.never, since)


@dataclass(frozen=True)
class Offers:
    offers: list[Offer]


class OfferRules(Action):
    raw: BinaryString
    folder: Name

    def perform(self, assistant: Assistant) -> Offers:
        return Offers(assistant.rules.offers(parse_message(self.raw.encode("latin-1")), self.folder))


class TryRule(Action):
    rule: RuleInfo

    def perform(self, assistant: Assistant) -> Tryout:
        return assistant.rules.try_out(self.rule.as_rule())


class ChangeRule(Action):
    remove: RuleInfo | None = None
    add: RuleInfo | None = None

    def perform(self, assistant: Assistant) -> None:
        remove, add = (rule.as_rule() if rule else None for rule in (self.remove, self.add))
        assistant.rules.change(remove, add)


ACTIONS = (OfferRules, TryRule, ChangeRule)
