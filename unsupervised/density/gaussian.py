"""The Gaussian: its maximum-likelihood fit to weighted points, and its log density.

Both functions handle K Gaussians at once. Covariances are matrices (K, d, d), or just their diagonals
(K, d) where nothing else is needed.
"""

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector, blocks
from unsupervised.core.distances import squared

COVARIANCE_TYPES = ("full", "tied", "diag", "spherical")
LOG_2PI = float(np.log(2 * np.pi))
NEGLIGIBLE_WEIGHT = 1e-14  # a point with less than this share of the largest weight is skipped


def weighted_mle(X: Points, weights: Matrix, covariance_type: str = "full") -> tuple[Points, Matrix]:
    """Return the likeliest mean and covariance for each column of `weights` (n, K).

    N[k]     = sum_i w[i, k]
    mu[k]    = sum_i w[i, k] x[i] / N[k]
    Sigma[k] = sum_i w[i, k] (x[i] - mu[k]) (x[i] - mu[k])^T / N[k]
    """
    counts = weights.sum(axis=0)  # (K,)
    means = weights.T @ X / counts[:, None]  # (K, d)
    sums = scatter(X, weights, means, diagonal=covariance_type in ("diag", "spherical"))
    return means, average(sums, counts, covariance_type)


def scatter(X: Points, weights: Matrix, means: Points, diagonal: bool) -> Matrix:
    """Return sum_i w[i, k] (x[i] - mu[k]) (x[i] - mu[k])^T for each k: (K, d, d), or the diagonals (K, d)."""
    k, d = means.shape
    sums = np.zeros((k, d) if diagonal else (k, d, d))
    if d <= 8:
        for rows in blocks(len(X), k * d):  # a few points at a time, so that memory stays small
            deviations = np.ascontiguousarray(X[rows].T) - means[:, :, None]  # (K, d, points)
            weighted = deviations * weights[rows].T[:, None]
            sums += np.vecdot(weighted, deviations) if diagonal else weighted @ deviations.mT
        return sums if diagonal else (sums + sums.mT) / 2
    for j, column in enumerate(weights.T):  # with many columns it pays to skip the points that do not count
        counted = np.flatnonzero(column > NEGLIGIBLE_WEIGHT * column.max())
        for block in blocks(len(counted), min(2 * d, 128)):
            deviations = X.take(counted[block], axis=0)
            deviations -= means[j]
            deviations *= np.sqrt(column[counted[block], None])
            sums[j] += squared(deviations.T) if diagonal else deviations.T @ deviations
    return sums


def average(sums: Matrix, counts: Vector, covariance_type: str) -> Matrix:
    """Turn scatters into covariances. "tied" pools the components, and "spherical" pools the columns."""
    if covariance_type == "full":
        return sums / counts[:, None, None]
    if covariance_type == "tied":
        return np.repeat(sums.sum(axis=0, keepdims=True) / counts.sum(), len(sums), axis=0)
    if covariance_type == "spherical":
        sums = np.repeat(sums.mean(axis=1, keepdims=True), sums.shape[1], axis=1)
    return sums / counts[:, None]


def log_density(X: Points, means: Points, covariances: Matrix) -> Matrix:
    """Return log N(x[i]; mu[k], Sigma[k]) for every point and every Gaussian: (n, K).

    log N = -(d log 2 pi + log det Sigma + |z|^2) / 2,  where z = L^-1 (x - mu) and Sigma = L L^T
    """
    inverses, log_dets = whiteners(covariances)  # each L^-1, and each log det Sigma
    return -0.5 * (X.shape[1] * LOG_2PI + log_dets + squared_mahalanobis(X, means, inverses))


def squared_mahalanobis(X: Points, means: Points, inverses: Matrix) -> Matrix:
    """Return |L[k]^-1 (x[i] - mu[k])|^2 for every point and every Gaussian: (n, K)."""
    k, d = means.shape
    if (
        inverses.ndim == 3
        and d > 16
        and (np.abs(inverses) @ np.abs(means - means[0])[:, :, None]).max() < 1e6
    ):
        return _in_strips(X, means, inverses)
    distances = np.empty((k, len(X)))
    for rows in blocks(len(X), k * min(d, 16)):
        columns = np.ascontiguousarray(X[rows].T)  # NumPy is quickest along a long last axis
        deviations = columns - means[:, :, None]  # (K, d, points)
        z = inverses @ deviations if inverses.ndim == 3 else inverses[:, :, None] * deviations
        distances[:, rows] = squared(z.mT)
    return distances.T


def whiteners(covariances: Matrix) -> tuple[Matrix, Vector]:
    """Return each L^-1, in the shape of the covariances, and each log det Sigma."""
    if covariances.ndim == 2:
        return covariances**-0.5, np.log(covariances).sum(axis=1)
    if covariances.shape[1] == 1 and covariances.min() > 0:
        return covariances**-0.5, np.log(covariances[:, 0, 0])
    roots = np.linalg.cholesky(covariances)
    inverses = np.linalg.inv(roots.mT).mT  # an upper triangle needs no row swaps, so units do not matter
    return inverses, 2 * np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)


def inverted(covariances: Matrix) -> Matrix:
    """Return each Sigma^-1, in the shape of the covariances."""
    inverses = whiteners(covariances)[0]
    return inverses.mT @ inverses if inverses.ndim == 3 else inverses**2


def as_matrices(covariances: Matrix) -> Matrix:
    """Return covariances as (K, d, d), even if only their diagonals were kept."""
    return covariances if covariances.ndim == 3 else covariances[:, None] * np.eye(covariances.shape[1])


def compact(covariances: Matrix, covariance_type: str) -> Matrix:
    """Leave out what is repeated: "tied" becomes (d, d) and "spherical" (K,), as in scikit-learn."""
    if covariance_type == "tied":
        return covariances[0]
    return covariances[:, 0] if covariance_type == "spherical" else covariances


def variances(covariances: Matrix) -> Matrix:
    """Return the diagonals of the covariances: (K, d)."""
    return covariances if covariances.ndim == 2 else covariances.diagonal(axis1=1, axis2=2)


def draw(mean: Vector, covariance: Matrix, n: int, rng: np.random.Generator) -> Points:
    """Return n points from one Gaussian: x = mu + L z, where z is standard normal."""
    z = rng.standard_normal((n, len(mean)))
    return mean + (z * np.sqrt(covariance) if covariance.ndim == 1 else z @ np.linalg.cholesky(covariance).T)


def _in_strips(X: Points, means: Points, inverses: Matrix) -> Matrix:
    """Do as `squared_mahalanobis` in half the time, for many columns and means that are not too far apart.

    z = [-L^-1 mu, L^-1] @ [1, x] needs no subtraction, so one product serves all the Gaussians. Taking a
    few rows of L^-1 at a time skips the zeros above its diagonal.
    """
    k, d = means.shape
    maps = np.concatenate([inverses @ (means[0] - means)[:, :, None], inverses], axis=2)
    strips = [np.concatenate(maps[:, top : top + 8, : top + 9]) for top in range(0, d, 8)]
    distances = np.zeros((k, len(X)))
    for rows in blocks(len(X), 64):
        lifted = np.ones((d + 1, len(X[rows])))
        lifted[1:] = (X[rows] - means[0]).T
        for strip in strips:
            z = strip @ lifted[: strip.shape[1]]
            distances[:, rows] += squared(z.reshape(k, -1, z.shape[1]).mT)
    return distances.T
