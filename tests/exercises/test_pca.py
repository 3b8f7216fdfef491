import numpy as np

from tests.exercises.diagnoses import assert_diagnoses
from unsupervised.exercises import check


def centered(X):
    return X - X.mean(0)


def eigenvectors(X):
    return np.linalg.eigh(np.cov(X.T)).eigenvectors


def vt(X):
    return np.linalg.svd(X).Vh


def test_kept_and_lost():
    def split(C, u):
        return np.array([sum((C @ u) ** 2), (C**2).sum() - sum((C @ u) ** 2)])

    def lengths(X, u):
        return split(centered(X), u)[0], sum(np.linalg.norm(c - (c @ u) * u) for c in centered(X))

    assert_diagnoses(
        "kept_and_lost",
        right=[lambda X, u: split(centered(X), u)],
        wrong={
            "from the origin": split,
            "whole table": lambda X, u: split(X - X.mean(), u),
            "swapped": lambda X, u: split(centered(X), u)[::-1],
            "took a mean": lambda X, u: split(centered(X), u) / len(X),
            "lengths": lengths,
            "cancel": lambda X, u: (sum(centered(X) @ u) ** 2, 1),
        },
    )


def test_top_axes():
    assert_diagnoses(
        "top_axes",
        right=[lambda X, q: eigenvectors(X).T[::-1][:q], lambda X, q: (-vt(centered(X))[:q]).tolist()],
        wrong={
            "from the origin": lambda X, q: vt(X)[:q],
            "whole table": lambda X, q: vt(X - X.mean())[:q],
            "least variance": lambda X, q: eigenvectors(X).T[:q],
            "in reverse": lambda X, q: eigenvectors(X).T[-q:],
            "mixed up": lambda X, q: eigenvectors(X)[:, ::-1][:q],
            "standardised": lambda X, q: vt(centered(X) / X.std(0))[:q],
        },
    )
    for slip in [lambda X, q: eigenvectors(X)[:q], lambda X, q: vt(centered(X))[:, :q]]:
        assert "mixed up" in check("top_axes", slip).message
    assert not check("top_axes", lambda X, q: 2 * vt(centered(X))[:q])


def test_rebuild_from_axes():
    assert_diagnoses(
        "rebuild_from_axes",
        right=[lambda X, m, V: [m + sum((x - m) @ v * v for v in V) for x in X]],
        wrong={
            "the scores. Now": lambda X, m, V: (X - m) @ V.T,
            "mean back": lambda X, m, V: (X - m) @ (V.T @ V),
            "Subtract the mean": lambda X, m, V: X @ (V.T @ V) + m,
            "through the origin": lambda X, m, V: X @ (V.T @ V),
            "were given": lambda X, m, V: centered(X) @ (V.T @ V) + X.mean(0),
        },
    )


def test_components_needed():
    def shares(values):
        return np.cumsum(values) / sum(values)

    assert_diagnoses(
        "components_needed",
        right=[lambda s, share: (shares(s**2) < share).sum() + 1],
        wrong={
            "Square them": lambda s, share: np.argmax(shares(s) >= share) + 1,
            "too few": lambda s, share: np.argmax(shares(s**2) >= share),
            "exactly is enough": lambda s, share: np.argmax(shares(s**2) > share) + 1,
            "their total": lambda s, share: np.argmax(np.cumsum(s**2) >= share) + 1,
        },
    )


def test_whitened_scores():
    def scores(X):
        return centered(X) @ eigenvectors(X)[:, ::-1]

    assert_diagnoses(
        "whitened_scores",
        right=[lambda X: scores(X) / scores(X).std(0), lambda X: -scores(X) / scores(X).std(0, ddof=1)],
        wrong={
            "plain scores": scores,
            "their roots": lambda X: scores(X) / scores(X).var(0),
            "length 1": lambda X: scores(X) / np.linalg.svd(centered(X)).S,
            "standardising": lambda X: centered(X) / X.std(0),
            "original columns": lambda X: scores(X) / X.std(0),
            "from the origin": lambda X: X @ vt(X).T / (X @ vt(X).T).std(0),
        },
    )
