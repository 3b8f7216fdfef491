"""The exercises of lesson 09."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from unsupervised.alarms import precision_recall
from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.density.gaussian import LOG_2PI
from unsupervised.density.single import Gaussian
from unsupervised.exercises.exercise import Exercise, Mistake, same

Flags = NDArray[np.bool_]

ORDINARY = np.array([[0.0, 10, 5], [2, 14, 5.5], [1, 19, 4], [5, 13, 6], [3, 11, 4.5]])
NEW = np.array([[2.0, 12, 5], [6, 20, 3]])


def independent_scores(train: Points, new: Points) -> Vector:
    return Gaussian("diag").fit(train).score_samples(new)


def _terms(new: Points, mean: Vector, variance: Vector) -> Matrix:
    """Return each column's own log density: (n, d)."""
    return -0.5 * (LOG_2PI + np.log(variance) + (new - mean) ** 2 / variance)


def _fitted_terms(train: Points, new: Points) -> Matrix:
    return _terms(new, train.mean(axis=0), train.var(axis=0))


INDEPENDENT_SCORES = Exercise(
    "independent_scores",
    independent_scores,
    [(ORDINARY, NEW), (ORDINARY[:, :2], np.array([[2.0, 12], [1, 15], [900, 12]]))],
    [
        Mistake(
            "You took the mean and the variance from the new rows. What is ordinary is learnt from train.",
            lambda train, new: _fitted_terms(new, new).sum(axis=1),
        ),
        Mistake(
            "Those are densities. Return their logarithms.",
            lambda train, new: np.exp(independent_scores(train, new)),
        ),
        Mistake(
            "A far-off row's density underflows to 0, and its log is -inf. Add up logs, and never call exp.",
            lambda train, new: np.log(np.exp(independent_scores(train, new))),
        ),
        Mistake(
            "You added down the rows. Each row needs its own score: add across its columns, with axis=1.",
            lambda train, new: _fitted_terms(train, new).sum(axis=0),
        ),
        Mistake(
            "You used the standard deviation where the formula has the variance.",
            lambda train, new: _terms(new, train.mean(axis=0), train.std(axis=0)).sum(axis=1),
        ),
        Mistake(
            "Close: your variance divides by n - 1. The likeliest one divides by n.",
            lambda train, new: _terms(new, train.mean(axis=0), train.var(axis=0, ddof=1)).sum(axis=1),
        ),
        Mistake(
            "Every score is off by the same amount. Check the term with log(2 pi sigma^2), one for each column.",
            sign=lambda got, train, new: same(np.diff(got), np.diff(independent_scores(train, new))),
        ),
    ],
    "That is a whole detector, but for the threshold.",
)


def precision_and_recall(alarms: Flags, anomalous: Flags) -> tuple[float, float]:
    caught = (alarms & anomalous).sum()
    return float(caught / alarms.sum()) if alarms.any() else 1.0, float(caught / anomalous.sum())


def _flags(pattern: str) -> Flags:
    return np.array([mark == "x" for mark in pattern])


PRECISION_AND_RECALL = Exercise(
    "precision_and_recall",
    precision_and_recall,
    [
        (_flags("xxxxx...."), _flags("x.x..x...")),
        (_flags("x...."), _flags("xxx..")),
        (_flags("..."), _flags(".x.")),
    ],
    [
        Mistake(
            "The two are swapped. Precision divides by the number of alarms, and recall by that of anomalies.",
            lambda a, y: precision_and_recall(a, y)[::-1],
        ),
        Mistake(
            "You counted every row on which alarm and label agree. Count only the anomalies that raised an alarm.",
            sign=lambda got, a, y: any(same(got[0], (a == y).sum() / n) for n in (len(a), a.sum())),
        ),
        Mistake(
            "You divided by the number of all rows. len counts the False entries too: use sum.",
            lambda a, y: ((a & y).mean(), (a & y).mean()),
        ),
        Mistake(
            "With no alarms there is nothing to divide by. None was false, so return a precision of 1.",
            sign=lambda got, a, y: not a.any() and got[1] == 0,
        ),
    ],
    "Two numbers, for the two ways of being wrong.",
)


def best_f1_threshold(scores: Vector, anomalous: Flags) -> float:
    curve = precision_recall(scores, anomalous)
    return float(curve.thresholds[curve.f1.argmax()])


def _f1(alarms: Flags, anomalous: Flags) -> float:
    return float(2 * (alarms & anomalous).sum() / (alarms.sum() + anomalous.sum()))


def _best_f1(alarms: Flags, scores: Vector, anomalous: Flags) -> bool:
    return same(_f1(alarms, anomalous), precision_recall(scores, anomalous).f1.max())


def _most_accurate(got: Any, scores: Vector, anomalous: Flags) -> bool:
    accuracies = [((scores < threshold) == anomalous).mean() for threshold in scores]
    return same(((scores < got) == anomalous).mean(), max(accuracies))


def _skipped_a_gap(got: Any, scores: Vector, anomalous: Flags) -> bool:
    best = best_f1_threshold(scores, anomalous)
    return np.ndim(got) == 0 and 1e-9 < np.abs(scores - best).min() < 0.01


BEST_F1_THRESHOLD = Exercise(
    "best_f1_threshold",
    best_f1_threshold,
    [
        (np.array([-4.0, -20, -9, -2, -7, -12, -3, -5]), _flags(".xx.xx..")),
        (
            np.array([-30.0, -12, -11, -10, -9, -8, -7, -2, -1]),
            _flags("x...x.x.."),
        ),  # accuracy would disagree
        (np.array([-6.0, -6, -8, -6, -1, -6, -6]), _flags("x.x....")),  # equal scores stand or fall together
        (np.array([-300.0, -8.002, -8.001, -8, -1]), _flags("xx...")),
        (np.array([-3.0, -2, -1]), _flags("x.x")),  # here it is best to flag everything
    ],
    [
        Mistake(
            "That is the best F1 itself. Return the threshold that gives it.",
            lambda s, y: precision_recall(s, y).f1.max(),
        ),
        Mistake(
            "An alarm needs a score strictly below the threshold, so the row that sits right on yours is missed.",
            sign=lambda got, s, y: np.ndim(got) == 0 and got in s and _best_f1(s <= got, s, y),
        ),
        Mistake(
            "That threshold has the best accuracy, but not the best F1.",
            sign=lambda got, s, y: len(s) > 5 and np.ndim(got) == 0 and _most_accurate(got, s, y),
        ),
        Mistake(
            "The best threshold here lies between two close scores. Take your candidates from the scores themselves.",
            sign=_skipped_a_gap,
        ),
        Mistake(
            "Here it is best to flag every row. Try a threshold above them all as well.",
            sign=lambda got, s, y: np.ndim(got) == 0 and best_f1_threshold(s, y) > s.max() >= got,
        ),
    ],
    "That is what AnomalyDetector's tune does.",
    accepts=lambda got, s, y: np.ndim(got) == 0 and _best_f1(s < got, s, y),
)


def trimmed_round(x: Vector, mean: float, h: int) -> tuple[float, float]:
    return _fit(x[np.argsort(np.abs(x - mean))[:h]])


def _fit(x: Vector) -> tuple[float, float]:
    return float(x.mean()), float(x.var())


TRIMMED_ROUND = Exercise(
    "trimmed_round",
    trimmed_round,
    [(np.array([9.0, 40, 4, -20, 7, 12, 3]), 25.0, 4), (np.array([30.0, 1, 5, 2, 33, 4]), 3.5, 4)],
    [
        Mistake(
            "You kept the h smallest values. Nearness to the mean has no sign: take abs, or square.",
            lambda x, mean, h: _fit(np.sort(x)[:h]),
        ),
        Mistake(
            "You kept the h furthest values. The likeliest are the nearest.",
            lambda x, mean, h: _fit(x[np.argsort(np.abs(x - mean))[-h:]]),
        ),
        Mistake(
            "You measured from the mean of all of x. Use the current mean, which you were given.",
            lambda x, mean, h: trimmed_round(x, x.mean(), h),
        ),
        Mistake(
            "Your variance is about the old mean. Take it about the new one.",
            lambda x, mean, h: (trimmed_round(x, mean, h)[0], np.sort((x - mean) ** 2)[:h].mean()),
        ),
        Mistake(
            "The second number is the standard deviation. Return the variance.",
            lambda x, mean, h: (trimmed_round(x, mean, h)[0], trimmed_round(x, mean, h)[1] ** 0.5),
        ),
    ],
    "Repeat until nothing changes, and you have a fit that anomalies cannot easily drag about.",
)

EXERCISES = [INDEPENDENT_SCORES, PRECISION_AND_RECALL, BEST_F1_THRESHOLD, TRIMMED_ROUND]
