"""Evidence from a folder's own name, which is all that an empty folder has."""

from collections.abc import Mapping

import numpy as np

from mailmind.arrays import Floats
from mailmind.folders.evidence.query import Columns, Query
from mailmind.mail.features import HASH_BITS, HASH_MASK, WORD_KINDS, Kind, Terms
from mailmind.mail.words import find_words


class FolderNames:
    def __init__(self, paths: Mapping[int, str]) -> None:
        words = find_words([path.rpartition("/")[2] for path in paths.values()])
        self._hashes, self._stems = words.hashes & HASH_MASK, words.stems & HASH_MASK
        self._folders = np.array(list(paths), int)[words.text_numbers]
        # A word that many names have, such as "Project", counts for less.
        _, which, counts = np.unique(self._stems, return_inverse=True, return_counts=True)
        self._weights = 1 / np.sqrt(counts[which])

    def columns(self, query: Query, terms: Terms, rarity: Floats) -> Columns:
        """How much of each name is among the message's words, and the rarest word that is."""
        lengths = query.total(self._folders, self._weights) + 1e-9
        padded = np.append(terms, np.uint32(0xFFFFFFFF))
        for kind in (*WORD_KINDS, Kind.OPENING):
            wanted = (self._stems if kind is Kind.OPENING else self._hashes) | kind << HASH_BITS
            at = terms.searchsorted(wanted)
            found = np.flatnonzero(padded.take(at) == wanted)
            yield kind.name.lower(), query.total(self._folders[found], self._weights[found]) / lengths
            yield f"{kind.name.lower()}_rarity", query.best(self._folders[found], rarity[at[found]])
