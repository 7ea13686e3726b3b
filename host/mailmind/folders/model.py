"""Everything learned about where mail goes.

A model never changes: learning returns a new one that shares most of its arrays. So one thread can
suggest while another learns, and a past state of the mailbox is cheap to replay.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from mailmind.arrays import Flags, Floats
from mailmind.folders.destinations import Destinations
from mailmind.folders.evidence.gather import Evidence, gather_evidence
from mailmind.folders.evidence.groups import correspondent
from mailmind.folders.history import Filing, History
from mailmind.folders.index import Index, Segment
from mailmind.folders.network.address_network import AddressNetwork, Example
from mailmind.folders.network.design import Design
from mailmind.folders.network.encoding import Encoding
from mailmind.folders.network.graph import Graph
from mailmind.folders.network.id_table import IdTable
from mailmind.folders.ranker import Ranker
from mailmind.mail.features import Features

REFIT_FILINGS = 3000
"""A refit reads this many of the newest filings, so its cost does not grow with the mailbox."""

_FRESH_EXAMPLES = 100
_REHEARSED_EXAMPLES = 100
_FRESH_STEPS = 4


@dataclass(frozen=True)
class FolderModel:
    ranker: Ranker
    history: History = field(default_factory=History)
    fitted_network: AddressNetwork = field(default_factory=lambda: AddressNetwork.untrained(Design()))
    rehearsal: dict[int, Example] = field(default_factory=dict)
    """Some of what the network was fitted on, by filing id, so that fresh examples do not drown it."""
    fresh: dict[int, Example] = field(default_factory=dict)
    """The latest filings since the network was fitted."""
    changes: int = 0
    """Filings learned or forgotten since the last refit."""

    def learn(self, filings: Sequence[Filing], me: frozenset[str]) -> "FolderModel":
        fresh = self.fresh | _examples(filings[-_FRESH_EXAMPLES:], me)
        return replace(
            self,
            history=self.history.learn(filings),
            fresh=dict(list(fresh.items())[-_FRESH_EXAMPLES:]),
            changes=self.changes + len(filings),
        )

    def forget(self, filing_ids: Sequence[int]) -> "FolderModel":
        gone = set(filing_ids)
        return replace(
            self,
            history=self.history.forget(filing_ids),
            rehearsal={id_: example for id_, example in self.rehearsal.items() if id_ not in gone},
            fresh={id_: example for id_, example in self.fresh.items() if id_ not in gone},
            changes=self.changes + len(gone),
        )

    @cached_property
    def network(self) -> AddressNetwork:
        """Derived from the fitted network each time, so that forgetting a fresh filing undoes it exactly."""
        if not self.fresh:
            return self.fitted_network
        return self.fitted_network.trained([*self.rehearsal.values(), *self.fresh.values()], _FRESH_STEPS)

    def network_outputs(self, features: Features, destinations: Destinations) -> Floats:
        return self.network.predict(correspondent(features, destinations.me), len(destinations.exists))

    def evidence(self, features: Features, destinations: Destinations, allowed: Flags) -> Evidence:
        outputs = self.network_outputs(features, destinations)
        return gather_evidence(self.history, features, allowed, destinations, outputs)

    def with_network_fitted(self, filings: Sequence[Filing], me: frozenset[str], design: Design) -> "FolderModel":
        """`filings` come oldest first."""
        examples = _examples(filings[-REFIT_FILINGS:], me)
        network = AddressNetwork.untrained(design).fitted(list(examples.values()))
        rehearsal = dict(list(examples.items())[-_REHEARSED_EXAMPLES:])
        return replace(self, fitted_network=network, rehearsal=rehearsal, fresh={})


MODEL_PARTS = (
    FolderModel,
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
)


def _examples(filings: Sequence[Filing], me: frozenset[str]) -> dict[int, Example]:
    return {filing.id: Example(correspondent(filing.features, me), filing.folder) for filing in filings}
