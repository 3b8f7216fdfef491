"""Inputs that several suites use."""

import numpy as np
from sklearn.datasets import make_blobs

from unsupervised import datasets


def blobs(n, d, k):
    """scikit-learn's own kind of test data."""
    return make_blobs(n, d, centers=k, random_state=1)[0]


def uniform(n, d):
    return np.random.default_rng(1).random((n, d))


def pixels():
    return datasets.load_photo().reshape(-1, 3).astype(float)


def patches(stride):
    """Squares of 8 by 8 pixels from the photograph in grey."""
    windows = np.lib.stride_tricks.sliding_window_view(datasets.load_photo().mean(axis=2), (8, 8))
    return windows[::stride, ::stride].reshape(-1, 64)
