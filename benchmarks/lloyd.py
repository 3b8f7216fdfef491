"""Lloyd's algorithm from the same start, until no label changes or for 300 rounds."""

from functools import partial
from statistics import geometric_mean

from sklearn import cluster as peer

from benchmarks import data
from benchmarks.measure import header, ms, peak_bytes, row, timed
from unsupervised import KMeans, datasets, seed_centers

CASES = [
    ("blobs", partial(data.blobs, 300, 2, 5), 5),
    ("blobs", partial(data.blobs, 1000, 16, 8), 8),
    ("digits", lambda: datasets.load_digits().X, 10),
    ("uniform", partial(data.uniform, 3000, 2), 20),
    ("blobs", partial(data.blobs, 10_000, 8, 12), 12),
    ("uniform", partial(data.uniform, 30_000, 4), 25),
    ("patches", partial(data.patches, 2), 40),
    ("blobs", partial(data.blobs, 100_000, 2, 64), 64),
    ("blobs", partial(data.blobs, 100_000, 32, 20), 20),
    ("pixels", data.pixels, 32),
    ("uniform", partial(data.uniform, 1_000_000, 2), 12),
    ("blobs", partial(data.blobs, 1_000_000, 16, 16), 16),
    ("blobs", partial(data.blobs, 1_000_000, 64, 10), 10),
]


def main(_):
    columns = ["Rounds", "Ours (ms)", "scikit-learn (ms)", "Speed-up", "Cost ratio", "Peak / X"]
    header("Lloyd from the same start", "Data", "n", "d", "K", *columns)
    ratios = []
    for name, make, k in CASES:
        X = make()
        start = seed_centers(X, k, alpha=0, random_state=0)
        fit = partial(KMeans(k, init=start, max_iter=300).fit, X)
        ours, model = timed(fit)
        rivals = [peer.KMeans(k, init=start, n_init=1, tol=0, algorithm=a) for a in ("lloyd", "elkan")]
        theirs, rival = min((timed(partial(rival.fit, X)) for rival in rivals), key=lambda pair: pair[0])
        ratios.append(theirs / ours)
        agreement, memory = f"{model.inertia_ / rival.inertia_:.4f}", f"{peak_bytes(fit) / X.nbytes:.1f}"
        row(
            name,
            f"{len(X):,}",
            X.shape[1],
            k,
            model.n_iter_,
            ms(ours),
            ms(theirs),
            f"{ratios[-1]:.2f}",
            agreement,
            memory,
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):.2f}")
