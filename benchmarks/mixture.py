"""Gaussian mixtures: EM from the same start for the same number of rounds, then the default fit."""

import warnings
from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn import mixture as peer

from benchmarks import data
from benchmarks.measure import header, ms, peak_bytes, row, timed
from unsupervised import GaussianMixture, datasets, seed_centers


def ellipses(n, d, k):
    """Overlapping Gaussians of unequal weights and shapes."""
    rng = np.random.default_rng(1)
    labels, X = rng.choice(k, n, p=rng.dirichlet(np.full(k, 5))), rng.standard_normal((n, d))
    for j in range(k):
        shape = np.eye(d) + rng.normal(0, 0.4 / d**0.5, (d, d))
        X[labels == j] = X[labels == j] @ shape + rng.normal(0, 5 / d**0.5, d)
    return X


def faithful():
    return datasets.load_faithful().X


def penguins():
    return datasets.load_penguins().X


def digit_scores(d):
    """The digits along their d main axes. No component is flat there, so no variance floor is in play."""
    X = datasets.load_digits().X
    X = X - X.mean(axis=0)
    return X @ np.linalg.svd(X, full_matrices=False)[2][:d].T


SAME_START = [  # name, data, K, covariance type, rounds
    ("faithful", faithful, 2, "full", 50),
    ("penguins", penguins, 3, "full", 50),
    ("ellipses", partial(ellipses, 1000, 1, 3), 3, "full", 50),
    ("digits", partial(digit_scores, 16), 10, "full", 20),
    ("ellipses", partial(ellipses, 10_000, 8, 8), 8, "full", 20),
    ("ellipses", partial(ellipses, 10_000, 64, 8), 8, "full", 10),
    ("ellipses", partial(ellipses, 100_000, 1, 4), 4, "full", 20),
    ("ellipses", partial(ellipses, 100_000, 2, 8), 8, "full", 10),
    ("blobs", partial(data.blobs, 100_000, 16, 5), 5, "full", 10),
    ("ellipses", partial(ellipses, 10_000, 16, 8), 8, "tied", 20),
    ("ellipses", partial(ellipses, 100_000, 64, 8), 8, "diag", 10),
    ("ellipses", partial(ellipses, 10_000, 4, 8), 8, "spherical", 20),
]

DEFAULTS = [  # name, data, K, covariance type
    ("faithful", faithful, 2, "full"),
    ("faithful", faithful, 3, "tied"),
    ("faithful", faithful, 4, "full"),
    ("penguins", penguins, 3, "full"),
    ("penguins", penguins, 5, "diag"),
    ("ellipses", partial(ellipses, 1000, 2, 5), 5, "full"),
    ("digits", partial(digit_scores, 8), 10, "full"),
    ("ellipses", partial(ellipses, 5000, 8, 6), 6, "full"),
    ("blobs", partial(data.blobs, 3000, 4, 15), 15, "spherical"),
    ("blobs", partial(data.blobs, 30_000, 16, 5), 5, "full"),
]


def main(_):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn")  # that a fixed number of rounds did not converge
        same_start(SAME_START)
    defaults(DEFAULTS)


def same_start(cases):
    columns = ["Type", "Rounds", "Ours (ms)", "scikit-learn (ms)", "Speed-up", "Peak (MB)", "n K d (MB)"]
    header("EM from the same start", "Data", "n", "d", "K", *columns)
    ratios = []
    for name, make, k, kind, rounds in cases:
        X = make()
        settings = {"covariance_type": kind, "max_iter": rounds, "tol": 0, **start(X, k, kind)}
        fit = partial(GaussianMixture(k, **settings).fit, X)
        ours, model = timed(fit, budget=0.3)
        theirs, rival = timed(partial(peer.GaussianMixture(k, reg_covar=0, **settings).fit, X), budget=0.3)
        np.testing.assert_allclose(model.means_, rival.means_, rtol=1e-6, atol=1e-6)
        np.testing.assert_allclose(model.covariances_, rival.covariances_, rtol=1e-6, atol=1e-6)
        ratios.append(theirs / ours)
        results = ms(ours), ms(theirs), f"{ratios[-1]:.1f}"
        memory = f"{peak_bytes(fit) / 1e6:.2f}", f"{k * X.nbytes / 1e6:.2f}"
        row(name, f"{len(X):,}", X.shape[1], k, kind, rounds, *results, *memory)
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}; least: {min(ratios):.1f}")


def start(X, k, kind):
    """Random rows as means, equal weights, and the columns' own variances."""
    diagonal = 1 / X.var(axis=0)
    precisions = {
        "full": np.tile(np.diag(diagonal), (k, 1, 1)),
        "tied": np.diag(diagonal),
        "diag": np.tile(diagonal, (k, 1)),
        "spherical": np.full(k, diagonal.mean()),
    }
    means = seed_centers(X, k, alpha=0, random_state=0)
    return {"weights_init": np.full(k, 1 / k), "means_init": means, "precisions_init": precisions[kind]}


def defaults(cases):
    columns = ["Type", "Ours (ms)", "scikit-learn (ms)", "Speed-up", "Our log-likelihood", "Lead"]
    header("The default fit against n_init=10, tol=1e-7", "Data", "n", "d", "K", *columns)
    for name, make, k, kind in cases:
        X = make()
        settings = {"covariance_type": kind, "random_state": 0}
        ours, model = timed(partial(GaussianMixture(k, **settings).fit, X), budget=0.3)
        careful = peer.GaussianMixture(k, n_init=10, tol=1e-7, max_iter=10_000, **settings)
        theirs, rival = timed(partial(careful.fit, X), budget=0.3)
        assert model.converged_ and not model.collapsed_
        lead = len(X) * (model.score(X) - rival.score(X))
        results = (
            ms(ours),
            ms(theirs),
            f"{theirs / ours:.1f}",
            f"{model.log_likelihood_:,.3f}",
            f"{lead:+z.3f}",
        )
        row(name, f"{len(X):,}", X.shape[1], k, kind, *results)
