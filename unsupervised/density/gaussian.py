"""The Gaussian: its maximum-likelihood fit to weighted points, and its log density.

Both functions handle K Gaussians at once. Covariances are matrices (K, d, d), or just their diagonals
(K, d) where nothing else is needed.
"""

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Vector, blocks

COVARIANCE_TYPES = ("full", "tied", "diag", "spherical")
LOG_2PI = float(np.log(2 * np.pi))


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
    for rows in blocks(len(X), k * min(d, 16)):  # a few points at a time, so that memory stays small
        deviations = X[rows].T - means[:, :, None]  # (K, d, points)
        deviations *= np.sqrt(weights[rows].T[:, None])
        sums += np.vecdot(deviations, deviations) if diagonal else deviations @ deviations.mT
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
    k, d = means.shape
    inverses, log_dets = whiteners(covariances)
    distances = np.empty((k, len(X)))  # |z|^2, the squared Mahalanobis distance
    for rows in blocks(len(X), k * min(d, 16)):
        deviations = X[rows].T - means[:, :, None]  # (K, d, points)
        z = inverses @ deviations if inverses.ndim == 3 else inverses[:, :, None] * deviations
        distances[:, rows] = np.einsum("kji,kji->ki", z, z)
    return -0.5 * (d * LOG_2PI + log_dets + distances.T)


def whiteners(covariances: Matrix) -> tuple[Matrix, Vector]:
    """Return each L^-1, in the shape of the covariances, and each log det Sigma."""
    if covariances.ndim == 2:
        return covariances**-0.5, np.log(covariances).sum(axis=1)
    roots = np.linalg.cholesky(covariances)
    pivots = roots.diagonal(axis1=1, axis2=2)
    inverses = np.linalg.inv(roots / pivots[:, :, None]) / pivots[:, None]  # scaled, so that units drop out
    return inverses, 2 * np.log(pivots).sum(axis=1)


def as_matrices(covariances: Matrix) -> Matrix:
    """Return covariances as (K, d, d), even if only their diagonals were kept."""
    return covariances if covariances.ndim == 3 else covariances[:, None] * np.eye(covariances.shape[1])


def variances(covariances: Matrix) -> Matrix:
    """Return the diagonals of the covariances: (K, d)."""
    return covariances if covariances.ndim == 2 else covariances.diagonal(axis1=1, axis2=2)


def draw(mean: Vector, covariance: Matrix, n: int, rng: np.random.Generator) -> Points:
    """Return n points from one Gaussian: x = mu + L z, where z is standard normal."""
    z = rng.standard_normal((n, len(mean)))
    return mean + (z * np.sqrt(covariance) if covariance.ndim == 1 else z @ np.linalg.cholesky(covariance).T)
