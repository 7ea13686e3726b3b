"""How alike a message and the earlier messages are, by the words and numbers that they share."""

from functools import cached_property

import numpy as np

from mailmind.arrays import Floats
from mailmind.mail.terms import BAG_KINDS, Kind
from mailmind.ranking.evidence.cells import Cells, Columns, shares
from mailmind.ranking.evidence.query import Query
from mailmind.ranking.evidence.search import Lookup, Search, overlap_by_kind, within_budget

# Every kind's closest messages are among this many that are closest overall.
_MAX_CLOSEST = 1500
_AGE_THAT_HALVES = 60


class Similarity:
    """Rarity weighs only the query's side, so that learning a message changes no stored weight."""

    def __init__(self, query: Query) -> None:
        batch, history = query.batch, query.history
        self.lookup = Lookup(query)
        self.bags = Cells.of(batch.bags.kinds, batch.bags.owners, (len(BAG_KINDS), batch.count))
        """Where each entry of the bags falls, by kind and message."""

        # Each of these has an entry for each of the bags' entries.
        self.is_read = within_budget(batch.bags.owners, self.lookup.counts)
        self.search = Search(self.lookup, self.is_read)
        messages = query.sizes.sum() + 2
        self.rarity: Floats = np.log(messages / (self.search.frequency + 1)) / np.log(messages)
        self.weights = self._weights()

        # Each of these has an entry, or a column, for each of the closest.
        self.closest = owners, rows, shared = self.search.closest(self.weights, _MAX_CLOSEST)
        self.labels = history.labels.take(rows)
        self.decay = (1 / (1 + query.ages(owners, rows) / _AGE_THAT_HALVES)).astype(np.float32)
        """1 for the newest mail, and less for older."""
        self.lengths = history.bag_sizes.take(rows, axis=1).astype(np.float32)
        """How many terms it has, in a row for each of BAG_KINDS."""
        self.cosines = overlap_by_kind(batch, shared, self.weights, len(BAG_KINDS)) / np.sqrt(self.lengths.clip(min=1))
        """Its likeness to the message, in a row for each of BAG_KINDS."""

    @cached_property
    def overall_cosines(self) -> Floats:
        """For each of the closest, the mean over the kinds of words."""
        cosines: Floats = self.cosines[: Kind.NUMBER].mean(axis=0)
        return cosines

    def columns_from(self, cosines: Floats, cells: Cells) -> Columns:
        best = cells.best(cosines)
        columns = {
            "best": best,
            "best_relative": best / (best.max(axis=-1, keepdims=True) + 1e-6),
            "best_recent": cells.best(cosines * np.sqrt(self.decay)),
        }
        # Cubes let one close message outweigh many distant ones.
        cubes = cosines * cosines * cosines
        for name, values in (("cubes", cubes), ("recent_cubes", cubes * self.decay)):
            sums = cells.total(values)
            columns[name] = np.log1p(10 * np.minimum(sums, 100))
            columns[f"{name}_share"] = shares(sums, 1e-4)
        return columns

    def _weights(self) -> Floats:
        """Those of each kind make a vector of length 1. Powers from 1 to 3 score within 0.2 points of each other."""
        weights = self.rarity * np.sqrt(self.rarity) * (self.search.frequency > 0)
        scaled: Floats = weights / np.sqrt(self.bags.total(weights**2) + 1e-9).take(self.bags.at)
        return scaled
