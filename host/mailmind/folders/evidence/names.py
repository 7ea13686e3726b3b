"""Evidence from a folder's own name, which is all that an empty folder has."""

from collections.abc import Mapping

import numpy as np

from mailmind.arrays import Floats, ranges
from mailmind.folders.evidence.query import Columns, Query
from mailmind.mail.references import find_numbers, leading_reference
from mailmind.mail.terms import (
    WORD_KINDS,
    Kind,
    Terms,
    as_terms,
    hashes_of,
    kinds_of,
    term,
)
from mailmind.mail.words import find_words

_KINDS = (*WORD_KINDS, Kind.OPENING)


class FolderNames:
    def __init__(self, paths: Mapping[int, str]) -> None:
        names = {id_: path.rpartition("/")[2] for id_, path in paths.items()}
        self._own = _NameWords(names)
        self._parents = _NameWords({id_: path.rpartition("/")[0] for id_, path in paths.items()})
        self._references = np.zeros((1, max(paths, default=0) + 1), np.uint32)
        for id_, name in names.items():
            if reference := leading_reference(find_numbers(name), []):
                self._references[0, id_] = term(Kind.NUMBER, reference)

    def columns(self, query: Query, terms: Terms, rarity: Floats) -> Columns:
        """How much of each name is among the message's words, the rarest word that is, and the name as a reference."""
        shares, rarest = self._own.found(query, terms, rarity)
        of_parents, _ = self._parents.found(query, terms, rarity)
        is_reference, is_mentioned = self._references != 0, np.isin(self._references, terms[terms != 0])
        return {
            f"{kind.name.lower()}{suffix}": values[kind : kind + 1]
            for kind in _KINDS
            for suffix, values in (("", shares), ("_rarity", rarest))
        } | {
            "parent_in_subject": of_parents[None, Kind.SUBJECT_WORD],
            "parent_in_opening": of_parents[None, Kind.OPENING],
            "whole_path": (of_parents * shares)[None, Kind.SUBJECT_WORD],
            "reference": is_mentioned.astype(float),
            "another_reference": (is_reference & ~is_mentioned) * float(query.features.reference != 0),
        }


class _NameWords:
    def __init__(self, names: Mapping[int, str]) -> None:
        words = find_words(list(names.values()))
        folders = np.array(list(names), int)[words.text_numbers]
        # A word that many names have, such as "Project", counts for less.
        _, which, counts = np.unique(hashes_of(words.stems), return_inverse=True, return_counts=True)
        weights = 1 / np.sqrt(counts[which])
        shares = weights / (np.bincount(folders, weights)[folders] + 1e-9)
        terms = np.concatenate(
            [as_terms(kind, words.stems if kind is Kind.OPENING else words.hashes) for kind in _KINDS]
        )
        order = terms.argsort()
        self._terms = terms[order]
        self._folders, self._shares = (np.tile(values, len(_KINDS))[order] for values in (folders, shares))

    def found(self, query: Query, terms: Terms, rarity: Floats) -> tuple[Floats, Floats]:
        """The share of each name that is among `terms`, and its rarest word that is. Each has a row for each kind."""
        starts = self._terms.searchsorted(terms)
        counts = self._terms.searchsorted(terms, "right") - starts
        found = ranges(starts, counts)
        cells = query.cells(self._folders[found], kinds_of(self._terms[found]).astype(int), len(_KINDS))
        return cells.total(self._shares[found]), cells.best(rarity.repeat(counts))
