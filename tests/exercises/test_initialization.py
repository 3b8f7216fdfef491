from collections import Counter

import numpy as np

from tests.exercises.diagnoses import assert_diagnoses
from tests.oracles import table


def test_same_clustering():
    def pairs(a, b):
        return len(set(zip(a, b, strict=True)))

    assert_diagnoses(
        "same_clustering",
        right=[lambda a, b: pairs(a, b) == len(set(a)) == len(set(b))],
        wrong={
            "only names": lambda a, b: (a == b).all(),
            "sizes": lambda a, b: sorted(Counter(a).values()) == sorted(Counter(b).values()),
            "how many": lambda a, b: len(set(a)) == len(set(b)),
            "merges": lambda a, b: all(len(set(b[a == k])) == 1 for k in a),
            "splits": lambda a, b: all(len(set(a[b == k])) == 1 for k in b),
        },
    )


def test_random_seeds():
    assert_diagnoses(
        "random_seeds",
        right=[lambda X, K, rng: rng.permutation(X)[:K].tolist()],
        wrong={
            "drawn twice": lambda X, K, rng: X[rng.integers(len(X), size=K)],
            "row numbers": lambda X, K, rng: rng.permutation(len(X))[:K],
            "never draws": lambda X, K, rng: np.random.default_rng(0).permutation(X)[:K],
            "not rows of X": lambda X, K, rng: rng.uniform(X.min(0), X.max(0), (K, X.shape[1])),
            "overwrote": lambda X, K, rng: rng.shuffle(X) or X[:K],
        },
    )


def test_best_of():
    def lowest(results):
        return min(results, key=lambda pair: pair[0])

    assert_diagnoses(
        "best_of",
        right=[lambda run, n: list(lowest(run(seed) for seed in reversed(range(n))))],
        wrong={
            "last run.": lambda run, n: [run(seed) for seed in range(n)][-1],
            "same random seed": lambda run, n: lowest(run(0) for _ in range(n)),
            "highest": lambda run, n: max(map(run, range(n)), key=lambda pair: pair[0]),
            "two together": lambda run, n: (min(run(seed)[0] for seed in range(n)), run(n - 1)[1]),
            "from 1": lambda run, n: lowest(map(run, range(1, n))),
            "tie": lambda run, n: min(run(seed) for seed in range(n)),
            "alone": lambda run, n: min(run(seed)[0] for seed in range(n)),
            "np.inf": lambda run, n: lowest([(1e9, None), *map(run, range(n))]),
        },
    )


def grow(score, extra=0, rows_only=False):
    def seeds(X, K):
        rows = [0]
        while len(rows) < K + extra:
            rows.append(score(table(X, X[rows])).argmax())
        return rows if rows_only else X[rows]

    return seeds


def test_furthest_point():
    assert_diagnoses(
        "furthest_point",
        right=[grow(lambda t: t.min(1))],
        wrong={
            "latest seed": grow(lambda t: t[:, -1]),
            "furthest seed": grow(lambda t: t.max(1)),
            "added up": grow(lambda t: t.sum(1)),
            "row numbers": grow(lambda t: t.min(1), rows_only=True),
            "one seed too many": grow(lambda t: t.min(1), extra=1),
        },
    )


def test_next_seed_chances():
    def shares(bid):
        return lambda X, seeds: bid(table(X, seeds)) / bid(table(X, seeds)).sum()

    assert_diagnoses(
        "next_seed_chances",
        right=[shares(lambda t: t.min(1))],
        wrong={
            "its square": shares(lambda t: np.sqrt(t.min(1))),
            "fourth power": shares(lambda t: t.min(1) ** 2),
            "furthest point": shares(lambda t: t.min(1) == t.min(1).max()),
            "add up to 1": lambda X, seeds: table(X, seeds).min(1),
            "furthest seed": shares(lambda t: t.max(1)),
            "latest seed": shares(lambda t: t[:, -1]),
            "all the seeds": shares(lambda t: t.sum(1)),
        },
    )


def test_removal_losses():
    def without_each(X, c):
        return np.array([table(X, np.delete(c, k, axis=0)).min(1) for k in range(len(c))])

    def own(X, c):
        return table(X, c).argmin(1) == np.arange(len(c))[:, None]

    assert_diagnoses(
        "removal_losses",
        right=[lambda X, c: without_each(X, c).sum(1) - table(X, c).min(1).sum()],
        wrong={
            "afterwards": lambda X, c: (own(X, c) * without_each(X, c)).sum(1),
            "costs now": lambda X, c: own(X, c) @ table(X, c).min(1),
            "their squares": lambda X, c: (without_each(X, c) ** 0.5 - table(X, c).min(1) ** 0.5).sum(1),
            "whole cost": lambda X, c: without_each(X, c).sum(1),
            "no points": lambda X, c: np.bincount(table(X, c).argmin(1), np.diff(np.sort(table(X, c)))[:, 0]),
        },
    )
