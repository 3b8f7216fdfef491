"""The exercises of lesson 06."""

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.exercises.exercise import Exercise, Mistake, same

FIVE = np.array([1.0, 3, 4, 5, 7])
MANY = np.linspace(-20, 30, 1000)  # the product of their densities is too small for a float
DEEP = np.array([[0.0, 1, 9], [1, 0, 0], [5, 6, 8], [6, 5, 1], [2, 2, 7], [3, 3, 2]])

SIGMA = "You treated the variance as if it were the standard deviation. It is already squared."
RAW_WEIGHTS = "You added the weights to log-densities. Among logs, a weight must be a log too."


def log_bell(x: Vector, mean: Vector | float, variance: Vector | float) -> Matrix:
    """Return the log of a Gaussian's density on the line. The arguments are broadcast together."""
    return -0.5 * np.log(2 * np.pi * variance) - (x - mean) ** 2 / (2 * variance)


def log_joint(x: Vector, weights: Vector, means: Vector, variances: Vector) -> Matrix:
    """Return log(weight times density) for each value and each component: (n, K)."""
    return np.log(weights) + log_bell(x[:, None], means, variances)


def gaussian_log_likelihood(x: Vector, mean: float, variance: float) -> float:
    return float(log_bell(x, mean, variance).sum())


def _miscounted(x: Vector, mean: float, variance: float, constants: float, logs: float) -> float:
    """The log-likelihood with that many copies of log(2 pi) / 2 and of log(variance) / 2. Both should be n."""
    return float(
        -(constants * np.log(2 * np.pi) + logs * np.log(variance) + sum((x - mean) ** 2) / variance) / 2
    )


GAUSSIAN_LOG_LIKELIHOOD = Exercise(
    "gaussian_log_likelihood",
    gaussian_log_likelihood,
    [(FIVE, 4.0, 4.0), (FIVE[:3], -1.0, 0.3), (MANY, 2.0, 90.0), (np.array([0.0, 100]), 0.0, 2.0)],
    [
        Mistake(
            "That is the likelihood itself. We want its logarithm.",
            lambda x, m, v: np.exp(gaussian_log_likelihood(x, m, v)),
        ),
        Mistake(
            "You multiplied the densities first, and the product underflowed to 0. Add up logs instead.",
            lambda x, m, v: np.log(np.exp(log_bell(x, m, v)).prod()),
        ),
        Mistake(
            "A far point's density underflowed to 0 before you took its log. Take the log on paper: no np.exp.",
            lambda x, m, v: np.log(np.exp(log_bell(x, m, v))).sum(),
        ),
        Mistake(
            "You added the densities and then took the log. Independent densities multiply, so their logs add.",
            lambda x, m, v: np.log(np.exp(log_bell(x, m, v)).sum()),
        ),
        Mistake(
            "That is the mean over the points. We want the sum.", lambda x, m, v: log_bell(x, m, v).mean()
        ),
        Mistake("The sign is the wrong way round.", lambda x, m, v: -gaussian_log_likelihood(x, m, v)),
        Mistake(SIGMA, lambda x, m, v: gaussian_log_likelihood(x, m, v**2)),
        Mistake(
            "The term with the log of the variance is missing. Without it, wider would always be better.",
            sign=lambda got, x, m, v: any(same(got, _miscounted(x, m, v, c, 0)) for c in (0, len(x))),
        ),
        Mistake(
            "The 2 pi is missing. It does not move the peak, but it is part of the log-likelihood.",
            lambda x, m, v: _miscounted(x, m, v, 0, len(x)),
        ),
        Mistake(
            "You counted the factor in front of the exponential once. Each of the n points brings one.",
            lambda x, m, v: _miscounted(x, m, v, 1, 1),
        ),
        Mistake(
            "Divide the squares by all of 2 * variance. Check the 2, and the brackets: a / 2 * b multiplies by b.",
            sign=lambda got, x, m, v: any(
                same(got, len(x) * log_bell(x, x, v)[0] - by * sum((x - m) ** 2)) for by in (v / 2, 1 / v)
            ),
        ),
    ],
    "You can now score any Gaussian on any data.",
)


def weighted_fit(x: Vector, weights: Vector) -> tuple[float, float]:
    mean = float(np.average(x, weights=weights))
    return mean, _spread(x, weights, mean)


def _spread(x: Vector, weights: Vector, about: float) -> float:
    return float(np.average((x - about) ** 2, weights=weights))


WEIGHTED_FIT = Exercise(
    "weighted_fit",
    weighted_fit,
    [(np.array([0.0, 4, 10]), np.array([3.0, 1, 1])), (FIVE, np.array([0.9, 0.7, 0.5, 0.1, 0]))],
    [
        Mistake("The weights played no part.", lambda x, w: (x.mean(), x.var())),
        Mistake(
            "Your mean divides by the number of values. Divide by the total weight.",
            sign=lambda got, x, w: same(got[0], (w * x).mean()),
        ),
        Mistake(
            "Your mean is a weighted sum. The weights need not add up to 1, so divide by their total.",
            sign=lambda got, x, w: same(got[0], w @ x),
        ),
        Mistake(
            "That is the standard deviation. Return its square, the variance.",
            lambda x, w: np.array(weighted_fit(x, w)) ** [1, 0.5],
        ),
        Mistake(
            "The mean is right. The variance needs the weights too, above and below the line.",
            sign=lambda got, x, w: any(
                same(got, [m, v])
                for m in weighted_fit(x, w)[:1]
                for v in (
                    x.var(),
                    ((x - m) ** 2).mean(),
                    (w * (x - m) ** 2).mean(),
                    sum((x - m) ** 2) / w.sum(),
                )
            ),
        ),
        Mistake(
            "Your variance is measured from the plain mean. Measure it from the weighted one.",
            lambda x, w: (weighted_fit(x, w)[0], _spread(x, w, x.mean())),
        ),
        Mistake(
            "You took 1 off the total weight. That corrects the bias, and it is not the maximum.",
            lambda x, w: np.array(weighted_fit(x, w)) * [1, w.sum() / (w.sum() - 1)],
        ),
        Mistake(
            "Your variance is still a sum. Like the mean, it divides by the total weight.",
            lambda x, w: np.array(weighted_fit(x, w)) * [1, w.sum()],
        ),
        Mistake("Both are right. Return the mean first.", lambda x, w: weighted_fit(x, w)[::-1]),
    ],
    "With weights between 0 and 1, this will be half of the next lesson's algorithm.",
)


def squared_mahalanobis(X: Points, mean: Vector, covariance: Matrix) -> Vector:
    return _form(X - mean, np.asarray(np.linalg.inv(covariance), float))


def _form(offsets: Points, matrix: Matrix) -> Vector:
    return (offsets @ matrix * offsets).sum(axis=1)


SQUARED_MAHALANOBIS = Exercise(
    "squared_mahalanobis",
    squared_mahalanobis,
    [
        (np.array([[2.0, 3], [2, 1], [4, 2]]), np.array([1.0, 2]), np.array([[5.0, 4], [4, 5]])),
        (DEEP, np.array([1.0, 2, 3]), np.array([[4.0, 1, -1], [1, 2, 0.5], [-1, 0.5, 9]])),
    ],
    [
        Mistake(
            "You multiplied by the covariance. A wide direction should count for less: use its inverse.",
            lambda X, m, S: _form(X - m, S),
        ),
        Mistake(
            "1 / covariance inverts each entry, which is not the inverse matrix. Use np.linalg.inv.",
            lambda X, m, S: _form(X - m, 1 / S),
        ),
        Mistake(
            "You used the variances alone. The entries off the diagonal give the ellipse its tilt.",
            lambda X, m, S: _form(X - m, np.diag(1 / np.diag(S))),
        ),
        Mistake(
            "That is the distance. Leave it squared.", lambda X, m, S: squared_mahalanobis(X, m, S) ** 0.5
        ),
        Mistake("Subtract the mean first.", lambda X, m, S: squared_mahalanobis(X, 0 * m, S)),
        Mistake(
            "That table pairs every point with every other. You need only its diagonal: one number a point.",
            lambda X, m, S: (X - m) @ np.linalg.inv(S) @ (X - m).T,
        ),
        Mistake(
            "You applied the inverse twice, by squaring after using it. It appears once, between two offsets.",
            lambda X, m, S: squared_mahalanobis(X, m, S @ S),
        ),
    ],
    "That is distance as a Gaussian sees it.",
)


def likeliest_covariance(X: Points) -> Matrix:
    offsets = X - X.mean(axis=0)
    return offsets.T @ offsets / len(X)


LIKELIEST_COVARIANCE = Exercise(
    "likeliest_covariance",
    likeliest_covariance,
    [(np.array([[0.0, 1], [2, 5], [7, 6]]),), (DEEP,)],
    [
        Mistake(
            "You divided by n - 1, as np.cov does by default. The likeliest covariance divides by n.",
            lambda X: np.cov(X.T),
        ),
        Mistake("That is the sum over the points. Divide by n.", lambda X: len(X) * likeliest_covariance(X)),
        Mistake("The points are not centred. Subtract their mean first.", lambda X: X.T @ X / len(X)),
        Mistake(
            "You subtracted one mean for the whole table. Each column has its own: use axis=0.",
            lambda X: (X - X.mean()).T @ (X - X.mean()) / len(X),
        ),
        Mistake(
            "Your matrix is n by n, so it compares points. It should compare features: transpose the other factor.",
            sign=lambda got, X: np.shape(got) == (len(X), len(X)),
        ),
        Mistake(
            "Those are the variances alone. We also need the covariance of each pair of columns.",
            sign=lambda got, X: same(got, X.var(axis=0)) or same(got, np.diag(X.var(axis=0))),
        ),
    ],
    "You can now fit a Gaussian in any number of dimensions.",
)


def mixture_log_likelihood(x: Vector, weights: Vector, means: Vector, variances: Vector) -> float:
    return float(np.logaddexp.reduce(log_joint(x, weights, means, variances), axis=1).sum())


TWO = np.array([0.25, 0.75]), np.array([1.0, 5]), np.array([0.5, 4])
THREE = np.array([0.2, 0.5, 0.3]), np.array([-8.0, 4, 20]), np.array([9.0, 30, 16])
MIXTURE_PROBES = [(FIVE[:3], *TWO), (FIVE, *THREE), (MANY, *THREE), (np.array([0.0, 3, 200]), *TWO)]

MIXTURE_LOG_LIKELIHOOD = Exercise(
    "mixture_log_likelihood",
    mixture_log_likelihood,
    MIXTURE_PROBES,
    [
        Mistake(
            "You added the components' logs. Add their weighted densities, and then take the log.",
            sign=lambda got, x, w, m, v: (
                same(got, log_joint(x, w, m, v).sum()) or same(got, (log_bell(x[:, None], m, v) @ w).sum())
            ),
        ),
        Mistake(
            "The weights are missing, so your density has an area of K.",
            lambda x, w, m, v: mixture_log_likelihood(x, w**0, m, v),
        ),
        Mistake(
            RAW_WEIGHTS,
            lambda x, w, m, v: mixture_log_likelihood(x, np.exp(w), m, v),
        ),
        Mistake(
            "You kept only each point's best component. Every component adds to the density.",
            lambda x, *p: log_joint(x, *p).max(axis=1).sum(),
        ),
        Mistake(
            "The sum inside the log runs over the components, and the one outside over the points: check the axis.",
            sign=lambda got, x, *p: any(
                same(got, np.logaddexp.reduce(log_joint(x, *p), axis=axis).sum()) for axis in (0, None)
            ),
        ),
        Mistake(SIGMA, lambda x, w, m, v: mixture_log_likelihood(x, w, m, v**2)),
        Mistake(
            "That is the mean over the points. We want the sum.",
            lambda x, *p: mixture_log_likelihood(x, *p) / len(x),
        ),
        Mistake(
            "You gave np.logaddexp the densities themselves. It expects their logs.",
            lambda x, *p: np.logaddexp.reduce(np.exp(log_joint(x, *p)), axis=1).sum(),
        ),
        Mistake(
            "You multiplied the points' densities, and the product underflowed to 0. Add up their logs instead.",
            lambda x, *p: np.log(np.exp(log_joint(x, *p)).sum(axis=1).prod()),
        ),
        Mistake(
            "The formula is right, but a density underflowed to 0. Stay in logs, with np.logaddexp.",
            lambda x, *p: np.log(np.exp(log_joint(x, *p)).sum(axis=1)).sum(),
        ),
    ],
    "That is the objective of the next lesson.",
)

EXERCISES = [
    GAUSSIAN_LOG_LIKELIHOOD,
    WEIGHTED_FIT,
    SQUARED_MAHALANOBIS,
    LIKELIEST_COVARIANCE,
    MIXTURE_LOG_LIKELIHOOD,
]
