"""The track record on the user's own mail, and the moves that it is good enough to make unasked."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mailmind.assistant.folders import Folders
from mailmind.assistant.live_model import LiveModel
from mailmind.assistant.relationships import Relationships
from mailmind.assistant.suggesting import Suggesting
from mailmind.filing.folder import Folder
from mailmind.filing.suggestions import Candidates
from mailmind.mail.features import Features
from mailmind.ranking import track_record
from mailmind.ranking.chance.backlog import passed_over
from mailmind.ranking.track_record import Arrivals, Period, Threshold, Trial
from mailmind.store.journal import Journal, Move
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile

_CONFUSIONS = 6
# The replay takes seconds, so it waits until this many messages, or a tenth of them, have been dealt with.
_STALE_AFTER = 100


@dataclass(frozen=True)
class Confusion:
    folder: str
    suggested: str
    times: int


@dataclass(frozen=True)
class Report:
    periods: list[Period]
    arrivals: Arrivals
    confusions: list[Confusion]
    thresholds: dict[str, Threshold]
    """By the key of each folder that automatic filing is open to."""
    stopped: list[str]
    """The keys of the folders to which some kind of mail is no longer moved, because of an undo."""


class AutomaticMove(NamedTuple):
    folder: Folder
    probability: float
    by_rule: bool


class AutomaticFiling:
    def __init__(
        self,
        folders: Folders,
        model: LiveModel,
        suggesting: Suggesting,
        people: Relationships,
        journal: Journal,
        settings: TypedFile[Settings],
    ) -> None:
        self._folders, self._model, self._suggesting = folders, model, suggesting
        self._people, self._journal, self._settings = people, journal, settings

    def report(self) -> Report:
        self._replay_if_stale()
        trials, folders = self._trials(), self._folders.destinations.folders
        confused = [
            Confusion(folders[right].path, folders[wrong].path, times)
            for (right, wrong), times in track_record.confusions(trials).most_common()
            if right in folders and wrong in folders
        ]
        return Report(
            track_record.periods(trials),
            track_record.arrivals(trials),
            confused[:_CONFUSIONS],
            {folders[id_].key: found for id_, found in self._thresholds(trials).items() if id_ in folders},
            sorted({folders[id_].key for id_, _ in self._journal.stops() if id_ in folders}),
        )

    def destination(self, key: str, features: Features, folder: str, account: str | None) -> AutomaticMove | None:
        """Where a message that has just arrived in `folder` goes by itself, if anywhere."""
        settings = self._settings.value
        is_on = settings.automatic or any(rule.automatic_since is not None for rule in settings.rules)
        # One that is filed already has a Gmail label, or is on its way back from that folder.
        if not is_on or self._folders.role(folder) != "inbox" or self._suggesting.is_filed(key):
            return None
        (candidates,) = self._suggesting.score([features], folder, account)
        if not (best := candidates.order(1)) or self._people.is_forged(features):
            return None
        if candidates.rule and _is_since(features, candidates.rule.automatic_since):
            return AutomaticMove(best[0], 1.0, by_rule=True)
        if self._is_borne_out(candidates):
            return AutomaticMove(best[0], candidates.scored.probabilities(1)[0], by_rule=False)
        return None

    def log_move(self, key: str, source: str, folder: str, probability: float, by_rule: bool = False) -> None:
        """Before the move is made, so that it teaches nothing."""
        source_id, folder_id = map(self._folders.folder_id, (source, folder))
        self._journal.note_move(key, source_id, folder_id, probability, by_rule)

    def drop_move(self, key: str) -> None:
        self._journal.drop_move(key)

    def moves(self, offset: int, limit: int) -> list[Move]:
        return self._journal.moves(offset, limit)

    def count_moves(self) -> int:
        return self._journal.count_moves()

    def start_afresh(self, folders: Iterable[str]) -> None:
        """Turning a folder off takes back what undos have stopped. They still count as misses."""
        ids = self._folders.destinations.ids
        self._journal.lift_stops(ids[key] for key in folders if key in ids)

    def _is_borne_out(self, candidates: Candidates) -> bool:
        """Whether the first folder is automatic, and its record good enough for this message."""
        features, claim = candidates.scored.features, candidates.scored.claim
        ((best, _),), enabled = candidates.best(1), self._settings.value.automatic
        if not claim or not _is_since(features, enabled.get(best.key)):
            return False
        trial, (shown,) = track_record.trial_of(claim), candidates.scored.probabilities(1)
        # A rule that is not automatic may have put another folder first than the ranker's.
        if candidates.destinations.folders[trial.suggested] != best:
            return False
        if self._journal.stops() & {(trial.suggested, term) for term in track_record.kind_of_mail(features)}:
            return False
        threshold = self._thresholds(self._trials()).get(trial.suggested)
        return bool(threshold and track_record.may_move(trial, shown, threshold))

    def _replay_if_stale(self) -> None:
        model, destinations = self._model.now, self._folders.destinations
        passed_ids = passed_over(model.history, model.unfiled, destinations.archives).filing_ids()
        ids = np.append(model.history.filing_ids(), passed_ids)
        size, newest = self._journal.recall("replayed") or (0, 0)
        changes = int((ids > newest).sum() + abs(size - (ids <= newest).sum()))
        if changes > min(len(ids) // 10, _STALE_AFTER):
            filed = self._model.newest_filed(model)
            passed = self._model.newest_passed_over(model, destinations, track_record.REPLAYED)
            self._journal.remember("trials", track_record.replay_trials(model, filed, passed, destinations))
            self._journal.remember("replayed", (len(ids), int(ids.max(initial=0))))

    def _trials(self) -> list[Trial]:
        """The replay cannot see deleted mail, so what was claimed of it when it came is added."""
        deleted = self._suggesting.claims_on_deleted_mail()
        replayed = (Trial(*trial) for trial in self._journal.recall("trials") or ())
        return [*replayed, *map(track_record.trial_of, deleted)]

    def _thresholds(self, trials: list[Trial]) -> dict[int, Threshold]:
        """Moves that the user has undone count as misses at every threshold."""
        outcomes = defaultdict(list)
        for trial in trials:
            if trial.is_familiar:
                outcomes[trial.suggested].append((trial.probability, trial.suggested == trial.label))
        for folder in self._journal.mistakes():
            outcomes[folder].append((1.0, False))
        return {id_: found for id_, its in outcomes.items() if (found := track_record.lowest_threshold(its))}


def _is_since(features: Features, turned_on: int | None) -> bool:
    """Thunderbird announces old mail as new when another client brings it back, so the date decides."""
    return turned_on is not None and (features.date or 0) >= turned_on
