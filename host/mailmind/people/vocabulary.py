"""The words that a few people share, and how well someone else's words fit them."""

from collections.abc import Sequence

import numpy as np

from mailmind.arrays import Floats
from mailmind.mail.terms import Terms
from mailmind.people.correspondence import Correspondence
from mailmind.people.lexicon import Bag

# Any two people's words are about this alike.
_BY_CHANCE = 0.06


class Vocabulary:
    """Each person is a vector of length 1, in which rare words weigh most."""

    def __init__(self, examples: Sequence[Terms], usual: Correspondence) -> None:
        """Two or more people's words, each sorted and distinct."""
        self._usual, self._messages = usual.bags[0], len(usual.received)
        total = Bag.pooled((words, self._vector(words)) for words in examples)
        count = len(examples)
        self._mean = Bag(total.terms, total.counts / count)
        # The mean cosine of two examples. The square of their sum is that of each pair, and 1 for each with itself.
        self._typical = (float(total.counts @ total.counts) - count) / (count * (count - 1))

    def fit(self, words: Terms) -> float:
        """0 if they are as like the examples as anyone's, and 1 if as like as the examples are among themselves."""
        cosine = float(self._vector(words) @ self._mean.counts_of(words))
        return float(np.clip((cosine - _BY_CHANCE) / max(self._typical - _BY_CHANCE, 2 * _BY_CHANCE), 0, 1))

    def _vector(self, words: Terms) -> Floats:
        rarities = np.log((self._messages + 2) / (self._usual.counts_of(words) + 1))
        vector: Floats = rarities / (np.linalg.norm(rarities) or 1)
        return vector
