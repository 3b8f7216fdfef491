"""Ways to score a clustering. None of them cares how the clusters are numbered."""

from unsupervised.metrics.agreement import adjusted_rand_score, centroid_index
from unsupervised.metrics.silhouette import silhouette_samples, silhouette_score

__all__ = ["adjusted_rand_score", "centroid_index", "silhouette_samples", "silhouette_score"]
