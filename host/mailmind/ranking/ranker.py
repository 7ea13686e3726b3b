"""One small network that scores the evidence of any label. It holds no word, address or label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.ranking.adam import Adam

_BATCH = 32


class Inputs(NamedTuple):
    table: Floats
    """A row for each candidate, and a column for each name."""
    names: tuple[str, ...]


class Lesson(NamedTuple):
    """The evidence for one message, and the row that was right: None if its label was no candidate."""

    inputs: Inputs
    answer: int | None


@dataclass(frozen=True)
class Ranker:
    names: list[str]
    """Of its inputs, which meet their weights by name and never by place."""
    center: Floats
    spread: Floats
    weights: list[Floats]
    """Input to hidden, hidden bias, hidden to score, input to score, and the score of "none of these"."""

    @classmethod
    def untrained(cls, lessons: Sequence[Lesson], hidden: int, seed: int) -> "Ranker":
        # Scaled by the leading candidates, because the rest have hardly any evidence.
        leading = np.concatenate([lesson.inputs.table[:6] for lesson in lessons])
        inputs = leading.shape[1]
        random = np.random.default_rng(seed)
        weights = [
            random.normal(0, inputs**-0.5, (inputs, hidden)),
            np.zeros(hidden),
            random.normal(0, 0.1, hidden),
            np.zeros(inputs),
            np.zeros(1),
        ]
        names = list(lessons[0].inputs.names)
        return cls(names, leading.mean(0), leading.std(0) + 0.01, [array.astype(np.float32) for array in weights])

    @classmethod
    def averaged(cls, rankers: Sequence["Ranker"]) -> "Ranker":
        """One wider ranker whose score is the mean of theirs. They must scale their inputs alike."""
        to_hidden, bias, to_score, direct, none = zip(*(ranker.weights for ranker in rankers), strict=True)
        weights = [np.hstack(to_hidden), np.hstack(bias), np.hstack(to_score) / len(rankers)]
        return replace(rankers[0], weights=[*weights, np.mean(direct, axis=0), np.mean(none, axis=0)])

    def for_inputs(self, names: tuple[str, ...]) -> "Ranker":
        """With these inputs, in this order. One that it does not know has weights of zero, until it is adapted."""
        if list(names) == self.names:
            return self
        if names not in self._arrangements:
            places = {name: place for place, name in enumerate(self.names)}
            # An unknown name takes the row that is added at the end.
            rows = [places.get(name, -1) for name in names]

            def arranged(by_input: Floats, for_unknown: float) -> Floats:
                return np.insert(by_input, len(by_input), for_unknown, axis=0)[rows]

            to_hidden, bias, to_score, direct, none = self.weights
            weights = [arranged(to_hidden, 0), bias, to_score, arranged(direct, 0), none]
            self._arrangements[names] = Ranker(list(names), arranged(self.center, 0), arranged(self.spread, 1), weights)
        return self._arrangements[names]

    def scores(self, inputs: Inputs) -> Floats:
        """One for each row. The table may have further dimensions in front."""
        ranker, table = self.for_inputs(inputs.names), inputs.table
        scaled = table.reshape(-1, len(inputs.names)) - ranker.center
        scaled /= ranker.spread
        return ranker._forward(scaled)[1].reshape(table.shape[:-1])

    def probabilities(self, scores: Floats) -> Floats:
        """Each row sums to less than 1: the rest is the chance that the message belongs somewhere new."""
        if not scores.size:
            return scores
        sizes = np.full(scores.size // scores.shape[-1], scores.shape[-1])
        return self._softmax(scores.astype(float).ravel(), sizes)[0].reshape(scores.shape)

    def log_odds(self, inputs: Inputs) -> Floats:
        """That each row is right, if it is the only candidate."""
        log_odds: Floats = (self.scores(inputs) - self.weights[-1][0]).astype(float)
        return log_odds

    def hardest(self, lesson: Lesson, count: int) -> Lesson:
        """With only the answer and the candidates that score highest. The others would teach next to nothing."""
        if len(lesson.inputs.table) <= count:
            return lesson
        scores = self.scores(lesson.inputs)
        if lesson.answer is not None:
            scores[lesson.answer] = np.inf
        table = lesson.inputs.table[np.argsort(-scores, kind="stable")[:count]]
        return Lesson(lesson.inputs._replace(table=table), None if lesson.answer is None else 0)

    def favouring(self, name: str, amount: float) -> "Ranker":
        """Its score is higher by `amount` times that input."""
        to_hidden, bias, to_score, direct, none = self.weights
        direct, column = direct.copy(), self.names.index(name)
        direct[column] += amount * self.spread[column]
        return replace(self, weights=[to_hidden, bias, to_score, direct, none])

    def moved_toward(self, other: "Ranker", share: float) -> "Ranker":
        pairs = zip(self.weights, other.for_inputs(tuple(self.names)).weights, strict=True)
        return replace(self, weights=[own + np.float32(share) * (its - own) for own, its in pairs])

    def trained(
        self,
        lessons: Sequence[Lesson],
        steps: int,
        rate: float,
        decay: float,
        toward: "Ranker | None" = None,
        half_life: float | None = None,
    ) -> "Ranker":
        """A copy fitted to the lessons. `decay` pulls its weights toward another ranker's, or to zero.

        A lesson counts for half if `half_life` others follow it.
        """
        names = lessons[0].inputs.names
        start = self.for_inputs(names)
        ranker = replace(start, weights=[array.copy() for array in start.weights])
        anchors = toward.for_inputs(names).weights if toward else [np.zeros_like(array) for array in start.weights]
        optimizer = Adam(ranker.weights)
        chances = None
        if half_life:
            recency = np.exp2(-np.arange(len(lessons))[::-1] / half_life)
            chances = recency / recency.sum()
        batches = np.random.default_rng(0).choice(len(lessons), (steps, _BATCH), p=chances)
        for step, batch in enumerate(batches):
            gradients = ranker.gradients([lessons[number] for number in batch])
            for gradient, array, anchor in zip(gradients[:-1], ranker.weights, anchors, strict=False):
                gradient += decay * (array - anchor)
            optimizer.step(gradients, rate * (1 - step / steps))
        return ranker

    def gradients(self, lessons: Sequence[Lesson]) -> list[Floats]:
        """Of the mean cross-entropy, with one softmax over each lesson's candidates. Its inputs must be theirs."""
        inputs = (np.concatenate([lesson.inputs.table for lesson in lessons]) - self.center) / self.spread
        sizes = np.array([len(lesson.inputs.table) for lesson in lessons])
        hidden, scores = self._forward(inputs)
        errors, none_errors = self._softmax(scores, sizes)
        for number, (start, lesson) in enumerate(zip(np.cumsum(sizes) - sizes, lessons, strict=True)):
            if lesson.answer is None:
                none_errors[number] -= 1
            else:
                errors[start + lesson.answer] -= 1
        errors /= len(lessons)
        hidden_errors = np.outer(errors, self.weights[2]) * (hidden > 0)
        return [
            inputs.T @ hidden_errors,
            hidden_errors.sum(0),
            hidden.T @ errors,
            inputs.T @ errors,
            none_errors.mean(keepdims=True),
        ]

    @cached_property
    def _arrangements(self) -> dict[tuple[str, ...], "Ranker"]:
        return {}

    def _forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        to_hidden, hidden_bias, to_score, direct, _ = self.weights
        hidden = inputs @ to_hidden
        hidden += hidden_bias
        np.maximum(hidden, 0, out=hidden)
        return hidden, hidden @ to_score + inputs @ direct

    def _softmax(self, scores: Floats, sizes: Ints) -> tuple[Floats, Floats]:
        starts = np.cumsum(sizes) - sizes
        highest = np.maximum(np.maximum.reduceat(scores, starts), self.weights[-1])
        odds, none = np.exp(scores - highest.repeat(sizes)), np.exp(self.weights[-1] - highest)
        totals = np.add.reduceat(odds, starts) + none
        return odds / totals.repeat(sizes), none / totals


@dataclass(frozen=True)
class Networks:
    ranker: Ranker
    """If the message is filed, where?"""
    judge: Ranker
    """Would the user file it there? It has one candidate, the ranker's first."""
