"""Says why a folder was suggested, by finding the evidence whose removal costs its score the most."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from mailmind.folders.evidence.gather import Evidence
from mailmind.folders.evidence.groups import correspondent
from mailmind.folders.evidence.source import Source
from mailmind.folders.folder import Folder
from mailmind.folders.ranker import Ranker
from mailmind.mail.address import organization, without_tag
from mailmind.mail.features import HASH_BITS, HASH_MASK, WORD_KINDS, Features, Kind, spell_terms
from mailmind.mail.message import Message
from mailmind.mail.words import find_words
from mailmind.wording import text

# Sources that tell the same story stand in for each other, so they are removed together.
_THEMES = {
    "conversation": (Source.CONVERSATION, Source.TOPIC),
    "people": (
        Source.SENDER,
        Source.AUDIENCE,
        Source.CORRESPONDENT,
        Source.ORGANIZATION,
        Source.ADDRESS_WORDS,
        Source.NETWORK,
    ),
    "text": (Source.SUBJECT_WORDS, Source.BODY_WORDS, Source.OPENING, Source.NUMBERS, Source.NEIGHBOURS),
    "name": (Source.NAME,),
    "activity": (Source.ACTIVITY, Source.NOVELTY),
}
_QUOTED_WORDS = 3
_TELLING_WORD = 0.1


class Reasons:
    def __init__(
        self,
        message: Message,
        features: Features,
        evidence: Evidence,
        folders: Sequence[Folder],
        ranker: Ranker,
        me: frozenset[str],
    ) -> None:
        self._message, self._evidence, self._ranker = message, evidence, ranker
        self._folders = folders
        self._other = correspondent(features, me)
        sources = np.array([source for source, _ in evidence.names])
        self._masks = np.array([np.isin(sources, theme) for theme in _THEMES.values()])
        # The weakest candidate's value stands for "no evidence". Values that all share stay as they are.
        self._nothing = evidence.inputs.min(axis=0)

    def explain(self, row: int) -> tuple[str, dict[str, float]]:
        """One line, and what each theme adds to the score."""
        inputs = self._evidence.inputs[row]
        score, *without = self._ranker.scores(np.vstack([inputs, np.where(self._masks, self._nothing, inputs)]))
        gains = {theme: float(score - rest) for theme, rest in zip(_THEMES, without, strict=True)}
        phrasings = {
            "conversation": self._conversation,
            "people": self._people,
            "text": self._text,
            "name": self._name,
            "activity": self._activity,
        }
        lines = (phrasings[theme](row) for theme in sorted(gains, key=lambda theme: -gains[theme]))
        return next((line for line in lines if line), text("reasonNothing")), gains

    def _conversation(self, row: int) -> str:
        in_thread = self._evidence.counts[Source.CONVERSATION][row]
        count = in_thread or self._evidence.counts[Source.TOPIC][row]
        link = text("reasonConversation" if in_thread else "reasonSubject")
        return text("reasonEarlierOne" if count == 1 else "reasonEarlier", count, link) if count else ""

    def _people(self, row: int) -> str:
        message, counts, totals = self._message, self._evidence.counts, self._evidence.totals
        with_other = text("reasonWith", self._other)
        phrases = {
            Source.SENDER: text("reasonFrom", self._other)
            if self._other == without_tag(message.sender)
            else with_other,
            Source.AUDIENCE: text("reasonList", message.list_id) if message.list_id else text("reasonPeople"),
            Source.CORRESPONDENT: with_other,
            Source.ORGANIZATION: text("reasonFrom", organization(message.sender)),
        }
        found = [source for source in phrases if counts[source][row]]
        if not found:
            words = self._words(row, (Kind.ADDRESS_WORD,))
            return words and text("reasonAddresses", words)
        # The sender is the plainest reason, so a wider group must agree clearly more to displace it.
        source = max(found, key=lambda s: counts[s][row] / (totals[s] + 1) + 0.2 * (s is Source.SENDER))
        count, total, phrase = counts[source][row], totals[source], phrases[source]
        if count == total:
            return text({1: "reasonOnly", 2: "reasonBoth"}.get(total, "reasonAll"), phrase, total)
        if 2 * count <= total and self._evidence.value(row, source, "latest") == 1:
            return text("reasonLatest", phrase)
        return text("reasonSomeOne" if count == 1 else "reasonSome", phrase, total, count)

    def _text(self, row: int) -> str:
        words = self._words(row, (Kind.SUBJECT_WORD, Kind.BODY_WORD, Kind.NUMBER))
        return words and text("reasonWords", words)

    def _name(self, row: int) -> str:
        if not self._evidence.inputs[row, self._masks[list(_THEMES).index("name")]].any():
            return ""
        name = find_words([self._folders[row].path.rpartition("/")[2]])
        stems = (name.stems & HASH_MASK | Kind.OPENING << HASH_BITS).tolist()
        whole = [(name.hashes & HASH_MASK | kind << HASH_BITS).tolist() for kind in WORD_KINDS]
        spellings = (
            next(filter(None, map(self._spellings.get, terms)), "") for terms in zip(*whole, stems, strict=True)
        )
        words = _quoted(word for word in dict.fromkeys(spellings) if len(word.encode()) > 2 or word.isdigit())
        return words and text("reasonName", words)

    def _activity(self, row: int) -> str:
        if self._evidence.value(row, Source.ACTIVITY, "share_40") > 0.3:
            return text("reasonRecently")
        return text("reasonBefore") if self._evidence.value(row, Source.ACTIVITY, "size") else ""

    def _words(self, row: int, kinds: tuple[Kind, ...]) -> str:
        """The message's own words that point most clearly to the folder."""
        terms = self._evidence.terms
        support = self._evidence.term_support[row] * np.isin(terms >> HASH_BITS, kinds)
        telling = {self._spellings[int(terms[at])]: support[at] for at in np.flatnonzero(support > _TELLING_WORD)}
        spellings = sorted(filter(self._persuades, telling), key=lambda word: -telling[word])[: 2 * _QUOTED_WORDS]
        # "345/26" says all that "345" does.
        whole = [word for word in spellings if not any(word != other and word in other for other in spellings)]
        return _quoted(whole)

    def _persuades(self, word: str) -> bool:
        """In a small mailbox "can" may point as clearly as "skylight" or "VAT", but it convinces nobody."""
        # Two Chinese characters take six bytes, and say as much as a long word.
        if len(word) > 3 or len(word.encode()) > 5:
            return True
        return len(word) == 3 and word.upper() in self._message.subject + self._message.text

    @cached_property
    def _spellings(self) -> dict[int, str]:
        return spell_terms(self._message)


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(text("quoted", word) for word in islice(words, _QUOTED_WORDS))
