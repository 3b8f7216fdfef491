"""Where EM begins. Distances are taken between standardised rows, so that no column's units matter."""

import numpy as np

from unsupervised.cluster.kmeans import KMeans
from unsupervised.cluster.seeding import seed_centers
from unsupervised.core.arrays import Points
from unsupervised.core.distances import two_nearest
from unsupervised.density.em import Mixture, safe_exp
from unsupervised.density.problem import Problem


def from_kmeans(problem: Problem, k: int, rng: np.random.Generator) -> Mixture:
    """Return the mixture that has one component fitted to each cluster of a k-means run."""
    model = KMeans(k, init="greedy-k-means++", n_init=1, max_iter=30, random_state=rng)
    labels = model.fit(problem.X / _scale(problem)).labels_
    return problem.fit(safe_exp(np.where(labels[:, None] == np.arange(k), 0, -np.inf)))


def from_rows(problem: Problem, k: int, rng: np.random.Generator) -> Mixture:
    """Return a mixture whose means are distinct rows drawn at random."""
    return from_means(problem, seed_centers(problem.X, k, alpha=0, random_state=rng))


def from_means(problem: Problem, means: Points) -> Mixture:
    """Return a mixture with these means, equal weights, and the points' spread about their nearest means."""
    (k, d), scale = means.shape, _scale(problem)
    labels = two_nearest(problem.X / scale, means / scale)[0]
    spread = ((problem.X - means[labels]) ** 2).mean(axis=0)
    if problem.covariance_type == "spherical":
        spread = np.full(d, spread.mean())
    spread = np.maximum(spread, problem.floor)
    covariance = np.diag(spread) if problem.covariance_type in ("full", "tied") else spread
    return Mixture(np.full(k, 1 / k), means, np.repeat(covariance[None], k, axis=0))


def _scale(problem: Problem) -> Points:
    spread = problem.X.std(axis=0)
    return np.where(spread > 0, spread, 1)
