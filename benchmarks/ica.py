"""FastICA with its defaults, against the faster of scikit-learn's two ways to whiten."""

from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn import decomposition as peer

from benchmarks.measure import header, ms, row, timed
from unsupervised import FastICA, datasets

SEEDS = range(3)  # the number of rounds depends on the start


def made_up(n, k):
    """Half the sources are spiky, and half are flat."""
    rng = np.random.default_rng(0)
    return np.c_[rng.laplace(size=(n, k - k // 2)), rng.uniform(-1, 1, (n, k // 2))]


CASES = [  # the sources, and the number of microphones
    ("made up", partial(made_up, 1000, 2), 2),
    ("voices", lambda: datasets.load_voices().X, 3),
    ("made up", partial(made_up, 10_000, 10), 10),
    ("made up", partial(made_up, 50_000, 8), 64),
    ("made up", partial(made_up, 50_000, 32), 32),
    ("made up", partial(made_up, 1_000_000, 4), 4),
]


def recovery(model, X, S):
    """Return the correlation of the worst recovered source with its best match."""
    k = S.shape[1]
    return np.abs(np.corrcoef(S.T, model.transform(X).T)[:k, k:]).max(axis=1).min()


def fits(make, X):
    """Return the mean seconds for a fit, and the fitted models."""
    seconds, models = timed(lambda: [make(random_state=seed).fit(X) for seed in SEEDS], budget=0.3)
    return seconds / len(SEEDS), models


def main(_):
    columns = ["Ours (ms)", "Speed-up, same tol", "Speed-up, its looser default", "Recovery: ours", "theirs"]
    header("FastICA against scikit-learn", "Sources", "n", "d", "K", *columns)
    ratios = []
    for name, make, d in CASES:
        S = make()
        k = S.shape[1]
        X = S @ np.random.default_rng(1).standard_normal((k, d))
        X += 1e-3 * np.random.default_rng(2).standard_normal(X.shape)
        ours, models = fits(partial(FastICA, k), X)
        loose, solver = min(
            (fits(partial(peer.FastICA, k, whiten_solver=solver), X)[0], solver) for solver in ("svd", "eigh")
        )
        theirs, rivals = fits(partial(peer.FastICA, k, whiten_solver=solver, tol=FastICA.tol), X)
        found, rival_found = (min(recovery(model, X, S) for model in side) for side in (models, rivals))
        assert found > min(0.99, rival_found - 1e-3), (
            f"{name}: recovery {found:.4f} against {rival_found:.4f}"
        )
        ratios.append((theirs / ours, loose / ours))
        speedups = (f"{ratio:.2f}" for ratio in ratios[-1])
        row(name, f"{len(X):,}", d, k, ms(ours), *speedups, f"{found:.4f}", f"{rival_found:.4f}")
    print("\nGeometric means: {:.2f} and {:.2f}".format(*map(geometric_mean, zip(*ratios, strict=True))))
