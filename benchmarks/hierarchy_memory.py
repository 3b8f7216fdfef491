"""Single and Ward linkage on 100,000 points, where a table of distances would take 80 GB."""

import multiprocessing
import re
import time
from pathlib import Path

import numpy as np

from benchmarks.measure import header, row
from unsupervised import adjusted_rand_score, cut_tree, datasets, linkage

N = 100_000
CASES = [("single", 2), ("ward", 2), ("single", 10), ("ward", 10)]


def main(_):
    header("Linkage in linear memory", "Method", "n", "d", "Time (s)", "Peak of the whole process (MB)")
    for method, d in CASES:
        with multiprocessing.get_context("spawn").Pool(1) as pool:  # a new process, with a peak of its own
            seconds, megabytes = pool.apply(run, (method, N, d))
        row(method, f"{N:,}", d, f"{seconds:.1f}", f"{megabytes:.0f}")


def run(method, n, d):
    X, truth = datasets.make_blobs(15 * np.outer(np.arange(10), np.ones(d)), n // 10)
    start = time.perf_counter()
    Z = linkage(X, method)
    seconds = time.perf_counter() - start
    if adjusted_rand_score(truth, cut_tree(Z, 10)) != 1:
        raise AssertionError(f"{method} linkage missed the ten blobs")
    status = Path("/proc/self/status").read_text()  # Linux only
    return seconds, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6
