import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm

from tests.exercises.diagnoses import assert_diagnoses


def test_gaussian_log_likelihood():
    def bell(x, m, v):
        return norm(m, v**0.5)

    def misfit(x, m, v):
        return ((x - m) ** 2).sum() / (2 * v)

    assert_diagnoses(
        "gaussian_log_likelihood",
        right=[lambda x, m, v: bell(x, m, v).logpdf(x).sum()],
        wrong={
            "likelihood itself": lambda x, m, v: bell(x, m, v).pdf(x).prod(),
            "product underflowed": lambda x, m, v: np.log(bell(x, m, v).pdf(x).prod()),
            "far point": lambda x, m, v: np.log(bell(x, m, v).pdf(x)).sum(),
            "added the densities": lambda x, m, v: np.log(bell(x, m, v).pdf(x).sum()),
            "mean over": lambda x, m, v: bell(x, m, v).logpdf(x).mean(),
            "sign": lambda x, m, v: -bell(x, m, v).logpdf(x).sum(),
            "already squared": lambda x, m, v: norm.logpdf(x, m, v).sum(),
            "log of the variance": lambda x, m, v: -misfit(x, m, v),
            "2 pi": lambda x, m, v: -len(x) / 2 * np.log(v) - misfit(x, m, v),
            "once": lambda x, m, v: -np.log(2 * np.pi * v) / 2 - misfit(x, m, v),
            "brackets": lambda x, m, v: -len(x) / 2 * np.log(2 * np.pi * v) - ((x - m) ** 2).sum() / 2 * v,
        },
    )


def test_weighted_fit():
    def mean(x, w):
        return w @ x / w.sum()

    def scatter(x, w):
        return w @ (x - mean(x, w)) ** 2

    assert_diagnoses(
        "weighted_fit",
        right=[lambda x, w: [mean(x, w), mean(x**2, w) - mean(x, w) ** 2]],
        wrong={
            "no part": lambda x, w: (np.mean(x), np.var(x)),
            "number of values": lambda x, w: (np.mean(w * x), np.var(w * x)),
            "weighted sum": lambda x, w: (w @ x, w @ (x - w @ x) ** 2),
            "standard deviation": lambda x, w: (mean(x, w), np.sqrt(scatter(x, w) / w.sum())),
            "needs the weights": lambda x, w: (mean(x, w), scatter(x, w) / len(x)),
            "plain mean": lambda x, w: (mean(x, w), mean((x - x.mean()) ** 2, w)),
            "bias": lambda x, w: (mean(x, w), scatter(x, w) / (w.sum() - 1)),
            "still a sum": lambda x, w: (mean(x, w), scatter(x, w)),
            "mean first": lambda x, w: (scatter(x, w) / w.sum(), mean(x, w)),
        },
    )


def test_squared_mahalanobis():
    inv = np.linalg.inv
    assert_diagnoses(
        "squared_mahalanobis",
        right=[lambda X, m, S: [(x - m) @ np.linalg.solve(S, x - m) for x in X]],
        wrong={
            "use its inverse": lambda X, m, S: [y @ S @ y for y in X - m],
            "each entry": lambda X, m, S: [y @ S**-1 @ y for y in X - m],
            "variances alone": lambda X, m, S: ((X - m) ** 2 / S.diagonal()).sum(axis=1),
            "Leave it squared": lambda X, m, S: [np.sqrt(y @ inv(S) @ y) for y in X - m],
            "Subtract": lambda X, m, S: [x @ inv(S) @ x for x in X],
            "every other": lambda X, m, S: (X - m) @ np.linalg.solve(S, (X - m).T),
            "twice": lambda X, m, S: (((X - m) @ inv(S)) ** 2).sum(axis=1),
        },
    )


def test_likeliest_covariance():
    assert_diagnoses(
        "likeliest_covariance",
        right=[lambda X: np.cov(X, rowvar=False, bias=True)],
        wrong={
            "n - 1": lambda X: np.cov(X, rowvar=False),
            "sum over": lambda X: sum(np.outer(y, y) for y in X - X.mean(axis=0)),
            "not centred": lambda X: np.mean([np.outer(x, x) for x in X], axis=0),
            "whole table": lambda X: np.mean([np.outer(y, y) for y in X - X.mean()], axis=0),
            "n by n": lambda X: np.cov(X, bias=True),
            "variances alone": lambda X: np.var(X, axis=0),
        },
    )


def test_mixture_log_likelihood():
    def logs(x, m, v):
        return norm.logpdf(x[:, None], m, v**0.5)

    assert_diagnoses(
        "mixture_log_likelihood",
        right=[lambda x, w, m, v: logsumexp(logs(x, m, v), axis=1, b=w).sum()],
        wrong={
            "components' logs": lambda x, w, m, v: (w * logs(x, m, v)).sum(),
            "area of K": lambda x, w, m, v: logsumexp(logs(x, m, v), axis=1).sum(),
            "a log too": lambda x, w, m, v: logsumexp(w + logs(x, m, v), axis=1).sum(),
            "best component": lambda x, w, m, v: (np.log(w) + logs(x, m, v)).max(axis=1).sum(),
            "axis": lambda x, w, m, v: logsumexp(logs(x, m, v), axis=0, b=w).sum(),
            "already squared": lambda x, w, m, v: logsumexp(logs(x, m, v**2), axis=1, b=w).sum(),
            "a density underflowed": lambda x, w, m, v: np.log(np.exp(logs(x, m, v)) @ w).sum(),
            "product underflowed": lambda x, w, m, v: np.log(np.prod(np.exp(logs(x, m, v)) @ w)),
            "mean over": lambda x, w, m, v: logsumexp(logs(x, m, v), axis=1, b=w).mean(),
            "expects their logs": lambda x, w, m, v: logsumexp(w * np.exp(logs(x, m, v)), axis=1).sum(),
        },
    )
