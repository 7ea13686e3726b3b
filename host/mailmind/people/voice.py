"""What the lexicon hears in the mail with each person, and in the names of their folders."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.mail.terms import Kind, Terms, kinds_of, term
from mailmind.mail.words import fold
from mailmind.people.classes import Classes
from mailmind.people.correspondence import Correspondence
from mailmind.people.lexicon import Lexicon
from mailmind.people.names import LETTERS
from mailmind.people.pooling import Pooled, pool
from mailmind.people.prior import RECIPIENT, SENDER

# A cue at least this telling names a relative outright, as "Love, Dad" does.
_DECISIVE = 3.3
# A cue that is this much more a partner's than a friend's is an endearment.
_TENDER = 2.0
# "Love, Mum" says as much for each broader class as for Mother, taken together, unless cues count more than once.
_CUE_EMPHASIS = 1.6


class Voice(NamedTuple):
    """Each array but `terms` is by class, and each pair is for their mail and for the user's."""

    terms: Terms
    """Theirs, and then the user's."""
    likeness: float
    tones: Floats
    folder_tones: Floats
    scores: Floats
    """For telling the classes of one group apart. Greetings decide, and the many words only lean."""
    users_scores: Floats
    """The same for what the user is to them."""
    kin_cues: Sequence[float]
    """About how many messages greet or sign as a relative."""
    endearments: Sequence[float]
    other_kin_cues: float
    """Those that are not a partner's."""


def voices(mails: Sequence[Correspondence], lexicon: Lexicon) -> list[Voice]:
    pooled = pool([pile for mail in mails for pile in mail.piles])
    heard = _Heard(pooled, lexicon)
    tones, scores, users_scores = heard.sums()
    is_for_partner, is_tender = heard.partners_cues()
    bounds = pooled.piles.searchsorted(2 * np.arange(len(mails) + 1)).tolist()
    columns = (
        [pooled.terms[start:end] for start, end in pairwise(bounds)],
        pooled.likeness[SENDER::2].tolist(),
        tones,
        _folder_tones(mails, lexicon),
        scores,
        users_scores,
        heard.count(heard.is_kin).tolist(),
        heard.count(is_tender).tolist(),
        heard.count(heard.is_kin & ~is_for_partner).sum(axis=1).tolist(),
    )
    return list(map(Voice._make, zip(*columns, strict=True)))


class _Heard:
    """The pooled terms that the lexicon knows. An entry is one term in one pile, and each person has two piles."""

    def __init__(self, pooled: Pooled, lexicon: Lexicon) -> None:
        self._classes, self._people = lexicon.classes, len(pooled.likeness) // 2
        # A word that returns in every message, as in a signature, must not count that many times.
        strengths, is_cue = np.sqrt(pooled.counts), kinds_of(pooled.terms) == Kind.CUE
        # By person.
        self._total = np.bincount(pooled.piles // 2, strengths, self._people)
        self._total_of_words = np.bincount(pooled.piles // 2, strengths * ~is_cue, self._people)

        known, distinct, numbers = lexicon.known_among(pooled.terms)
        self._piles, self._strengths, self._is_cue = pooled.piles[known], strengths[known], is_cue[known]
        # A row for each term and side, with what it says of the person and what of the user, each by class.
        weights = lexicon.weights(distinct)
        self._table = np.stack([weights, weights[:, [RECIPIENT, SENDER]]], 2).reshape(-1, 2, len(self._classes.ids))
        self._rows = 2 * numbers + self._piles % 2
        family = self._classes.within("Family")
        self.is_kin = self._cues_with(self._table[:, :, family].max(axis=(1, 2), initial=0) > _DECISIVE)

    def sums(self) -> tuple[Floats, Floats, Floats]:
        """The tones, the scores and the user's scores, each by person and class."""
        people = self._piles // 2
        for_tone = self._strengths * 10 / (self._total[people] + 60)
        of_words = 1 / np.sqrt(4 + self._total_of_words[people] / 20)
        for_scores = self._strengths * np.where(self.is_kin, _CUE_EMPHASIS, np.where(self._is_cue, 1, of_words))
        factors = np.array([for_tone, for_scores], np.float32)
        table = self._table.reshape(len(self._table), 2 * len(self._classes.ids))
        bounds = people.searchsorted(np.arange(self._people + 1)).tolist()
        products = [factors[:, start:end] @ table[self._rows[start:end]] for start, end in pairwise(bounds)]
        of_person, of_user = np.split(np.array(products, float), 2, axis=2)
        return np.arcsinh(of_person[:, 0]), of_person[:, 1], of_user[:, 1]

    def partners_cues(self) -> tuple[Flags, Flags]:
        """By entry: whether it names a partner, and whether it is an endearment."""
        as_partner, as_friend = (_column(self._table[:, 0], self._classes, id_) for id_ in ("Spouse", "Friend"))
        return self._cues_with(as_partner >= _DECISIVE), self._cues_with(as_partner - as_friend > _TENDER)

    def count(self, is_counted: Flags) -> Floats:
        """By person and side, the messages that have those entries."""
        by_pile = np.bincount(self._piles[is_counted], self._strengths[is_counted] ** 2, 2 * self._people)
        return by_pile.reshape(-1, 2).astype(float)

    def _cues_with(self, by_row: Flags) -> Flags:
        found: Flags = self._is_cue & by_row[self._rows]
        return found


def _column(table: Floats, classes: Classes, id_: str) -> Floats:
    return table[:, classes.ids.index(id_)] if id_ in classes.ids else np.zeros(len(table))


def _folder_tones(mails: Sequence[Correspondence], lexicon: Lexicon) -> Floats:
    """By person and class."""
    paths = {path: row for row, path in enumerate(dict.fromkeys(path for mail in mails for path in mail.folders))}
    words = [(row, word) for path, row in paths.items() for word in LETTERS.findall(fold(path))]
    weights = lexicon.weights(np.array([term(Kind.CUE, f"folder:{word}") for _, word in words], np.uint32))
    by_path = np.zeros((len(paths), len(lexicon.classes.ids)))
    np.add.at(by_path, np.array([row for row, _ in words], int), weights[:, SENDER])
    shares = np.zeros((len(mails), len(paths)))
    for its, mail in zip(shares, mails, strict=True):
        for path in set(mail.folders):
            its[paths[path]] = mail.folders.count(path) / (len(mail.folders) + 1)
    tones: Floats = np.arcsinh(shares @ by_path)
    return tones
