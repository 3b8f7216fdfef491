"""The order of merging: two clusters that are each other's nearest may merge at once, whatever their height.

In our four linkages the union of A and B is never nearer to C than the nearer of A and B was. So no other
merge can come between such a pair, and sorting by height afterwards gives the tree of "closest pair first".
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from unsupervised.core.arrays import Rows, Vector


class Clusters(Protocol):
    """Clusters that can be searched and merged. Each goes by the number of one of its points."""

    def nearest(self, names: Rows) -> tuple[Rows, Vector]:
        """Return the nearest other cluster to each of these, and the distance."""

    def merge(self, a: Rows, b: Rows) -> None:
        """Let each cluster a[i] take in b[i]."""


class Merges(NamedTuple):
    """Each cluster a[i] took in b[i] at heights[i]."""

    a: Rows
    b: Rows
    heights: Vector


def rounds(clusters: Clusters, names: Rows) -> Iterator[Merges]:
    """Merge all mutual pairs, round after round, until one cluster is left.

    Some data give one pair a round, or spoil everyone's neighbour with each merge. So searches are paid for
    with merges, and `chain` takes over when the credit runs out. That keeps the time quadratic.
    """
    n = names.max() + 1
    neighbors, gaps = np.zeros(n, np.intp), np.zeros(n)
    stale, credit = names, 3 * len(names) + 500
    while len(names) > 1 and credit > 0:
        neighbors[stale], gaps[stale] = clusters.nearest(stale)
        a = names[gaps[names] <= gaps[neighbors[names]]]  # nothing is nearer to a's neighbour than a is
        a = a[_disjoint(a, neighbors[a], n)]
        b = neighbors[a]
        clusters.merge(a, b)
        yield Merges(a, b, gaps[a])
        credit += 10 * len(a) - len(stale) - 20
        merged = np.zeros(n, bool)
        merged[b] = True
        names = names[~merged[names]]
        merged[a] = True
        stale = names[merged[neighbors[names]]]  # all others keep their neighbours
    yield from chain(clusters, names)


def chain(clusters: Clusters, names: Rows) -> Iterator[Merges]:
    """Walk from neighbour to nearest neighbour until two are mutual, merge them, and go on from there.

    A cluster stays on the path until it merges, so there are at most three searches for each merge.
    """
    path = {int(names[0]): np.inf}  # each cluster, and the length of the step that reached it
    for _ in range(len(names) - 1):
        while True:
            tip = next(reversed(path))
            (neighbor,), (gap,) = clusters.nearest(np.array([tip]))
            if gap >= path[tip] or neighbor in path:  # the step back is as short as any
                break
            path[int(neighbor)] = gap
        (b, height), (a, _) = path.popitem(), path.popitem()
        merges = Merges(np.array([a]), np.array([b]), np.array([height]))
        clusters.merge(merges.a, merges.b)
        yield merges
        path = path or {a: np.inf}


def _disjoint(a: Rows, b: Rows, n: int) -> Rows:
    """Choose pairs that share no cluster. Scrambled ranks let many through even along a row of ties."""
    ranks, best = a * 0.6180339887498949 % 1, np.ones(n)
    np.minimum.at(best, a, ranks)
    np.minimum.at(best, b, ranks)
    return np.flatnonzero((best[a] == ranks) & (best[b] == ranks))
