"""The exercises of lesson 07."""

from typing import Any

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.exercises.exercise import Exercise, Mistake, same
from unsupervised.exercises.likelihood import (
    DEEP,
    FIVE,
    MIXTURE_PROBES,
    RAW_WEIGHTS,
    SIGMA,
    TWO,
    log_joint,
    mixture_log_likelihood,
    weighted_fit,
)

# The columns have unequal totals, and n, d and K all differ.
SOFT = np.array([[0.9, 0.1], [0.8, 0.2], [0.5, 0.5], [0.7, 0.3], [0.1, 0.9], [0.6, 0.4]])
SOFTER = np.array([[0.7, 0.2, 0.1], [0.5, 0.5, 0], [0.1, 0.8, 0.1], [0, 0.6, 0.4], [0.1, 0.2, 0.7]])


def e_step(x: Vector, weights: Vector, means: Vector, variances: Vector) -> Matrix:
    return _normalized(log_joint(x, weights, means, variances), axis=1)


def _normalized(logs: Matrix, axis: int | None) -> Matrix:
    return np.exp(logs - np.logaddexp.reduce(logs, axis=axis, keepdims=True))


E_STEP = Exercise(
    "e_step",
    e_step,
    MIXTURE_PROBES,
    [
        Mistake(
            "The weights are missing. A common component has a better claim than a rare one.",
            lambda x, w, m, v: e_step(x, w**0, m, v),
        ),
        Mistake(
            "The factor in front of the exponential is missing. It cancels only when the variances are equal.",
            lambda x, w, m, v: e_step(x, w * v**0.5, m, v),
        ),
        Mistake(
            "Your columns add up to 1. It is each point that is shared out, so each row should: try the other axis.",
            lambda x, *p: _normalized(log_joint(x, *p), axis=0),
        ),
        Mistake(
            "Your whole table adds up to 1. Each row should: sum with axis=1 and keepdims=True.",
            lambda x, *p: _normalized(log_joint(x, *p), axis=None),
        ),
        Mistake(
            "Those are the numerators. Divide each by the total of its row.",
            lambda x, *p: np.exp(log_joint(x, *p)),
        ),
        Mistake("Those are the logs of the answer. Finish with np.exp.", lambda x, *p: np.log(e_step(x, *p))),
        Mistake(
            "You divided logs by their total. Division of densities is subtraction of logs.",
            lambda x, *p: log_joint(x, *p) / log_joint(x, *p).sum(axis=1, keepdims=True),
        ),
        Mistake(SIGMA, lambda x, w, m, v: e_step(x, w, m, v**2)),
        Mistake(RAW_WEIGHTS, lambda x, w, m, v: e_step(x, np.exp(w), m, v)),
        Mistake(
            "Your row totals have shape (n,), which does not line up with an (n, K) table. Use keepdims=True.",
            lambda x, *p: log_joint(x, *p) - log_joint(x, *p).sum(axis=1),
        ),
        Mistake(
            "Far from every mean, all the densities underflow, and 0 / 0 is NaN. Stay in logs until the end.",
            sign=lambda got, x, *p: np.isnan(got[-1]).all() and same(got[:-1], e_step(x, *p)[:-1]),
        ),
    ],
    "That is the E step.",
)


def m_step(x: Vector, r: Matrix) -> tuple[Vector, Vector, Vector]:
    means, variances = np.transpose([weighted_fit(x, shares) for shares in r.T])
    return r.mean(axis=0), means, variances


def _variances_are(got: Any, x: Vector, r: Matrix, variances: Vector) -> bool:
    return same(got, [*m_step(x, r)[:2], variances])


M_STEP = Exercise(
    "m_step",
    m_step,
    [(FIVE[:3], SOFT[:3]), (FIVE, SOFTER)],
    [
        Mistake(
            "Your weights are the soft counts N_k. Weights must add up to 1.",
            sign=lambda got, x, r: same(got[0], r.sum(axis=0)),
        ),
        Mistake(
            "Your weights are all equal. They are learnt too, from the soft counts.",
            sign=lambda got, x, r: same(got[0], np.full(r.shape[1], 1 / r.shape[1])),
        ),
        Mistake(
            "You gave each point wholly to its likeliest component. Keep the fractions.",
            sign=lambda got, x, r: same(got[0], np.eye(r.shape[1])[r.argmax(axis=1)].mean(axis=0)),
        ),
        Mistake(
            "Your means divide by n. Each component has its own soft count, N_k.",
            sign=lambda got, x, r: same(got[1], x @ r / len(x)),
        ),
        Mistake(
            "Your variances divide by n. Like the means, they divide by N_k.",
            sign=lambda got, x, r: _variances_are(got, x, r, m_step(x, r)[2] * r.mean(axis=0)),
        ),
        Mistake(
            "Your variances are still sums. Divide each by its soft count.",
            sign=lambda got, x, r: _variances_are(got, x, r, m_step(x, r)[2] * r.sum(axis=0)),
        ),
        Mistake(
            "Those are standard deviations. Return the variances.",
            sign=lambda got, x, r: _variances_are(got, x, r, m_step(x, r)[2] ** 0.5),
        ),
        Mistake(
            "Your variances are measured from the mean of all the data. Use each component's new mean.",
            sign=lambda got, x, r: _variances_are(got, x, r, (x - x.mean()) ** 2 @ r / r.sum(axis=0)),
        ),
        Mistake(
            "The values are right, in another order: weights first, then means, then variances.",
            sign=lambda got, x, r: same(sorted(map(list, got)), sorted(map(list, m_step(x, r)))),
        ),
    ],
    "That is the M step.",
)


def em_round(x: Vector, weights: Vector, means: Vector, variances: Vector) -> tuple[Vector, Vector, Vector]:
    return m_step(x, e_step(x, weights, means, variances))


def _uses_old_means(got: Any, x: Vector, weights: Vector, means: Vector, variances: Vector) -> bool:
    r = e_step(x, weights, means, variances)
    return _variances_are(got, x, r, (r * (x[:, None] - means) ** 2).sum(axis=0) / r.sum(axis=0))


def _in_e_step(mistake: Mistake) -> Mistake:
    """The same slip, seen through a correct M step."""
    wrong = mistake.wrong
    assert wrong
    return Mistake(f"Look at your E step. {mistake.message}", lambda x, *p: m_step(x, wrong(x, *p)))


def _in_m_step(mistake: Mistake) -> Mistake:
    """The same slip, made after a correct E step."""
    sign = mistake.sign
    assert sign
    return Mistake(mistake.message, sign=lambda got, x, *p: sign(got, x, e_step(x, *p)))


ON_PAPER = np.array([0.0, 1, 2, 4]), np.full(2, 0.5), np.array([1.0, 3]), np.ones(2)

EM_ROUND = Exercise(
    "em_round",
    em_round,
    [ON_PAPER, (FIVE, *TWO), MIXTURE_PROBES[2]],
    [
        Mistake(
            "Your variances are measured from the old means. Move the means first, then measure from the new ones.",
            sign=_uses_old_means,
        ),
        *(_in_e_step(mistake) for mistake in E_STEP.mistakes if mistake.wrong),
        *map(_in_m_step, M_STEP.mistakes),
    ],
    "Put that in a loop, and you have EM.",
)


def soft_covariance(X: Points, shares: Vector) -> Matrix:
    return _scatter(X - np.average(X, axis=0, weights=shares), shares) / shares.sum()


def _scatter(offsets: Points, shares: Vector) -> Matrix:
    return (shares * offsets.T) @ offsets


SOFT_COVARIANCE = Exercise(
    "soft_covariance",
    soft_covariance,
    [(DEEP[:4, :2], SOFT[:4, 0]), (DEEP, SOFT[:, 1])],
    [
        Mistake(
            "You divided by n. Divide by the soft count, the sum of the shares.",
            lambda X, r: soft_covariance(X, r) * r.mean(),
        ),
        Mistake(
            "That is the weighted sum. Divide by the soft count.",
            lambda X, r: soft_covariance(X, r) * r.sum(),
        ),
        Mistake(
            "You centred on the plain mean. Centre on this component's new, weighted mean.",
            lambda X, r: _scatter(X - X.mean(axis=0), r) / r.sum(),
        ),
        Mistake(
            "The points are not centred. Subtract the weighted mean.", lambda X, r: _scatter(X, r) / r.sum()
        ),
        Mistake(
            "You weighted both factors, which squares each share. Weight only one.",
            lambda X, r: _scatter(X - r @ X / r.sum(), r**2) / r.sum(),
        ),
        Mistake(
            "np.cov corrects for bias by default, and that is not the maximum. Divide by the soft count itself.",
            lambda X, r: np.cov(X.T, aweights=r),
        ),
    ],
    "Now your M step works in any number of dimensions.",
)


def em_lower_bound(x: Vector, q: Matrix, weights: Vector, means: Vector, variances: Vector) -> float:
    return float((q * log_joint(x, weights, means, variances)).sum()) + _entropy(q)


def _entropy(q: Matrix) -> float:
    return -float(q[q > 0] @ np.log(q[q > 0]))


EM_LOWER_BOUND = Exercise(
    "em_lower_bound",
    em_lower_bound,
    [(FIVE[:3], SOFT[:3], *TWO), (FIVE, SOFT[1:], *TWO), (FIVE, SOFTER, *MIXTURE_PROBES[1][1:])],
    [
        Mistake(
            "That is Q alone. Add the entropy of q, or the bound will not touch.",
            lambda x, q, *p: em_lower_bound(x, q, *p) - _entropy(q),
        ),
        Mistake(
            "The entropy has the wrong sign. It is minus the sum of q log q, and is never negative.",
            lambda x, q, *p: em_lower_bound(x, q, *p) - 2 * _entropy(q),
        ),
        Mistake(
            "The weights are missing from the logarithm.",
            lambda x, q, w, m, v: em_lower_bound(x, q, w**0, m, v),
        ),
        Mistake(SIGMA, lambda x, q, w, m, v: em_lower_bound(x, q, w, m, v**2)),
        Mistake(
            "That is the log-likelihood. The bound equals it for one q only: use the q that you are given.",
            lambda x, q, *p: mixture_log_likelihood(x, *p),
        ),
        Mistake(
            "Where q is 0, NumPy makes 0 * log(0) NaN. Such a term counts as 0: leave it out.",
            sign=lambda got, x, q, *_: np.isnan(got) and not q.all(),
        ),
    ],
    "That is the number which both steps raise.",
)


def mixture_bic(log_likelihood: float, n: int, d: int, K: int) -> float:
    return float(-2 * log_likelihood + (K - 1 + K * d + K * d * (d + 1) // 2) * np.log(n))


MIXTURE_BIC = Exercise(
    "mixture_bic",
    mixture_bic,
    [(-100.0, 50, 4, 3), (-1130.0, 272, 2, 2), (40.0, 20, 5, 1)],
    [
        Mistake(
            "That is the opposite sign, in which higher is better. In ours, lower is better.",
            lambda *p: -mixture_bic(*p),
        ),
        Mistake(
            "You counted K weights. They add up to 1, so the last is not free.",
            lambda fit, n, d, K: mixture_bic(fit, n, d, K) + np.log(n),
        ),
        Mistake(
            "You counted no weights. All but one of them are free.",
            lambda fit, n, d, K: mixture_bic(fit, n, d, K) - (K - 1) * np.log(n),
        ),
        Mistake(
            "You counted no means. Each component has one, of d numbers.",
            lambda fit, n, d, K: mixture_bic(fit, n, d, K) - K * d * np.log(n),
        ),
        Mistake(
            "You counted one covariance, as if they were tied. Each component has its own.",
            lambda fit, n, d, K: mixture_bic(fit, n, d, K) - (K - 1) * d * (d + 1) / 2 * np.log(n),
        ),
        Mistake(
            "You counted all d * d entries of a covariance. It is symmetric: count one triangle and the diagonal.",
            sign=lambda got, fit, n, d, K: any(
                same(got, -2 * fit + (free + K * d + K * d * d) * np.log(n)) for free in (K - 1, K)
            ),
        ),
        Mistake(
            "You charged for K things. Charge for every free number: weights, means and covariances.",
            lambda fit, n, d, K: -2 * fit + K * np.log(n),
        ),
        Mistake(
            "The log-likelihood should be multiplied by -2.",
            sign=lambda got, fit, *p: any(same(got, mixture_bic(fit * by, *p)) for by in (0.5, -0.5, -1)),
        ),
        Mistake(
            "You charged 2 for each parameter, which is AIC. BIC charges log n.",
            lambda fit, n, d, K: -2 * fit + 2 * mixture_bic(0, n, d, K) / np.log(n),
        ),
    ],
    "Now an extra component has to earn its keep.",
)

EXERCISES = [E_STEP, M_STEP, EM_ROUND, SOFT_COVARIANCE, EM_LOWER_BOUND, MIXTURE_BIC]
