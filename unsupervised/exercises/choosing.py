"""The exercises of lesson 04."""

from collections.abc import Callable
from math import comb
from typing import Any

import numpy as np

from unsupervised.core.arrays import Labels, Points, Rows, Vector
from unsupervised.core.distances import squared
from unsupervised.exercises.exercise import Exercise, Mistake, same
from unsupervised.metrics import silhouette_samples
from unsupervised.selection.elbow import bends
from unsupervised.selection.gap import first_good_enough
from unsupervised.selection.stability import prediction_strength

A_PLACE = (
    "That is a place in the list. Return the K that stands there: ks may start anywhere, and skip values."
)


def sharpest_bend(ks: Rows, costs: Vector) -> int:
    return int(ks[bends(ks, costs).argmax()])


def _bend(ks: Rows, slopes: Vector, compare: Callable[..., Any] = np.divide) -> int:
    return int(ks[1 + compare(slopes[:-1], slopes[1:]).argmax()])


def _slopes(ks: Rows, costs: Vector) -> Vector:
    return -np.diff(np.log(costs)) / np.diff(np.log(ks))


SHARPEST_BEND = Exercise(
    "sharpest_bend",
    sharpest_bend,
    [
        (np.arange(1, 7), np.array([1000.0, 400, 250, 60, 52, 46])),
        (np.arange(3, 9), np.array([900.0, 300, 200, 100, 90, 70])),
        (np.arange(1, 7), np.array([1000.0, 500, 400, 300, 200, 177])),
        (np.arange(1, 7), np.array([1000.0, 165, 110, 83, 63, 59])),
        (np.arange(1, 7), np.array([1000.0, 800, 770, 200, 120, 100])),
        (np.array([1, 2, 4, 5, 10, 20]), np.array([1000.0, 500, 180, 110, 70, 50])),
        (np.array([1, 2, 3, 4, 8, 16]), np.array([1000.0, 800, 200, 20, 8, 3])),
    ],
    [
        Mistake(
            "That is the K with the lowest cost, which is always the largest. Look for the bend.",
            lambda ks, J: ks[J.argmin()],
        ),
        Mistake(
            "That is the ratio itself. Return the K at which it occurs.", lambda ks, J: bends(ks, J).max()
        ),
        Mistake(A_PLACE, lambda ks, J: bends(ks, J).argmax()),
        Mistake(A_PLACE, lambda ks, J: bends(ks, J).argmax() + 1),
        Mistake(A_PLACE, lambda ks, J: bends(ks, J).argmax() - 1),
        Mistake(A_PLACE, lambda ks, J: bends(ks, J).argmax() + ks[0]),
        Mistake(
            "You are one place early. The first ratio belongs to the second K, the first with two neighbours.",
            lambda ks, J: ks[bends(ks, J).argmax() - 1],
        ),
        Mistake(
            "You measured the slopes on ordinary axes. Take logs of both the costs and the ks.",
            lambda ks, J: _bend(ks, np.diff(J) / np.diff(ks)),
        ),
        Mistake(
            "You measured the slopes on ordinary axes. Take logs of both the costs and the ks.",
            lambda ks, J: _bend(ks, np.diff(J)),
        ),
        Mistake(
            "The costs are in logs, but K is not. Divide each step in log cost by its step in log K.",
            lambda ks, J: _bend(ks, np.diff(np.log(J))),
        ),
        Mistake(
            "The costs are in logs, but K is not. Divide each step in log cost by its step in log K.",
            lambda ks, J: _bend(ks, np.diff(np.log(J)) / np.diff(ks)),
        ),
        Mistake(
            "Your ratio is upside down. Divide the slope before K by the slope after it.",
            lambda ks, J: _bend(ks, 1 / _slopes(ks, J)),
        ),
        Mistake(
            "You subtracted the two slopes. Divide them.",
            lambda ks, J: _bend(ks, _slopes(ks, J), np.subtract),
        ),
        Mistake(
            "That is where the steepest fall ends. An elbow also needs a flat stretch after it: take the ratio.",
            lambda ks, J: ks[1 + _slopes(ks, J).argmax()],
        ),
    ],
    "That is the elbow, if there is one. The package also asks that the ratio be at least 3.",
)


def point_silhouette(X: Points, labels: Labels, i: int) -> float:
    return float(silhouette_samples(X, labels)[i])


def _a(distances: Vector, own: Any) -> float:
    return distances[own].sum() / (own.sum() - 1)


def _each_other(distances: Vector, labels: Labels, own: Any) -> list[float]:
    return [distances[labels == k].mean() for k in np.unique(labels[~own])]


def _variant(
    a: Callable[..., float] = _a,
    b: Callable[..., float] = lambda *given: min(_each_other(*given)),
    combine: Callable[..., float] = lambda a, b: (b - a) / max(a, b),
    power: float = 1,
) -> Callable[..., float]:
    """Return a silhouette with one of its parts replaced."""

    def silhouette(X: Points, labels: Labels, i: int) -> float:
        distances, own = squared(X - X[i]) ** (power / 2), labels == labels[i]
        return combine(a(distances, own), b(distances, labels, own)) if own.sum() > 1 else 0.0

    return silhouette


def _from_centers(X: Points, labels: Labels, i: int) -> float:
    away = {k: np.linalg.norm(X[labels == k].mean(axis=0) - X[i]) for k in np.unique(labels)}
    a, b = away.pop(labels[i]), min(away.values())
    return float((b - a) / max(a, b))


# Three clusters of unequal size, so that the mean over all other points differs from the mean of their means.
LINE, LINE_LABELS = np.array([[0.0], [2], [8], [10], [12], [20], [30]]), np.array([0, 0, 1, 1, 1, 2, 2])
SPACE = np.array([[0.0, 1, 2], [1, 0, 5], [7, 6, 1], [9, 8, 0], [8, 5, 3], [2, 9, 9], [6, 6, 2], [0, 9, 4]])
SPACE_LABELS = np.array([2, 2, 0, 0, 0, 1, 2, 1])

POINT_SILHOUETTE = Exercise(
    "point_silhouette",
    point_silhouette,
    [
        (LINE, LINE_LABELS, 1),
        (LINE, LINE_LABELS, 2),
        (SPACE, SPACE_LABELS, 0),
        (SPACE, SPACE_LABELS, 6),  # in the wrong cluster: a > b
        (LINE[:6], LINE_LABELS[:6], 5),  # alone
        (LINE[[0, 0, 1, 2, 3]], np.array([0, 0, 0, 1, 1]), 0),  # with a twin
    ],
    [
        Mistake(
            "Your a counts the point's distance to itself, which is 0. Average over the other members only.",
            _variant(a=lambda distances, own: distances[own].mean()),
        ),
        Mistake(
            "Your b averages over all the other clusters. Take each one's mean distance, and keep the smallest.",
            _variant(b=lambda distances, labels, own: distances[~own].mean()),
        ),
        Mistake(
            "Your b averages over all the other clusters. Take each one's mean distance, and keep the smallest.",
            _variant(b=lambda *given: float(np.mean(_each_other(*given)))),
        ),
        Mistake(
            "Your b is the distance to one point. It should be the mean distance to a whole cluster.",
            _variant(b=lambda distances, labels, own: distances[~own].min()),
        ),
        Mistake(
            "You left out every distance of 0. Another point at the same place still counts towards a.",
            _variant(a=lambda distances, own: distances[own & (distances > 0)].mean()),
        ),
        Mistake(
            "Your search for b includes the point's own cluster. Leave that one out.",
            _variant(b=lambda distances, labels, own: min(_each_other(distances, labels, own & False))),
        ),
        Mistake(
            "You used squared distances. The silhouette uses the distances themselves.", _variant(power=2)
        ),
        Mistake(
            "You measured to the clusters' centres. Average the distances to their points.", _from_centers
        ),
        Mistake(
            "The sign is reversed. A point that is well placed has b > a, and should score above 0.",
            _variant(combine=lambda a, b: (a - b) / max(a, b)),
        ),
        Mistake(
            "You divided by b. For a point in the wrong cluster a is the larger, so divide by max(a, b).",
            _variant(combine=lambda a, b: (b - a) / b),
        ),
        Mistake(
            "A point that is alone in its cluster has no a. By convention its silhouette is 0.",
            sign=lambda got, X, z, i: (z == z[i]).sum() == 1 and (got == 1 or np.isnan(got)),
        ),
    ],
    "Average that over the points, and you have the silhouette score.",
)


def gap_and_error(cost: float, reference_costs: Vector) -> tuple[float, float]:
    logs = np.log(reference_costs)
    return float(logs.mean() - np.log(cost)), float(logs.std() * np.sqrt(1 + 1 / len(logs)))


def _gap_is(wrong: Callable[..., float]) -> Callable[..., bool]:
    return lambda got, cost, references: same(got[0], wrong(cost, references))


def _error_is(*wrongs: Callable[..., float]) -> Callable[..., bool]:
    return lambda got, cost, references: (
        same(got[0], gap_and_error(cost, references)[0])
        and any(same(got[1], wrong(np.log(references), len(references))) for wrong in wrongs)
    )


GAP_AND_ERROR = Exercise(
    "gap_and_error",
    gap_and_error,
    [(10.0, np.array([20.0, 40, 160])), (75.0, np.array([50.0, 90, 60, 45, 70]))],
    [
        Mistake(
            "You took the log of the mean. Take each reference's log first, and then their mean.",
            sign=_gap_is(lambda J, refs: np.log(refs.mean() / J)),
        ),
        Mistake(
            "The gap's sign is reversed. It is positive when the data cost less than the references.",
            sign=_gap_is(lambda J, refs: np.log(J / refs).mean()),
        ),
        Mistake(
            "You compared the costs themselves, so the gap would depend on the units. Compare their logs.",
            sign=_gap_is(lambda J, refs: refs.mean() - J),
        ),
        Mistake(
            "Both numbers are right. Return the gap first, and then its error.",
            lambda J, refs: gap_and_error(J, refs)[::-1],
        ),
        Mistake(
            "It is the variance that grows by 1 + 1/B. The error grows by the square root of that.",
            sign=_error_is(lambda logs, B: logs.std() * (1 + 1 / B)),
        ),
        Mistake("Use natural logs, as np.log does.", sign=_gap_is(lambda J, refs: np.log10(refs / J).mean())),
        Mistake(
            "That is the error of the references' mean alone. The data's own log cost wobbles as much as one "
            "reference's, and that does not shrink as B grows.",
            sign=_error_is(lambda logs, B: logs.std() / B**0.5, lambda logs, B: logs.std(ddof=1) / B**0.5),
        ),
        Mistake(
            "Your error is the plain standard deviation. Allow for the noise in the references' mean as well.",
            sign=_error_is(lambda logs, B: logs.std()),
        ),
        Mistake(
            "Close: your standard deviation divides by B - 1. Here it divides by B, as np.std does.",
            sign=_error_is(lambda logs, B: logs.std(ddof=1) * (1 + 1 / B) ** 0.5),
        ),
        Mistake(
            "Your error comes from the spread of the costs. The gap is in logs, so use the spread of the logs.",
            sign=_error_is(lambda logs, B: np.exp(logs).std() * (1 + 1 / B) ** 0.5),
        ),
    ],
    "You can now measure a clustering against chance.",
)


def one_error_rule(ks: Rows, gaps: Vector, errors: Vector) -> int:
    return int(ks[first_good_enough(gaps, errors)])


ONE_ERROR_RULE = Exercise(
    "one_error_rule",
    one_error_rule,
    [
        (np.arange(1, 7), np.array([0.1, 0.4, 0.9, 0.95, 0.8, 1.2]), np.full(6, 0.1)),
        (np.arange(4, 9), np.array([0.2, 0.7, 0.6, 0.9, 0.5]), np.full(5, 0.05)),
        (np.arange(1, 6), np.array([0.1, 0.3, 0.6, 0.7, 0.4]), np.array([0.3, 0.05, 0.05, 0.15, 0.05])),
        (np.arange(1, 5), np.array([0.0, 0.02, 0.01, 0.03]), np.full(4, 0.05)),
        (np.arange(2, 6), np.array([0.1, 0.4, 0.7, 1.0]), np.full(4, 0.1)),
        (np.array([2, 4, 8, 16, 32]), np.array([0.1, 0.5, 0.55, 0.9, 0.3]), np.full(5, 0.1)),
        (np.arange(1, 6), np.array([0.1, 0.6, 0.55, 0.9, 0.3]), np.full(5, 0.1)),
    ],
    [
        Mistake(
            "That K has the largest gap. The rule stops sooner: as soon as the next K is not clearly better.",
            lambda ks, gaps, errors: ks[gaps.argmax()],
        ),
        Mistake(A_PLACE, lambda ks, gaps, errors: first_good_enough(gaps, errors)),
        Mistake(A_PLACE, lambda ks, gaps, errors: first_good_enough(gaps, errors) + 1),
        Mistake(A_PLACE, lambda ks, gaps, errors: first_good_enough(gaps, errors) + ks[0]),
        Mistake(
            "You added the error to the next gap. Subtract it: the next K has to win by more than luck.",
            lambda ks, gaps, errors: one_error_rule(ks, gaps, -errors),
        ),
        Mistake(
            "That is the last K that meets the rule. Stop at the first.",
            lambda ks, gaps, errors: ks[:-1][gaps[:-1] >= gaps[1:] - errors[1:]][-1],
        ),
        Mistake(
            "You went on until the gap fell. Stop also when it rises by less than a standard error.",
            lambda ks, gaps, errors: one_error_rule(ks, gaps, 0 * errors),
        ),
        Mistake(
            "You used this K's error. The rule uses the error of the next K, whose gap is on trial.",
            lambda ks, gaps, errors: one_error_rule(ks, gaps, np.roll(errors, 1)),
        ),
        Mistake(
            "You returned the K that failed to do better. Return the one before it.",
            lambda ks, gaps, errors: ks[min(first_good_enough(gaps, errors) + 1, len(ks) - 1)],
        ),
        Mistake(
            "Here no K meets the rule, because the gap keeps rising. Then return the last K.",
            sign=lambda got, ks, gaps, errors: got == ks[0] and one_error_rule(ks, gaps, errors) == ks[-1],
        ),
    ],
    "That rule can answer K = 1, which the silhouette never can.",
)


def weakest_cluster(own: Labels, predicted: Labels) -> float:
    return prediction_strength(own, predicted)


def _pairs(own: Labels, predicted: Labels, with_itself: bool = False) -> tuple[Vector, Vector]:
    """Return for each cluster how many of its ordered pairs are kept together, and how many it has."""
    together = [np.equal.outer(predicted[own == k], predicted[own == k]) for k in np.unique(own)]
    kept, pairs = np.transpose(
        [np.subtract([t.sum(), t.size], 0 if with_itself else len(t)) for t in together]
    )
    return kept, pairs


WEAKEST_CLUSTER = Exercise(
    "weakest_cluster",
    weakest_cluster,
    [
        (np.array([0, 0, 0, 0, 0, 1, 1, 1]), np.array([1, 1, 1, 0, 0, 0, 0, 0])),
        (np.array([0, 0, 1, 1, 2, 2]), np.array([2, 2, 0, 0, 1, 1])),  # the same clusters, renumbered
        (np.array([1, 0, 2, 1, 0, 2, 1, 2, 1, 1, 2]), np.array([0, 1, 2, 0, 1, 2, 2, 2, 1, 0, 1])),
    ],
    [
        Mistake(
            "You compared label numbers, but the two halves number their clusters independently. Compare pairs.",
            sign=lambda got, a, b: any(
                same(got, share) for share in (np.mean(a == b), min(np.mean(b[a == k] == k) for k in set(a)))
            ),
        ),
        Mistake(
            "You averaged over the clusters, so the sound ones hide a broken one. Return the worst.",
            lambda a, b: np.divide(*_pairs(a, b)).mean(),
        ),
        Mistake(
            "That is the best cluster's share. Return the worst.", lambda a, b: np.divide(*_pairs(a, b)).max()
        ),
        Mistake(
            "The roles are swapped. Go through the clusters of own, and see how predicted cuts them.",
            lambda a, b: prediction_strength(b, a),
        ),
        Mistake(
            "You counted the pairs in the largest piece only. Those in the other pieces survive too.",
            lambda a, b: min(comb(np.bincount(b[a == k]).max(), 2) / comb((a == k).sum(), 2) for k in set(a)),
        ),
        Mistake(
            "You pooled the pairs of all the clusters. Find each cluster's own share, and return the lowest.",
            lambda a, b: np.divide(*np.sum(_pairs(a, b), axis=1)),
        ),
        Mistake(
            "You paired each point with itself too, and those pairs are always together. Leave them out.",
            lambda a, b: np.divide(*_pairs(a, b, with_itself=True)).min(),
        ),
        Mistake(
            "That is the share of points in a cluster's largest piece. Count pairs of points.",
            lambda a, b: min(np.bincount(b[a == k]).max() / (a == k).sum() for k in set(a)),
        ),
    ],
    "That is the prediction strength. One arbitrary cut is enough to pull it down.",
)

EXERCISES = [SHARPEST_BEND, POINT_SILHOUETTE, GAP_AND_ERROR, ONE_ERROR_RULE, WEAKEST_CLUSTER]
