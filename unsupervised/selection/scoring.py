"""Give each fitted model a score, and take the highest: its silhouette, or its worth in a task."""

import math
from collections.abc import Callable
from numbers import Real

import numpy as np

from unsupervised.cluster.kmeans import KMeans
from unsupervised.core.arrays import Points, Rows
from unsupervised.metrics.silhouette import silhouette_score
from unsupervised.selection.choice import Choice
from unsupervised.selection.sweep import sweep

Task = Callable[[KMeans], float]


def by_silhouette(X: Points, ks: Rows, rng: np.random.Generator) -> Choice:
    """Choose the highest mean silhouette. One cluster has none, so the answer is never 1."""
    scores = [silhouette_score(X, m.labels_) if m.n_clusters > 1 else math.nan for m in sweep(X, ks, rng)]
    return _highest("silhouette", "mean silhouette", ks, scores)


def by_task(X: Points, ks: Rows, rng: np.random.Generator, task: Task) -> Choice:
    """Choose the model that `task` scores highest."""
    scores: list[float] = []
    for model in sweep(X, ks, rng):
        if not isinstance(score := task(model), Real):
            raise ValueError(
                f"The method returned {score!r:.60} for K = {model.n_clusters}. It must take a fitted KMeans "
                "and return one number, higher for a better model."
            )
        scores.append(float(score))
    return _highest("task", "score", ks, scores)


def _highest(method: str, what: str, ks: Rows, values: list[float]) -> Choice:
    """A tie goes to the smaller K."""
    scores = np.array(values)
    if np.isnan(scores).all():
        return Choice(method, None, f"No K that was tried has a {what}.", ks, scores)
    k = int(ks[np.nanargmax(scores)])
    edge = ", but no larger K was tried" if k == ks[-1] else ""
    return Choice(method, k, f"It has the highest {what}, {np.nanmax(scores):.3g}{edge}.", ks, scores)
