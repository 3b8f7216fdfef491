"""EM with long strides: see where two rounds were heading, and leap there if the likelihood allows.

This is the squared extrapolation (SQUAREM) of Varadhan and Roland, 2008. Where components overlap, EM
takes hundreds of short steps in nearly one direction, and a leap replaces many of them.
"""

from collections.abc import Iterator

import numpy as np

from unsupervised.core.arrays import Vector
from unsupervised.density.em import Mixture, Step
from unsupervised.density.floor import raise_to_floor
from unsupervised.density.gaussian import variances
from unsupervised.density.problem import Problem


def leaps(problem: Problem, start: Mixture) -> Iterator[Step]:
    """Yield ever likelier mixtures, at about three rounds of EM each."""
    longest = 4.0
    while True:
        _, first = problem.round(start)
        log_likelihood, second = problem.round(first)
        yield Step(*first, log_likelihood)
        leap, length = extrapolate(start, first, second, longest, problem.floor)
        landing = problem.round(leap) if leap else None  # one more round steadies it
        if landing and landing[0] >= log_likelihood:
            start, longest = landing[1], max(longest, 3 * length)
        else:
            start, longest = second, max(2, length / 3)


def extrapolate(
    start: Mixture, first: Mixture, second: Mixture, longest: float, floor: Vector
) -> tuple[Mixture | None, float]:
    """Return the mixture that three in a row are heading for, unless it is no mixture, and the leap's length.

    leap = start + 2 a r + a^2 v,  where r is the first move, v the change in the move, and a = |r| / |v|
    """
    moves = [b - a for a, b in zip(start, first, strict=True)]
    turns = [c - b - r for b, c, r in zip(first, second, moves, strict=True)]
    spread = np.sqrt(variances(first.covariances))  # lengths in each component's own units
    squares = spread**2 if first.covariances.ndim == 2 else spread[:, None] * spread[:, :, None]
    units = np.ones(1), spread, squares
    move, turn = (sum(((p / u) ** 2).sum() for p, u in zip(x, units, strict=True)) for x in (moves, turns))
    length = longest if move >= longest**2 * turn else max(1, (move / turn) ** 0.5)
    weights, means, covariances = (
        a + 2 * length * r + length**2 * v for a, r, v in zip(start, moves, turns, strict=True)
    )
    if weights.min() <= 0 or variances(covariances).min() <= 0:
        return None, length
    try:
        return Mixture(weights / weights.sum(), means, raise_to_floor(covariances, floor)), length
    except np.linalg.LinAlgError:
        return None, length
