"""The exercises of lesson 05."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unsupervised.cluster.agglomerative import linkage
from unsupervised.cluster.tree import cut_tree
from unsupervised.core.arrays import Labels, Matrix, Points, Vector
from unsupervised.core.distances import Length, distance_table, manhattan, squared
from unsupervised.exercises.exercise import Exercise, Mistake, same

# Unequal sizes, and off a line: there, average linkage can equal the distance between the means.
PAIRS = [
    (np.array([[0.0, 0], [0, 8], [3, 4]]), np.array([[6.0, 0], [15, 8]])),
    (np.array([[1.0, 0, 2], [4, 4, 0]]), np.array([[0.0, 5, 9], [7, 1, 1], [2, 8, 3], [9, 9, 4]])),
    (np.array([[0.0], [4]]), np.array([[1.0], [3]])),
    (np.array([[1.0, 2]]), np.array([[4.0, 6]])),
]


def three_linkages(A: Points, B: Points) -> tuple[float, float, float]:
    return _summaries(_distances(A, B))


def _distances(A: Points, B: Points) -> Matrix:
    return np.sqrt(distance_table(A, B))


def _summaries(table: Matrix) -> tuple[float, float, float]:
    return float(table.min()), float(table.max()), float(table.mean())


def _between_means(A: Points, B: Points, length: Length = squared) -> float:
    return float(length(A.mean(axis=0) - B.mean(axis=0)))


THREE_LINKAGES = Exercise(
    "three_linkages",
    three_linkages,
    PAIRS,
    [
        Mistake(
            "Your third value is the distance between the means. Average linkage is the mean of the distances.",
            sign=lambda got, A, B: same(got[2], _between_means(A, B) ** 0.5),
        ),
        Mistake(
            "Those are squared distances. Take the root of each, before you average.",
            lambda A, B: _summaries(distance_table(A, B)),
        ),
        Mistake(
            "You took the root after averaging the squares. Take it before.",
            lambda A, B: np.sqrt(_summaries(distance_table(A, B))),
        ),
        Mistake(
            "You added absolute differences, which is the L1 distance. Use the Euclidean one.",
            lambda A, B: _summaries(distance_table(A, B, manhattan)),
        ),
        Mistake(
            "Divide the sum of the distances by the number of pairs, which is the product of the two sizes.",
            sign=lambda got, A, B: any(
                same(got[2], _distances(A, B).sum() / n)
                for n in {1, len(A), len(B), len(A) + len(B)} - {len(A) * len(B)}
            ),
        ),
        Mistake(
            "The three values are right, in another order: single, then complete, then average.",
            sign=lambda got, A, B: same(sorted(got), sorted(three_linkages(A, B))),
        ),
        Mistake(
            "A - B pairs row 0 with row 0, row 1 with row 1, and so on. Every row of A must meet every row of B.",
            lambda A, B: _summaries(np.sqrt(squared(A - B))),
        ),
        Mistake(
            "zip pairs each point with just one other. Use two loops, so that every cross pair is measured.",
            lambda A, B: _summaries(_distances(A, B).diagonal()),
        ),
        Mistake(
            "The lengths were taken along the wrong axis. The features lie along the last one: use axis=2.",
            sign=lambda got, A, B: any(
                same(got, _summaries(np.sqrt(np.sum((A[:, None] - B) ** 2, axis)))) for axis in (None, 0, 1)
            ),
        ),
        Mistake(
            "Your complete linkage used two points of the same cluster. Only cross pairs count.",
            lambda A, B: (
                _distances(A, B).min(),
                _distances(both := np.vstack([A, B]), both).max(),
                _distances(A, B).mean(),
            ),
        ),
    ],
    "One table of distances, and three ways to sum it up.",
)


def ward_rise(A: Points, B: Points) -> float:
    return _size_factor(A, B) * _between_means(A, B)


def _size_factor(A: Points, B: Points) -> float:
    return len(A) * len(B) / (len(A) + len(B))


WARD_RISE = Exercise(
    "ward_rise",
    ward_rise,
    [(np.array([[0.0], [2]]), np.array([[10.0]])), *PAIRS],
    [
        Mistake("The size factor is missing: moving many points costs more than moving few.", _between_means),
        Mistake(
            "The distance between the means must be squared, as everything in the k-means cost is.",
            lambda A, B: _size_factor(A, B) * _between_means(A, B) ** 0.5,
        ),
        Mistake(
            "That is the height in the dendrogram. Return the rise in cost itself.",
            lambda A, B: (2 * ward_rise(A, B)) ** 0.5,
        ),
        Mistake(
            "That is twice the rise. The 2 belongs only to the height.", lambda A, B: 2 * ward_rise(A, B)
        ),
        Mistake(
            "You added the coordinates of the gap, and then squared. Square each one first.",
            lambda A, B: _size_factor(A, B) * (A.mean(axis=0) - B.mean(axis=0)).sum() ** 2,
        ),
        Mistake(
            "That is the whole cost of the merged cluster. The rise leaves out what A and B cost already.",
            lambda A, B: len(both := np.vstack([A, B])) * both.var(axis=0).sum(),
        ),
        Mistake(
            "You averaged over the features as well. A cluster's mean is a point: use axis=0.",
            lambda A, B: _size_factor(A, B) * (A.mean() - B.mean()) ** 2,
        ),
        Mistake(
            "A.size counts every entry of the array. The number of points is len(A).",
            lambda A, B: A.shape[1] * ward_rise(A, B),
        ),
        Mistake(
            "Only the first size ended up under the fraction bar. Put brackets round the sum of the sizes.",
            lambda A, B: 2 * len(B) * _between_means(A, B),
        ),
    ],
    "Two means and two sizes are all that Ward needs to know.",
)


def prune_tree(Z: Matrix, K: int) -> Labels:
    return cut_tree(Z, K)


def _same_groups(got: Any, labels: Labels) -> bool:
    got = np.asarray(got)
    return got.shape == labels.shape and np.array_equal(got[:, None] == got, labels[:, None] == labels)


def _unnested(Z: Matrix, K: int) -> Labels:
    """Label only the points that a row names directly."""
    labels = np.arange(2 * len(Z) + 1)
    for t, pair in enumerate(Z[: len(Z) + 1 - K, :2].astype(int)):
        labels[pair] = len(Z) + 1 + t
    return labels[: len(Z) + 1]


def _cut_at(count: Callable[[int, int], int]) -> Callable[..., bool]:
    """Recognise a cut into `count(n, K)` clusters."""
    return lambda got, Z, K: _same_groups(got, cut_tree(Z, count(len(Z) + 1, K)))


SEVEN = linkage(np.array([[9.0], [0], [30], [1], [13], [3], [36]]), "single")

PRUNE_TREE = Exercise(
    "prune_tree",
    prune_tree,
    [
        *[(SEVEN, K) for K in (2, 3, 5, 1, 7)],
        (np.array([[0.0, 1, 1, 2], [2, 3, 1, 2], [4, 5, 1, 4]]), 3),  # tied heights
    ],
    [
        Mistake(
            "You made one merge too few. There are len(Z) + 1 points, and each merge removes one cluster.",
            sign=_cut_at(lambda n, K: K + 1),
        ),
        Mistake("You made one merge too many, so a cluster is missing.", sign=_cut_at(lambda n, K: K - 1)),
        Mistake("You made K merges. Make as many as leave K clusters.", sign=_cut_at(lambda n, K: n - K)),
        Mistake(
            "When a row names an earlier cluster, every point inside it must move too. "
            "The cluster that row t makes has the number n + t.",
            sign=lambda got, Z, K: _same_groups(got, _unnested(Z, K)),
        ),
        Mistake(
            "You have a label too few. Z has a row for each merge, and there is one more point than that.",
            sign=lambda got, Z, K: np.shape(got) == (len(Z),),
        ),
        Mistake(
            "You returned the clusters. Return one label for each point, in the order of the points.",
            sign=lambda got, Z, K: len(got) == K and sum(map(len, got)) == len(Z) + 1,
        ),
        Mistake(
            "With K = 1 you made no merge. Did you slice up to -(K - 1)? Z[:-0] is empty.",
            sign=lambda got, Z, K: K == 1 and len(set(got)) == len(Z) + 1,
        ),
        Mistake(
            "Merges can tie in height, and then no height gives K clusters. Count the merges instead.",
            sign=lambda got, Z, K: _same_groups(got, cut_tree(Z, height=Z[len(Z) - K, 2])),
        ),
    ],
    "One tree now gives you a clustering for every K.",
    accepts=lambda got, Z, K: _same_groups(got, cut_tree(Z, K)),
)


def average_update(D: Matrix, sizes: Labels, a: int, b: int) -> Vector:
    return (sizes[a] * D[a] + sizes[b] * D[b]) / (sizes[a] + sizes[b])


def _agrees_on_the_rest(got: Any, D: Matrix, sizes: Labels, a: int, b: int) -> bool:
    """The entries for a and b themselves mean nothing, so they may hold anything."""
    return np.shape(got) == (len(D),) and same(
        np.delete(got, [a, b]), np.delete(average_update(D, sizes, a, b), [a, b])
    )


def _weighted(weights: Callable[[int, int], tuple[float, float]]) -> Callable[..., bool]:
    """Recognise a sum of rows a and b with other weights."""

    def sign(got: Any, D: Matrix, sizes: Labels, a: int, b: int) -> bool:
        return same(np.delete(got, [a, b]), np.delete(weights(sizes[a], sizes[b]) @ D[[a, b]], [a, b]))

    return sign


def _is_multiple(got: Any, row: Vector, ignored: list[int]) -> bool:
    first, second = np.delete(got, ignored) / np.delete(row, ignored)
    return first > 0 and same(first, second)


def _keeps_other_size(got: Any, D: Matrix, sizes: Labels, a: int, b: int) -> bool:
    """Recognise a row that still depends on the size of the third cluster."""
    merged, row = sizes[a] + sizes[b], average_update(D, sizes, a, b)
    return any(
        same(np.delete(got, [a, b]), np.delete(row * factor, [a, b]))
        for factor in (sizes, 1 / sizes, merged / (merged + sizes))
    )


FOUR = np.array([[0.0, 2, 6, 9], [2, 0, 10, 5], [6, 10, 0, 3], [9, 5, 3, 0]])

AVERAGE_UPDATE = Exercise(
    "average_update",
    average_update,
    [(FOUR, np.array([3, 1, 2, 5]), 0, 1), (FOUR, np.array([3, 1, 2, 5]), 3, 2)],
    [
        Mistake(
            "You gave both clusters an equal say. The larger one has more pairs, and must count for more.",
            sign=_weighted(lambda m, n: (0.5, 0.5)),
        ),
        Mistake(
            "The weights are the wrong way round: each row goes with its own cluster's size.",
            sign=_weighted(lambda m, n: (n / (m + n), m / (m + n))),
        ),
        Mistake("That is a weighted sum. Divide by the total weight.", sign=_weighted(lambda m, n: (m, n))),
        Mistake(
            "Only the second term was divided. Put brackets round the sum.",
            sign=_weighted(lambda m, n: (m, n / (m + n))),
        ),
        Mistake(
            "The weights must add up to 1. Divide by the size of the merged cluster.",
            sign=lambda got, D, sizes, a, b: (
                np.shape(got) == (len(D),)
                and _is_multiple(got, average_update(D, sizes, a, b), [a, b])
                and not _weighted(lambda m, n: (m, n))(got, D, sizes, a, b)
            ),
        ),
        Mistake(
            "The size of the third cluster should cancel. Only the sizes of a and b remain.",
            sign=_keeps_other_size,
        ),
        Mistake(
            "Return one entry for each row of D, including a and b, so that the numbering stays the same.",
            sign=lambda got, D, *_: np.shape(got) in [(len(D) - 1,), (len(D) - 2,)],
        ),
    ],
    "The points are no longer needed: the table is enough.",
    accepts=_agrees_on_the_rest,
)


def spanning_lengths(D: Matrix) -> Vector:
    return np.sort(_grow(D, lambda gaps, row, gap: np.minimum(gaps, row)))


def _grow(D: Matrix, update: Callable[[Vector, Vector, float], Vector]) -> Vector:
    """Return the lengths in the order found. `update` gives the distances to the tree once a point has joined."""
    outside, gaps, lengths = list(range(1, len(D))), D[0], []
    while outside:
        outside.remove(nearest := outside[gaps[outside].argmin()])
        lengths.append(gaps[nearest])
        gaps = update(gaps, D[nearest], gaps[nearest])
    return np.array(lengths)


def _lengths_of(wrong: Callable[[Matrix], Vector]) -> Callable[..., bool]:
    return lambda got, D: same(sorted(got), sorted(wrong(D)))


SPANNING_LENGTHS = Exercise(
    "spanning_lengths",
    spanning_lengths,
    [
        (_distances(X, X),)
        for X in [
            np.array([[4.0], [0], [7], [17], [19]]),
            np.array([[0.0, 0], [9, 1], [1, 3], [-4, 0], [8, 3], [2, -5]]),
            np.array([[0.0], [5], [5], [7]]),  # a repeated point
        ]
    ],
    [
        Mistake(
            "You always went on from the newest point. The next edge may start anywhere in the tree.",
            sign=_lengths_of(lambda D: _grow(D, lambda gaps, row, gap: row)),
        ),
        Mistake(
            "Those are the distances from point 0. Measure one edge only, to the nearest point of the growing tree.",
            sign=_lengths_of(lambda D: D[0, 1:]),
        ),
        Mistake(
            "Your edges have length 0: a point that is in the tree already was picked again. Leave those out.",
            sign=lambda got, D: len(got) == len(D) - 1 and not np.any(got[1:]),
        ),
        Mistake(
            "Those are the shortest distances of all, and some of them close a loop. Each edge must reach a new point.",
            sign=_lengths_of(lambda D: np.sort(D[np.triu_indices(len(D), 1)])[: len(D) - 1]),
        ),
        Mistake(
            "You joined each point to its nearest neighbour, which can leave islands. Measure to the tree.",
            sign=_lengths_of(lambda D: np.sort(D, axis=1)[1:, 1]),
        ),
        Mistake(
            "A tree on n points has n - 1 edges, and you have n.", sign=lambda got, D: len(got) == len(D)
        ),
    ],
    "Sorted, those are the heights of single linkage, in about n squared steps.",
    accepts=_lengths_of(spanning_lengths),
)

EXERCISES = [THREE_LINKAGES, WARD_RISE, PRUNE_TREE, AVERAGE_UPDATE, SPANNING_LENGTHS]
