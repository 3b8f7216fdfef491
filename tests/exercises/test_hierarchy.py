import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

from tests.exercises.diagnoses import assert_diagnoses

norm = np.linalg.norm


def three(table):
    return table.min(), table.max(), table.mean()


def scatter(X):
    return ((X - X.mean(axis=0)) ** 2).sum()


def test_three_linkages():
    assert_diagnoses(
        "three_linkages",
        right=[lambda A, B: list(three(cdist(B, A)))],
        wrong={
            "between the means": lambda A, B: (*three(cdist(A, B))[:2], norm(A.mean(0) - B.mean(0))),
            "squared distances": lambda A, B: three(cdist(A, B) ** 2),
            "root after": lambda A, B: np.sqrt(three(cdist(A, B) ** 2)),
            "L1": lambda A, B: three(cdist(A, B, "cityblock")),
            "number of pairs": lambda A, B: (*three(cdist(A, B))[:2], cdist(A, B).sum() / (len(A) + len(B))),
            "another order": lambda A, B: sorted(three(cdist(A, B))),
            "Every row": lambda A, B: three(norm(A - B, axis=1)),
            "two loops": lambda A, B: three(np.array([norm(a - b) for a, b in zip(A, B, strict=False)])),
            "wrong axis": lambda A, B: three(norm(A[:, None] - B, axis=1)),
            "Only cross pairs": lambda A, B: (cdist(A, B).min(), pdist([*A, *B]).max(), cdist(A, B).mean()),
        },
    )


def test_ward_rise():
    def factor(m, n):
        return m * n / (m + n)

    def gap(A, B):
        return norm(A.mean(axis=0) - B.mean(axis=0))

    assert_diagnoses(
        "ward_rise",
        right=[lambda A, B: scatter(np.vstack([A, B])) - scatter(A) - scatter(B)],
        wrong={
            "size factor": lambda A, B: gap(A, B) ** 2,
            "must be squared": lambda A, B: factor(len(A), len(B)) * gap(A, B),
            "height": lambda A, B: (2 * factor(len(A), len(B))) ** 0.5 * gap(A, B),
            "twice": lambda A, B: 2 * factor(len(A), len(B)) * gap(A, B) ** 2,
            "Square each": lambda A, B: factor(len(A), len(B)) * sum(A.mean(0) - B.mean(0)) ** 2,
            "whole cost": lambda A, B: scatter(np.vstack([A, B])),
            "axis=0": lambda A, B: factor(len(A), len(B)) * (A.mean() - B.mean()) ** 2,
            "A.size": lambda A, B: factor(A.size, B.size) * gap(A, B) ** 2,
            "brackets": lambda A, B: (len(A) * len(B) / len(A) + len(B)) * gap(A, B) ** 2,
        },
    )


def test_prune_tree():
    def merge(Z, merges, nested=True):
        n = len(Z) + 1
        labels = np.arange(n)
        for t, row in enumerate(Z[:merges]):
            labels[np.isin(labels if nested else np.arange(n), row[:2])] = n + t
        return labels

    def members(Z, K):
        labels = merge(Z, len(Z) + 1 - K)
        return [np.flatnonzero(labels == label) for label in set(labels)]

    assert_diagnoses(
        "prune_tree",
        right=[lambda Z, K: (100 - merge(Z, len(Z) + 1 - K)).tolist()],
        wrong={
            "too few. There": lambda Z, K: merge(Z, len(Z) - K),
            "too many": lambda Z, K: merge(Z, len(Z) + 2 - K),
            "K merges": merge,
            "returned the clusters": members,
            "is empty": lambda Z, K: merge(Z, -(K - 1)),
            "earlier cluster": lambda Z, K: merge(Z, len(Z) + 1 - K, nested=False),
            "a label too few": lambda Z, K: merge(Z, len(Z) + 1 - K)[:-1],
            "tie": lambda Z, K: hierarchy.fcluster(Z, np.r_[0, Z[:, 2]][-K], "distance"),
        },
    )


def test_average_update():
    def blanked(D, s, a, b):
        row = np.average(D[[a, b]], axis=0, weights=s[[a, b]])
        row[[a, b]] = np.inf
        return row

    assert_diagnoses(
        "average_update",
        right=[blanked],
        wrong={
            "equal say": lambda D, s, a, b: (D[a] + D[b]) / 2,
            "wrong way round": lambda D, s, a, b: (s[b] * D[a] + s[a] * D[b]) / (s[a] + s[b]),
            "weighted sum": lambda D, s, a, b: s[a] * D[a] + s[b] * D[b],
            "brackets": lambda D, s, a, b: s[a] * D[a] + s[b] * D[b] / (s[a] + s[b]),
            "add up to 1": lambda D, s, a, b: (s[a] * D[a] + s[b] * D[b]) / s.sum(),
            "should cancel": lambda D, s, a, b: (s[a] * D[a] + s[b] * D[b]) / (s[a] + s[b] + s),
            "one entry for each": lambda D, s, a, b: np.delete(blanked(D, s, a, b), [a, b]),
        },
    )


def test_spanning_lengths():
    def heights(D):
        return hierarchy.linkage(squareform(D), "single")[:, 2]

    def tour(D):
        path = [0]
        while len(path) < len(D):
            path.append(min(set(range(len(D))) - set(path), key=lambda i: D[path[-1], i]))
        return D[path[:-1], path[1:]]

    assert_diagnoses(
        "spanning_lengths",
        right=[lambda D: heights(D)[::-1].tolist()],
        wrong={
            "newest point": tour,
            "islands": lambda D: [sorted(row)[1] for row in D[1:]],
            "from point 0": lambda D: sorted(D[0])[1:],
            "length 0": lambda D: [D[0].min()] * (len(D) - 1),
            "close a loop": lambda D: np.sort(squareform(D))[: len(D) - 1],
            "n - 1 edges": lambda D: [0, *heights(D)],
        },
    )
