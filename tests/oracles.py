"""Slow, plain versions of the algorithms, for the quick ones to be compared with."""

from itertools import combinations, product

import numpy as np


def table(X, centers, power=2):
    return (np.abs(np.asarray(X, float)[:, None] - centers) ** power).sum(axis=2)


def lloyd(X, centers, weights=None):
    """Return every (centers, labels) of a run in which no cluster empties."""
    weights = np.ones(len(X)) if weights is None else weights
    steps = [(centers, table(X, centers).argmin(axis=1))]
    while len(steps) < 2 or (steps[-1][1] != steps[-2][1]).any():
        members = [steps[-1][1] == k for k in range(len(centers))]
        centers = np.array([np.average(X[m], axis=0, weights=weights[m]) for m in members])
        steps.append((centers, table(X, centers).argmin(axis=1)))
    return steps


def scatter(X):
    x = X - X[0]
    return ((x - x.mean(axis=0)) ** 2).sum()


def best_cost(X, k):
    labellings = map(np.array, product(range(k), repeat=len(X)))
    return min(sum(scatter(X[z == c]) for c in set(z)) for z in labellings)


def every_cut(x, k):
    """Yield every way to cut the sorted values into k intervals."""
    return (np.split(np.sort(x), cuts) for cuts in combinations(range(1, len(x)), k - 1))


def same_partition(a, b):
    a, b = np.asarray(a), np.asarray(b)
    return np.array_equal(a[:, None] == a, b[:, None] == b)
