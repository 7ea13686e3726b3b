"""A network of sigmoid units on any connection structure without cycles, and backpropagation through it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mailmind.arrays import Flags, Floats

_UNLIKELY = -4.0  # the bias of a new output: most mail does not belong to any one label


class Stage(NamedTuple):
    """Units that do not feed each other, and so are computed together, with the rows that feed them."""

    columns: slice
    rows: slice


class Pass(NamedTuple):
    values: Floats
    """Of the inputs, the hidden units and the outputs."""
    slopes: Floats
    """Of each hidden unit and output, by its summed input."""


@dataclass(frozen=True)
class Graph:
    """An adjacency matrix. Rows are the inputs and then the hidden units; columns, hidden units and outputs.

    A hidden unit feeds only later ones. To change the structure, make a Graph with another `connected`.
    """

    inputs: int
    connected: Flags
    weights: Floats
    biases: Floats
    """The weights from the bias unit, which is always 1 and feeds every column."""
    subnets: dict[int, "Graph"] = field(default_factory=dict)
    """Hidden units that are frozen networks themselves, with one input and one output."""

    def __post_init__(self) -> None:
        if np.tril(self.connected[self.inputs :, : self.hidden]).any():
            raise ValueError("a hidden unit may feed only later ones")

    @property
    def hidden(self) -> int:
        return len(self.connected) - self.inputs

    @property
    def outputs(self) -> int:
        return len(self.biases) - self.hidden

    @cached_property
    def stages(self) -> list[Stage]:
        starts = [0] if self.hidden else []
        for unit in range(self.hidden):
            if self.connected[self.inputs + starts[-1] : self.inputs + unit, unit].any():
                starts.append(unit)
        bounds = [*starts, self.hidden, len(self.biases)]
        stages = []
        for columns in map(slice, bounds, bounds[1:]):
            rows = np.flatnonzero(self.connected[:, columns].any(axis=1)).tolist() or [0]
            stages.append(Stage(columns, slice(rows[0], rows[-1] + 1)))
        return stages

    def parameters(self) -> list[Floats]:
        """Views of what training changes, in the order of `backward`'s gradients."""
        return [*(self.weights[rows, columns] for columns, rows in self.stages), self.biases]

    def grown(self, added: int) -> "Graph":
        """A copy to train, with more outputs. They are fed as the others are, or by the last hidden units."""
        feeding = np.asarray(self.connected[:, self.hidden :].any(axis=1))
        if not self.outputs:
            feeding[self.inputs :] = ~self.connected[self.inputs :].any(axis=1)
        connected = np.hstack([self.connected, np.repeat(feeding[:, None], added, axis=1)])
        return replace(
            self,
            connected=connected,
            weights=np.pad(self.weights, ((0, 0), (0, added))) * connected,
            biases=np.pad(self.biases, (0, added), constant_values=_UNLIKELY),
        )

    def forward(self, inputs: Floats) -> Pass:
        values = np.zeros((len(inputs), self.inputs + len(self.biases)), self.weights.dtype)
        values[:, : self.inputs] = inputs
        units, slopes = values[:, self.inputs :], np.empty((len(inputs), len(self.biases)), values.dtype)
        for columns, rows in self.stages:
            sums = values[:, rows] @ self.weights[rows, columns] + self.biases[columns]
            units[:, columns] = active = 1 / (1 + np.exp(-sums.clip(-30, 30)))
            slopes[:, columns] = active * (1 - active)
            for unit, subnet in self.subnets.items():
                if columns.start <= unit < columns.stop:
                    units[:, unit], slopes[:, unit] = subnet.as_unit(sums[:, unit - columns.start])
        return Pass(values, slopes)

    def predict(self, inputs: Floats) -> Floats:
        return self.forward(inputs).values[:, self.inputs + self.hidden :]

    def gradients(self, inputs: Floats, targets: Floats, squared_error: bool) -> list[Floats]:
        """Of the mean cross-entropy, or of half the squared error."""
        done = self.forward(inputs)
        errors = (done.values[:, self.inputs + self.hidden :] - targets) / len(inputs)
        deltas = self._backward(done, errors * done.slopes[:, self.hidden :] if squared_error else errors)
        by_stage = (
            done.values[:, rows].T @ deltas[:, columns] * self.connected[rows, columns] for columns, rows in self.stages
        )
        return [*by_stage, deltas.sum(axis=0)]

    def as_unit(self, sums: Floats) -> tuple[Floats, Floats]:
        """A subnet's value and its exact slope, where the paper averages its members' slopes."""
        done = self.forward(sums[:, None])
        return done.values[:, -1], self._backward(done, done.slopes[:, -1:]) @ self.weights[0]

    def _backward(self, done: Pass, output_deltas: Floats) -> Floats:
        """The error's slope by each unit's summed input."""
        deltas = np.zeros_like(done.slopes)
        deltas[:, self.hidden :] = output_deltas
        for columns, _ in reversed(self.stages[:-1]):
            onward = self.weights[self.inputs :][columns, columns.stop :]
            deltas[:, columns] = deltas[:, columns.stop :] @ onward.T * done.slopes[:, columns]
        return deltas
