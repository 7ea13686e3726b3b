"""Evidence from the words and numbers that the message shares with single earlier messages."""

import numpy as np

from mailmind.arrays import Floats, Ints, run_starts
from mailmind.folders.evidence.query import Columns, Query
from mailmind.mail.features import BAG_KINDS, Kind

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
        self._pair_bounds = self._pair_terms.searchsorted(np.cumsum([0, *self._counts])).tolist()
        self._pair_counts = np.diff(starts, append=len(pairs))
        self._pair_shares = self._pair_counts / (frequency[self._pair_terms] + 1)

        overlap = np.bincount(hits.rows, self._weights.take(hits.terms), len(query.history.ids)).astype(
            float, copy=False
        )
        self._rows = _largest(overlap, _MAX_ROWS)
        self._hit_rows, self._hit_terms = _among(self._rows, len(overlap), hits.rows, hits.terms)
        self._folders = query.history.folders[self._rows]
        self._lengths = query.history.bag_sizes.take(self._rows, axis=1).astype(float)
        cells = self._kinds[self._hit_terms] * len(self._rows) + self._hit_rows
        shared = np.bincount(cells, self._weights[self._hit_terms], self._lengths.size)
        self._cosines = shared.reshape(self._lengths.shape) / np.sqrt(self._lengths.clip(min=1))
        self._decay = 1 / (1 + query.ages(self._rows) / _AGE_THAT_HALVES)
        self._trust = np.sqrt(self._decay)

    def columns(self, kind: Kind) -> Columns:
        yield from self._cosine_columns(self._cosines[kind])
        query = self._query
        of_kind = slice(*self._pair_bounds[kind : kind + 2])
        terms, folders, shares = (
            self._pair_terms[of_kind],
            self._pair_folders[of_kind],
            self._pair_shares[of_kind],
        )
        coverage = self._pair_counts[of_kind] / (query.sizes[folders] + 1)
        yield "telling_term", query.best(folders, shares * np.sqrt(self.rarity[terms]))
        yield "typical_term", np.sqrt(query.best(folders, shares * coverage))
        yield "vote", query.total(folders, shares * self._weights[terms] ** 2)
        yield "centroid", np.sqrt(query.total(folders, coverage * self._weights[terms] ** 2))
        likelihood = self._likelihood(kind, terms, folders, self._pair_counts[of_kind])
        yield "likelihood", np.arcsinh(likelihood)
        yield "likelihood_relative", np.exp(likelihood - likelihood.max())
        yield "length", query.everywhere(np.log1p(self._counts[kind]))

    def neighbour_columns(self) -> Columns:
        overall = self._cosines[: Kind.NUMBER].mean(axis=0)
        yield from self._cosine_columns(overall)
        yield "regression", self._regression(overall, np.ones(len(overall)))
        yield "recent_regression", self._regression(overall, self._trust)

    def support(self, candidates: Ints) -> Floats:
        """How strongly each term points to each candidate."""
        # The last row takes what belongs to other folders.
        support = np.zeros((len(candidates) + 1, len(self.terms)))
        rows = _numbering(candidates, self._query.folder_count)[self._pair_folders]
        support[rows, self._pair_terms] = self._pair_shares * self.rarity[self._pair_terms]
        return support[:-1]

    def _cosine_columns(self, cosines: Floats) -> Columns:
        query, folders = self._query, self._folders
        best = query.best(folders, cosines)
        yield "best", best
        yield "best_relative", best / (best.max() + 1e-6)
        yield "best_recent", query.best(folders, cosines * self._trust)
        cubes = cosines * cosines * cosines
        for name, values in (("cubes", cubes), ("recent_cubes", cubes * self._decay)):
            sums = query.total(folders, values)
            yield name, np.log1p(10 * np.minimum(sums, 100))
            yield f"{name}_share", sums / (sums.sum() + 1e-4)

    def _likelihood(self, kind: Kind, terms: Ints, folders: Ints, counts: Ints) -> Floats:
        """Naive Bayes: how much likelier the terms are in the folder than anywhere. Missing terms count against it."""
        sizes = self._query.sizes
        chance = self._frequency[terms] / (sizes.sum() + 1)
        missing = 0.2 + 0.8 * _PRIOR_MESSAGES / (sizes + _PRIOR_MESSAGES)
        found = np.log1p(0.8 * counts / (chance * (sizes[folders] + _PRIOR_MESSAGES) * missing[folders]))
        known = np.count_nonzero(self._frequency[self._kinds == kind])
        likelihood: Floats = (known * np.log(missing) + self._query.total(folders, found)) / np.sqrt(known + 1)
        return likelihood

    def _regression(self, cosines: Floats, trust: Floats) -> Floats:
        """A linear model fitted on the spot, by ridge regression over the nearest messages.

        It discounts what the neighbours all share, such as a signature, and leaves nothing to unlearn.
        """
        nearest = _largest(cosines * trust, _NEIGHBOURS)
        rows, terms = _among(nearest, len(self._rows), self._hit_rows, self._hit_terms)
        # A long message shares many words by chance.
        discounts = ((self._counts[:, None] + 1) / (self._lengths[:, nearest] + 1)).clip(max=1) ** 0.25
        shared = np.zeros((len(nearest), len(self.terms)), np.float32)
        shared[rows, terms] = self._weights[terms] * discounts[self._kinds[terms], rows]
        votes = np.linalg.solve(shared @ shared.T + np.diag(1 / trust[nearest]), shared @ self._weights)
        return self._query.total(self._folders[nearest], votes)


def _largest(values: Floats, count: int) -> Ints:
    """The positions of the largest positive values, in no order."""
    positive = np.flatnonzero(values > 0)
    return positive if len(positive) <= count else positive[np.argpartition(-values[positive], count)[:count]]


def _among(chosen: Ints, size: int, rows: Ints, terms: Ints) -> tuple[Ints, Ints]:
    """The hits in the chosen rows, each with its row's number among those."""
    numbers = _numbering(chosen, size).take(rows)
    kept = np.flatnonzero(numbers >= 0)
    return numbers.take(kept), terms.take(kept)


def _numbering(chosen: Ints, size: int) -> Ints:
    """Each position's number among the chosen, or -1."""
    numbers = np.full(size, -1, np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return numbers
