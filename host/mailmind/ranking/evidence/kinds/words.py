"""Evidence from each kind of words that the message shares with a label's mail."""

import numpy as np

from mailmind.arrays import Floats
from mailmind.mail.terms import BAG_KINDS, Kind, kind_of
from mailmind.ranking.evidence.grounds import QUOTED_WORDS, Grounds, Reason, everyday_words, quoting
from mailmind.ranking.evidence.inquiry import Inquiry
from mailmind.ranking.evidence.kind import EvidenceKind, Theme
from mailmind.ranking.evidence.query import Cells, Columns

_PRIOR_MESSAGES = 3
# In the likelihood, this much of a term's chance comes from the label's own mail, and the rest from all mail.
_OWN_SHARE = 0.8
_TELLING_SUPPORT = 0.1


def columns(inquiry: Inquiry) -> Columns:
    query, similarity = inquiry.query, inquiry.similarity
    # Each array here has an entry for each (term, label) pair.
    pairs = similarity.pairs
    cells = query.cells(pairs.labels, similarity.kinds.take(pairs.terms), len(BAG_KINDS))
    share_of_labels_mail = pairs.counts / (query.sizes + 1.0).take(pairs.labels)
    squared_weights = (similarity.weights**2).take(pairs.terms)
    likelihood = _likelihood(inquiry, cells)
    return {name: values[:-1] for name, values in similarity.cosine_columns.items()} | {
        "telling_term": cells.best(pairs.shares * np.sqrt(similarity.rarity).take(pairs.terms)),
        "typical_term": np.sqrt(cells.best(pairs.shares * share_of_labels_mail)),
        "vote": cells.total(pairs.shares * squared_weights),
        "centroid": np.sqrt(cells.total(share_of_labels_mail * squared_weights)),
        "likelihood": np.arcsinh(likelihood),
        "likelihood_relative": np.exp(likelihood - likelihood.max(axis=1, keepdims=True)),
        "length": query.everywhere(np.log1p(similarity.lengths)),
    }


def _likelihood(inquiry: Inquiry, cells: Cells) -> Floats:
    """Naive Bayes: how much likelier the terms are under each label than anywhere, as a logarithm."""
    sizes, similarity = inquiry.query.sizes, inquiry.similarity
    pairs = similarity.pairs
    # By label: the ratio for a term that none of its mail has. Each known term counts so, until it is found.
    ratio_if_missing = (1 - _OWN_SHARE) + _OWN_SHARE * _PRIOR_MESSAGES / (sizes + _PRIOR_MESSAGES)
    known_terms = np.bincount(similarity.kinds, similarity.frequency > 0, len(BAG_KINDS))[:, None]

    chance_anywhere = (similarity.frequency / (sizes.sum() + 1)).take(pairs.terms)
    expected_counts = chance_anywhere * ((sizes + _PRIOR_MESSAGES) * ratio_if_missing).take(pairs.labels)
    gain_from_found = cells.total(np.log1p(_OWN_SHARE * pairs.counts / expected_counts))
    # Words are not independent, so a long message is not as sure as their product.
    likelihood: Floats = (known_terms * np.log(ratio_if_missing) + gain_from_found) / np.sqrt(known_terms + 1)
    return likelihood


def reason_from_addresses(grounds: Grounds, row: int) -> Reason | None:
    return quoting("reasonAddresses", _telling_words(grounds, row, (Kind.ADDRESS_WORD,)))


def reason_from_text(grounds: Grounds, row: int) -> Reason | None:
    return quoting("reasonWords", _telling_words(grounds, row, (Kind.SUBJECT_WORD, Kind.BODY_WORD, Kind.NUMBER)))


def _telling_words(grounds: Grounds, row: int, kinds: tuple[Kind, ...]) -> list[str]:
    """The message's own words that point most clearly to the label."""
    similarity, spellings = grounds.evidence.inquiry.similarity, grounds.spellings
    support = similarity.support(int(grounds.evidence.labels[row]))
    is_telling = support > _TELLING_SUPPORT
    found = zip(similarity.terms[is_telling].tolist(), support[is_telling].tolist(), strict=True)
    by_word = {spellings[one]: its for one, its in found if kind_of(one) in kinds}
    persuasive = (word for word in by_word if _persuades(word, grounds))
    words = sorted(persuasive, key=lambda word: -by_word[word])[: 2 * QUOTED_WORDS]
    # "345/26" says all that "345" does, and a part of another reference says nothing.
    wholes = words + grounds.numbers
    return [word for word in words if not any(word != whole and word in whole for whole in wholes)]


def _persuades(word: str, grounds: Grounds) -> bool:
    """In a small mailbox "can" may point as clearly as "skylight" or "VAT", but it convinces nobody."""
    if word in everyday_words():
        return False
    # Two Chinese characters take six bytes, and say as much as a long word.
    if len(word) > 3 or len(word.encode()) > 5:
        return True
    return len(word) == 3 and word.upper() in grounds.message.subject + grounds.message.text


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
    promising=("numbers telling_term",),
    reasons={Theme.PEOPLE: reason_from_addresses, Theme.TEXT: reason_from_text},
)
