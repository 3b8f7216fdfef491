"""Getting data ready for each of linkage's metrics, or saying why the metric does not apply."""

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Rows, blocks
from unsupervised.core.distances import squared


def directions(X: Points, metric: str) -> Points:
    """Return unit vectors u, for which the cosine or correlation distance is |u - v|^2 / 2.

    That equals 1 - u.v, but keeps its digits when the angle is small.
    """
    if metric == "correlation":
        X = X - X[:, :1]  # makes a constant row exactly 0
        X -= X.mean(axis=1, keepdims=True)
    sizes = np.abs(X).max(axis=1, keepdims=True)
    if not sizes.all():
        raise ValueError(
            f"Row {sizes.argmin()} of X is {'constant' if metric == 'correlation' else 'all zeros'}, so its "
            f"{metric} distance to other rows is undefined. Drop such rows, or use metric='euclidean'."
        )
    X = X / sizes  # so that no row's squares vanish
    return X / np.sqrt(squared(X))[:, None]


def fault_as_distances(D: Matrix) -> str | None:
    """Say why D is not a table of distances, or return None if it is one but for rounding."""
    if len(D) != D.shape[1]:
        return f"its shape is {D.shape}"
    slack = 1e-6 * D.max()
    i = np.abs(D.diagonal()).argmax()
    if abs(D[i, i]) > slack:
        return f"X[{i}, {i}] is {D[i, i]:g}, not 0"
    if D.min() < -slack:
        i, j = np.divmod(D.argmin(), len(D))
        return f"X[{i}, {j}] is negative"
    for rows in blocks(len(D), len(D) // 8 + 1):
        uneven = np.abs(D[rows, : rows.stop] - D[: rows.stop, rows].T) > slack
        if uneven.any():
            i, j = np.argwhere(uneven)[0] + [rows.start, 0]
            return f"X[{i}, {j}] is {D[i, j]:g} while X[{j}, {i}] is {D[j, i]:g}"
    return None


def symmetric_copy(D: Matrix) -> Matrix:
    """Return the mean of D and its transpose, with nothing below 0, and without a second big array."""
    result = np.empty(D.shape)
    for rows in blocks(len(D), len(D) // 8 + 1):
        part = np.maximum(D[rows, : rows.stop] + D[: rows.stop, rows].T, 0) / 2
        result[rows, : rows.stop], result[: rows.stop, rows] = part, part.T
    return result


def manhattan_table(X: Points) -> Matrix:
    """Return the L1 distances between all rows: (n, n)."""
    D, columns = np.empty((len(X), len(X))), X.T.copy()
    for rows in blocks(len(X), len(X)):
        part = np.zeros_like(D[rows, : rows.stop])
        for column in columns:
            differences = column[rows, None] - column[: rows.stop]
            part += np.abs(differences, out=differences)
        D[rows, : rows.stop], D[: rows.stop, rows] = part, part.T
    return D


def first_copies(X: Points) -> Rows:
    """Return for each row the number of the first row that equals it."""
    rows = np.ascontiguousarray(X + 0.0).view(f"V{X[0].nbytes}")[
        :, 0
    ]  # as bytes; adding 0.0 turns -0.0 into 0.0
    _, first, which = np.unique(rows, return_index=True, return_inverse=True)
    return first[which]
