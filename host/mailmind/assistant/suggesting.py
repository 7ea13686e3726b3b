"""Suggests folders, and notes its claims, so that what becomes of them corrects later probabilities."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mailmind.assistant.folders import Folders
from mailmind.assistant.live_model import LiveModel
from mailmind.filing.destinations import Destinations
from mailmind.filing.folder import Folder
from mailmind.filing.rules import Rulebook
from mailmind.filing.suggestions import Candidates, Ranking
from mailmind.mail.features import Features
from mailmind.mail.message import Message, parse_message
from mailmind.ranking.chance.backlog import waiting
from mailmind.ranking.chance.calibration import Calibration, Claim
from mailmind.ranking.evidence.matching import correspondent
from mailmind.ranking.model import RankingModel
from mailmind.ranking.scoring import Scored, score
from mailmind.store.claims import Claims
from mailmind.store.records import Mail, features_of
from mailmind.store.settings import Settings
from mailmind.store.store import Store
from mailmind.store.typed import TypedFile

_DESCRIBED = 500
_CLAIMED_AT_ONCE = 100


@dataclass(frozen=True)
class FolderSummary:
    """Of the folder's newest mail."""

    messages: int
    latest: int | None
    correspondents: list[tuple[str, int]]


class Suggesting:
    def __init__(
        self, store: Store, claims: Claims, folders: Folders, model: LiveModel, settings: TypedFile[Settings]
    ) -> None:
        self._store, self._claims, self._folders, self._model = store, claims, folders, model
        self._settings = settings
        self._rulebook: Rulebook | None = None
        self.calibrate()

    def features(self, mail: Mail) -> Features:
        """The stored ones if the message has been read, so that a stand-in is enough to ask about it."""
        return self._store.features(mail.key) or features_of(parse_message(mail.raw))

    def has_read(self, mail: Mail) -> bool:
        return not mail.provisional or self._store.features(mail.key) is not None

    def is_filed(self, key: str) -> bool:
        return self._store.is_filed(key)

    def score(
        self,
        messages: Sequence[Features],
        folder: str | None = None,
        account: str | None = None,
        model: RankingModel | None = None,
    ) -> Iterator[Candidates]:
        """For each message. `folder` and `account` say where they are now."""
        return self._score(messages, folder, [account] * len(messages), model or self._model.now)

    def _score(
        self, messages: Sequence[Features], folder: str | None, accounts: Sequence[str | None], model: RankingModel
    ) -> Iterator[Candidates]:
        destinations = self._folders.destinations
        rulings = list(map(self._rules_for(destinations).ruling, messages))
        # Messages that rules keep out of the same folders are ranked together.
        numbers = defaultdict(list)
        for number, ruling in enumerate(rulings):
            numbers[tuple(ruling.barred)].append(number)

        def together(barred: tuple[str, ...]) -> Iterator[Scored]:
            its, their_accounts = [messages[at] for at in numbers[barred]], [accounts[at] for at in numbers[barred]]
            allowed = destinations.other_than([folder, *barred])
            return score(model, destinations, its, allowed, their_accounts, self._calibration)

        scored = {barred: together(barred) for barred in numbers}
        for rule, barred in rulings:
            yield Candidates(
                next(scored[tuple(barred)]), destinations, rule if rule and rule.folder != folder else None
            )

    def barred_for(self, features: Features) -> list[str]:
        """The keys of the folders that are closed, or that a rule keeps this message out of."""
        return self._rules_for(self._folders.destinations).ruling(features).barred

    def closed(self) -> list[str]:
        return self._rules_for(self._folders.destinations).closed

    def suggest(self, message: Message, limit: int, folder: str | None = None, account: str | None = None) -> Ranking:
        (candidates,) = self.score([features_of(message)], folder, account)
        return candidates.explained(message, limit)

    def ask_network(self, features: Features, limit: int) -> list[tuple[Folder, float]]:
        """The address network's own answer, without the ranker."""
        destinations = self._folders.destinations
        (outputs,) = self._model.now.network_outputs([features], destinations)
        best = sorted(destinations.folders, key=lambda id_: -outputs[id_])[:limit]
        return [(destinations.folders[id_], float(outputs[id_])) for id_ in best]

    def describe(self, folder: str) -> FolderSummary:
        history = self._model.now.history
        rows = history.timeline.rows
        its_rows = rows[history.labels[rows] == self._folders.folder_id(folder)]
        filings = self._store.filings(history.ids[its_rows[-_DESCRIBED:]])
        others = Counter(correspondent(filing.features, self._folders.destinations.me) for filing in filings)
        latest = max((filing.features.date or 0 for filing in filings), default=0)
        return FolderSummary(len(filings), latest or None, others.most_common(8))

    def claim_new_mail(self) -> None:
        """Notes what is suggested for mail that waits in the Inbox, before the user has shown what is right."""
        model, destinations = self._model.now, self._folders.destinations
        newest = waiting(model.history, model.unfiled, destinations.archives)[-_CLAIMED_AT_ONCE:]
        unclaimed = self._claims.unclaimed(newest.tolist())
        messages = list(unclaimed.values())
        scored = self._score(messages, None, list(map(destinations.account_of, messages)), model)
        self.note_claims(dict(zip(unclaimed, scored, strict=True)))

    def note_claims(self, candidates: Mapping[int, Candidates]) -> None:
        """By the number of each message's key."""
        scored = {key: its.scored for key, its in candidates.items()}
        if claims := {key: (one.claim, one.features.date) for key, one in scored.items() if one.claim}:
            self._claims.add(claims)

    def claims_on_deleted_mail(self) -> list[Claim]:
        return [outcome.claim for outcome in self._claims.outcomes() if outcome.fate == "gone"]

    def calibrate(self) -> None:
        self._calibration = Calibration.fit(self._claims.outcomes(), self._model.now.history)

    def _rules_for(self, destinations: Destinations) -> Rulebook:
        settings, rulebook = self._settings.value, self._rulebook
        made_of = (settings.rules, settings.closed, destinations)
        if not rulebook or rulebook.made_of != made_of:
            rulebook = self._rulebook = Rulebook(*made_of)
        return rulebook
