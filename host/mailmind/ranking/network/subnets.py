"""Hierarchical subnet extraction: a group of strongly connected hidden units becomes one unit."""

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.ranking.network.graph import Graph


def extract_subnets(
    graph: Graph, inputs: Floats, smallest: int = 2, largest: int = 4, strong_share: float = 0.1
) -> Graph:
    """Try to grow a subnet from each hidden unit. `inputs` are typical of what the network is asked.

    The sizes are the paper's. It gives no threshold, so the largest tenth of the weights between
    hidden units count as strong.
    """
    between = np.s_[graph.inputs :, : graph.hidden]
    weights = np.abs(graph.weights[between][graph.connected[between]])
    if not len(weights):
        return graph
    threshold = float(np.quantile(weights, 1 - strong_share))
    # Members come after their seed, so a contraction leaves the numbers up to the seed as they are.
    seed = 0
    while seed < graph.hidden:
        members = _grow(graph, seed, threshold, largest)
        if len(members) >= smallest:
            graph = contract(graph, members, inputs)
        seed += 1
    return graph


def _grow(graph: Graph, seed: int, threshold: float, largest: int) -> list[int]:
    """Follow the strongest connections that lead on from the seed."""
    strength = np.abs(graph.weights[graph.inputs :, : graph.hidden])
    members = [seed]
    while len(members) < largest:
        strength[:, members] = 0
        reach = strength[members].max(axis=0)
        if reach.max() <= threshold:
            break
        members.append(int(reach.argmax()))
    return sorted(members)


def contract(graph: Graph, members: list[int], inputs: Floats) -> Graph:
    """Replace the members, in ascending order, by one unit in the place of the first.

    Only the first keeps its inputs. As in the paper, what fed the others now bypasses the subnet. So
    every connection still leads to a later unit, and no cycle can form.
    """
    seed, rows = members[0], [graph.inputs + member for member in members]
    done = graph.forward(inputs)
    means, slopes = done.values.mean(axis=0)[: len(graph.weights)], done.slopes.mean(axis=0)
    mean_sums = means @ graph.weights + graph.biases

    connected, weights = graph.connected.copy(), graph.weights.copy()
    connected[np.ix_(rows, members)] = False
    weights *= connected
    subnet = _subnet(graph, members, _average(weights[rows].T, connected[rows].T), means, mean_sums)
    for member, row in zip(members[1:], rows[1:], strict=True):
        # The weight of a bypass is what the path through the member was worth, on average.
        weights += np.outer(weights[:, member] * slopes[member], weights[row])
        connected |= np.outer(connected[:, member], connected[row])
    weights[rows[0]], connected[rows[0]] = _average(weights[rows], connected[rows]), connected[rows].any(axis=0)

    columns = [column for column in range(len(graph.biases)) if column not in members[1:]]
    cells = np.ix_([row for row in range(len(weights)) if row not in rows[1:]], columns)
    subnets = {columns.index(unit): net for unit, net in (graph.subnets | {seed: subnet}).items() if unit in columns}
    contracted = Graph(graph.inputs, connected[cells], weights[cells], graph.biases[columns], subnets)
    _rebalance(contracted, inputs, mean_sums[columns])
    return contracted


def _subnet(graph: Graph, members: list[int], leaving: Floats, means: Floats, mean_sums: Floats) -> Graph:
    """The members with their connections to each other. The first takes the input, and all feed one output."""
    rows, size = [graph.inputs + member for member in members], len(members)
    weights = np.zeros((1 + size, size + 1), graph.weights.dtype)
    weights[0, 0], weights[1:, :size], weights[1:, size] = 1, graph.weights[np.ix_(rows, members)], leaving
    # A member's bias takes over the mean of the inputs that it loses.
    biases = (np.append(mean_sums[members], 0) - means[rows] @ weights[1:]).astype(weights.dtype)
    biases[0] = 0
    nested = {number: graph.subnets[unit] for number, unit in enumerate(members) if unit in graph.subnets}
    return Graph(1, weights != 0, weights, biases, nested)


def _rebalance(graph: Graph, inputs: Floats, wanted: Floats) -> None:
    """Shift the biases until each unit's mean input is as wanted. Otherwise units saturate, and stop learning."""
    for columns, rows in graph.stages:
        means = graph.forward(inputs).values.mean(axis=0)
        graph.biases[columns] = wanted[columns] - means[rows] @ graph.weights[rows, columns]


def _average(weights: Floats, connected: Flags) -> Floats:
    """Over the first axis, counting only connections that exist."""
    average: Floats = weights.sum(axis=0) / np.maximum(connected.sum(axis=0), 1)
    return average
