"""Evidence from a label's own name, which is all that an empty label has."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints, owners_by_lengths, ranges
from mailmind.mail.references import find_numbers, leading_reference
from mailmind.mail.terms import (
    BAG_KINDS,
    WORD_KINDS,
    Kind,
    Terms,
    as_terms,
    hashes_of,
    term,
)
from mailmind.mail.words import Words, find_words
from mailmind.ranking.batch import Bags
from mailmind.ranking.evidence.cells import Columns
from mailmind.ranking.evidence.grounds import Grounds, Reason, everyday_words, quoting
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme

_KINDS = (*WORD_KINDS, Kind.OPENING)


class _Matches(NamedTuple):
    """Each is a term of a message that is also a term of a name."""

    entries: Ints
    """In the bags."""
    owners: Ints
    kinds: Ints
    labels: Ints
    shares: Floats
    """Of the name."""


def promise(inquiry: Inquiry) -> Floats:
    own = inquiry.once(_in_own_names)
    is_promising = (own.kinds == Kind.ADDRESS_WORD) | (own.kinds >= Kind.OPENING)
    return inquiry.query.cells(own.owners, own.labels).total(own.shares * is_promising)


def columns(inquiry: Inquiry) -> Columns:
    """How much of each name is among the message's words, the rarest word that is, and the name as a reference."""
    candidates, batch, names = inquiry.candidates, inquiry.query.batch, inquiry.labels.prepared(_Names)
    own, parents = inquiry.once(_in_own_names), names.of_parents.matches(batch.bags)
    cells, parents_cells = (
        candidates.cells(its.owners, its.labels).by_source(its.kinds, len(BAG_KINDS)) for its in (own, parents)
    )
    shares, rarest = cells.total(own.shares), cells.best(inquiry.similarity.rarity[own.entries])
    of_parents, is_mentioned = parents_cells.total(parents.shares), shares[Kind.NUMBER]
    return {
        f"{kind.name.lower()}{suffix}": values[kind]
        for kind in _KINDS
        for suffix, values in (("", shares), ("_rarity", rarest))
    } | {
        "parent_in_subject": of_parents[Kind.SUBJECT_WORD],
        "parent_in_opening": of_parents[Kind.OPENING],
        "whole_path": of_parents[Kind.SUBJECT_WORD] * shares[Kind.SUBJECT_WORD],
        "reference": is_mentioned,
        "another_reference": names.is_reference[candidates.labels]
        * (1 - is_mentioned)
        * (batch.references[:, None] != 0),
    }


def _in_own_names(inquiry: Inquiry) -> _Matches:
    return inquiry.labels.prepared(_Names).own.matches(inquiry.query.batch.bags)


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
        references = {id_: found for id_, name in names.items() if (found := leading_reference(find_numbers(name), []))}
        self.own = _NameTerms(names, references)
        self.of_parents = _NameTerms({id_: path.rpartition("/")[0] for id_, path in paths.items()}, {})
        self.is_reference = np.isin(np.arange(max(paths, default=0) + 1), list(references))


class _NameTerms:
    def __init__(self, names: Mapping[int, str], references: Mapping[int, str]) -> None:
        words = find_words(list(names.values()))
        labels = np.array(list(names), int)[words.text_numbers]
        # A word that many names have, such as "Project", counts for less.
        _, which, counts = np.unique(hashes_of(words.stems), return_inverse=True, return_counts=True)
        weights = 1 / np.sqrt(counts[which])
        shares = weights / (np.bincount(labels, weights)[labels] + 1e-9)

        of_references = np.array([term(Kind.NUMBER, reference) for reference in references.values()], np.uint32)
        terms = np.concatenate([*_terms_by_kind(words), of_references])
        order = terms.argsort()
        self._terms = terms[order]
        self._labels = np.append(np.tile(labels, len(_KINDS)), np.array(list(references), int))[order]
        self._shares = np.append(np.tile(shares, len(_KINDS)), np.ones(len(references)))[order]

    def matches(self, bags: Bags) -> _Matches:
        starts = self._terms.searchsorted(bags.terms)
        counts = self._terms.searchsorted(bags.terms, "right") - starts
        found, entries = ranges(starts, counts), owners_by_lengths(counts)
        return _Matches(entries, bags.owners[entries], bags.kinds[entries], self._labels[found], self._shares[found])


KIND = EvidenceKind({"name": Theme.NAME}, columns, promise, reasons={Theme.NAME: reason})
