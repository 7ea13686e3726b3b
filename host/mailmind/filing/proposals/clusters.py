"""Finds messages that are alike. A cluster is an array of their row numbers."""

from collections.abc import Sequence

import numpy as np
import scipy  # it loads its parts when they are first used, which most runs never do

from mailmind.arrays import Floats, Ints
from mailmind.filing.proposals.likeness import Vectors

# Comparing all pairs takes time by their square. A cluster worth a folder has several messages in such a sample.
_SAMPLE = 2000
# Clusters are joined while their messages are this alike on average. From 0.05 to 0.08 do about equally well.
_JOINED_FROM = 0.06
# A message stays out unless it is this like a cluster, and this many times more than like any other.
_LEAST_LIKENESS, _LEAD = 0.04, 1.15
# A tight cluster takes no message that is far less like it than its own are.
_SHARE_OF_USUAL = 0.12
_ROUNDS = 2


def find_clusters(vectors: Vectors, count: int, likeness: float = _JOINED_FROM) -> list[Ints]:
    """Average linkage on a sample gives the seeds, and each message then goes to the one that it is clearly like."""
    if vectors.shape[0] < 2:
        return []
    sample = np.unique(np.linspace(0, vectors.shape[0] - 1, _SAMPLE).astype(int))
    sampled = vectors[sample]
    distances = (1 - (sampled @ sampled.T).toarray()).clip(0)
    tree = scipy.cluster.hierarchy.linkage(distances[np.triu_indices(len(sample), 1)], "average")
    labels = scipy.cluster.hierarchy.fcluster(tree, 1 - likeness, "distance")
    seeds = [sample[labels == label] for label in np.flatnonzero(np.bincount(labels) > 1)]
    clusters = [seeds[position] for position in np.argsort(-worth(vectors, seeds), kind="stable")[:count]]
    for _ in range(_ROUNDS):
        clusters = _gathered(vectors, clusters)
    return clusters


def worth(vectors: Vectors, clusters: Sequence[Ints]) -> Floats:
    """A tight cluster is worth more than a loose one of its size, because more of it belongs together."""
    sizes, sums = np.array(list(map(len, clusters)), int), _sums(vectors, clusters)
    of_all_pairs = _squares(sums) - _membership(vectors, clusters) @ _squares(vectors)
    mean_likeness = of_all_pairs.clip(0) / np.maximum(sizes * (sizes - 1), 1)
    worths: Floats = sizes * mean_likeness**0.4
    return worths


def _gathered(vectors: Vectors, clusters: Sequence[Ints]) -> list[Ints]:
    if not clusters:
        return []
    # A row for each message, and a column for each cluster. A message is not compared with itself.
    is_member = _membership(vectors, clusters).T.toarray()
    totals = (vectors @ _sums(vectors, clusters).T).toarray() - is_member * _squares(vectors)[:, None]
    likeness = totals / np.maximum(is_member.sum(axis=0) - is_member, 1)
    best_last = np.sort(np.pad(likeness, ((0, 0), (1, 0))), axis=1)
    is_clear = best_last[:, -1] >= np.maximum(_LEAST_LIKENESS, _LEAD * best_last[:, -2])
    nearest = likeness.argmax(axis=1)
    usual = (likeness * is_member).sum(axis=0) / is_member.sum(axis=0)
    labels = np.where(is_clear & (best_last[:, -1] >= _SHARE_OF_USUAL * usual[nearest]), nearest, -1)
    return [rows for label in range(len(clusters)) if len(rows := np.flatnonzero(labels == label)) > 1]


def _squares(vectors: Vectors) -> Floats:
    """Each row's product with itself."""
    squares: Floats = vectors.multiply(vectors).sum(axis=1)
    return squares


def _sums(vectors: Vectors, clusters: Sequence[Ints]) -> Vectors:
    return _membership(vectors, clusters) @ vectors


def _membership(vectors: Vectors, clusters: Sequence[Ints]) -> Vectors:
    """A row for each cluster, with a 1 for each of its messages."""
    members, starts = np.concatenate([np.zeros(0, int), *clusters]), np.cumsum([0, *map(len, clusters)])
    return scipy.sparse.csr_array(
        (np.ones(len(members), np.float32), members, starts), (len(clusters), vectors.shape[0])
    )
