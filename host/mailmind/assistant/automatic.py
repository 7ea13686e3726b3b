"""The track record on the user's own mail, and the moves that it is good enough to make unasked."""

from collections import defaultdict
from dataclasses import dataclass, replace

from mailmind.assistant.filing import FilingService
from mailmind.folders import track_record
from mailmind.folders.folder import Folder
from mailmind.folders.suggestions import Scored
from mailmind.folders.track_record import Period, Threshold, Trial
from mailmind.mail.features import Features
from mailmind.store.journal import Journal
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile

_CONFUSIONS = 6
# The replay takes seconds, so it waits until this many filings, or a tenth of them, have changed.
_STALE_AFTER = 100


@dataclass(frozen=True)
class Confusion:
    folder: str
    suggested: str
    times: int


@dataclass(frozen=True)
class Report:
    periods: list[Period]
    confusions: list[Confusion]
    thresholds: dict[str, Threshold]
    """By the key of each folder that automatic filing is open to."""


class AutomaticFiling:
    def __init__(self, filing: FilingService, journal: Journal, settings: TypedFile[Settings]) -> None:
        self._filing, self._journal, self._settings = filing, journal, settings

    def report(self) -> Report:
        """Replays the newest mail first, if it has changed enough."""
        model, folders = self._filing.model, self._filing.destinations.folders
        ids = model.history.filing_ids()
        size, newest = self._journal.recall("replayed") or (0, 0)
        changes = int((ids > newest).sum() + size - (ids <= newest).sum())
        if changes > min(len(ids) // 10, _STALE_AFTER):
            filings = self._filing.newest(model)
            trials = track_record.replay_trials(model, filings, self._filing.destinations, self._filing.shipped)
            self._journal.remember("trials", trials)
            self._journal.remember("replayed", (len(ids), int(ids.max(initial=0))))
        trials = self._trials()
        confused = [
            Confusion(folders[right].path, folders[wrong].path, times)
            for (right, wrong), times in track_record.confusions(trials).most_common()
            if right in folders and wrong in folders
        ]
        thresholds = {folders[id_].key: found for id_, found in self._thresholds().items() if id_ in folders}
        return Report(track_record.periods(trials), confused[:_CONFUSIONS], thresholds)

    def destination(
        self, key: str, features: Features, folder: str, account: str | None
    ) -> tuple[Folder, float] | None:
        """Where a message that has just arrived in `folder` goes by itself, if anywhere."""
        filing, enabled = self._filing, self._settings.value.automatic
        # One that is filed already has a Gmail label, or is on its way back from that folder.
        if not enabled or filing.role(folder) != "inbox" or filing.store.is_filed(key):
            return None
        # The thresholds were measured on the shipped ranker.
        scored = Scored(replace(filing.model, ranker=filing.shipped), filing.destinations, features, folder, account)
        for best, probability in scored.best(1):
            # Thunderbird announces old mail as new when another client brings it back, so the date decides.
            if best.key in enabled and (features.date or 0) >= enabled[best.key]:
                threshold = self._thresholds().get(filing.folder_id(best.key))
                return (best, probability) if threshold and probability >= threshold.probability else None
        return None

    def _trials(self) -> list[Trial]:
        return [Trial(*trial) for trial in self._journal.recall("trials") or ()]

    def _thresholds(self) -> dict[int, Threshold]:
        """Moves that the user has undone count as misses."""
        outcomes = defaultdict(list)
        for trial in self._trials():
            outcomes[trial.suggested].append((trial.probability, trial.suggested == trial.folder))
        for folder, probability in self._journal.mistakes():
            outcomes[folder].append((probability, False))
        return {id_: found for id_, its in outcomes.items() if (found := track_record.lowest_threshold(its))}
