"""What Lloyd's loop and swap search need to know about a cost: sums of squares, or of L1 distances."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from unsupervised.cluster.lloyd import Step, refill
from unsupervised.cluster.shortcuts import Margins, RunningMeans
from unsupervised.core.arrays import Labels, Points, Vector, sum_by_cluster
from unsupervised.core.cloud import Cloud
from unsupervised.core.distances import Length, manhattan, own_distances, squared, two_nearest


class Objective(ABC):
    """The cost of clustering the weighted points X around `n_clusters` centres."""

    length: Length
    assign: Callable[[Points], Labels]  # the best labels for given centres
    update: Callable[[Labels], Points]  # the best centres for given labels

    def __init__(self, X: Points, weights: Vector, n_clusters: int) -> None:
        self.X, self.weights, self.n_clusters = X, weights, n_clusters
        self.cloud = Cloud(X)

    def cost(self, step: Step) -> float:
        """Return the weighted sum of the points' distances to their own centres."""
        return float((self.weights * own_distances(self.X, *step, self.length)).sum())

    @abstractmethod
    def settle(self, labels: Labels) -> tuple[Points, Vector]:
        """Return the best centres for these labels, and each cluster's cost around its centre."""

    @abstractmethod
    def losses(self, centers: Points) -> Vector:
        """Return for each centre what it would cost to remove it and send its points to their runners-up."""


class SumOfSquares(Objective):
    """k-means: squared Euclidean distances, which the mean minimises."""

    update: RunningMeans

    def __init__(self, X: Points, weights: Vector, n_clusters: int) -> None:
        super().__init__(X, weights, n_clusters)
        self.length = squared
        self.assign, self.update = Margins(self.cloud), RunningMeans(self.cloud, weights, n_clusters)

    def settle(self, labels: Labels) -> tuple[Points, Vector]:
        return self.update(labels), self.update.costs

    def losses(self, centers: Points) -> Vector:
        labels, near, far = self.cloud.nearest(centers)
        return sum_by_cluster(self.weights * (far - near), labels, self.n_clusters) * self.cloud.unit**2


class SumOfManhattan(Objective):
    """k-medians: L1 distances, which the median of each coordinate minimises. All weights must be 1."""

    def __init__(self, X: Points, weights: Vector, n_clusters: int) -> None:
        super().__init__(X, weights, n_clusters)
        self.length = manhattan
        self.assign, self.update = lambda centers: two_nearest(X, centers, manhattan)[0], self.medians

    def medians(self, labels: Labels) -> Points:
        """Return each cluster's median, coordinate by coordinate."""
        centers = np.zeros((self.n_clusters, self.X.shape[1]))
        sizes = np.bincount(labels, minlength=self.n_clusters)
        for k in np.flatnonzero(sizes):
            ordered = np.sort(self.X[labels == k], axis=0)
            centers[k] = (ordered[(sizes[k] - 1) // 2] + ordered[sizes[k] // 2]) / 2
        return refill(self.X, centers, sizes == 0)

    def settle(self, labels: Labels) -> tuple[Points, Vector]:
        centers = self.medians(labels)
        distances = own_distances(self.X, centers, labels, manhattan)
        return centers, sum_by_cluster(distances, labels, self.n_clusters)

    def losses(self, centers: Points) -> Vector:
        labels, (near, far) = two_nearest(self.X, centers, manhattan)
        return sum_by_cluster(far - near, labels, self.n_clusters)
