"""Distances by subtraction, which is right at any offset. Work goes in blocks, so memory stays small."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from unsupervised.core.arrays import Labels, Matrix, Points, Vector, blocks

Length: TypeAlias = Callable[[Matrix], Vector]  # measures differences along their last axis


def squared(differences: Matrix) -> Vector:
    """Return squared Euclidean lengths."""
    return np.einsum("...j,...j->...", differences, differences)


def manhattan(differences: Matrix) -> Vector:
    """Return L1 lengths: the sums of absolute values."""
    return np.einsum("...j->...", np.abs(differences))


def distance_table(X: Points, centers: Points, length: Length = squared) -> Matrix:
    """Return the distance from every point to every centre: (n, K)."""
    table = np.empty((len(X), len(centers)))
    for rows in blocks(len(X), centers.size):
        table[rows] = length(X[rows, None] - centers)
    return table


def own_distances(X: Points, centers: Points, labels: Labels, length: Length = squared) -> Vector:
    """Return the distance from each point to the centre of its own cluster: (n,)."""
    distances = np.empty(len(X))
    for rows in blocks(*X.shape):
        distances[rows] = length(X[rows] - centers.take(labels[rows], axis=0))
    return distances


def two_nearest(X: Points, centers: Points, length: Length = squared) -> tuple[Labels, Matrix]:
    """Return each point's nearest centre (n,), and its distances to that and to the runner-up (2, n).

    A tie goes to the lower number. With one centre, the runner-up is infinitely far away.
    """
    labels, two = np.empty(len(X), np.intp), np.empty((2, len(X)))
    two[1] = np.inf
    for rows in blocks(len(X), centers.size):
        table = length(X[rows, None] - centers)
        labels[rows] = table.argmin(axis=1)
        table.sort()
        two[: len(centers), rows] = table[:, :2].T
    return labels, two
