"""Bottom-up clustering: start with every point alone, and keep merging the two closest clusters."""

import warnings
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from unsupervised.cluster.lance_williams import chain
from unsupervised.cluster.tree import cut_tree, tree_from_links
from unsupervised.core import validation as check
from unsupervised.core.arrays import Labels, Matrix
from unsupervised.core.distances import distance_table, manhattan
from unsupervised.core.estimator import Estimator

METHODS = ("single", "complete", "average", "ward")
METRICS = ("euclidean", "manhattan", "cosine", "correlation", "precomputed")
LONGEST_TRACE = 5_000  # rows; a trace holds n labels for each of n steps


def linkage(X: ArrayLike, method: str = "ward", metric: str = "euclidean") -> Matrix:
    """Return the whole tree of merges, lowest first, as SciPy's linkage matrix (n - 1, 4)."""
    method, metric = (
        check.check_choice(method, "method", METHODS),
        check.check_choice(metric, "metric", METRICS),
    )
    if method == "ward" and metric != "euclidean":
        raise ValueError("Ward's method needs metric='euclidean'.")
    X = check.check_points(X)
    if metric == "precomputed":
        D = X.copy()
    else:
        if len(X) == X.shape[1] > 1 and not X.diagonal().any() and np.allclose(X, X.T):
            warnings.warn("X looks like a table of distances. Pass metric='precomputed'.", stacklevel=2)
        if metric == "correlation":
            X = X - X.mean(axis=1, keepdims=True)
        if metric in ("cosine", "correlation"):
            X = X / np.linalg.norm(X, axis=1, keepdims=True)
            D = distance_table(X, X) / 2
        else:
            D = distance_table(X, X, manhattan) if metric == "manhattan" else np.sqrt(distance_table(X, X))
    merges = np.array(list(chain(D, method))).reshape(-1, 3)
    return tree_from_links(merges[:, :2].astype(int), merges[:, 2])


class Level(NamedTuple):
    """The clusters after some merges, and the height of the last of those."""

    labels: Labels  # (n,)
    height: float


@dataclass(eq=False)
class AgglomerativeClustering(Estimator):
    """Build the tree with `linkage`, and cut it.

    linkage, metric: the `method` and `metric` of the function `linkage`.
    distance_threshold: with `n_clusters=None`, keep the merges at this height or below.

    `fit` sets `labels_`, `n_clusters_` and `linkage_matrix_`, the whole tree, whose leaves are the rows of X.
    There is no `predict`: a new row could change the tree.
    """

    n_clusters: int | None = 2
    _: KW_ONLY
    linkage: str = "ward"
    metric: str = "euclidean"
    distance_threshold: float | None = None

    _kind = "clusterer"

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Build and cut the tree. `y` is ignored."""
        points = check.check_points(X)
        if (self.n_clusters is None) == (self.distance_threshold is None):
            raise ValueError(
                "Give exactly one of n_clusters and distance_threshold. To cut at a height, set n_clusters=None."
            )
        if self.n_clusters is None:
            check.check_amount(self.distance_threshold, "distance_threshold")
        else:
            check.check_n_clusters(self.n_clusters, len(points))
        self.linkage_matrix_ = self._tree(points)
        self.labels_ = cut_tree(self.linkage_matrix_, self.n_clusters, height=self.distance_threshold)
        self.n_clusters_ = int(self.labels_.max()) + 1
        self._remember_columns(X, points.shape[1])
        return self

    def fit_predict(self, X: ArrayLike, y: object = None) -> Labels:
        """Fit, and return `labels_`."""
        return self.fit(X).labels_

    def trace(self, X: ArrayLike) -> list[Level]:
        """Return every level from n clusters down to one: step i comes after i merges. Fits nothing."""
        X = check.check_points(X)
        if len(X) > LONGEST_TRACE:
            raise ValueError(
                f"X has {len(X):,} rows, and a trace is limited to {LONGEST_TRACE:,}. "
                "Use cut_tree(linkage(X), k) for the levels that you need."
            )
        Z = self._tree(X)
        return [Level(cut_tree(Z, len(X) - i), height) for i, height in enumerate([0.0, *Z[:, 2].tolist()])]

    def _tree(self, X: Matrix) -> Matrix:
        return linkage(X, check.check_choice(self.linkage, "linkage", METHODS), self.metric)
