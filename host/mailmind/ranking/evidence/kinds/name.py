"""Evidence from a label's own name, which is all that an empty label has."""

import re
from collections.abc import Mapping

import numpy as np

from mailmind.arrays import Floats, ranges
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
from mailmind.mail.words import Words, find_words
from mailmind.ranking.evidence.grounds import Grounds, Reason, everyday_words, quoting
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import Columns, Query

_KINDS = (*WORD_KINDS, Kind.OPENING)


def columns(inquiry: Inquiry) -> Columns:
    similarity = inquiry.similarity
    return inquiry.labels.prepared(_Names).columns(inquiry.query, similarity.terms, similarity.rarity)


def reason(grounds: Grounds, row: int) -> Reason | None:
    own_name = grounds.path(row).rpartition("/")[2]
    if reference := leading_reference(find_numbers(own_name), []):
        if written := grounds.spellings.get(term(Kind.NUMBER, reference)):
            return quoting("reasonName", [written])
        # A part of another reference, such as its year, is no match.
        own_name = re.sub(r"\S*\d\S*", "", own_name)
    # For each word of the name, how the message first spells it as any kind of term.
    terms_by_word = zip(*(terms.tolist() for terms in _terms_by_kind(find_words([own_name]))), strict=True)
    spellings = (next(filter(None, map(grounds.spellings.get, terms)), "") for terms in terms_by_word)
    telling = (word for word in dict.fromkeys(spellings) if word not in everyday_words())
    return quoting("reasonName", (word for word in telling if len(word.encode()) > 2 or word.isdigit()))


def _terms_by_kind(words: Words) -> list[Terms]:
    return [as_terms(kind, words.stems if kind is Kind.OPENING else words.hashes) for kind in _KINDS]


class _Names:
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
        labels = np.array(list(names), int)[words.text_numbers]
        # A word that many names have, such as "Project", counts for less.
        _, which, counts = np.unique(hashes_of(words.stems), return_inverse=True, return_counts=True)
        weights = 1 / np.sqrt(counts[which])
        shares = weights / (np.bincount(labels, weights)[labels] + 1e-9)
        terms = np.concatenate(_terms_by_kind(words))
        order = terms.argsort()
        self._terms = terms[order]
        self._labels, self._shares = (np.tile(values, len(_KINDS))[order] for values in (labels, shares))

    def found(self, query: Query, terms: Terms, rarity: Floats) -> tuple[Floats, Floats]:
        """The share of each name that is among `terms`, and its rarest word that is. Each has a row for each kind."""
        starts = self._terms.searchsorted(terms)
        counts = self._terms.searchsorted(terms, "right") - starts
        found = ranges(starts, counts)
        cells = query.cells(self._labels[found], kinds_of(self._terms[found]).astype(int), len(_KINDS))
        return cells.total(self._shares[found]), cells.best(rarity.repeat(counts))


KIND = EvidenceKind(
    {"name": Theme.NAME},
    columns,
    promising=("name opening", "name address_word", "name reference"),
    reasons={Theme.NAME: reason},
)
