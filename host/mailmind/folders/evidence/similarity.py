"""Evidence from the words and numbers that the message shares with single earlier messages."""

import numpy as np

from mailmind.arrays import Floats, Ints, largest, run_starts
from mailmind.folders.evidence.query import Cells, Columns, Query
from mailmind.mail.terms import (
    BAG_KINDS,
    Kind,
)

# Postings read for one message, rarest terms first. Words too common to fit say next to nothing.
_BUDGET = 30_000
# Every kind's closest messages are among this many that are closest overall.
_MAX_ROWS = 1500
_NEIGHBOURS = 60
_AGE_THAT_HALVES = 60
_PRIOR_MESSAGES = 3


class Similarity:
    """Rarity weighs only the query's side, so that learning a message changes no stored weight."""

    def __init__(self, query: Query) -> None:
        self._query = query
        self.terms = query.features.terms[query.kinds < len(BAG_KINDS)]
        self._kinds = query.kinds[: len(self.terms)].astype(int)
        self._counts = np.bincount(self._kinds, minlength=len(BAG_KINDS))
        hits = query.search(self.terms, _BUDGET)
        self._frequency = frequency = np.bincount(hits.terms, minlength=len(self.terms))
        known = query.sizes.sum() + 2
        self.rarity: Floats = np.log(known / (frequency + 1)) / np.log(known)
        # Powers from 1 to 3 score within 0.2 points of each other.
        weights = self.rarity**1.5 * (frequency > 0)
        self._weights = weights / np.sqrt(np.bincount(self._kinds, weights**2, len(BAG_KINDS)) + 1e-9)[self._kinds]

        # Each (term, folder) pair that occurs, and its share of the term's messages.
        pairs = np.sort((hits.terms * query.folder_count + query.history.folders.take(hits.rows)).astype(np.uint32))
        starts = run_starts(pairs)
        self._pair_terms, self._pair_folders = np.divmod(pairs[starts].astype(int), query.folder_count)
        self._pair_counts = np.diff(starts, append=len(pairs))
        self._pair_shares = self._pair_counts / (frequency[self._pair_terms] + 1)

        overlap = np.bincount(hits.rows, self._weights.take(hits.terms), len(query.history.ids)).astype(
            float, copy=False
        )
        self._rows = largest(overlap, _MAX_ROWS)
        self._hit_rows, self._hit_terms = _among(self._rows, len(overlap), hits.rows, hits.terms)
        self._folders = query.history.folders[self._rows]
        self._lengths = query.history.bag_sizes.take(self._rows, axis=1).astype(float)
        cells = self._kinds[self._hit_terms] * len(self._rows) + self._hit_rows
        shared = np.bincount(cells, self._weights[self._hit_terms], self._lengths.size)
        self._cosines = shared.reshape(self._lengths.shape) / np.sqrt(self._lengths.clip(min=1))
        self._decay = 1 / (1 + query.ages(self._rows) / _AGE_THAT_HALVES)
        self._trust = np.sqrt(self._decay)

    def columns(self) -> tuple[Columns, Columns]:
        """Those of each of BAG_KINDS, and those of the nearest messages overall."""
        overall = self._cosines[: Kind.NUMBER].mean(axis=0)
        cosines = self._cosine_columns(np.vstack([self._cosines, overall]))
        neighbours = {name: values[-1:] for name, values in cosines.items()} | {
            "regression": self._regression(overall, np.ones(len(overall))),
            "recent_regression": self._regression(overall, self._trust),
        }
        return {name: values[:-1] for name, values in cosines.items()} | self._term_columns(), neighbours

    def closest_rows(self) -> Ints:
        """The closest first."""
        return self._rows[np.argsort(-self._cosines[: Kind.NUMBER].sum(axis=0), kind="stable")]

    def support(self, folder: int) -> Floats:
        """How strongly each term points to the folder."""
        pairs = self._pair_folders == folder
        return np.bincount(self._pair_terms[pairs], self._pair_shares[pairs], len(self.terms)) * self.rarity

    def _cosine_columns(self, cosines: Floats) -> Columns:
        cells = self._query.cells(self._folders, np.arange(len(cosines))[:, None], len(cosines))
        best = cells.best(cosines.ravel())
        columns = {
            "best": best,
            "best_relative": best / (best.max(axis=1, keepdims=True) + 1e-6),
            "best_recent": cells.best((cosines * self._trust).ravel()),
        }
        cubes = cosines * cosines * cosines
        for name, values in (("cubes", cubes), ("recent_cubes", cubes * self._decay)):
            sums = cells.total(values.ravel())
            columns[name] = np.log1p(10 * np.minimum(sums, 100))
            columns[f"{name}_share"] = sums / (sums.sum(axis=1, keepdims=True) + 1e-4)
        return columns

    def _term_columns(self) -> Columns:
        query, terms, shares = self._query, self._pair_terms, self._pair_shares
        cells = query.cells(self._pair_folders, self._kinds.take(terms), len(BAG_KINDS))
        coverage = self._pair_counts / (query.sizes + 1.0).take(self._pair_folders)
        squares = (self._weights**2).take(terms)
        likelihood = self._likelihood(cells)
        return {
            "telling_term": cells.best(shares * np.sqrt(self.rarity).take(terms)),
            "typical_term": np.sqrt(cells.best(shares * coverage)),
            "vote": cells.total(shares * squares),
            "centroid": np.sqrt(cells.total(coverage * squares)),
            "likelihood": np.arcsinh(likelihood),
            "likelihood_relative": np.exp(likelihood - likelihood.max(axis=1, keepdims=True)),
            "length": query.everywhere(np.log1p(self._counts)),
        }

    def _likelihood(self, cells: Cells) -> Floats:
        """Naive Bayes: how much likelier the terms are in the folder than anywhere. Missing terms count against it."""
        sizes = self._query.sizes
        chance = (self._frequency / (sizes.sum() + 1)).take(self._pair_terms)
        missing = 0.2 + 0.8 * _PRIOR_MESSAGES / (sizes + _PRIOR_MESSAGES)
        expected = chance * ((sizes + _PRIOR_MESSAGES) * missing).take(self._pair_folders)
        found = cells.total(np.log1p(0.8 * self._pair_counts / expected))
        known = np.bincount(self._kinds, self._frequency > 0, len(BAG_KINDS))[:, None]
        likelihood: Floats = (known * np.log(missing) + found) / np.sqrt(known + 1)
        return likelihood

    def _regression(self, cosines: Floats, trust: Floats) -> Floats:
        """A linear model fitted on the spot, by ridge regression over the nearest messages.

        It discounts what the neighbours all share, such as a signature, and leaves nothing to unlearn.
        """
        nearest = largest(cosines * trust, _NEIGHBOURS)
        rows, terms = _among(nearest, len(self._rows), self._hit_rows, self._hit_terms)
        # A long message shares many words by chance.
        discounts = ((self._counts[:, None] + 1) / (self._lengths[:, nearest] + 1)).clip(max=1) ** 0.25
        shared = np.zeros((len(nearest), len(self.terms)), np.float32)
        shared[rows, terms] = self._weights[terms] * discounts[self._kinds[terms], rows]
        votes = np.linalg.solve(shared @ shared.T + np.diag(1 / trust[nearest]), shared @ self._weights)
        return self._query.cells(self._folders[nearest]).total(votes)


def _among(chosen: Ints, size: int, rows: Ints, terms: Ints) -> tuple[Ints, Ints]:
    """The hits in the chosen rows, each with its row's number among those."""
    numbering = np.full(size, -1, np.int32)
    numbering[chosen] = np.arange(len(chosen))
    numbers = numbering.take(rows)
    kept = np.flatnonzero(numbers >= 0)
    return numbers.take(kept), terms.take(kept)
