"""The exercises of lesson 03."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unsupervised.cluster.seeding import odds
from unsupervised.core.arrays import Labels, Points, Vector, sum_by_cluster
from unsupervised.core.distances import distance_table, two_nearest
from unsupervised.exercises.exercise import Exercise, Mistake, same
from unsupervised.metrics import adjusted_rand_score

LINE = np.array([[0.0], [1], [3]])
DEEP = np.array([[0.0, 0, 0], [9, 1, 0], [1, 2, 7], [5, 5, 1], [8, 0, 2], [2, 8, 3], [4, 1, 1]])


def same_clustering(a: Labels, b: Labels) -> bool:
    return adjusted_rand_score(a, b) == 1


def _sizes(labels: Labels) -> list[int]:
    return sorted(np.unique(labels, return_counts=True)[1])


SAME_CLUSTERING = Exercise(
    "same_clustering",
    same_clustering,
    [
        (np.array(a), np.array(b))
        for a, b in [
            ([0, 0, 1], [0, 0, 1]),
            ([0, 0, 1], [1, 1, 0]),
            ([0, 0, 1], [0, 1, 1]),
            ([0, 1, 2], [0, 0, 1]),
            ([0, 0, 1], [0, 1, 2]),
            ([0, 1, 2, 0], [0, 1, 2, 1]),
            ([0, 0, 0, 1], [0, 0, 1, 1]),
            ([0, 1, 2, 0, 1], [7, 3, 0, 7, 3]),
            ([0, 0, 1, 1, 2, 2], [2, 2, 0, 1, 1, 0]),
        ]
    ],
    [
        Mistake(
            "You compared the numbers themselves. They are only names: what counts is which points are together.",
            np.array_equal,
        ),
        Mistake(
            "You compared the clusters' sizes. Equal sizes can still hold different points.",
            lambda a, b: _sizes(a) == _sizes(b),
        ),
        Mistake(
            "You compared how many clusters there are, and not who is in them.",
            lambda a, b: len(set(a)) == len(set(b)),
        ),
        Mistake(
            "You checked one direction only: it passes when b merges two of a's clusters.",
            lambda a, b: len(set(zip(a, b, strict=True))) == len(set(a)),
        ),
        Mistake(
            "You checked one direction only: it passes when b splits one of a's clusters.",
            lambda a, b: len(set(zip(a, b, strict=True))) == len(set(b)),
        ),
    ],
    "A clustering is a partition, whatever its parts are called.",
)


def random_seeds(X: Points, K: int, rng: np.random.Generator) -> Points:
    return X[rng.choice(len(X), K, replace=False)]


def _rows(got: Any, X: Points) -> list[int]:
    """Return which row of X each returned seed is."""
    return [X.tolist().index(seed) for seed in np.asarray(got).tolist()]


def _drawn(got: Any, X: Points, K: int, rng: object) -> bool:
    rows = _rows(got, X)
    return len(rows) == len(set(rows)) == K


MANY = np.arange(200.0).reshape(100, 2) ** 2

RANDOM_SEEDS = Exercise(
    "random_seeds",
    random_seeds,
    [(X, K, np.random.default_rng(0)) for X, K in [(LINE, 3), (DEEP, 7), (MANY, 10), (MANY, 100)]],
    [
        Mistake(
            "A point was drawn twice, so two centres start in one place. Draw without replacement.",
            sign=lambda got, X, K, _: len(set(_rows(got, X))) < len(got),
        ),
        Mistake(
            "Those are row numbers. Return the rows themselves.",
            sign=lambda got, X, K, _: np.shape(got) == (K,) and np.isin(got, range(len(X))).all(),
        ),
        Mistake(
            "Your seeds are not rows of X. A seed in empty space may win no points at all.",
            sign=lambda got, X, K, _: (
                np.shape(got) == (K, X.shape[1]) and distance_table(np.array(got), X).min(axis=1).any()
            ),
        ),
    ],
    "Every point has the same chance, and none is drawn twice.",
    accepts=_drawn,
)

Result = tuple[float, Points]
Run = Callable[[int], Result]


def best_of(run: Run, n_runs: int) -> Result:
    return min(map(run, range(n_runs)), key=lambda result: result[0])


def _runs(*costs: float) -> tuple[Run, int]:
    def run(seed: int) -> Result:
        return (costs[seed] if seed < len(costs) else 0.5), np.array([[seed, 10.0 + seed]])

    run.__doc__ = (
        f"a function whose costs for the random seeds 0, 1, ... are {', '.join(f'{c:g}' for c in costs)}"
    )
    return run, len(costs)


def _is(got: Any, result: Result) -> bool:
    return len(got) == 2 and same(got[0], result[0]) and same(got[1], result[1])


def _picks(choose: Callable[[Run, int], Result]) -> Callable[..., bool]:
    return lambda got, run, n_runs: _is(got, choose(run, n_runs))


def _a_best_run(got: Any, run: Run, n_runs: int) -> bool:
    return any(_is(got, run(seed)) for seed in range(n_runs)) and same(got[0], best_of(run, n_runs)[0])


BEST_OF = Exercise(
    "best_of",
    best_of,
    [_runs(7, 9, 2, 5), _runs(1, 4, 8, 6), _runs(6, 5, 3), _runs(4, 2, 2), _runs(5e12, 4e12, 6e12)],
    [
        Mistake(
            "You kept the last run. Keep the one with the lowest cost.",
            sign=_picks(lambda run, n: run(n - 1)),
        ),
        Mistake(
            "Every run used the same random seed, or only the first was kept. Each restart needs its own.",
            sign=_picks(lambda run, n: run(0)),
        ),
        Mistake(
            "You kept the highest cost. Lower is better.",
            sign=_picks(lambda run, n: max(map(run, range(n)), key=lambda result: result[0])),
        ),
        Mistake(
            "The cost is the best run's, but the centres are the last run's. Store the two together.",
            sign=_picks(lambda run, n: (best_of(run, n)[0], run(n - 1)[1])),
        ),
        Mistake(
            "You counted the random seeds from 1. They start at 0.",
            sign=lambda got, run, n: any(
                _is(got, best_of(lambda seed: run(seed + 1), m)) for m in (n - 1, n)
            ),
        ),
        Mistake(
            "When two costs tie, Python goes on to compare the arrays of centres, and fails. Compare costs only.",
            lambda run, n: min(map(run, range(n))),
        ),
        Mistake(
            "That is the lowest cost alone. Return the pair, with its centres.",
            lambda run, n: best_of(run, n)[0],
        ),
        Mistake(
            "No run beat your starting value. Costs can be huge, so start from np.inf.",
            sign=lambda got, run, n: got[1] is None,
        ),
    ],
    "That is all there is to n_init.",
    accepts=_a_best_run,
)


def furthest_point(X: Points, K: int) -> Points:
    return _grow(X, K, lambda table: table.min(axis=1))


def _grow(X: Points, K: int, score: Callable[[Points], Vector]) -> Points:
    seeds = X[:1]
    while len(seeds) < K:
        seeds = np.vstack([seeds, X[score(np.sqrt(distance_table(X, seeds))).argmax()]])
    return seeds


def _summed(got: Any, X: Points, K: int) -> bool:
    """Recognise summed distances, plain or squared, whether or not chosen points are left out."""
    return any(
        same(got, _grow(X, K, lambda t, p=power, s=skip: (t**p).sum(axis=1) * (t.all(axis=1) | (not s))))  # type: ignore[misc]
        for power in (1, 2)
        for skip in (False, True)
    )


def _from_last(got: Any, X: Points, K: int) -> bool:
    return same(got, _grow(X, K, lambda t: t[:, -1])) or same(
        got, _grow(X, K, lambda t: t[:, -1] * t.all(axis=1))
    )


FURTHEST_POINT = Exercise(
    "furthest_point",
    furthest_point,
    [
        (np.array([[2.0], [0], [5], [6.5], [10], [9]]), 3),
        (np.array([[1.0], [0], [4], [9.5], [11], [7]]), 4),
        (DEEP, 4),
        (DEEP, 1),
    ],
    [
        Mistake(
            "You took the point furthest from the latest seed. Measure each point from its nearest seed.",
            sign=_from_last,
        ),
        Mistake(
            "You added up the distances to all seeds, which favours the edges. Only the nearest seed counts.",
            sign=_summed,
        ),
        Mistake(
            "You measured each point from its furthest seed. D is the distance to the nearest one.",
            lambda X, K: _grow(X, K, lambda table: table.max(axis=1)),
        ),
        Mistake(
            "Those are row numbers. Return the rows themselves.", lambda X, K: _rows(furthest_point(X, K), X)
        ),
        Mistake(
            "That is one seed too many: X[0] counts as the first of the K.",
            lambda X, K: furthest_point(X, K + 1),
        ),
    ],
    "You have written Gonzalez's algorithm.",
)


def next_seed_chances(X: Points, seeds: Points) -> Vector:
    return _chances(distance_table(X, seeds).min(axis=1))


def _chances(squared_gaps: Vector, alpha: float = 2) -> Vector:
    weights = odds(squared_gaps, alpha)
    return weights / weights.sum()


def _with_alpha(alpha: float) -> Callable[[Points, Points], Vector]:
    return lambda X, seeds: _chances(distance_table(X, seeds).min(axis=1), alpha)


NEXT_SEED_CHANCES = Exercise(
    "next_seed_chances",
    next_seed_chances,
    [(LINE, LINE[:1]), (DEEP, DEEP[[0, 1]])],
    [
        Mistake("Your chances follow the distance D. k-means++ uses its square.", _with_alpha(1)),
        Mistake(
            "Your chances follow the fourth power of D: you squared a distance that was already squared.",
            _with_alpha(4),
        ),
        Mistake(
            "You gave everything to the furthest point. In k-means++ every point but the seeds has a chance.",
            _with_alpha(np.inf),
        ),
        Mistake(
            "Your numbers are in the right proportions, but chances must add up to 1.",
            sign=lambda got, X, seeds: same(got / np.sum(got), next_seed_chances(X, seeds)),
        ),
        Mistake(
            "You measured from the furthest seed. D is the distance to the nearest one.",
            lambda X, seeds: _chances(distance_table(X, seeds).max(axis=1)),
        ),
        Mistake(
            "You measured from the latest seed only. D is the distance to the nearest of all seeds.",
            lambda X, seeds: next_seed_chances(X, seeds[-1:]),
        ),
        Mistake(
            "You added up over all the seeds. D is the distance to the nearest one.",
            lambda X, seeds: _chances(distance_table(X, seeds).sum(axis=1)),
        ),
    ],
    "Draw from these K - 1 times and you have k-means++.",
)


def removal_losses(X: Points, centers: Points) -> Vector:
    return _by_nearest(X, centers, lambda first, second: second - first)


def _by_nearest(X: Points, centers: Points, term: Callable[[Vector, Vector], Vector]) -> Vector:
    labels, (first, second) = two_nearest(X, centers)
    return sum_by_cluster(term(first, second), labels, len(centers))


REMOVAL_LOSSES = Exercise(
    "removal_losses",
    removal_losses,
    [
        (np.array([[0.0], [2], [10], [12], [20], [22]]), np.array([[0.0], [2], [16]])),
        (DEEP, np.array([[1.0, 1, 1], [8, 1, 1], [2, 6, 4], [90, 90, 90]])),
    ],
    [
        Mistake(
            "That is what the points would pay afterwards. Take off what they pay now.",
            lambda X, c: _by_nearest(X, c, lambda first, second: second),
        ),
        Mistake(
            "That is what each cluster costs now. We want the rise if its centre went.",
            lambda X, c: _by_nearest(X, c, lambda first, second: first),
        ),
        Mistake(
            "You used distances. The cost is made of their squares.",
            lambda X, c: _by_nearest(X, c, lambda first, second: second**0.5 - first**0.5),
        ),
        Mistake(
            "That is the whole cost without each centre. Take off the cost with all of them.",
            lambda X, c: removal_losses(X, c) + two_nearest(X, c)[1][0].sum(),
        ),
        Mistake(
            "A centre with no points is missing from your answer. Its loss is 0.",
            lambda X, c: np.trim_zeros(removal_losses(X, c), "b"),
        ),
    ],
    "The smallest of these marks the centre that can best be spared.",
)

EXERCISES = [SAME_CLUSTERING, RANDOM_SEEDS, BEST_OF, FURTHEST_POINT, NEXT_SEED_CHANCES, REMOVAL_LOSSES]
