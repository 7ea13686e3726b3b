"""Evidence from each kind of words that the message shares with a label's mail."""

import numpy as np

from mailmind.arrays import Floats, run_starts
from mailmind.mail.terms import BAG_KINDS, Kind, kind_of
from mailmind.ranking.evidence.cells import Columns
from mailmind.ranking.evidence.grounds import Grounds, Reason, quoting
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme

_PRIOR_MESSAGES = 3
# In the likelihood, this much of a term's chance comes from the label's own mail, and the rest from all mail.
_OWN_SHARE = 0.8
_TELLING_SUPPORT = 0.1


class _Known:
    """The terms of the messages that earlier mail has too. Each array has a row for each."""

    def __init__(self, inquiry: Inquiry) -> None:
        similarity, bags = inquiry.similarity, inquiry.query.batch.bags
        known, self._labels = similarity.search.known, inquiry.candidates.labels
        self.terms, self.owners, self.kinds = (array[known] for array in bags)
        self.frequency, self.rarity, self.weights = (
            array[known, None].astype(np.float32)
            for array in (similarity.search.frequency, similarity.rarity, similarity.weights)
        )
        self.counts = similarity.search.counts_in(self._labels)
        """How many of each candidate's messages have it."""
        self.shares = self.counts / (self.frequency + 1)
        """That, as a share of all that have it."""
        self._starts = run_starts(similarity.bags.at[known])

    def by_kind(self, combine: np.ufunc, values: Floats) -> Floats:
        """A table for each kind, from values that have an entry for each candidate."""
        tables = np.zeros((len(BAG_KINDS), len(self._labels), values.shape[1]), np.float32)
        tables[self.kinds[self._starts], self.owners[self._starts]] = combine.reduceat(values, self._starts)
        return tables


def promise(inquiry: Inquiry) -> Floats:
    """From the numbers that the message shares with a label's mail."""
    query, similarity = inquiry.query, inquiry.similarity
    search, bags = similarity.search, query.batch.bags
    entries, rows = search.hits(np.flatnonzero(bags.kinds[search.known] == Kind.NUMBER))
    support = np.sqrt(similarity.rarity[entries]) / (search.frequency[entries] + 1)
    return query.cells(bags.owners[entries], query.history.labels[rows]).total(support).clip(max=1)


def columns(inquiry: Inquiry) -> Columns:
    similarity, candidates, known = inquiry.similarity, inquiry.candidates, inquiry.once(_Known)
    of_closest = candidates.cells(similarity.closest.owners, similarity.labels).in_each(len(BAG_KINDS))
    share_of_labels_mail = known.counts / (candidates.sizes + 1).astype(np.float32)[known.owners]
    likelihood = _likelihood(inquiry, known) * candidates.is_one
    return similarity.columns_from(similarity.cosines, of_closest) | {
        "telling_term": known.by_kind(np.maximum, known.shares * np.sqrt(known.rarity)),
        "typical_term": np.sqrt(known.by_kind(np.maximum, known.shares * share_of_labels_mail)),
        "vote": known.by_kind(np.add, known.shares * known.weights**2),
        "centroid": np.sqrt(known.by_kind(np.add, share_of_labels_mail * known.weights**2)),
        "likelihood": np.arcsinh(likelihood),
        "likelihood_relative": np.exp(likelihood - likelihood.max(axis=-1, keepdims=True)),
        "length": np.log1p(inquiry.query.batch.sizes[: len(BAG_KINDS), :, None]),
    }


def _likelihood(inquiry: Inquiry, known: _Known) -> Floats:
    """Naive Bayes: how much likelier the terms are under each label than anywhere, as a logarithm."""
    sizes = inquiry.candidates.sizes.astype(np.float32) + _PRIOR_MESSAGES
    # By candidate: the ratio for a term that none of its mail has. Each known term counts so, until it is found.
    ratio_if_missing = (1 - _OWN_SHARE) + _OWN_SHARE * _PRIOR_MESSAGES / sizes
    known_terms = known.by_kind(np.add, np.ones_like(known.frequency))

    chance_anywhere = known.frequency / int(inquiry.query.sizes.sum() + 1)
    expected_counts = chance_anywhere * (sizes * ratio_if_missing)[known.owners]
    # log1p would take several times as long.
    gain_from_found = known.by_kind(np.add, np.log(1 + _OWN_SHARE * known.counts / expected_counts))
    # Words are not independent, so a long message is not as sure as their product.
    likelihood: Floats = (known_terms * np.log(ratio_if_missing) + gain_from_found) / np.sqrt(known_terms + 1)
    return likelihood


def reason_from_addresses(grounds: Grounds, row: int) -> Reason | None:
    return quoting("reasonAddresses", _telling_words(grounds, row, Kind.ADDRESS_WORD))


def reason_from_text(grounds: Grounds, row: int) -> Reason | None:
    return quoting("reasonWords", _telling_words(grounds, row, Kind.SUBJECT_WORD, Kind.BODY_WORD, Kind.NUMBER))


def _telling_words(grounds: Grounds, row: int, *kinds: Kind) -> list[str]:
    """The message's own words that point most clearly to the label."""
    known, number = grounds.evidence.inquiry.once(_Known), grounds.evidence.number
    own = slice(*known.owners.searchsorted([number, number + 1]))
    support = known.shares[own, row] * known.rarity[own, 0]
    is_telling = support > _TELLING_SUPPORT
    found = zip(known.terms[own][is_telling].tolist(), support[is_telling].tolist(), strict=True)
    return grounds.most_telling({one: its for one, its in found if kind_of(one) in kinds})


KIND = EvidenceKind(
    # One for each of BAG_KINDS.
    sources={
        "address_words": Theme.PEOPLE,
        "subject_words": Theme.TEXT,
        "body_words": Theme.TEXT,
        "opening": Theme.TEXT,
        "numbers": Theme.TEXT,
    },
    columns=columns,
    promise=promise,
    reasons={Theme.PEOPLE: reason_from_addresses, Theme.TEXT: reason_from_text},
)
