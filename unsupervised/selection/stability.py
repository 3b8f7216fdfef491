"""Stability: do two halves of the data, clustered apart, tell the same story?

The measure is Tibshirani and Walther's prediction strength, 2005.
"""

import numpy as np

from unsupervised.core.arrays import Labels, Points, Rows, Vector, sum_by_cluster
from unsupervised.core.progress import progress
from unsupervised.selection.choice import Choice
from unsupervised.selection.sweep import count_distinct, sweep

STABLE = 0.8


def by_stability(X: Points, ks: Rows, rng: np.random.Generator, n_resamples: int = 10) -> Choice:
    """Choose the largest K whose prediction strength, averaged over random halvings, is at least STABLE."""
    rounds = progress(range(n_resamples), "Halvings", n_resamples)
    strengths = np.array([halving(X, ks, rng) for _ in rounds])  # (n_resamples, len(ks))
    scores, errors = strengths.mean(axis=0), strengths.std(axis=0, ddof=1) / np.sqrt(n_resamples)
    stable = ks[scores >= STABLE]
    if not len(stable):
        return Choice("stability", None, f"No K has a prediction strength of {STABLE}.", ks, scores, errors)
    reason = f"It is the largest K with a prediction strength of {STABLE} or more."
    return Choice("stability", int(stable[-1]), reason, ks, scores, errors)


def halving(X: Points, ks: Rows, rng: np.random.Generator) -> Vector:
    """Cut the rows in two at random, and return for each K how well each half's centres predict the other."""
    A, B = np.array_split(rng.permutation(X), 2)
    possible = ks[ks <= min(count_distinct(A), count_distinct(B))]  # any other K keeps a strength of 0
    strengths = np.zeros(len(ks))
    for i, (a, b) in enumerate(zip(sweep(A, possible, rng), sweep(B, possible, rng), strict=True)):
        both_ways = prediction_strength(a.labels_, b.predict(A)), prediction_strength(b.labels_, a.predict(B))
        strengths[i] = np.mean(both_ways)
    return strengths


def prediction_strength(own: Labels, predicted: Labels) -> float:
    """Return the share of a cluster's pairs that `predicted` keeps together, for the worst cluster of `own`.

    A cluster of one point has no pairs to vouch for it, and scores 0.
    """
    sizes, width = np.bincount(own), predicted.max() + 1
    pieces, counts = np.unique(own * width + predicted, return_counts=True)  # what each cluster is cut into
    kept = sum_by_cluster(counts * (counts - 1.0), pieces // width, len(sizes))
    return float((kept / np.maximum(sizes * (sizes - 1), 1)).min())
