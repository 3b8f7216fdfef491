"""The exercises of lesson 08."""

from typing import Any

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.core.scaling import standardize
from unsupervised.exercises.exercise import Exercise, Mistake, same
from unsupervised.factor.axes import count_axes
from unsupervised.factor.pca import PCA

# Both lie far from the origin, so that forgetting the mean cannot go unnoticed.
FLAT = np.array([[10.0, 20], [12, 21], [17, 25], [19, 22], [14, 27]])
DEEP = np.array([[50.0, 1, 9, 2], [51, 0, 0, 3], [55, 6, 8, 1], [56, 5, 1, 0], [52, 2, 7, 7], [53, 3, 2, 4]])

UNCENTRED = "You measured from the origin. Subtract each column's mean first."
ONE_MEAN = "You subtracted one mean for the whole table. Each column has its own: use axis=0."


def _centered(X: Points) -> Points:
    return X - X.mean(axis=0)


def kept_and_lost(X: Points, u: Vector) -> tuple[float, float]:
    return _split(_centered(X), u)


def _split(C: Points, u: Vector) -> tuple[float, float]:
    return float(((C @ u) ** 2).sum()), float((_errors(C, u) ** 2).sum())


def _errors(C: Points, u: Vector) -> Points:
    return C - np.outer(C @ u, u)


KEPT_AND_LOST = Exercise(
    "kept_and_lost",
    kept_and_lost,
    [(FLAT, np.array([0.6, 0.8])), (DEEP, np.array([0.5, -0.5, 0.5, 0.5]))],
    [
        Mistake(UNCENTRED, _split),
        Mistake(ONE_MEAN, lambda X, u: _split(X - X.mean(), u)),
        Mistake(
            "The two numbers are right, but swapped. Kept comes first.",
            lambda X, u: kept_and_lost(X, u)[::-1],
        ),
        Mistake(
            "You took a mean where we need a sum over the points.",
            sign=lambda got, X, u: same(got[0] * len(X), kept_and_lost(X, u)[0]),
        ),
        Mistake(
            "Kept is right, but for lost you added up the lengths of the errors. Add their squares.",
            lambda X, u: (kept_and_lost(X, u)[0], np.linalg.norm(_errors(_centered(X), u), axis=1).sum()),
        ),
        Mistake(
            "You added the scores before squaring, and they cancel. Square each one first.",
            sign=lambda got, X, u: same(got[0], 0),
        ),
    ],
    "Try any direction: the two always add up to the same total.",
)


def top_axes(X: Points, q: int) -> Matrix:
    return PCA(q).fit(X).components_


def _right_vectors(table: Matrix) -> Matrix:
    return np.linalg.svd(table, full_matrices=False)[2]


def _same_lines(got: Any, axes: Matrix) -> bool:
    """Return whether the rows agree, but for their signs."""
    return np.shape(got) == axes.shape and same(got * np.sign(np.vecdot(got, axes))[:, None], axes)


def _same_entries(got: Any, X: Points, q: int) -> bool:
    """Return whether these are rows or columns of the matrix of axes, but not the first q rows."""
    sizes = np.abs(_right_vectors(_centered(X)))
    return any(
        same(np.abs(got), part) for part in (sizes[:q].T, sizes[:, :q], sizes.T[:q], sizes[::-1].T[:q])
    )


TOP_AXES = Exercise(
    "top_axes",
    top_axes,
    [(DEEP[:, :3], 2), (DEEP, 3), (FLAT, 1), (DEEP.T + DEEP[:, 1], 2)],
    [
        Mistake(UNCENTRED, sign=lambda got, X, q: _same_lines(got, _right_vectors(X)[:q])),
        Mistake(ONE_MEAN, sign=lambda got, X, q: _same_lines(got, _right_vectors(X - X.mean())[:q])),
        Mistake(
            "Those are the axes of least variance. eigh puts the smallest first, and svd the largest.",
            sign=lambda got, X, q: _same_lines(got, _right_vectors(_centered(X))[::-1][:q]),
        ),
        Mistake(
            "The right axes, in reverse. Put the one of most variance first.",
            sign=lambda got, X, q: _same_lines(got, top_axes(X, q)[::-1]),
        ),
        Mistake(
            "Rows and columns are mixed up. We want one axis a row: svd gives them so, but eigh gives columns.",
            sign=_same_entries,
        ),
        Mistake(
            "You standardised the columns, which changes the axes. Here, only centre them.",
            sign=lambda got, X, q: _same_lines(got, top_axes(standardize(X), q)),
        ),
    ],
    "You have written PCA.",
    accepts=lambda got, X, q: _same_lines(got, top_axes(X, q)),
)


def rebuild_from_axes(X: Points, mean: Vector, axes: Matrix) -> Points:
    return mean + (X - mean) @ axes.T @ axes


REBUILD_FROM_AXES = Exercise(
    "rebuild_from_axes",
    rebuild_from_axes,
    [
        (FLAT[:3], np.array([14.0, 23]), np.array([[0.6, 0.8]])),
        (
            DEEP,
            np.array([52.0, 3, 4, 3]),
            np.array([[0.5, -0.5, 0.5, 0.5], [0.6, 0.6, 0, 0] / np.sqrt(0.72)]),
        ),
    ],
    [
        Mistake("Those are the scores. Now turn them back into points.", lambda X, m, V: (X - m) @ V.T),
        Mistake("Your points are still centred. Add the mean back.", lambda X, m, V: (X - m) @ V.T @ V),
        Mistake("Subtract the mean before you take the scores.", lambda X, m, V: m + X @ V.T @ V),
        Mistake(
            "You projected onto a flat through the origin. Ours passes through the mean.",
            lambda X, m, V: X @ V.T @ V,
        ),
        Mistake(
            "You used the mean of these rows. They may be new ones, so use the mean that you were given.",
            sign=lambda got, X, m, V: any(
                same(got, back + _centered(X) @ V.T @ V) for back in (m, X.mean(axis=0))
            ),
        ),
    ],
    "That is transform followed by inverse_transform.",
)


def components_needed(singular_values: Vector, share: float) -> int:
    return count_axes(share, singular_values**2)


COMPONENTS_NEEDED = Exercise(
    "components_needed",
    components_needed,
    [
        (np.array([6.0, 5, 3, 2, 1, 1, 1, 1]), 0.85),
        (np.array([9.0, 1, 1]), 0.5),
        (np.array([2.0, 1, 1, 1, 1]), 0.75),  # exactly enough
        (np.array([0.3, 0.2, 0.1]), 0.99),
    ],
    [
        Mistake(
            "Variance goes with the square of a singular value. Square them first.",
            lambda s, share: count_axes(share, s),
        ),
        Mistake(
            "One too few. Positions count from 0, and you need the component that crosses the line as well.",
            lambda s, share: components_needed(s, share) - 1,
        ),
        Mistake(
            "Reaching the share exactly is enough. Compare with >=, not >.",
            lambda s, share: components_needed(s, share + 1e-9),
        ),
        Mistake(
            "You compared sums of squares with a share. Divide them by their total first.",
            lambda s, share: np.argmax(np.cumsum(s**2) >= share) + 1,
        ),
    ],
    "PCA(0.9) makes the same count for a share of 90%.",
)


def whitened_scores(X: Points) -> Matrix:
    return PCA(whiten=True).fit_transform(X)


def _scaled_by(got: Any, X: Points, spreads: Any) -> bool:
    """Return whether these are the principal scores, with those standard deviations."""
    return _same_lines(np.transpose(got), (whitened_scores(X) * spreads).T)


def _spreads(X: Points) -> Vector:
    return np.sqrt(PCA().fit(X).explained_variance_)


WHITENED_SCORES = Exercise(
    "whitened_scores",
    whitened_scores,
    [(FLAT,), (DEEP,)],
    [
        Mistake(
            "Those are the plain scores. Divide each column by its standard deviation.",
            sign=lambda got, X: _scaled_by(got, X, _spreads(X)),
        ),
        Mistake(
            "You divided by the variances. Divide by their roots.",
            sign=lambda got, X: any(_scaled_by(got, X, c / _spreads(X)) for c in (1, len(X) / (len(X) - 1))),
        ),
        Mistake(
            "Each column has length 1, so its variance is only 1 / (n - 1). Scale them all up.",
            sign=lambda got, X: _scaled_by(got, X, (len(X) - 1) ** -0.5),
        ),
        Mistake(
            "You divided by the spreads of the original columns. Each score has a spread of its own.",
            sign=lambda got, X: any(_scaled_by(got, X, _spreads(X) / X.std(axis=0, ddof=k)) for k in (0, 1)),
        ),
        Mistake(
            "That is standardising, which leaves the columns correlated. Turn to the principal axes first.",
            sign=lambda got, X: same(standardize(got), standardize(X)),
        ),
        Mistake(
            UNCENTRED, sign=lambda got, X: np.shape(got) == X.shape and not same(np.sum(got, 0), 0 * X[0])
        ),
    ],
    "The cloud is now round: variance 1 in every direction.",
    accepts=lambda got, X: any(_scaled_by(got, X, c) for c in (1, (len(X) / (len(X) - 1)) ** 0.5)),
)

EXERCISES = [KEPT_AND_LOST, TOP_AXES, REBUILD_FROM_AXES, COMPONENTS_NEEDED, WHITENED_SCORES]
