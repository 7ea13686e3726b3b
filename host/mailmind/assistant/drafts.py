"""Where a message that is being written belongs."""

from dataclasses import dataclass
from typing import NamedTuple

from mailmind.assistant.folders import Folders
from mailmind.assistant.suggesting import Suggesting
from mailmind.filing.folder import Folder
from mailmind.filing.suggestions import Ranking
from mailmind.mail.message import Message
from mailmind.ranking.track_record import NAMED_FROM
from mailmind.store.records import features_of
from mailmind.wording import text

_SHOWN = 5


class Answered(NamedTuple):
    message: Message
    folder: str


@dataclass(frozen=True)
class DraftFolder:
    """It has no probability, because those are measured on mail that arrives."""

    key: str
    path: str
    account: str
    reason: str


@dataclass(frozen=True)
class DraftRanking:
    folders: list[DraftFolder]
    unsure: bool


class Drafts:
    def __init__(self, folders: Folders, suggesting: Suggesting) -> None:
        self._folders, self._suggesting = folders, suggesting

    def suggest(self, draft: Message, answered: Answered | None, account: str | None) -> DraftRanking:
        """The first that is sure leads: a rule, the answered message's folder, the draft's best, or that message's."""
        if answered:
            draft = draft._replace(references=(*answered.message.references, answered.message.message_id))
        own = self._suggesting.suggest(draft, _SHOWN, None, account)
        rankings = [own]
        sure = _if_sure(own) if own.by_rule else []
        if answered:
            rankings.append(self._suggesting.suggest(answered.message, _SHOWN, None, account))
            sure += self._where_it_is_filed(answered)
        sure += [folder for ranking in rankings for folder in _if_sure(ranking)]
        others = [_named(one.folder, one.reason) for ranking in rankings for one in ranking.suggestions]
        by_key: dict[str, DraftFolder] = {}
        for folder in sure + others:
            by_key.setdefault(folder.key, folder)
        barred = self._suggesting.barred_for(features_of(draft))
        allowed = [folder for key, folder in by_key.items() if key not in barred]
        return DraftRanking(allowed[:_SHOWN], unsure=not allowed or allowed[0] not in sure)

    def _where_it_is_filed(self, answered: Answered) -> list[DraftFolder]:
        destinations = self._folders.destinations
        id_ = destinations.ids.get(answered.folder)
        return [_named(destinations.folders[id_], text("reasonAnswered"))] if id_ else []


def _if_sure(ranking: Ranking) -> list[DraftFolder]:
    first = ranking.suggestions[:1]
    return [_named(one.folder, one.reason) for one in first if not ranking.unsure and one.probability >= NAMED_FROM]


def _named(folder: Folder, reason: str) -> DraftFolder:
    return DraftFolder(folder.key, folder.path, folder.account, reason)
