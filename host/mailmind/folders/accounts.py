"""Mail stays in its account, unless the user's history says otherwise."""

from collections.abc import Sequence

import numpy as np

from mailmind.arrays import Floats
from mailmind.folders.destinations import Destinations
from mailmind.folders.folder import Folder
from mailmind.folders.history import FORGOTTEN, History
from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import (
    Kind,
    term,
)

# Both are guesses: no corpus has several accounts. The penalty divides the odds by about 1,000.
_PENALTY = 7.0
_FILINGS_THAT_MAKE_A_HABIT = 3


def account_penalties(
    history: History, destinations: Destinations, candidates: Sequence[Folder], account: str | None
) -> Floats:
    """What to take off each candidate's score, for a message that is now in `account`."""
    addresses = destinations.own_addresses.get(account or "", ())
    accounts = {folder.account for folder in candidates}
    if not addresses or len(accounts) < 2:
        return np.zeros(len(candidates))
    terms = np.array([term(Kind.PARTICIPANT, address) for address in addresses], np.uint32)
    folders = history.folders[history.index.search(terms, budget=len(terms) * len(history.ids)).rows]
    counts = np.bincount(folders[folders != FORGOTTEN])
    filed = dict.fromkeys(accounts, 0) | {account or "": _FILINGS_THAT_MAKE_A_HABIT}
    for id_ in np.flatnonzero(counts).tolist():
        if (folder := destinations.folders.get(id_)) and folder.account in filed:
            filed[folder.account] += int(counts[id_])
    habit = np.array([min(filed[folder.account] / _FILINGS_THAT_MAKE_A_HABIT, 1) for folder in candidates])
    penalties: Floats = _PENALTY * (habit.max() - habit)
    return penalties


def account_of(features: Features, destinations: Destinations) -> str | None:
    """Where a message that is replayed first arrived, as far as its addresses tell."""
    involved = {without_tag(address) for address in (features.sender, *features.recipients)}
    own = destinations.own_addresses.items()
    return next((account for account, addresses in own if not involved.isdisjoint(addresses)), None)
