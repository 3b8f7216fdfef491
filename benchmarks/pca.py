"""PCA's `fit` against the quicker of scikit-learn's two exact solvers for each shape."""

from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn import decomposition as peer

from benchmarks import data
from benchmarks.measure import header, ms, row, timed
from unsupervised import PCA, datasets


def correlated(n, d, offset=0.0):
    """Return rows with 20 strong directions of falling size, plus noise."""
    rng = np.random.default_rng(0)
    strong = rng.normal(size=(n, 20)) * 0.8 ** np.arange(20) @ rng.normal(size=(20, d))
    return strong + 0.3 * rng.normal(size=(n, d)) + offset


CASES = [
    ("USArrests", lambda: datasets.load_usarrests().X, 4),
    ("breast cancer", lambda: datasets.load_breast_cancer().X, 5),
    ("breast cancer", lambda: datasets.load_breast_cancer().X, 30),
    ("digits", lambda: datasets.load_digits().X, 20),
    ("pixels", data.pixels, 2),
    ("correlated", partial(correlated, 200_000, 50), 10),
    ("offset by 100", partial(correlated, 200_000, 50, 100), 10),
    ("correlated", partial(correlated, 10_000, 500), 20),
    ("correlated", partial(correlated, 1000, 1000), 20),
    ("correlated", partial(correlated, 200, 10_000), 20),
]


def main(_):
    columns = ["Ours (ms)", "scikit-learn (ms)", "Its solver", "Speed-up", "Variances differ by"]
    header("PCA", "Data", "n", "d", "Components", *columns)
    ratios = []
    for name, make, k in CASES:
        X = np.asarray(make(), float)
        n, d = X.shape
        ours, model = timed(partial(PCA(k).fit, X), 0.5)
        solvers = ["full", "covariance_eigh"] if d <= n else ["full"]  # d by d would take minutes
        rivals = {solver: timed(partial(peer.PCA(k, svd_solver=solver).fit, X), 0.5) for solver in solvers}
        solver, exact = min(rivals, key=lambda solver: rivals[solver][0]), rivals["full"][1]
        gap = np.abs(model.explained_variance_ / exact.explained_variance_ - 1).max()
        alignment = np.abs(np.vecdot(model.components_, exact.components_))
        assert gap < 1e-8 and alignment.min() > 1 - 1e-8, f"{name}: the answers differ"
        theirs = rivals[solver][0]
        ratios.append(theirs / ours)
        row(name, f"{n:,}", f"{d:,}", k, ms(ours), ms(theirs), solver, f"{ratios[-1]:.2f}", f"{gap:.0e}")
    print(f"\nGeometric mean: {geometric_mean(ratios):.2f}")
