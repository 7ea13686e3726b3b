"""Predicts a label from one address. Each part feeds its own group of hidden units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mailmind.arrays import Floats, Ints
from mailmind.ranking.adam import Adam
from mailmind.ranking.network.design import Design
from mailmind.ranking.network.encoding import Encoding
from mailmind.ranking.network.graph import Graph
from mailmind.ranking.network.subnets import extract_subnets

# Hidden units for user, host, domain and country. The sizes are a guess, by how much each part varies.
_GROUPS = (32, 8, 20, 4)
_SECOND_LAYER = 32

_BATCH, _RATE = 64, 0.05
_PAPER_RATE, _PAPER_REPEATS, _PAPER_ROUNDS = 0.06, 5, 6
# The paper's largest training set. At one example a step, more would take minutes.
_PAPER_EXAMPLES = 500


@dataclass(frozen=True)
class Example:
    address: str
    label: int


@dataclass(frozen=True)
class AddressNetwork:
    design: Design
    encoding: Encoding
    graph: Graph
    outputs: dict[int, int]
    """The output unit of each label."""

    @classmethod
    def untrained(cls, design: Design, seed: int = 0) -> "AddressNetwork":
        encoding = Encoding.empty(design.encoding)
        inputs, first, second = sum(encoding.widths), sum(_GROUPS), _SECOND_LAYER * design.two_layers
        parts = range(len(_GROUPS))
        connected = np.zeros((inputs + first + second, first + second), bool)
        connected[:inputs, :first] = np.equal.outer(np.repeat(parts, encoding.widths), np.repeat(parts, _GROUPS))
        connected[inputs : inputs + first, first:] = True
        weights = np.random.default_rng(seed).normal(size=connected.shape) * connected
        weights[inputs:] *= 0.4
        graph = Graph(inputs, connected, weights.astype(np.float32), np.zeros(first + second, np.float32))
        return cls(design, encoding, graph, {})

    def predict(self, addresses: Sequence[str], label_count: int) -> Floats:
        """A row for each address, with the output for each label id, and 0 for a label that has none."""
        by_label = np.zeros((len(addresses), label_count + 1))
        labels = np.array(list(self.outputs), int).clip(max=label_count)
        by_label[:, labels] = self.graph.predict(self.encoding.encode(addresses))
        return by_label[:, :-1]

    def fitted(self, examples: Sequence[Example]) -> "AddressNetwork":
        """The design's whole course of training. Examples come oldest first."""
        network = self.trained(examples)
        return network.contracted(examples).trained(examples) if self.design.subnets and examples else network

    def contracted(self, examples: Sequence[Example]) -> "AddressNetwork":
        inputs = self.encoding.encode([example.address for example in examples[-_PAPER_EXAMPLES:]])
        return replace(self, graph=extract_subnets(self.graph, inputs))

    def trained(self, examples: Sequence[Example], steps: int | None = None) -> "AddressNetwork":
        """A copy, with an output added for each new label. With `steps`, it is trained only that briefly."""
        by_the_paper = self.design.paper_schedule and steps is None
        examples = examples[-_PAPER_EXAMPLES:] if by_the_paper else examples
        if not examples:
            return self
        addresses = [example.address for example in examples]
        outputs = dict(self.outputs)
        answers = np.array([outputs.setdefault(example.label, len(outputs)) for example in examples])
        encoding = self.encoding.using(addresses)
        graph = self.graph.grown(len(outputs) - len(self.outputs))
        if by_the_paper:
            _train_by_the_paper(
                graph, encoding.encode(addresses), answers, _PAPER_ROUNDS * (1 + self.design.two_layers)
            )
        else:
            _train_in_batches(graph, encoding.encode(addresses), answers, steps or 80 + len(examples) // 10)
        return AddressNetwork(self.design, encoding, graph, outputs)


def _train_in_batches(graph: Graph, inputs: Floats, answers: Ints, steps: int) -> None:
    optimizer = Adam(graph.parameters())
    for step, batch in enumerate(np.random.default_rng(0).integers(len(answers), size=(steps, _BATCH))):
        gradients = graph.gradients(inputs[batch], _targets(graph, answers[batch]), squared_error=False)
        optimizer.step(gradients, _RATE * (1 - step / steps))


def _train_by_the_paper(graph: Graph, inputs: Floats, answers: Ints, rounds: int) -> None:
    """Plain gradient descent on the squared error, with each example several times in a row."""
    parameters = graph.parameters()
    for example in np.tile(np.repeat(np.arange(len(answers)), _PAPER_REPEATS), rounds):
        one = slice(example, example + 1)
        gradients = graph.gradients(inputs[one], _targets(graph, answers[one]), squared_error=True)
        for array, gradient in zip(parameters, gradients, strict=True):
            array -= _PAPER_RATE * gradient


def _targets(graph: Graph, answers: Ints) -> Floats:
    return np.equal.outer(answers, np.arange(graph.outputs)).astype(np.float32)
