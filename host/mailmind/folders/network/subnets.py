"""Hierarchical subnet extraction: a group of strongly connected hidden units becomes one unit."""

from graphlib import TopologicalSorter

import numpy as np

from mailmind.arrays import Flags, Floats
from mailmind.folders.network.graph import Graph


def extract_subnets(graph: Graph, smallest: int = 2, largest: int = 4, strong_share: float = 0.1) -> Graph:
    """Try to grow a subnet from each hidden unit.

    The sizes are the paper's. It gives no threshold, so the largest tenth of the weights between
    hidden units count as strong.
    """
    between = np.s_[graph.inputs :, : graph.hidden]
    weights = np.abs(graph.weights[between][graph.connected[between]])
    if not len(weights):
        return graph
    threshold = float(np.quantile(weights, 1 - strong_share))
    # Subnets of earlier rounds may be members. Those of this round are left alone.
    free = [True] * graph.hidden
    untried = list(free)
    while any(untried):
        seed = untried.index(True)
        untried[seed] = False
        members = _grow(graph, seed, free, threshold, largest)
        if len(members) >= smallest:
            graph, origins = contract(graph, members)
            free = [origin != seed and free[origin] for origin in origins]
            untried = [untried[origin] for origin in origins]
    return graph


def _grow(graph: Graph, seed: int, free: list[bool], threshold: float, largest: int) -> list[int]:
    strength = np.abs(graph.weights[graph.inputs :, : graph.hidden]) * free
    members = [seed]
    while len(members) < largest:
        strength[:, members] = 0
        reach = strength[members].max(axis=0)
        if reach.max() <= threshold:
            break
        members.append(int(reach.argmax()))
    return sorted(members)


def contract(graph: Graph, members: list[int]) -> tuple[Graph, list[int]]:
    """Replace the members, in ascending order, by one unit in place of the first.

    Also returns the former number of each hidden unit.
    """
    seed, rows = members[0], [graph.inputs + member for member in members]
    subnet = _subnet(graph, members)
    connected, weights, biases = graph.connected.copy(), graph.weights.copy(), graph.biases.copy()
    connected[np.ix_(rows, members)] = False
    weights *= connected
    weights[rows[0]], connected[rows[0]] = _average(weights[rows], connected[rows])
    weights[:, seed], connected[:, seed] = _average(weights[:, members].T, connected[:, members].T)
    connected[rows[1:]] = connected[:, members[1:]] = False
    biases[seed] = 0  # the subnet has the seed's bias inside

    # A unit that the subnet feeds, however indirectly, must not feed it back.
    between = connected[graph.inputs :, : graph.hidden]
    downstream = between[seed].copy()
    for unit in range(graph.hidden):
        if downstream[unit] and unit != seed:
            downstream |= between[unit]
    between[downstream, seed] = False

    kept = [unit for unit in range(graph.hidden) if unit not in members[1:]]
    order = list(TopologicalSorter({u: np.flatnonzero(between[:, u]).tolist() for u in kept}).static_order())
    columns = [*order, *range(graph.hidden, len(biases))]
    cells = np.ix_([*range(graph.inputs), *(graph.inputs + unit for unit in order)], columns)
    subnets = graph.subnets | {seed: subnet}
    renumbered = {number: subnets[unit] for number, unit in enumerate(order) if unit in subnets}
    return Graph(graph.inputs, connected[cells], (weights * connected)[cells], biases[columns], renumbered), order


def _subnet(graph: Graph, members: list[int]) -> Graph:
    """The members with their connections to each other. The first takes the input, and all feed one output."""
    rows, size = [graph.inputs + member for member in members], len(members)
    leaving = graph.connected[rows].copy()
    leaving[:, members] = False
    connected, weights = (
        np.zeros((1 + size, size + 1), bool),
        np.zeros((1 + size, size + 1), graph.weights.dtype),
    )
    connected[0, 0], weights[0, 0] = True, 1
    inner = np.ix_(rows, members)
    connected[1:, :size], weights[1:, :size] = graph.connected[inner], graph.weights[inner]
    weights[1:, size], connected[1:, size] = _average((graph.weights[rows] * leaving).T, leaving.T)
    nested = {number: graph.subnets[unit] for number, unit in enumerate(members) if unit in graph.subnets}
    return Graph(1, connected, weights, np.pad(graph.biases[members], (0, 1)), nested)


def _average(weights: Floats, connected: Flags) -> tuple[Floats, Flags]:
    """Over the first axis, counting only connections that exist."""
    counts = connected.sum(axis=0)
    return weights.sum(axis=0) / counts.clip(min=1), counts > 0
