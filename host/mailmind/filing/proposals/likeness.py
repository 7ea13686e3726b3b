"""Each message as a vector, so that the product of two says how alike they are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy  # it loads its parts when they are first used, which most runs never do

from mailmind.mail.address import organization
from mailmind.mail.features import Features
from mailmind.mail.terms import Kind, as_terms, kinds_of, term
from mailmind.mail.words import find_words
from mailmind.people.user import is_provider

Vectors = Any
"""A sparse matrix with a row for each message. scipy has no types."""

# Each kind's share of the likeness. Of a dozen settings tried on the filing corpus, those near this did equally well.
_SHARES = {
    Kind.ADDRESS_WORD: 0.4,
    Kind.SUBJECT_WORD: 1.2,
    Kind.BODY_WORD: 2.0,
    Kind.OPENING: 1.0,
    Kind.NUMBER: 0.2,
    Kind.SENDER: 0.7,
    Kind.ORGANIZATION: 0.3,
    Kind.PARTICIPANT: 0.5,
    Kind.AUDIENCE: 0.3,
    Kind.TOPIC: 0.2,
}
# A kind is scaled down to length 1 but never up from less than this. Otherwise the user's own domain, which most
# mail shares, would count as much as a rare one.
_SHORTEST = 5.0
# The same for a whole message, which may share next to nothing with any other.
_SHORTEST_ROW = 1.0


def as_vectors(messages: Sequence[Features]) -> Vectors:
    """Rows have length 1, or less if a message shares little with any other."""
    rows = np.repeat(np.arange(len(messages)), [len(message.terms) for message in messages])
    terms = np.concatenate([message.terms for message in messages])
    distinct, columns, holders = np.unique(terms, return_inverse=True, return_counts=True)
    rarities = np.log((len(messages) + 1) / holders) * (holders > 1) * ~np.isin(distinct, _of_providers(messages))

    # Each of these has an entry for each term of each message.
    values, kinds = rarities[columns], kinds_of(terms)
    cells = rows * len(Kind) + kinds
    kind_lengths = np.sqrt(np.bincount(cells, values**2))[cells]
    weights = np.sqrt([_SHARES.get(kind, 0.0) for kind in Kind])[kinds]
    values *= weights / np.maximum(kind_lengths, _SHORTEST)
    values /= np.maximum(np.sqrt(np.bincount(rows, values**2))[rows], _SHORTEST_ROW)

    kept = values > 0
    shape = (len(messages), len(distinct))
    return scipy.sparse.csr_array((values[kept].astype(np.float32), (rows[kept], columns[kept])), shape=shape)


def _of_providers(messages: Sequence[Features]) -> list[int]:
    """Two strangers have nothing in common by using the same mail provider."""
    providers = list({organization(sender) for sender in {one.sender for one in messages} if is_provider(sender)})
    words: list[int] = as_terms(Kind.ADDRESS_WORD, find_words(providers).hashes).tolist()
    return words + [term(Kind.ORGANIZATION, provider) for provider in providers]
