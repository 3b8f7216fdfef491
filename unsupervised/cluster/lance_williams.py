"""One formula that keeps a table of distances between clusters up to date when two of them merge."""

import numpy as np

from unsupervised.core.arrays import Vector

Amount = float | Vector  # one number, or one for each of several merges that are made at once


def lance_williams(
    method: str, to_a: Vector, to_b: Vector, between: Amount, n_a: Amount, n_b: Amount, sizes: Vector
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
