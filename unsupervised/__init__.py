"""Unsupervised learning from scratch in NumPy: the package behind the course.

The algorithms are here. The lessons also use `unsupervised.plots`, `.explorers` and `.exercises`, which
need the `lab` extra and are loaded only when asked for.
"""

from unsupervised import datasets
from unsupervised.anomaly import AnomalyDetector
from unsupervised.cluster.exact_1d import kmeans_1d
from unsupervised.cluster.kcenter import KCenter
from unsupervised.cluster.kmeans import KMeans, KMedians
from unsupervised.cluster.seeding import seed_centers
from unsupervised.core.estimator import NotFittedError
from unsupervised.core.scaling import standardize
from unsupervised.density.mixture import CollapseWarning, ConvergenceWarning, GaussianMixture
from unsupervised.density.single import Gaussian
from unsupervised.factor.dictionary import DictionaryLearning
from unsupervised.factor.ica import FastICA
from unsupervised.factor.pca import PCA
from unsupervised.metrics import adjusted_rand_score, centroid_index

__all__ = [
    "PCA",
    "AnomalyDetector",
    "CollapseWarning",
    "ConvergenceWarning",
    "DictionaryLearning",
    "FastICA",
    "Gaussian",
    "GaussianMixture",
    "KCenter",
    "KMeans",
    "KMedians",
    "NotFittedError",
    "adjusted_rand_score",
    "centroid_index",
    "datasets",
    "kmeans_1d",
    "seed_centers",
    "standardize",
]
