"""The exercises of lesson 11."""

from typing import Any

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.core.scaling import standardize
from unsupervised.exercises.exercise import Exercise, Mistake, same
from unsupervised.factor.pca import PCA

TWO = np.array([[2.0, -1], [0, 3], [-4, 1], [1, 1], [7, 0]])
THREE = np.array([[1.0, 0, 5], [3, -2, 1], [0, 4, 1], [-6, 1, 2], [2, 2, -3], [1, 9, 0]])


def unmix(X: Points, A: Matrix) -> Points:
    return X @ np.linalg.inv(A).T


UNMIX = Exercise(
    "unmix",
    unmix,
    [(TWO, np.array([[2.0, 1], [3, 4]])), (THREE, np.array([[1.0, 2, 4], [3, 1, 2], [1, 5, 2]]))],
    [
        Mistake(
            "That undoes the transpose of A. Instants are rows here, so the mixing was X = S @ A.T.",
            lambda X, A: unmix(X, A.T),
        ),
        Mistake(
            "The formula s = inv(A) @ x is for one column x. Here instants are rows, so multiply X on the right.",
            lambda X, A: np.linalg.inv(A) @ X,
        ),
        Mistake("That mixes the signals a second time. Undo A instead.", lambda X, A: X @ A.T),
        Mistake("A transpose undoes only a rotation. This A needs its inverse.", lambda X, A: X @ A),
        Mistake(
            "1 / A and A ** -1 divide entry by entry. The inverse of a matrix is np.linalg.inv(A).",
            sign=lambda got, X, A: same(got, X @ (1 / A)) or same(got, X @ (1 / A).T),
        ),
        Mistake("The values are right, but each source should be a column.", lambda X, A: unmix(X, A).T),
    ],
    "With A known, the party is easy. Now to do without it.",
)


def excess_kurtosis(y: Vector) -> float:
    return float((standardize(y[:, None]) ** 4).mean() - 3)


EXCESS_KURTOSIS = Exercise(
    "excess_kurtosis",
    excess_kurtosis,
    [(np.array([1.0, 1, 1, 9]),), (THREE.ravel(),)],
    [
        Mistake(
            "Take the mean of the fourth powers, not their sum.",
            lambda y: len(y) * (excess_kurtosis(y) + 3) - 3,
        ),
        Mistake("That is the plain kurtosis. Subtract a Gaussian's 3.", lambda y: excess_kurtosis(y) + 3),
        Mistake(
            "Subtract the mean first: an offset says nothing about the shape.",
            sign=lambda got, y: any(same(got, (y**4).mean() / v**2 - 3) for v in (y.var(), (y**2).mean())),
        ),
        Mistake(
            "Divide by the standard deviation first, or a louder signal will seem spikier.",
            sign=lambda got, y: any(same(got, (v**4).mean() - 3) for v in (y, y - y.mean())),
        ),
        Mistake(
            "The units do not cancel. A fourth power needs the standard deviation to the fourth: the variance squared.",
            sign=lambda got, y: any(
                same(got, ((y - y.mean()) ** 4).mean() / y.var() ** p - 3) for p in (0.5, 1, 4)
            ),
        ),
        Mistake(
            "Use the standard deviation that divides by n, as np.std does.",
            lambda y: (((y - y.mean()) / y.std(ddof=1)) ** 4).mean() - 3,
        ),
    ],
    "You can now measure how far a signal is from Gaussian.",
)


def ica_step(Z: Points, w: Vector) -> Vector:
    return _unit(_pull(Z, w) - _slope(Z, w) * w)


def _pull(Z: Points, w: Vector) -> Vector:
    return np.tanh(Z @ w) @ Z / len(Z)


def _slope(Z: Points, w: Vector) -> float:
    return float((1 - np.tanh(Z @ w) ** 2).mean())


def _unit(w: Vector) -> Vector:
    return w / np.linalg.norm(w)


def _either_sign(got: Any, Z: Points, w: Vector) -> bool:
    return any(same(got, sign * ica_step(Z, w)) for sign in (1, -1))


ICA_STEP = Exercise(
    "ica_step",
    ica_step,
    [
        (PCA(whiten=True).fit_transform(TWO), np.array([0.6, 0.8])),
        (PCA(whiten=True).fit_transform(THREE), np.array([2, -1, 2]) / 3),
    ],
    [
        Mistake(
            "The direction is right. Now scale it to length 1.", lambda Z, w: _pull(Z, w) - _slope(Z, w) * w
        ),
        Mistake(
            "Square each tanh before you take the mean, not after.",
            lambda Z, w: _unit(_pull(Z, w) - (1 - np.tanh(Z @ w).mean() ** 2) * w),
        ),
        Mistake(
            "Z has shape (n, d) and g has shape (n,), so Z * g does not line up. Use g[:, None], or g @ Z.",
            lambda Z, w: Z * np.tanh(Z @ w),
        ),
        Mistake("The second term, mean(g') times w, is missing.", lambda Z, w: _unit(_pull(Z, w))),
        Mistake(
            "The second term is subtracted, not added.", lambda Z, w: _unit(_pull(Z, w) + _slope(Z, w) * w)
        ),
        Mistake(
            "One term is a sum over the instants and the other a mean. Both should be means.",
            sign=lambda got, Z, w: any(
                same(got, _unit(_pull(Z, w) - scale * _slope(Z, w) * w)) for scale in (len(Z), 1 / len(Z))
            ),
        ),
        Mistake(
            "The derivative of tanh is 1 - tanh ** 2. The square is missing.",
            lambda Z, w: _unit(_pull(Z, w) - (1 - np.tanh(Z @ w)).mean() * w),
        ),
        Mistake(
            "The first term is a vector, with one mean for each column of Z. Average over axis 0 only.",
            lambda Z, w: _unit(_pull(Z, w).mean() - _slope(Z, w) * w),
        ),
    ],
    "That is the heart of FastICA.",
    accepts=_either_sign,
)


def source_matches(S: Points, Y: Points) -> Vector:
    return np.abs(_correlations(S, Y)).max(axis=1)


def _correlations(S: Points, Y: Points) -> Matrix:
    return standardize(S).T @ standardize(Y) / len(S)


SOURCE_MATCHES = Exercise(
    "source_matches",
    source_matches,
    [(TWO, TWO @ [[0.5, -3], [2, 1]] + 4), (THREE, THREE @ [[0.2, 1], [-2, 0.5], [1, 0]])],
    [
        Mistake(
            "A source may come back upside down, with correlation -1. Take absolute values before the maximum.",
            sign=lambda got, S, Y: any(
                same(got, f(_correlations(S, Y).max(axis=1))) for f in (np.abs, np.array)
            ),
        ),
        Mistake(
            "You compared each source with the output in the same place. They may come in any order.",
            sign=lambda got, S, Y: same(np.abs(got), np.abs(_correlations(S, Y).diagonal())),
        ),
        Mistake(
            "That is the best source for each output. We want the best output for each source: try the other axis.",
            lambda S, Y: source_matches(Y, S),
        ),
        Mistake(
            "A correlation ignores offset and scale. Standardise the columns of both S and Y first.",
            sign=lambda got, S, Y: any(
                same(got, np.abs(a.T @ b).max(axis=1) / len(S))
                for a, b in [(S, Y), (standardize(S), Y), (S, standardize(Y))]
            ),
        ),
        Mistake(
            "Those are the numbers of the best outputs. Return the correlations themselves.",
            lambda S, Y: np.abs(_correlations(S, Y)).argmax(axis=1),
        ),
        Mistake(
            "Each source matched itself. From np.corrcoef, keep only the block of sources against outputs.",
            lambda S, Y: np.ones(S.shape[1]),
        ),
        Mistake(
            "Those are n times too large. A correlation is the mean of the products, not their sum.",
            lambda S, Y: len(S) * source_matches(S, Y),
        ),
    ],
    "Your score forgives just what no method could know.",
)

EXERCISES = [UNMIX, EXCESS_KURTOSIS, ICA_STEP, SOURCE_MATCHES]
