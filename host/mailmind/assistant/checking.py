"""Finds mail that is probably misfiled, and folders that are probably one. It moves nothing."""

from dataclasses import dataclass

from mailmind.assistant.folders import Folders
from mailmind.assistant.live_model import LiveModel
from mailmind.assistant.suggesting import Suggesting
from mailmind.filing.untidiness import strays, twins
from mailmind.ranking.track_record import NAMED_FROM
from mailmind.store.store import Store

_EXAMINED, _SHOWN = 300, 50


@dataclass(frozen=True)
class Misfiled:
    name: str
    date: int
    folder: str
    belongs_in: str


@dataclass(frozen=True)
class Untidiness:
    misfiled: list[Misfiled]
    """Newest first."""
    twins: list[tuple[str, str]]
    """Folders' keys, the smaller first."""


class Checking:
    def __init__(self, store: Store, folders: Folders, model: LiveModel, suggesting: Suggesting) -> None:
        self._store, self._folders, self._model, self._suggesting = store, folders, model, suggesting

    def check(self) -> Untidiness:
        model, folders = self._model.now, self._folders.destinations.folders
        ids = model.history.ids[strays(model.history)[-_EXAMINED:]]
        keys = self._store.keys_of_single_filings(ids)
        misfiled = []
        for filing in self._store.filings(ids):
            if filing.id in keys and filing.label in folders and filing.features.date:
                # Each is ranked as if it had never been filed, or it would speak for its own folder.
                (scored,) = self._suggesting.score([filing.features], model=model.forget([filing.id]))
                for best, probability in scored.best(1):
                    if probability >= NAMED_FROM and best != folders[filing.label]:
                        here = folders[filing.label].key
                        misfiled.append(Misfiled(str(keys[filing.id]), filing.features.date, here, best.key))
        closed = self._suggesting.closed()
        return Untidiness(
            sorted((one for one in misfiled if one.folder not in closed), key=lambda one: -one.date)[:_SHOWN],
            [(folders[one].key, folders[other].key) for one, other in twins(model.history, folders)][:_SHOWN],
        )
