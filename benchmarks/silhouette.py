"""Every point's silhouette, for the labels of a k-means fit."""

from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn import metrics as peer

from benchmarks import data
from benchmarks.measure import header, ms, peak_bytes, row, timed
from unsupervised import KMeans, datasets, silhouette_samples

CASES = [
    ("blobs", partial(data.blobs, 500, 2, 3), 3),
    ("blobs", partial(data.blobs, 1000, 16, 8), 8),
    ("digits", lambda: datasets.load_digits().X, 10),
    ("uniform", partial(data.uniform, 3000, 2), 20),
    ("blobs", partial(data.blobs, 5000, 8, 12), 12),
    ("pixels", lambda: data.pixels()[::24], 16),
    ("uniform", partial(data.uniform, 10_000, 4), 200),
    ("blobs", partial(data.blobs, 20_000, 2, 5), 5),
    ("blobs", partial(data.blobs, 20_000, 32, 20), 20),
]


def main(_):
    columns = ["Ours (ms)", "scikit-learn (ms)", "Speed-up", "Largest difference", "Our peak (MB)"]
    header("Silhouette", "Data", "n", "d", "K", *columns)
    ratios = []
    for name, make, k in CASES:
        X = make()
        labels = KMeans(k, random_state=0).fit(X).labels_
        call = partial(silhouette_samples, X, labels)
        (ours, values), (theirs, expected) = timed(call), timed(partial(peer.silhouette_samples, X, labels))
        difference = np.abs(values - expected).max()
        if not difference < 1e-7:
            raise AssertionError(f"The silhouettes of {name} differ from scikit-learn's by {difference:.1e}.")
        ratios.append(theirs / ours)
        results = ms(ours), ms(theirs), f"{ratios[-1]:.2f}", f"{difference:.0e}"
        row(name, f"{len(X):,}", X.shape[1], k, *results, f"{peak_bytes(call) / 1e6:.1f}")
    print(f"\nGeometric mean: {geometric_mean(ratios):.2f}")
