"""Offers rules for a message, tries them on past mail, and keeps them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from mailmind.assistant.folders import Folders
from mailmind.assistant.live_model import LiveModel
from mailmind.errors import Code, MailMindError
from mailmind.filing.folder import is_within
from mailmind.filing.rules import About, Rule, signs_of, tidy_value
from mailmind.mail.address import organization
from mailmind.mail.features import spell_terms
from mailmind.mail.message import Message
from mailmind.people.user import is_provider
from mailmind.ranking.evidence.matching import correspondent
from mailmind.ranking.history import Filing
from mailmind.store.records import features_of
from mailmind.store.settings import Settings
from mailmind.store.store import Store
from mailmind.store.typed import TypedFile
from mailmind.wording import text

TRIED_ON = 1000


@dataclass(frozen=True)
class Tryout:
    """Where the newest messages are that a rule would have applied to."""

    here: int
    elsewhere: int
    unfiled: int
    mostly_in: str | None
    """The path of the folder that has most of those which are elsewhere."""


@dataclass(frozen=True)
class Offer:
    about: About
    value: str
    tryout: Tryout


class Rules:
    def __init__(self, store: Store, folders: Folders, model: LiveModel, settings: TypedFile[Settings]) -> None:
        self._store, self._folders, self._model, self._settings = store, folders, model, settings

    def offers(self, message: Message, folder: str) -> list[Offer]:
        self._check_folder(folder)
        features = features_of(message)
        other = correspondent(features, self._folders.destinations.me)
        values: dict[About, str] = {
            "sender": other,
            # Those who write from a mail provider's domain have nothing in common.
            "domain": "" if is_provider(other) else organization(other),
            "list": message.list_id,
            "reference": spell_terms(message).get(features.reference, ""),
        }
        rules = [Rule(about, value, folder) for about, value in values.items() if tidy_value(about, value)]
        return [Offer(rule.about, rule.value, self.try_out(rule)) for rule in rules]

    def try_out(self, rule: Rule) -> Tryout:
        rule, destinations = self._checked(rule), self._folders.destinations
        # A message in two folders counts once. Its date and terms tell it.
        places: dict[tuple[int | None, bytes], list[int]] = defaultdict(list)
        for filing in self._newest_with(rule.search_term):
            message = filing.features
            if rule.sign in chain.from_iterable(signs_of(message, destinations.me)):
                places[message.date, message.terms.tobytes()] += [filing.label] if filing.is_filed else []
        here = destinations.ids[rule.folder]
        elsewhere = Counter(folders[0] for folders in places.values() if folders and here not in folders)
        return Tryout(
            here=sum(here in folders for folders in places.values()),
            elsewhere=elsewhere.total(),
            unfiled=sum(not folders for folders in places.values()),
            mostly_in=next((destinations.paths.get(id_) for id_, _ in elsewhere.most_common(1)), None),
        )

    def change(self, remove: Rule | None, add: Rule | None) -> None:
        """A new rule takes the place of those that it contradicts."""
        added = [self._checked(add)] if add else []
        given = [*added, *([remove] if remove else [])]

        def changed(old: Settings) -> Settings:
            kept = [rule for rule in old.rules if not any(map(rule.contradicts, given))]
            return replace(old, rules=(*kept, *added))

        self._settings.change(changed)

    def _checked(self, rule: Rule) -> Rule:
        self._check_folder(rule.folder)
        return rule.tidied()

    def _check_folder(self, key: str) -> None:
        if key not in self._folders.destinations.ids:
            raise MailMindError(Code.BAD_RULE, text("errorRuleFolder"))
        if is_within(key, self._settings.value.closed):
            raise MailMindError(Code.BAD_RULE, text("errorRuleClosed"))

    def _newest_with(self, term: int) -> list[Filing]:
        model, ids, dates = self._model.now, [], []
        for history in (model.history, model.unfiled):
            rows = history.rows_with(term)
            ids.append(history.ids[rows])
            dates.append(history.dates[rows])
        oldest_first = np.concatenate(ids)[np.concatenate(dates).argsort()]
        return self._store.filings(oldest_first[-TRIED_ON:])
