"""Says why a folder was suggested, by finding the evidence whose removal costs its score the most."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import islice

import numpy as np

from mailmind.arrays import Flags
from mailmind.folders.chance.precedents import Precedents
from mailmind.folders.evidence.gather import Evidence
from mailmind.folders.evidence.groups import correspondent
from mailmind.folders.evidence.source import Source
from mailmind.folders.folder import Folder
from mailmind.folders.ranker import Ranker
from mailmind.languages import listed
from mailmind.mail.address import organization, without_tag
from mailmind.mail.features import spell_terms
from mailmind.mail.message import Message
from mailmind.mail.references import find_numbers, leading_reference
from mailmind.mail.terms import (
    WORD_KINDS,
    Kind,
    as_terms,
    kind_of,
    term,
)
from mailmind.mail.words import find_words, fold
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
    "text": (
        Source.SUBJECT_WORDS,
        Source.BODY_WORDS,
        Source.OPENING,
        Source.NUMBERS,
        Source.REFERENCE,
        Source.NEIGHBOURS,
        Source.LINEAR,
        Source.RELATIVES,
    ),
    "name": (Source.NAME,),
    "activity": (Source.ACTIVITY, Source.NOVELTY),
}
_QUOTED_WORDS = 3
_TELLING_WORD = 0.1


class Reasons:
    def __init__(
        self,
        message: Message,
        evidence: Evidence,
        precedents: Precedents,
        folders: Sequence[Folder],
        ranker: Ranker,
        me: frozenset[str],
    ) -> None:
        self._message, self._evidence, self._ranker = message, evidence, ranker
        self._precedents, self._folders = precedents, folders
        self._other = correspondent(evidence.query.features, me)
        self._masks = _theme_masks(evidence.names)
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
        lines = (phrasings[theme](row) for theme in sorted(gains, key=lambda theme: -round(gains[theme], 3)))
        return next((line for line in lines if line), text("reasonNothing")), gains

    def _conversation(self, row: int) -> str:
        in_thread = self._evidence.count(row, Source.CONVERSATION)
        count = in_thread or self._evidence.count(row, Source.TOPIC)
        link = text("reasonConversation" if in_thread else "reasonSubject")
        return text("reasonEarlierOne" if count == 1 else "reasonEarlier", count, link) if count else ""

    def _people(self, row: int) -> str:
        message, evidence = self._message, self._evidence
        with_other = text("reasonWith", self._other)
        phrases = {
            Source.SENDER: text("reasonFrom", self._other)
            if self._other == without_tag(message.sender)
            else with_other,
            Source.AUDIENCE: text("reasonList", message.list_id) if message.list_id else text("reasonPeople"),
            Source.CORRESPONDENT: with_other,
            Source.ORGANIZATION: text("reasonFrom", organization(message.sender)),
        }
        # Mail that was passed over counts in the total, or "all are here" would be untrue.
        totals = {source: self._precedents.count_sharing(source) for source in phrases}
        found = {s: (count, totals[s]) for s in phrases if (count := evidence.count(row, s))}
        if not found:
            words = self._words(row, (Kind.ADDRESS_WORD,))
            return words and text("reasonAddresses", words)
        # The sender is the plainest reason, so a wider group must agree clearly more to displace it.
        source = max(found, key=lambda s: found[s][0] / (found[s][1] + 1) + 0.2 * (s is Source.SENDER))
        (count, total), phrase = found[source], phrases[source]
        if count == total:
            return text({1: "reasonOnly", 2: "reasonBoth"}.get(total, "reasonAll"), phrase, total)
        if 2 * count <= total and evidence.value(row, source, "latest") == 1:
            return text("reasonLatest", phrase)
        return text("reasonSomeOne" if count == 1 else "reasonSome", phrase, total, count)

    def _text(self, row: int) -> str:
        if self._evidence.value(row, Source.REFERENCE, "same"):
            return text("reasonWords", _quoted([self._spellings[self._evidence.query.features.reference]]))
        words = self._words(row, (Kind.SUBJECT_WORD, Kind.BODY_WORD, Kind.NUMBER))
        return words and text("reasonWords", words)

    def _name(self, row: int) -> str:
        own_name = self._folders[row].path.rpartition("/")[2]
        if reference := leading_reference(find_numbers(own_name), []):
            # A part of another reference, such as its year, is no match.
            written = self._spellings.get(term(Kind.NUMBER, reference))
            if written:
                return text("reasonName", _quoted([written]))
            own_name = re.sub(r"\S*\d\S*", "", own_name)
        name = find_words([own_name])
        stems = as_terms(Kind.OPENING, name.stems).tolist()
        whole = [as_terms(kind, name.hashes).tolist() for kind in WORD_KINDS]
        spellings = (
            next(filter(None, map(self._spellings.get, terms)), "") for terms in zip(*whole, stems, strict=True)
        )
        telling = (word for word in dict.fromkeys(spellings) if word not in _everyday_words())
        words = _quoted(word for word in telling if len(word.encode()) > 2 or word.isdigit())
        return words and text("reasonName", words)

    def _activity(self, row: int) -> str:
        if self._evidence.value(row, Source.ACTIVITY, "share_40") > 0.3:
            return text("reasonRecently")
        return text("reasonBefore") if self._evidence.value(row, Source.ACTIVITY, "size") else ""

    def _words(self, row: int, kinds: tuple[Kind, ...]) -> str:
        """The message's own words that point most clearly to the folder."""
        terms = self._evidence.terms
        support = self._evidence.term_support(int(self._evidence.folders[row]))
        found = zip(terms[support > _TELLING_WORD].tolist(), support[support > _TELLING_WORD].tolist(), strict=True)
        telling = {self._spellings[one]: its for one, its in found if kind_of(one) in kinds}
        spellings = sorted(filter(self._persuades, telling), key=lambda word: -telling[word])[: 2 * _QUOTED_WORDS]
        # "345/26" says all that "345" does, and a part of another reference says nothing.
        numbers = [fold(spelled) for one, spelled in self._spellings.items() if kind_of(one) == Kind.NUMBER]
        wholes = [*spellings, *numbers]
        whole = [word for word in spellings if not any(word != other and word in other for other in wholes)]
        return _quoted(whole)

    def _persuades(self, word: str) -> bool:
        """In a small mailbox "can" may point as clearly as "skylight" or "VAT", but it convinces nobody."""
        if word in _everyday_words():
            return False
        # Two Chinese characters take six bytes, and say as much as a long word.
        if len(word) > 3 or len(word.encode()) > 5:
            return True
        return len(word) == 3 and word.upper() in self._message.subject + self._message.text

    @cached_property
    def _spellings(self) -> dict[int, str]:
        return spell_terms(self._message)


@cache
def _everyday_words() -> frozenset[str]:
    return frozenset(" ".join(listed("reasons", "everyday")).split())


@cache
def _theme_masks(names: tuple[tuple[Source, str], ...]) -> Flags:
    return np.array([[source in theme for source, _ in names] for theme in _THEMES.values()])


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(text("quoted", word) for word in islice(words, _QUOTED_WORDS))
