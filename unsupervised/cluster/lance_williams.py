"""Merging on a table of distances, which one formula keeps up to date."""

from collections.abc import Iterator

import numpy as np

from unsupervised.core.arrays import Matrix, Vector


def lance_williams(
    method: str, to_a: Vector, to_b: Vector, between: float, n_a: float, n_b: float, sizes: Vector
) -> Vector:
    """Return the distance from every cluster to the union of A and B, without looking at a point.

    to_a, to_b: every cluster's distance to A and to B.    between: the distance from A to B.
    n_a, n_b, sizes: the number of points in A, in B and in every cluster.
    """
    if method == "single":
        return np.minimum(to_a, to_b)
    if method == "complete":
        return np.maximum(to_a, to_b)
    if method == "average":
        return (n_a * to_a + n_b * to_b) / (n_a + n_b)
    squares = (n_a + sizes) * to_a**2 + (n_b + sizes) * to_b**2 - sizes * between**2  # Ward
    return np.sqrt(squares / (n_a + n_b + sizes))


def chain(D: Matrix, method: str) -> Iterator[tuple[int, int, float]]:
    """Yield the merges, by following nearest neighbours until two are each other's. Spoils D."""
    sizes, path = np.ones(len(D)), [0]
    np.fill_diagonal(D, np.inf)
    for _ in range(len(D) - 1):
        while True:
            a = path[-1]
            b = int(D[a].argmin())
            if len(path) > 1 and D[a, path[-2]] <= D[a, b]:
                break
            path.append(b)
        a, b = path.pop(), path.pop()
        yield a, b, D[a, b]
        D[a] = D[:, a] = lance_williams(method, D[a], D[b], D[a, b], sizes[a], sizes[b], sizes)
        D[:, b] = D[a, a] = np.inf
        sizes[a] += sizes[b]
        path = path or [a]
