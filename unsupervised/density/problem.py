"""The data as EM sees them, and how to judge a mixture fitted to them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from unsupervised.core.arrays import Matrix, Points
from unsupervised.density.em import Mixture, Step, em, expectation, maximization
from unsupervised.density.floor import thinner_than, variance_floor
from unsupervised.density.gaussian import weighted_mle


class Problem:
    """The points, measured from `origin` so that an offset costs no digits, and the floor that suits them."""

    def __init__(self, X: Points, covariance_type: str, least_variance: float | None = None) -> None:
        sample = np.sort(X[:: len(X) // 64 + 1], axis=0)
        self.origin = sample[len(sample) // 2]  # a median: one stray row cannot drag it away
        self.X = np.subtract(X, self.origin, order="F")  # stored by columns, which is how EM reads it
        self.covariance_type = covariance_type
        self.natural_floor, self.informative = variance_floor(self.X, covariance_type)
        self.floor = np.full(X.shape[1], least_variance) if least_variance else self.natural_floor

    def steps(self, start: Mixture) -> Iterator[Step]:
        """Yield the steps of EM from a start."""
        return em(self.X, start, self.covariance_type, self.floor)

    def fit(self, responsibilities: Matrix) -> Mixture:
        """Return the likeliest mixture for given responsibilities."""
        return maximization(self.X, responsibilities, self.covariance_type, self.floor)

    def collapsed(self, mixture: Mixture) -> NDArray[np.bool_]:
        """Return for each component whether it has no points, or only the floor keeps it from shrinking."""
        responsibilities, used = expectation(self.X, mixture)[0], self.informative
        empty = responsibilities.sum(axis=0) < 0.5
        if not used.any():
            return empty
        covariances = weighted_mle(self.X[:, used], responsibilities, self.covariance_type)[1]
        floor = self.natural_floor[used]
        return empty | thinner_than(covariances, np.diag(floor) if covariances.ndim == 3 else floor)
