"""Learns the user's own tags, suggests them, and says which may be set unasked."""

import threading
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import compress
from typing import NamedTuple

from mailmind.assistant.folders import Folders
from mailmind.assistant.live_model import LiveModel
from mailmind.filing.suggestions import in_words
from mailmind.mail.features import Features
from mailmind.mail.keywords import is_users_tag
from mailmind.mail.message import Message
from mailmind.ranking.tags.examples import Example, dealt_with
from mailmind.ranking.tags.model import ScoredTags, TagModel, Vocabulary
from mailmind.ranking.tags.record import TagClaim, claims_of, replay_tags, thresholds
from mailmind.ranking.tags.weighing import SHIPPED, Weighing
from mailmind.ranking.track_record import Threshold
from mailmind.store.journal import Journal
from mailmind.store.own_tags import Choice, OwnTagStore, State
from mailmind.store.settings import Settings
from mailmind.store.typed import TypedFile

# Thunderbird's To Do and Later. Another tag is a passing state once it has been taken off this often.
_PASSING = ("$label4", "$label5")
_REMOVALS_OF_A_PASSING_TAG, _SHARE_REMOVED_OF_A_PASSING_TAG = 2, 0.1
# With more examples than this, a change is learned at the next quiet moment.
_FITTED_AT_ONCE = 1000
# So many more messages with one tag bring on no new replay.
_SLIGHT_CHANGE = 8


@dataclass(frozen=True)
class SuggestedTag:
    key: str
    label: str
    probability: float
    reason: str


@dataclass(frozen=True)
class TagReport:
    key: str
    label: str
    messages: int
    """That the user has given it."""
    added: int
    refused: int
    """Of those that MailMind has added."""
    threshold: Threshold | None


class _Learned(NamedTuple):
    choice: Choice
    vocabulary: Vocabulary
    model: TagModel | None


class OwnTags:
    def __init__(
        self, store: OwnTagStore, folders: Folders, model: LiveModel, journal: Journal, settings: TypedFile[Settings]
    ) -> None:
        self._store, self._folders, self._model = store, folders, model
        self._journal, self._settings = journal, settings
        self._learned: _Learned | None = None
        self._learning = threading.Lock()

    def set_labels(self, labels: Mapping[str, str]) -> None:
        """By key. No other tag is suggested."""
        self._journal.remember("tag labels", {key: label for key, label in labels.items() if is_users_tag(key)})
        if not self._journal.recall("tags watched since"):
            self._journal.remember("tags watched since", int(time.time()))

    def note(self, tags: Mapping[int, Iterable[str]], is_change: bool = False) -> None:
        """All the tags that these messages have, by the number of each one's key."""
        self._store.note({key: set(filter(is_users_tag, its)) for key, its in tags.items()}, is_change)

    def note_all(self, tags: Mapping[int, Collection[str]], labels: Mapping[str, str]) -> None:
        """For mail on disk, where no other message has any. A tag with none of the `labels` goes by its key."""
        self._store.note(dict.fromkeys(self._store.tagged(), ()) | dict(tags), is_change=False)
        self.set_labels({key: labels.get(key.lower(), key) for key, _ in self._store.counts()})

    def note_added(self, tag: str, keys: Iterable[str], is_there: bool) -> None:
        self._store.note_added(tag, keys, is_there)

    def learn_if_quick(self) -> None:
        if self._learned and len(self._learned.choice.states) < _FITTED_AT_ONCE:
            self._learn()

    def settle(self) -> None:
        """A model that nobody has asked for is not fitted."""
        self._store.drop_gone()
        if self._learned:
            self._learn()

    def warm_up(self) -> None:
        self._current()

    def score(self, messages: Sequence[Features]) -> Iterator[ScoredTags]:
        """Nothing while no message has a tag."""
        model = self._current().model
        return model.score(messages) if model else iter(())

    def chances_of(self, tag: str, messages: Sequence[Features]) -> list[float]:
        """For going through much mail. Where it is plainly unlikely, it is 0."""
        model, weighing = self._current().model, self._weighing()
        is_candidate = model.have_words_for(tag, messages) if model else [False] * len(messages)
        scored = self.score(list(compress(messages, is_candidate)))
        return [next(scored).best(weighing).get(tag, 0.0) if one else 0.0 for one in is_candidate]

    def suggest(
        self, messages: Sequence[Message], features: Sequence[Features], limit: int
    ) -> list[list[SuggestedTag]]:
        """For each message, the best first."""
        _, vocabulary, model = self._current()
        if not model:
            return [[] for _ in messages]
        suggested, weighing = [], self._weighing()
        for message, scored in zip(messages, model.score(features), strict=True):
            best = scored.best(weighing, limit)
            reasons = (in_words(reason, prefix="tag_") for reason in model.reasons(message, scored, list(best)))
            suggested.append([SuggestedTag(key, vocabulary.labels[key], best[key], next(reasons)) for key in best])
        return suggested

    def may_get(self, tag: str, keys: Collection[str]) -> list[bool]:
        """A message that has had the tag does not get it from MailMind again."""
        return [tag not in states for states in self._store.states(keys)]

    def automatic(self, key: str, features: Features) -> list[str]:
        """The keys of the tags that a message which has just arrived gets unasked."""
        # Thunderbird announces old mail as new when another client brings it back, so the date decides.
        turned_on = {tag for tag, since in self._settings.value.automatic_tags.items() if (features.date or 0) >= since}
        if not turned_on or not (scored := next(self.score([features]), None)):
            return []
        probabilities, measured = scored.best(SHIPPED), self.thresholds()
        due = (tag for tag in probabilities.keys() & turned_on & measured.keys() if self.may_get(tag, [key])[0])
        return sorted(tag for tag in due if probabilities[tag] >= measured[tag].probability)

    def thresholds(self) -> dict[str, Threshold]:
        """By the last replay. Tags that the user has refused count as misses at every threshold."""
        claims = [TagClaim(*claim) for claim in self._journal.recall("tag claims") or ()]
        refused = (tag for tag, state in self._store.counts().elements() if state == "refused")
        return thresholds([*claims, *(TagClaim(tag, 1.0, was_right=False) for tag in refused)])

    def report(self) -> list[TagReport]:
        counts, measured = self._store.counts(), self.thresholds()
        return [
            TagReport(
                key,
                label,
                counts[key, "given"] + counts[key, "taken off"],
                counts[key, "added"] + counts[key, "refused"],
                counts[key, "refused"],
                measured.get(key),
            )
            for key, label in self._vocabulary().labels.items()
        ]

    def replay_if_stale(self) -> None:
        """This measures each tag's record and corrects the probabilities. It takes seconds."""
        vocabulary = self._vocabulary()
        examples = self._examples(self._store.choose(), vocabulary)
        sizes = Counter(tag for example in dealt_with(examples) for tag in example.tags or [""])
        before = Counter(self._journal.recall("tags replayed") or {})
        slight = min(before.total() / 10, _SLIGHT_CHANGE)
        if any(abs(sizes[tag] - before[tag]) > max(before[tag] / 10, slight) for tag in sizes | before):
            trials = replay_tags(self._model.now.shipped, examples, vocabulary)
            self._journal.remember("tag claims", claims_of(trials))
            self._journal.remember("tag weighing", astuple(SHIPPED.corrected(trials)))
            self._journal.remember("tags replayed", sizes)

    def _weighing(self) -> Weighing:
        corrected = self._journal.recall("tag weighing")
        return Weighing(*corrected) if corrected else SHIPPED

    def _current(self) -> _Learned:
        return self._learned or self._learn()

    def _learn(self) -> _Learned:
        with self._learning:
            choice, vocabulary, learned = self._store.choose(), self._vocabulary(), self._learned
            if not learned or (learned.choice, learned.vocabulary) != (choice, vocabulary):
                examples = self._examples(choice, vocabulary)
                has_tags = any(example.tags for example in examples)
                model = TagModel(self._model.now.shipped, examples, vocabulary) if has_tags else None
                learned = self._learned = _Learned(choice, vocabulary, model)
            return learned

    def _vocabulary(self) -> Vocabulary:
        labels, counts = self._journal.recall("tag labels") or {}, self._store.counts()

        def is_passing(tag: str) -> bool:
            enough = max(_REMOVALS_OF_A_PASSING_TAG, _SHARE_REMOVED_OF_A_PASSING_TAG * counts[tag, "given"])
            return tag in _PASSING or counts[tag, "taken off"] >= enough

        passing = dict.fromkeys(filter(is_passing, labels), self._journal.recall("tags watched since"))
        return Vocabulary(labels, passing, self._folders.destinations.me)

    def _examples(self, choice: Choice, vocabulary: Vocabulary) -> list[Example]:
        """Oldest first. A passing tag was right while it lasted. Another that is taken off was a mistake."""

        def example(features: Features, states: Mapping[str, State]) -> Example:
            known = {tag: state for tag, state in states.items() if tag in vocabulary.labels}
            passed = {tag for tag, state in known.items() if state == "taken off" and tag in vocabulary.passing}
            given, added = ({tag for tag, state in known.items() if state == one} for one in ("given", "added"))
            return Example(features, frozenset(given | passed), frozenset(added))

        stored = self._store.features(choice.states)
        examples = (example(stored[key], states) for key, states in choice.states.items() if key in stored)
        return sorted(examples, key=lambda one: one.date)
