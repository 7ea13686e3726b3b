"""Everything learned about where mail goes.

A model never changes: learning returns a new one that shares most of its arrays. So one thread can
suggest while another learns, and a past state of the mailbox is cheap to replay.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mailmind.arrays import Flags, Floats, Ints
from mailmind.mail.features import Features
from mailmind.ranking.batch import Batch
from mailmind.ranking.evidence.gather import gather_evidence
from mailmind.ranking.evidence.matching import correspondent
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.evidence.table import BatchEvidence
from mailmind.ranking.history import Filing, History
from mailmind.ranking.index import Index, Segment
from mailmind.ranking.labels import Labels
from mailmind.ranking.linear import LinearModel, Voters
from mailmind.ranking.network.address_network import AddressNetwork, Example
from mailmind.ranking.network.design import Design
from mailmind.ranking.network.encoding import Encoding
from mailmind.ranking.network.graph import Graph
from mailmind.ranking.network.id_table import IdTable
from mailmind.ranking.ranker import Networks, Ranker
from mailmind.ranking.texts import Texts

REFIT_FILINGS = 3000
"""A refit reads this many of the newest filings, so its cost does not grow with the mailbox."""

_FRESH_EXAMPLES = 100
_REHEARSED_EXAMPLES = 100
_FRESH_STEPS = 4


@dataclass(frozen=True)
class RankingModel:
    shipped: Networks
    adapted: Networks
    """To this user, at the last refit."""
    trust: float = 0.0
    """The share that is followed of what the adapted judge adds to the shipped one's score."""
    history: History = field(default_factory=History)
    unfiled: History = field(default_factory=History)
    """The mail in the Inbox and in Archives. It has no say in the order of the labels."""
    linear: LinearModel = field(default_factory=LinearModel)
    fitted_network: AddressNetwork = field(default_factory=lambda: AddressNetwork.untrained(Design()))
    rehearsal: dict[int, Example] = field(default_factory=dict)
    """Some of what the network was fitted on, by filing id, so that fresh examples do not drown it."""
    fresh: dict[int, Example] = field(default_factory=dict)
    """The latest filings since the network was fitted."""
    changes: int = 0
    """Filings learned or forgotten since the last refit."""
    newly_unfiled: int = 0
    """Unfiled messages learned since then."""

    @classmethod
    def new(cls, shipped: Networks) -> "RankingModel":
        return cls(shipped, shipped)

    def learn(self, filings: Sequence[Filing], me: frozenset[str]) -> "RankingModel":
        filed = [filing for filing in filings if filing.is_filed]
        fresh = self.fresh | _examples(filed[-_FRESH_EXAMPLES:], me)
        return replace(
            self,
            history=self.history.learn(filed),
            unfiled=self.unfiled.learn([filing for filing in filings if not filing.is_filed]),
            linear=self.linear.learn(filed),
            fresh=dict(list(fresh.items())[-_FRESH_EXAMPLES:]),
            changes=self.changes + len(filed),
            newly_unfiled=self.newly_unfiled + len(filings) - len(filed),
        )

    def forget(self, filing_ids: Sequence[int]) -> "RankingModel":
        gone, history = set(filing_ids), self.history.forget(filing_ids)
        return replace(
            self,
            history=history,
            unfiled=self.unfiled.forget(filing_ids),
            linear=self.linear.forget(filing_ids),
            rehearsal={id_: example for id_, example in self.rehearsal.items() if id_ not in gone},
            fresh={id_: example for id_, example in self.fresh.items() if id_ not in gone},
            changes=self.changes + int(np.count_nonzero(history.labels != self.history.labels)),
        )

    @cached_property
    def network(self) -> AddressNetwork:
        """Derived from the fitted network each time, so that forgetting a fresh filing undoes it exactly."""
        if not self.fresh:
            return self.fitted_network
        return self.fitted_network.trained([*self.rehearsal.values(), *self.fresh.values()], _FRESH_STEPS)

    def filing_ids(self) -> Ints:
        """Of all that it has learned, filed or not."""
        return np.append(self.history.filing_ids(), self.unfiled.filing_ids())

    def network_outputs(self, messages: Sequence[Features], labels: Labels) -> Floats:
        """A row for each message, with an entry for each label id."""
        return self.network.predict([correspondent(one, labels.me) for one in messages], len(labels.exists))

    def evidence(self, batch: Batch, labels: Labels, allowed: Flags) -> BatchEvidence:
        query = Query(self.history, batch, allowed)
        linear = self.linear.predict(batch.messages, query.sizes > 0)
        return gather_evidence(query, labels, self.network_outputs(batch.messages, labels), linear)

    def fitted(self, filings: Sequence[Filing], me: frozenset[str], design: Design) -> "RankingModel":
        """With the address network and the linear model fitted afresh. `filings` come oldest first."""
        examples = _examples(filings[-REFIT_FILINGS:], me)
        network = AddressNetwork.untrained(design).fitted(list(examples.values()))
        rehearsal = dict(list(examples.items())[-_REHEARSED_EXAMPLES:])
        return replace(self, fitted_network=network, rehearsal=rehearsal, fresh={}, linear=LinearModel.fit(filings))


MODEL_PARTS = (
    RankingModel,
    Ranker,
    History,
    Index,
    Segment,
    AddressNetwork,
    Design,
    Encoding,
    IdTable,
    Graph,
    Example,
    LinearModel,
    Voters,
    Texts,
    Networks,
)


def _examples(filings: Sequence[Filing], me: frozenset[str]) -> dict[int, Example]:
    return {filing.id: Example(correspondent(filing.features, me), filing.label) for filing in filings}
