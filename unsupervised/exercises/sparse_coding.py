"""The exercises of lesson 12."""

from collections.abc import Callable

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.exercises.exercise import Exercise, Mistake, same
from unsupervised.factor.atoms import update_atoms
from unsupervised.factor.sparse_coding import matching_pursuit, soft_threshold, unit_rows

FLAT = np.array([[1, 0], [0, 1], [0.6, 0.8]])
DEEP = unit_rows(np.array([[1.0, 0, 0, 0], [1, 2, 2, 0], [0, 3, 0, 4], [1, -1, 1, 1], [0, 1, -5, 1]]))

SIGN = "An atom may be used with a negative coefficient. Choose by the absolute value of the match."


def best_atom(x: Vector, atoms: Matrix) -> tuple[int, float]:
    k = int(np.abs(atoms @ x).argmax())
    return k, float(atoms[k] @ x)


BEST_ATOM = Exercise(
    "best_atom",
    best_atom,
    [(np.array([4.0, 3]), FLAT), (np.array([-5.0, 2]), FLAT), (np.array([1.0, -6, 2, -5]), DEEP)],
    [
        Mistake(SIGN, lambda x, D: ((D @ x).argmax(), (D @ x).max())),
        Mistake(
            "The atom is right, but its coefficient has lost its sign.",
            lambda x, D: (best_atom(x, D)[0], abs(best_atom(x, D)[1])),
        ),
        Mistake(
            "Return the atom's number, k, and not the atom itself.",
            sign=lambda got, x, D: same(got[0], D[best_atom(x, D)[0]]),
        ),
        Mistake(
            "The coefficient is the match itself. Its square is the fall in the error.",
            lambda x, D: (best_atom(x, D)[0], best_atom(x, D)[1] ** 2),
        ),
        Mistake("Return the atom's number first, then its coefficient.", lambda x, D: best_atom(x, D)[::-1]),
        Mistake(
            "That is the atom that matches least. The error falls by the square of the match.",
            sign=lambda got, x, D: got[0] == np.abs(D @ x).argmin() and same(got[1], D[got[0]] @ x),
        ),
    ],
    "That is k-means' assignment step, with a volume control.",
)


def pursue(x: Vector, atoms: Matrix, s: int) -> Vector:
    return matching_pursuit(x[None], atoms, s)[0]


def _greedy(
    x: Vector, atoms: Matrix, s: int, score: Callable[[Vector], Vector] = np.abs, refit: bool = True
) -> Vector:
    code = np.zeros(len(atoms))
    for _ in range(s):
        matches = atoms @ (x - code @ atoms)
        k = score(matches).argmax()
        code[k] += matches[k]
        if refit:
            code = _fit(x, atoms, np.flatnonzero(code).tolist())
    return code


def _fit(x: Vector, atoms: Matrix, chosen: list[int]) -> Vector:
    code = np.zeros(len(atoms))
    code[chosen] = np.linalg.lstsq(atoms[chosen].T, x)[0]
    return code


def _fit_to_residual(x: Vector, atoms: Matrix, s: int) -> Vector:
    code, chosen = np.zeros(len(atoms)), []
    for _ in range(s):
        residual = x - code @ atoms
        chosen.append(int(np.abs(atoms @ residual).argmax()))
        code = _fit(residual, atoms, chosen)
    return code


PURSUE = Exercise(
    "pursue",
    pursue,
    [
        (np.array([4.0, 3]), FLAT, 1),
        (np.array([4.0, 3]), FLAT, 2),
        (np.array([1.0, -6, 2, -5]), DEEP, 1),
        (np.array([3.0, 7, 5, 1]), DEEP, 2),
        (np.array([1.0, -6, 2, -4]), DEEP, 3),
    ],
    [
        Mistake(
            "The earlier coefficients were left as they were. Refit all the chosen atoms together after each choice.",
            lambda x, D, s: _greedy(x, D, s, refit=False),
        ),
        Mistake("Choose by the residual, but refit the chosen atoms to x itself.", _fit_to_residual),
        Mistake(
            "The same atom was picked every time. Work out the residual afresh after each refit.",
            lambda x, D, s: _fit(x, D, [best_atom(x, D)[0]] * s),
        ),
        Mistake(SIGN, lambda x, D, s: _greedy(x, D, s, score=np.array)),
        Mistake(
            "You chose the atoms that best match x. After the first, choose by what is still missing: the residual.",
            lambda x, D, s: _fit(x, D, np.argsort(-np.abs(D @ x))[:s].tolist()),
        ),
        Mistake(
            "Return one coefficient for every atom, with 0 for those that were not chosen.",
            sign=lambda got, x, D, s: np.shape(got) == (s,),
        ),
        Mistake(
            "That is the rebuilt signal. Return the code that builds it.", lambda x, D, s: pursue(x, D, s) @ D
        ),
    ],
    "That is orthogonal matching pursuit.",
)


def soft(v: Vector, alpha: float) -> Vector:
    return soft_threshold(v, alpha)


SOFT = Exercise(
    "soft",
    soft,
    [(np.array([3, 0.5, -0.25, -4]), 1.0), (np.array([[7, -2, 0], [2.5, -9, 1]]), 2.5)],
    [
        Mistake(
            "That is hard thresholding. The values that survive must also move towards 0 by alpha.",
            sign=lambda got, v, a: any(same(got, v * keep) for keep in (abs(v) > a, abs(v) >= a)),
        ),
        Mistake(
            "Python's if and max take one number at a time. For an array, use np.where or np.maximum.",
            lambda v, a: max(v, a),
        ),
        Mistake(
            "np.max finds the largest entry, and takes your 0 for an axis. You want np.maximum.",
            lambda v, a: np.sign(v) * np.max(np.abs(v) - a, 0),
        ),
        Mistake("Large negative values should survive too.", lambda v, a: np.maximum(v - a, 0)),
        Mistake("The sizes are right, but the signs are lost.", lambda v, a: np.abs(soft(v, a))),
        Mistake(
            "Small values overshoot and change sign. They should stop at 0.", lambda v, a: v - a * np.sign(v)
        ),
        Mistake(
            "Negative values moved away from 0. They should move up by alpha.",
            lambda v, a: np.where(np.abs(v) > a, v - a, 0),
        ),
        Mistake("That is the part to take away. Return what is left.", lambda v, a: v.clip(-a, a)),
    ],
    "Those zeros are exact, and that is where sparsity comes from.",
)


def best_direction(R: Points, c: Vector) -> Vector:
    return update_atoms(R, np.zeros((1, R.shape[1])), c[:, None])[0]


def _along(got: Vector, direction: Vector) -> bool:
    return same(*unit_rows(np.array([got, direction], float)))


BEST_DIRECTION = Exercise(
    "best_direction",
    best_direction,
    [
        (np.array([[3.0, 1], [-2, -2], [1, 7]]), np.array([2.0, -1, 0])),
        (np.array([[1.0, 0, 4], [2, 5, 1], [0, -3, 2], [6, 1, 1]]), np.array([0.5, -2, 3, 1])),
    ],
    [
        Mistake(
            "The direction is right. Now scale it to length 1.", sign=lambda got, R, c: _along(got, c @ R)
        ),
        Mistake(
            "Every row had the same say, as in a mean. Weight each by its coefficient.",
            sign=lambda got, R, c: any(_along(got, rows.sum(axis=0)) for rows in (R, R[c != 0])),
        ),
        Mistake(
            "Keep the signs: a row that uses the atom upside down pulls it the opposite way.",
            sign=lambda got, R, c: any(_along(got, weights @ R) for weights in (np.abs(c), c**2)),
        ),
    ],
    "That is k-means' update step, with weights.",
)

EXERCISES = [BEST_ATOM, PURSUE, SOFT, BEST_DIRECTION]
