"""Names for the arrays that the package passes around, and how to walk through a big one."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.float64]  # (n, d): one point a row
Matrix: TypeAlias = NDArray[np.float64]
Vector: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[np.signedinteger[Any]]  # (n,): each point's cluster, from 0 to K - 1
Rows: TypeAlias = NDArray[np.signedinteger[Any]]  # row numbers
Seed: TypeAlias = int | np.random.Generator | None

BLOCK = 2**16  # this many numbers fit in the processor's cache


def sum_by_cluster(values: NDArray[np.floating[Any]], labels: Labels, n_clusters: int) -> Vector:
    """Return the sum of the values in each cluster: (n,) -> (K,)."""
    return np.asarray(np.bincount(labels, values, n_clusters), float)


def middle(X: Points) -> Vector:
    """Return a place to measure the points from: a sample's medians, which no stray row can drag away."""
    sample = np.sort(X[:: len(X) // 32 + 1], axis=0)
    return sample[len(sample) // 2]


def blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Cut `n_rows` rows, each needing `width` numbers of scratch space, into slices that stay in cache."""
    size = max(1, BLOCK // width)
    for start in range(0, n_rows, size):
        yield slice(start, start + size)
