"""A round of EM in two matrix products, with the results of `expectation` and `maximization`.

log w N(x; mu, Sigma) is a polynomial in x, a weighted sum of the terms 1, x[a] and x[a] x[b]. The M step
needs only the weighted sums of those same terms. So with the terms of all points in one table,

    joint = coefficients @ terms        and        sums = responsibilities @ terms.T

Both take small differences of large numbers when a component is narrow and far from the origin. How many
digits that costs is known beforehand, and where it is too many the round is declined.
"""

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector, blocks
from unsupervised.density.em import NEGLIGIBLE, Mixture
from unsupervised.density.floor import raise_to_floor
from unsupervised.density.gaussian import LOG_2PI, average, variances, whiteners

MOST_CANCELLATION = 1e6  # leaves ten of sixteen digits
MOST_KEPT = 2**21  # a table larger than this, and than three copies of X, is made afresh in each round


class Moments:
    """The points X, prepared for many rounds of EM."""

    def __init__(self, X: Points, covariance_type: str, floor: Vector) -> None:
        self.X, self.covariance_type, self.floor = X, covariance_type, floor
        n, d = X.shape
        if covariance_type == "full":
            gap, self.b = np.nonzero(np.tri(d)[::-1])  # the diagonal, then the one below it, and so on
            self.a = self.b + gap
        else:  # with a tied covariance the products are the same for all components, and are summed once
            self.a = self.b = np.arange(0 if covariance_type == "tied" else d)
        self.products = X.T @ X if covariance_type == "tied" else None
        self.halves = np.where(self.a == self.b, -0.5, -1.0)  # x[a] x[b] stands for x[b] x[a] too
        self.width = 1 + d + len(self.a)
        keep = n * self.width <= max(MOST_KEPT, 3 * X.size)
        self.blocks = list(blocks(n, min(self.width // (3 if keep else 2) + 7, 128)))
        self.kept = [self._terms(X[rows]) for rows in self.blocks] if keep else None
        self.latest: tuple[Mixture | None, tuple[Matrix, float] | None] = None, None

    def round(self, mixture: Mixture) -> tuple[float, Mixture] | None:
        """Return the mixture's log-likelihood and the next mixture, or None if rounding would spoil them."""
        polynomial = self.latest[1] if mixture is self.latest[0] else self._polynomial(mixture)
        if polynomial is None:
            return None
        coefficients, log_likelihood = polynomial
        sums = np.zeros(coefficients.shape)
        for terms in self.kept or (self._terms(self.X[rows]) for rows in self.blocks):
            shares = coefficients @ terms  # (K, points); turned into responsibilities in place
            largest = np.maximum.reduce(shares) + 1  # exp is quicker if it never meets its special case, 0
            shares -= largest
            np.exp(np.maximum(shares, NEGLIGIBLE, out=shares), out=shares)
            total = np.add.reduce(shares)
            shares /= total
            log_likelihood += float(np.add.reduce(largest + np.log(total)))
            sums += shares @ terms.T
        following = self._from_sums(sums)
        self.latest = following, self._polynomial(following, floor=self.floor)
        if self.latest[1] is None:  # perhaps only because the floor is needed
            try:
                following = following._replace(covariances=raise_to_floor(following.covariances, self.floor))
            except np.linalg.LinAlgError:  # cancellation has left a negative variance
                return None
            self.latest = following, self._polynomial(following)
        return None if self.latest[1] is None else (log_likelihood, following)

    def _terms(self, X: Points) -> Matrix:
        n, d = X.shape
        terms = np.empty((self.width, n))
        terms[0], terms[1 : d + 1] = 1, X.T
        x, products = terms[1 : d + 1], terms[d + 1 :]
        if self.covariance_type == "full":
            for gap in range(d):
                np.multiply(x[gap:], x[: d - gap], out=products[: d - gap])
                products = products[d - gap :]
        elif self.covariance_type != "tied":
            np.square(x, out=products)
        return terms

    def _polynomial(self, mixture: Mixture, floor: Vector | float = 0.0) -> tuple[Matrix, float] | None:
        """Return the coefficients (K, terms), and the part of the log-likelihood that they leave out.

        Return None if too many digits would cancel, or if a covariance may be below the floor.
        """
        weights, means, covariances = mixture
        if covariances.ndim == 2 and covariances.min() <= 0:
            return None
        try:
            inverses, log_dets = whiteners(covariances if self.products is None else covariances[:1])
        except np.linalg.LinAlgError:
            return None
        if covariances.ndim == 3:
            precisions = inverses.mT @ inverses
            linear, quadratic = np.vecdot(precisions, means[:, None]), precisions[:, self.a, self.b]
        else:
            quadratic = precisions = inverses**2
            linear = precisions * means
        least = (means**2 + variances(covariances)) / MOST_CANCELLATION + floor
        if not np.vecdot(variances(precisions), least).max() < 1:  # then Sigma is above diag(least)
            return None
        d = means.shape[1]
        coefficients = np.empty((len(means), self.width))
        coefficients[:, 0] = np.log(weights) - 0.5 * (d * LOG_2PI + log_dets + np.vecdot(linear, means))
        coefficients[:, 1 : d + 1], coefficients[:, d + 1 :] = linear, quadratic * self.halves
        return coefficients, 0.0 if self.products is None else -0.5 * float(
            np.vdot(precisions, self.products)
        )

    def _from_sums(self, sums: Matrix) -> Mixture:
        (n, d), counts = self.X.shape, sums[:, 0]
        firsts, seconds = sums[:, 1 : d + 1], sums[:, d + 1 :]
        means = firsts / sums[:, :1]
        if self.products is not None:
            shared = self.products - firsts.T @ means
            return Mixture(
                counts / n, means, ((shared + shared.T) / (2 * n))[None].repeat(len(means), axis=0)
            )
        scatters = seconds - firsts[:, self.a] * means[:, self.b]
        if self.covariance_type == "full":
            triangles, scatters = scatters, np.empty((len(means), d, d))
            scatters[:, self.a, self.b] = scatters[:, self.b, self.a] = triangles
        return Mixture(counts / n, means, average(scatters, counts, self.covariance_type))
