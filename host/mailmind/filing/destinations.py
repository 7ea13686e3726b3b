"""The folders that may be suggested. Mail stays in its account, unless the user's history says otherwise."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.filing.folder import Folder
from mailmind.mail.address import without_tag
from mailmind.mail.features import Features
from mailmind.mail.terms import Kind, term
from mailmind.ranking.history import FORGOTTEN, History
from mailmind.ranking.labels import Labels

# Both are guesses: no corpus has several accounts. The penalty divides the odds by about 1,000.
_PENALTY = 7.0
_FILINGS_THAT_MAKE_A_HABIT = 3


class Destinations(Labels):
    def __init__(
        self,
        folders: Mapping[int, Folder],
        own_addresses: Mapping[str, Sequence[str]],
        me: frozenset[str],
        archives: Collection[int] = (),
    ) -> None:
        """`archives` are the ids of Archives and its years, which are not among `folders`."""
        super().__init__({id_: folder.path for id_, folder in folders.items()}, me, archives)
        self.folders, self.own_addresses = folders, own_addresses
        self.ids = {folder.key: id_ for id_, folder in folders.items()}
        self._ids_by_account: dict[str, list[int]] = {}
        for id_, folder in folders.items():
            self._ids_by_account.setdefault(folder.account, []).append(id_)

    def other_than(self, keys: Iterable[str | None]) -> Flags:
        """A flag for each folder id."""
        allowed = self.exists.copy()
        allowed[[self.ids[key] for key in keys if key in self.ids]] = False
        return allowed

    def penalties(self, history: History, account: str | None) -> Floats:
        addresses = self.own_addresses.get(account or "", ())
        if not addresses or len(self._ids_by_account) < 2:
            return super().penalties(history, account)
        return history.kept(("penalties", account), lambda: self._penalties(history, account or ""), valid_for=self)

    def _penalties(self, history: History, account: str) -> Floats:
        # How much of the mail to this account's addresses has been filed in each account.
        terms = np.array([term(Kind.PARTICIPANT, address) for address in self.own_addresses[account]], np.uint32)
        filed_in = history.labels[history.index.find(terms).rows()]
        by_folder = np.bincount(filed_in[filed_in != FORGOTTEN], minlength=len(self.exists))
        penalties = np.zeros(len(self.exists))
        for other, ids in self._ids_by_account.items():
            habit = 1 if other == account else min(by_folder[ids].sum() / _FILINGS_THAT_MAKE_A_HABIT, 1)
            penalties[ids] = _PENALTY * (1 - habit)
        return penalties

    def account_of(self, features: Features) -> str | None:
        involved = {without_tag(address) for address in (features.sender, *features.recipients)}
        own = self.own_addresses.items()
        return next((account for account, addresses in own if not involved.isdisjoint(addresses)), None)
