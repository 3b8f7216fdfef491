"""The exercises of lesson 10."""

from typing import Any

import numpy as np

from unsupervised.core.arrays import Matrix, Rows, Vector
from unsupervised.exercises.exercise import Exercise, Mistake

# A rating of 0 is a real one, so that 0 cannot pass for the mark of a hole.
TABLE = np.array([[5, np.nan, 1], [4, 2, np.nan]])
WIDE = np.array([[0, np.nan, 4, np.nan], [-1, np.nan, np.nan, 2], [3, np.nan, 5, np.nan]])

AS_ZERO = "You counted the holes as ratings of 0. Nobody gave those ratings: leave the cells out."
SPREADS = "Your answer holds NaN. Arithmetic with a hole gives NaN, so pick out the known cells first: ~np.isnan(...)."
DROPS_ZERO = "You left out ratings of 0 or less. They are real ratings. Only NaN marks a hole."


def _has_nan(value: Any, *_: object) -> bool:
    return bool(np.isnan(value).any())


def observed_rmse(X: Matrix, guess: Matrix) -> float:
    return float(np.sqrt(np.nanmean((X - guess) ** 2)))


OBSERVED_RMSE = Exercise(
    "observed_rmse",
    observed_rmse,
    [(TABLE, np.array([[4.0, 3, 4], [2, 2, 5]])), (WIDE, np.arange(12.0).reshape(3, 4) / 2 + 1)],
    [
        Mistake(AS_ZERO, lambda X, g: observed_rmse(np.nan_to_num(X), g)),
        Mistake(SPREADS, sign=_has_nan),
        Mistake(
            "You divided by the number of all cells. Divide by the number of known ones.",
            lambda X, g: np.sqrt(np.nansum((X - g) ** 2) / X.size),
        ),
        Mistake("That is the mean square. Take its root.", lambda X, g: observed_rmse(X, g) ** 2),
        Mistake(
            "You added the squares up. Take their mean before the root.",
            lambda X, g: np.sqrt(np.nansum((X - g) ** 2)),
        ),
        Mistake(
            "That is the mean absolute error. Square, then average, and take the root last.",
            lambda X, g: np.nanmean(np.abs(X - g)),
        ),
        Mistake(DROPS_ZERO, lambda X, g: observed_rmse(np.where(X > 0, X, np.nan), g)),
    ],
    "Whatever the guess says in a hole, your score does not move.",
)


def fold_in(ratings: Vector, V: Matrix, alpha: float) -> Vector:
    known = ~np.isnan(ratings)
    return _ridge(V[known], ratings[known], alpha * np.eye(V.shape[1]))


def _ridge(F: Matrix, y: Vector, penalty: Matrix | float) -> Vector:
    return np.asarray(np.linalg.solve(F.T @ F + penalty, F.T @ y), float)


FILMS = np.array([[1.0, 0], [1, 2], [0, 1], [2, 1]])

FOLD_IN = Exercise(
    "fold_in",
    fold_in,
    [
        (np.array([4, np.nan, 1, 5]), FILMS, 2.0),
        (np.array([0, -2, np.nan, 3, 1]), np.c_[np.r_[FILMS, [[1, -1]]], [1, 0, 2, 0, 3]], 0.5),
        (np.full(4, np.nan), FILMS, 3.0),
    ],
    [
        Mistake(AS_ZERO, lambda r, V, a: fold_in(np.nan_to_num(r), V, a)),
        Mistake(SPREADS, sign=_has_nan),
        Mistake("You left out the penalty. Add alpha to the diagonal.", lambda r, V, a: fold_in(r, V, 0)),
        Mistake(
            "You added alpha to every entry of the matrix. It belongs on the diagonal only: use np.eye.",
            lambda r, V, a: _ridge(V[~np.isnan(r)], r[~np.isnan(r)], a),
        ),
        Mistake("You subtracted the penalty. Add it.", lambda r, V, a: fold_in(r, V, -a)),
        Mistake(DROPS_ZERO, lambda r, V, a: fold_in(np.where(r > 0, r, np.nan), V, a)),
    ],
    "That is half of the algorithm, and the other half is the same.",
)


def film_biases(X: Matrix, alpha: float) -> Vector:
    return _shrunk(X - np.nanmean(X), alpha)


def _shrunk(X: Matrix, alpha: float) -> Vector:
    with np.errstate(invalid="ignore"):
        return np.nansum(X, axis=0) / ((~np.isnan(X)).sum(axis=0) + alpha)


FILM_BIASES = Exercise(
    "film_biases",
    film_biases,
    [(TABLE, 2.0), (WIDE, 0.5)],
    [
        Mistake(AS_ZERO, lambda X, a: film_biases(np.nan_to_num(X), a)),
        Mistake(SPREADS, sign=_has_nan),
        Mistake("Those are plain averages. Add alpha to each film's count.", lambda X, a: film_biases(X, 0)),
        Mistake("Subtract the mean of all the ratings first. A bias is a difference from it.", _shrunk),
        Mistake(
            "You counted every viewer. Count only those who rated the film.",
            lambda X, a: np.nansum(X - np.nanmean(X), axis=0) / (len(X) + a),
        ),
        Mistake("Those are the viewers' biases. Films are columns.", lambda X, a: film_biases(X.T, a)),
        Mistake(DROPS_ZERO, lambda X, a: film_biases(np.where(X > 0, X, np.nan), a)),
    ],
    "A film now has to earn its reputation.",
)


def best_unseen(ratings: Vector, estimates: Vector, n: int) -> Rows:
    unseen = np.flatnonzero(np.isnan(ratings))
    return unseen[np.argsort(-estimates[unseen])[:n]]


BEST_UNSEEN = Exercise(
    "best_unseen",
    best_unseen,
    [
        (np.array([5, np.nan, np.nan, 1, np.nan]), np.array([4.8, 2.5, 4.1, 1.2, 3.3]), 2),
        (np.array([np.nan, 0, np.nan, 2, np.nan, np.nan]), np.array([-0.5, 0.9, -2, 1.5, 0.4, -1]), 3),
        (np.array([3, np.nan, 4]), np.array([3.1, 2.0, 3.9]), 2),
    ],
    [
        Mistake(
            "You recommended a film that the viewer has already rated.",
            sign=lambda films, r, e, n: (
                not np.isnan(r[films]).all() and list(films) != list(np.argsort(-e[np.isnan(r)])[:n])
            ),
        ),
        Mistake(
            "Those are places in the list of unseen films. Turn them back into the films' own numbers.",
            lambda r, e, n: np.argsort(-e[np.isnan(r)])[:n],
        ),
        Mistake(
            "Those are the worst films. argsort puts the lowest first.", lambda r, e, n: best_unseen(r, -e, n)
        ),
        Mistake(
            "Those are the right films, but the best should come first.",
            lambda r, e, n: best_unseen(r, e, n)[::-1],
        ),
        Mistake(
            "Those are the estimates. Return the films' numbers.", lambda r, e, n: e[best_unseen(r, e, n)]
        ),
    ],
    "You have built a recommender.",
)

EXERCISES = [OBSERVED_RMSE, FOLD_IN, FILM_BIASES, BEST_UNSEEN]
