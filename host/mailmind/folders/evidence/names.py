"""Evidence from a folder's own name, which is all that an empty folder has."""

from collections.abc import Mapping

import numpy as np

from mailmind.arrays import Floats, ranges
from mailmind.folders.evidence.query import Columns, Query
from mailmind.mail.features import HASH_BITS, HASH_MASK, WORD_KINDS, Kind, Terms
from mailmind.mail.words import find_words

_KINDS = (*WORD_KINDS, Kind.OPENING)


class FolderNames:
    def __init__(self, paths: Mapping[int, str]) -> None:
        words = find_words([path.rpartition("/")[2] for path in paths.values()])
        folders = np.array(list(paths), int)[words.text_numbers]
        # A word that many names have, such as "Project", counts for less.
        _, which, counts = np.unique(words.stems & HASH_MASK, return_inverse=True, return_counts=True)
        weights = 1 / np.sqrt(counts[which])
        shares = weights / (np.bincount(folders, weights)[folders] + 1e-9)
        terms = np.concatenate(
            [(words.stems if kind is Kind.OPENING else words.hashes) & HASH_MASK | kind << HASH_BITS for kind in _KINDS]
        )
        order = terms.argsort()
        self._terms = terms[order]
        self._folders, self._shares = (np.tile(values, len(_KINDS))[order] for values in (folders, shares))

    def columns(self, query: Query, terms: Terms, rarity: Floats) -> Columns:
        """How much of each name is among the message's words, and the rarest word that is."""
        starts = self._terms.searchsorted(terms)
        counts = self._terms.searchsorted(terms, "right") - starts
        found = ranges(starts, counts)
        cells = query.cells(self._folders[found], (self._terms[found] >> HASH_BITS).astype(int), len(_KINDS))
        shares, rarest = cells.total(self._shares[found]), cells.best(rarity.repeat(counts))
        return {
            f"{kind.name.lower()}{suffix}": values[kind : kind + 1]
            for kind in _KINDS
            for suffix, values in (("", shares), ("_rarity", rarest))
        }
