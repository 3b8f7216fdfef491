"""Expectation-maximisation: share the points among the components, refit each to its share, and repeat."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.density.floor import raise_to_floor
from unsupervised.density.gaussian import log_density, weighted_mle

NEGLIGIBLE = -300.0  # logs are clipped here: exp is slow near underflow, and no component's share becomes 0


class Mixture(NamedTuple):
    """The density p(x) = sum_k w[k] N(x; mu[k], Sigma[k])."""

    weights: Vector  # (K,)
    means: Points  # (K, d)
    covariances: Matrix  # (K, d, d), or only the diagonals (K, d)


class Step(NamedTuple):
    """A mixture, and the log-likelihood of all the points under it (a sum, not a mean)."""

    weights: Vector
    means: Points
    covariances: Matrix
    log_likelihood: float

    @property
    def mixture(self) -> Mixture:
        """The parameters alone."""
        return Mixture(self.weights, self.means, self.covariances)


def expectation(X: Points, mixture: Mixture) -> tuple[Matrix, float]:
    """Return each component's responsibility for each point (n, K), and the log-likelihood.

    r[i, k] = w[k] N(x[i]; mu[k], Sigma[k]) / p(x[i])
    """
    joint = np.log(mixture.weights) + log_density(X, mixture.means, mixture.covariances)  # (n, K)
    evidence = logsumexp(joint)  # log p(x[i]); in logs, because the densities underflow
    return safe_exp(joint - evidence[:, None]), float(evidence.sum())


def maximization(
    X: Points, responsibilities: Matrix, covariance_type: str = "full", floor: Vector | None = None
) -> Mixture:
    """Return the likeliest mixture if point i counts r[i, k] times towards component k.

    w[k] = sum_i r[i, k] / n, and each Gaussian is the weighted maximum-likelihood fit.
    """
    weights = responsibilities.mean(axis=0)
    means, covariances = weighted_mle(X, responsibilities, covariance_type)
    if floor is not None:  # the least variance allowed in each column
        covariances = raise_to_floor(covariances, floor)
    return Mixture(weights, means, covariances)


def em(
    X: Points, mixture: Mixture, covariance_type: str = "full", floor: Vector | None = None
) -> Iterator[Step]:
    """Yield the start, then the mixture after each round, for as long as the caller asks."""
    while True:
        responsibilities, log_likelihood = expectation(X, mixture)
        yield Step(*mixture, log_likelihood)
        mixture = maximization(X, responsibilities, covariance_type, floor)


def has_converged(log_likelihoods: list[float], tolerance: float) -> bool:
    """Return whether the last gain and all those still to come add up to less than the tolerance.

    A small gain is not enough, since EM can crawl. Near a peak the gains shrink by a steady ratio, so they
    sum to gain / (1 - ratio). With a tolerance of 0 the answer is always no.
    """
    if len(log_likelihoods) < 3 or not tolerance:
        return False
    first, second, third = log_likelihoods[-3:]
    before, gain = second - first, third - second
    return gain <= 0 or (gain < before and gain / (1 - gain / before) < tolerance)


def logsumexp(logs: Matrix) -> Vector:
    """Return log(sum(exp(row))) for each row. Taking out the largest term first prevents underflow."""
    largest = logs.max(axis=1)
    return largest + np.log(safe_exp(logs - largest[:, None]).sum(axis=1))


def safe_exp(logs: Matrix) -> Matrix:
    """Return exp(logs), but never less than exp(NEGLIGIBLE)."""
    return np.exp(np.maximum(logs, NEGLIGIBLE))
