"""The default KMeans against scikit-learn's default, and against its best of ten."""

import time
from statistics import geometric_mean

import numpy as np
from sklearn import cluster as peer
from sklearn.datasets import load_breast_cancer

from benchmarks import data
from benchmarks.measure import header, ms, row
from unsupervised import KMeans, centroid_index, datasets, standardize


def cases(sipu):
    for path in sorted(sipu.glob("*.data.gz")) if sipu else []:
        X, labels = np.loadtxt(path), np.loadtxt(path.with_name(path.name.replace(".data.", ".labels0.")))
        means = np.array([X[labels == k].mean(axis=0) for k in np.unique(labels)])
        yield path.name.partition(".")[0], X, len(means), means
    yield "penguins, standardised", standardize(datasets.load_penguins().X), 6, None
    yield "breast cancer, standardised", standardize(load_breast_cancer().data), 8, None
    yield "digits", datasets.load_digits().X, 10, None
    yield "digits", datasets.load_digits().X, 50, None
    yield "patches", data.patches(4), 32, None
    yield "pixels", data.pixels(), 16, None


def fits(model, X, n_runs):
    """Return the mean seconds of a fit, the mean cost and each run's centres."""
    time.sleep(0.2)
    start, runs = time.perf_counter(), []
    for seed in range(100, 100 + n_runs):
        model.set_params(random_state=seed).fit(X)
        runs.append((model.inertia_, model.cluster_centers_))
    costs, centers = zip(*runs, strict=True)
    return (time.perf_counter() - start) / n_runs, np.mean(costs), centers


def found(means, runs):
    return (
        "" if means is None else f"{np.mean([centroid_index(means, centers) == 0 for centers in runs]):.0%}"
    )


def main(options):
    columns = [
        "Ours (ms)",
        "`n_init=10` (ms)",
        "Speed-up",
        "Mean cost ratio",
        "All found: ours",
        "Their default",
    ]
    header("Default KMeans", "Data", "n", "K", *columns)
    ratios = []
    for name, X, k, means in cases(options.sipu):
        large = X.size > 150_000
        ours, cost, runs = fits(KMeans(k), X, 10 if large and means is None else 100)
        theirs, their_cost, _ = fits(peer.KMeans(k, n_init=10), X, 4 if large else 30)
        single = None if means is None else fits(peer.KMeans(k), X, 20 if large else 100)[2]
        ratios.append(theirs / ours)
        speed = ms(ours), ms(theirs), f"{ratios[-1]:.1f}"
        row(
            name,
            f"{len(X):,}",
            k,
            *speed,
            f"{cost / their_cost:.4f}",
            found(means, runs),
            found(means, single),
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):.2f}")
