"""The exercises of lesson 01."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unsupervised.core.arrays import Matrix, Vector
from unsupervised.exercises.exercise import Exercise, Mistake, same


def missing_rating(known: Vector, partial: Vector) -> float:
    seen = ~np.isnan(partial)
    return float(known[~seen][0] * partial[seen].sum() / known[seen].sum())


def _shifted(known: Vector, partial: Vector) -> float:
    return float(known[np.isnan(partial)][0] + np.nanmean(partial - known))


MISSING_RATING = Exercise(
    "missing_rating",
    missing_rating,
    [
        (np.array([1.0, 2, 2.5]), np.array([2, 4, np.nan])),
        (np.array([4.0, 3, 1, 5]), np.array([3, np.nan, 0.75, 3.75])),
        (np.array([5.0, 2]), np.array([np.nan, 1])),
    ],
    [
        Mistake(
            "The hole got into your arithmetic, and NaN spreads. Use only the films that both have rated.",
            sign=lambda got, *_: np.isnan(got).all(),
        ),
        Mistake(
            "You treated the hole as a rating of 0. An unseen film is not a hated one: leave it out of both sums.",
            lambda a, b: a[np.isnan(b)][0] * np.nansum(b) / a.sum(),
        ),
        Mistake(
            "That is this viewer's average, whatever the film. Use what the other viewer thought of it.",
            lambda a, b: np.nanmean(b),
        ),
        Mistake(
            "You compared averages over different films. Leave the missing film out of both.",
            lambda a, b: a[np.isnan(b)][0] * np.nanmean(b) / a.mean(),
        ),
        Mistake(
            "The hole is not always the last film. Find it with np.isnan(partial).",
            lambda a, b: a[-1] * np.nanmean(b / a),
        ),
        Mistake("You added a difference. Here one row is a multiple of the other.", _shifted),
        Mistake(
            "That is the factor between the two rows. Now apply it to the missing film.",
            lambda a, b: np.nanmean(b / a),
        ),
        Mistake(
            "The factor is upside down: it should turn known into partial.",
            lambda a, b: a[np.isnan(b)][0] * np.nanmean(a / b),
        ),
        Mistake(
            "That is an array with the right number inside. Return the number: add [0].",
            lambda a, b: [missing_rating(a, b)],
        ),
    ],
    "One hidden number for each viewer and each film was enough to fill the hole.",
)


def bump_mixture(x: Vector, weights: Vector, means: Vector, deviations: Vector) -> Vector:
    return _bells(x, means, deviations) @ (weights / deviations) / np.sqrt(2 * np.pi)


def _bells(x: Vector, means: Vector, deviations: Vector) -> Matrix:
    return np.exp(-0.5 * ((x[:, None] - means) / deviations) ** 2)


THREE = np.array([0.5, 0.3, 0.2]), np.array([-2.0, 1, 4]), np.array([1.0, 0.5, 1.5])

BUMP_MIXTURE = Exercise(
    "bump_mixture",
    bump_mixture,
    [
        (np.array([0.0, 1, 3]), np.array([0.75, 0.25]), np.array([0.0, 3]), np.array([2, 0.5])),
        (np.linspace(-3, 5, 5), *THREE),
    ],
    [
        Mistake(
            "You left out the weights, so the area under your curve is the number of bumps.",
            lambda x, w, m, s: bump_mixture(x, np.ones(len(w)), m, s),
        ),
        Mistake(
            "You gave the bumps equal shares. Each has its own weight.",
            lambda x, w, m, s: bump_mixture(x, np.ones(len(w)) / len(w), m, s),
        ),
        Mistake(
            "Your bumps peak at height 1. Each needs the factor in front, which makes its area 1.",
            lambda x, w, m, s: _bells(x, m, s) @ w,
        ),
        Mistake(
            "The factor in front lacks the deviation. A wider bump must be lower.",
            lambda x, w, m, s: bump_mixture(x, w * s, m, s),
        ),
        Mistake(
            "You used the deviation where its square belongs.",
            sign=lambda got, x, w, m, s: any(
                same(got, bump_mixture(x, w / t, m, s**0.5)) for t in (1, s**0.5)
            ),
        ),
        Mistake(
            "Your bumps grow away from their means. The exponent needs its minus sign.",
            lambda x, w, m, s: (1 / _bells(x, m, s)) @ (w / s) / np.sqrt(2 * np.pi),
        ),
        Mistake(
            "The exponent lacks the 2 in its denominator.",
            lambda x, w, m, s: bump_mixture(x, w / 2**0.5, m, s / 2**0.5),
        ),
        Mistake(
            "A denominator needs brackets: a / b * c multiplies by c, and a / (b * c) divides by it.",
            sign=lambda got, x, w, m, s: any(
                same(got, _bells(x, m, width) @ (w / s) * (2 * np.pi) ** power)
                for width, power in [(1 / s, -0.5), (s, 0.5), (1 / s, 0.5)]
            ),
        ),
        Mistake(
            "That is just one of the bumps. Add each to a total, and return it after the loop.",
            sign=lambda got, x, w, m, s: any(same(got, bump_mixture(x, only, m, s)) for only in np.diag(w)),
        ),
        Mistake(
            "You added over the values of x. Add over the bumps, and keep one height for each x.",
            sign=lambda got, x, w, m, s: (
                np.shape(got) != x.shape
                and same(np.sum(got), bump_mixture(x, w, m, s).sum())
                and np.ndim(got) < 2
            ),
        ),
    ],
    "You have written down your first generative model.",
)

APART = np.array([0.7, 0.2, 0.1]), np.array([0.0, 100, 200]), np.array([3, 0.5, 2])


def make_data(n: int, weights: Vector, means: Vector, deviations: Vector, rng: np.random.Generator) -> Vector:
    bumps = rng.choice(len(weights), n, p=weights)
    return rng.normal(means[bumps], deviations[bumps])


def _looks_like(got: Any, weights: Vector, means: Vector, deviations: Vector) -> bool:
    """Return whether a large sample has these bumps, which lie far apart, to within its sampling error."""
    x = np.asarray(got, float)
    bumps = np.abs(x[:, None] - means).argmin(axis=1)
    shares = np.bincount(bumps, minlength=len(means)) / len(x)
    spreads = np.sqrt(np.bincount(bumps, (x - means[bumps]) ** 2) / np.bincount(bumps))
    return np.allclose(shares, weights, atol=0.04) and np.allclose(spreads, deviations, rtol=0.2)


def _in_blocks(got: Any, means: Vector) -> bool:
    """Return whether each bump's points come all together."""
    bumps = np.abs(np.asarray(got, float)[:, None] - means).argmin(axis=1)
    return bool(np.count_nonzero(np.diff(bumps)) == len(means) - 1)


def _made_with(change: Callable[..., tuple[Vector, Vector, Vector]]) -> Callable[..., bool]:
    return lambda got, n, w, m, s, rng: _looks_like(got, *change(w, m, s))


MAKE_DATA = Exercise(
    "make_data",
    make_data,
    [(4000, *APART, np.random.default_rng(0))],
    [
        Mistake(
            "You added a weighted draw from every bump, which lands between them. A point comes from just one.",
            sign=lambda got, n, w, m, s, rng: len(got) == n and abs(np.median(got) - w @ m) < 2,
        ),
        Mistake(
            "All your points came from one bump. Roll the die afresh for each point.",
            sign=lambda got, n, *_: len(got) == n and 0 < np.ptp(got) < 40 and np.any(np.mod(got, 1)),
        ),
        Mistake(
            "Those are the rolls of the die. Now draw each point from the bump that its roll names.",
            sign=lambda got, n, w, *_: len(got) == n and np.isin(got, range(len(w))).all(),
        ),
        Mistake(
            "Your points come out sorted by bump. Follow the recipe, with a roll for each point in turn.",
            sign=lambda got, n, w, m, s, rng: _looks_like(got, w, m, s) and _in_blocks(got, m),
        ),
        Mistake(
            "Your bumps are all equally wide. The same roll must choose both the mean and the deviation.",
            sign=lambda got, n, w, m, s, rng: any(
                _looks_like(got, w, m, np.full(3, width)) for width in (1, *s, np.sqrt(w @ s**2))
            ),
        ),
        Mistake(
            "Every bump is chosen equally often. Give the die its weights.",
            sign=_made_with(lambda w, m, s: (np.ones(3) / 3, m, s)),
        ),
        Mistake(
            "Your bumps have the wrong widths. rng.normal takes the deviation, not its square.",
            sign=_made_with(lambda w, m, s: (w, m, s**2)),
        ),
        Mistake(
            "Every point sits exactly on a mean. Add each bump's own scatter.",
            sign=lambda got, n, w, m, *_: len(got) == n and np.isin(got, m).all(),
        ),
    ],
    "You can now make as much data as you like, with answers that you know.",
    accepts=lambda got, n, w, m, s, rng: (
        np.shape(got) == (n,) and _looks_like(got, w, m, s) and not _in_blocks(got, m)
    ),
)


def held_out_score(train: Vector, held_out: Vector, width: float) -> float:
    return float(np.log(_heights(train, held_out, width)).mean())


def _heights(train: Vector, x: Vector, width: float) -> Vector:
    return bump_mixture(x, np.full(len(train), 1 / len(train)), train, np.full(len(train), width))


HELD_OUT_SCORE = Exercise(
    "held_out_score",
    held_out_score,
    [
        (np.array([0.0, 2]), np.array([0.5, 1, 3]), 0.8),
        (np.linspace(0, 9, 7), np.linspace(-1, 10, 1000), 1.5),
    ],
    [
        Mistake(
            "You scored the training values. They helped to build the model, so they cannot judge it.",
            lambda t, h, w: held_out_score(t, t, w),
        ),
        Mistake(
            "You put the bumps on the held-out values. Only the training values may shape the model.",
            sign=lambda got, t, h, w: (
                same(got, held_out_score(h, t, w)) or same(got, held_out_score(h, h, w))
            ),
        ),
        Mistake(
            "You took the log of the mean. Take the logs first, so that one very surprising value counts.",
            lambda t, h, w: np.log(_heights(t, h, w).mean()),
        ),
        Mistake(
            "That is the sum of the logs. Take their mean, so that sets of different sizes can be compared.",
            lambda t, h, w: len(h) * held_out_score(t, h, w),
        ),
        Mistake(
            "Your bumps each have weight 1, so the area is not 1. Share the weight among them.",
            lambda t, h, w: held_out_score(t, h, w) + np.log(len(t)),
        ),
        Mistake(
            "That is the mean density. Take the log of each density first.",
            lambda t, h, w: _heights(t, h, w).mean(),
        ),
        Mistake(
            "You took the log of each bump. Add the bumps up first: the log of a sum is not the sum of the logs.",
            lambda t, h, w: np.log(_bells(h, t, np.full(len(t), w)) / w / np.sqrt(2 * np.pi)).mean(),
        ),
        Mistake(
            "There is a bump for each training value, so each has weight 1 / len(train).",
            lambda t, h, w: held_out_score(t, h, w) + np.log(len(t) / len(h)),
        ),
        Mistake(
            "You multiplied the densities, and a product of many underflows to 0. Add up their logs.",
            sign=lambda got, *_: got == -np.inf,
        ),
    ],
    "That is a test score with no labels in it.",
)

EXERCISES = [MISSING_RATING, BUMP_MIXTURE, MAKE_DATA, HELD_OUT_SCORE]
