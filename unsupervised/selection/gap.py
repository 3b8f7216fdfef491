"""The gap statistic: how much lower is the cost than on data without clusters?

Tibshirani, Walther and Hastie, 2001.
"""

import numpy as np

from unsupervised.core.arrays import Points, Rows, Vector
from unsupervised.core.progress import progress
from unsupervised.selection.choice import Choice
from unsupervised.selection.sweep import costs

LEAP = 3  # standard errors


def by_gap(X: Points, ks: Rows, rng: np.random.Generator, n_resamples: int = 20) -> Choice:
    """Choose the first K whose gap the next K fails to beat by more than a standard error.

    Evenly spaced groups gain nothing until there are centres for nearly all of them, and on those that rule
    stops at once. So it is applied from the last leap in the gap, if there is one.
    """
    if not np.ptp(X, axis=0).any():
        return Choice("gap", 1, "All the rows are the same.", ks, np.zeros(1), np.zeros(1))
    gaps, errors = gap_curve(X, ks, rng, n_resamples)
    start, early = last_leap(gaps, errors), first_good_enough(gaps, errors)
    place = start + first_good_enough(gaps[start:], errors[start:])
    reason = "The next K does not raise the gap by more than a standard error."
    if place == len(ks) - 1:
        reason = "It is the largest K that was tried, and the gap had not stopped rising."
    if early < place:
        reason += f" The rule alone would stop at K = {ks[early]}, but the gap leaps at K = {ks[start]}."
    return Choice("gap", int(ks[place]), reason, ks, gaps, errors)


def gap_curve(X: Points, ks: Rows, rng: np.random.Generator, n_resamples: int) -> tuple[Vector, Vector]:
    """Return for each K the references' mean log cost less the data's log cost, and its standard error."""
    with np.errstate(divide="ignore"):  # a cost of 0 is an infinite gap
        observed = np.log(costs(X, ks, rng))  # (len(ks),)
    rounds = progress(range(n_resamples), "References", n_resamples)
    expected = np.log([costs(reference(X, rng), ks, rng) for _ in rounds])  # (n_resamples, len(ks))
    return expected.mean(axis=0) - observed, expected.std(axis=0) * np.sqrt(1 + 1 / n_resamples)


def reference(X: Points, rng: np.random.Generator) -> Points:
    """Return as many points as X has, spread evenly over a box as wide as each of its columns.

    The box has a corner at the origin. Its place changes no cost, and an offset would waste digits.
    """
    return rng.random(X.shape) * np.ptp(X, axis=0)


def first_good_enough(gaps: Vector, errors: Vector) -> int:
    """Return the first place i at which gaps[i] >= gaps[i + 1] - errors[i + 1], or else the last place."""
    good_enough = gaps[:-1] >= gaps[1:] - errors[1:]
    return int(np.append(good_enough, True).argmax())


def last_leap(gaps: Vector, errors: Vector) -> int:
    """Return the last place whose gap beats every earlier one by LEAP standard errors, or else 0."""
    leaps = gaps[1:] - LEAP * errors[1:] > np.maximum.accumulate(gaps)[:-1]
    return int(np.flatnonzero(np.append(True, leaps))[-1])
