"""The four linkages against SciPy and fastcluster, and how their time grows on awkward data."""

import math
from functools import partial

import fastcluster
import numpy as np
from scipy.cluster import hierarchy

from benchmarks import data
from benchmarks.measure import header, ms, row, timed
from unsupervised import linkage

METHODS = ["single", "ward", "complete", "average"]
CASES = [
    *[(method, 10_000, d) for method in ("single", "ward") for d in (2, 10, 50)],
    *[(method, 2_000, d) for method in ("complete", "average") for d in (2, 10, 50)],
    ("average", 10_000, 2),
    ("complete", 10_000, 10),
    ("average", 10_000, 50),
]
AWKWARD = {
    "Chain of growing gaps": lambda n: np.cumsum(1 + np.arange(n) / 1000)[:, None],
    "Every row 5 times": lambda n: np.tile(data.uniform(n // 5, 3), (5, 1)),
}
SMALL, LARGE = 1_000, 4_000


def main(_):
    against_peers()
    growth()


def against_peers():
    columns = [
        "Ours (ms)",
        "SciPy (ms)",
        "fastcluster (ms)",
        "Over SciPy",
        "Over fastcluster",
        "Height error",
    ]
    header("Linkage on ten blobs", "Method", "n", "d", *columns)
    for method, n, d in CASES:
        X = data.blobs(n, d, 10)
        quicker = (
            fastcluster.linkage_vector if method in ("single", "ward") and d <= 10 else fastcluster.linkage
        )
        (ours, Z), (scipy, expected), (fast, _) = (
            timed(partial(function, X, method), budget=0.2)
            for function in (linkage, hierarchy.linkage, quicker)
        )
        error = np.abs(Z[:, 2] / expected[:, 2] - 1).max()
        if error > 1e-10 or not np.array_equal(Z[:, :2], expected[:, :2]):
            raise AssertionError(f"{method} linkage on {n} x {d} differs from SciPy's")
        ratios = f"{scipy / ours:.1f}", f"{fast / ours:.1f}"
        row(method, f"{n:,}", d, ms(ours), ms(scipy), ms(fast), *ratios, f"{error:.0e}")


def growth():
    header(
        "Growth on awkward data",
        "Data",
        "Method",
        f"{SMALL:,} rows (ms)",
        f"{LARGE:,} rows (ms)",
        "Power of n",
    )
    for name, make in AWKWARD.items():
        for method in METHODS:
            small, large = (timed(partial(linkage, make(n), method), budget=0.05)[0] for n in (SMALL, LARGE))
            row(name, method, ms(small), ms(large), f"{math.log(large / small, LARGE / SMALL):.1f}")
