import numpy as np
from scipy import stats

from tests.exercises.diagnoses import assert_diagnoses


def test_unmix():
    inv = np.linalg.inv
    assert_diagnoses(
        "unmix",
        right=[lambda X, A: [inv(A) @ x for x in X]],
        wrong={
            "transpose of A": lambda X, A: X @ inv(A),
            "on the right": lambda X, A: inv(A) @ X,
            "second time": lambda X, A: (A @ X.T).T,
            "only a rotation": lambda X, A: X @ A,
            "entry by entry": lambda X, A: X @ (A**-1).T,
            "a column": lambda X, A: inv(A) @ X.T,
        },
    )


def test_excess_kurtosis():
    assert_diagnoses(
        "excess_kurtosis",
        right=[stats.kurtosis],
        wrong={
            "plain kurtosis": lambda y: stats.kurtosis(y, fisher=False),
            "Subtract the mean": lambda y: np.mean((y / y.std()) ** 4) - 3,
            "not their sum": lambda y: np.sum(stats.zscore(y) ** 4) - 3,
            "louder": lambda y: np.mean(y**4) - 3,
            "do not cancel": lambda y: np.mean(((y - y.mean()) / y.var()) ** 4) - 3,
            "divides by n": lambda y: np.mean(stats.zscore(y, ddof=1) ** 4) - 3,
        },
    )


def step(first=np.mean, second=lambda g: -np.mean(1 - g**2), axis=0, length=np.linalg.norm):
    def function(Z, w):
        g = np.tanh(Z @ w)
        new = first(Z * g[:, None], axis=axis) + second(g) * w
        return new / length(new)

    return function


def test_ica_step():
    assert_diagnoses(
        "ica_step",
        right=[step(), step(length=lambda w: -np.linalg.norm(w))],
        wrong={
            "length 1": step(length=lambda w: 1),
            "times w, is missing": step(second=lambda g: 0),
            "not added": step(second=lambda g: np.mean(1 - g**2)),
            "Both should be means": step(first=np.sum),
            "square is missing": step(second=lambda g: np.mean(g - 1)),
            "Square each": step(second=lambda g: np.mean(g) ** 2 - 1),
            "line up": lambda Z, w: (Z * np.tanh(Z @ w)).mean(axis=0),
            "axis 0": step(axis=None),
        },
    )


def test_source_matches():
    def r(S, Y):
        return np.corrcoef(S.T, Y.T)[: S.shape[1], S.shape[1] :]

    assert_diagnoses(
        "source_matches",
        right=[lambda S, Y: [max(abs(stats.pearsonr(s, y)[0]) for y in Y.T) for s in S.T]],
        wrong={
            "upside down": lambda S, Y: r(S, Y).max(axis=1),
            "numbers of the best": lambda S, Y: abs(r(S, Y)).argmax(axis=1),
            "matched itself": lambda S, Y: abs(np.corrcoef(S.T, Y.T))[: S.shape[1]].max(axis=1),
            "any order": lambda S, Y: abs(np.diag(r(S, Y))),
            "other axis": lambda S, Y: abs(r(S, Y)).max(axis=0),
            "Standardise": lambda S, Y: abs(S.T @ Y / len(S)).max(axis=1),
            "n times": lambda S, Y: abs(stats.zscore(S).T @ stats.zscore(Y)).max(axis=1),
        },
    )
