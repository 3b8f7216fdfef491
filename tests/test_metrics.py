import numpy as np
import pytest
from sklearn import metrics as peer

from unsupervised import adjusted_rand_score, centroid_index


@pytest.mark.parametrize(
    ("a", "b", "score"),
    [
        ([0, 0, 1, 1], [*"bbaa"], 1),
        ([0, 0, 1, 1], [0, 1, 0, 1], -1 / 2),
        ([0, 0, 1, 2], [0, 0, 1, 1], 4 / 7),
        ([0, 0, 0], [0, 1, 2], 0),
        ([5, 5], [1, 1], 1),
        ([0, 1], [1, 0], 1),
        ([3], [4], 1),
    ],
)
def test_adjusted_rand_index_by_hand(a, b, score):
    assert adjusted_rand_score(a, b) == pytest.approx(score)


@pytest.mark.parametrize(("n", "k"), [(30, 4), (300_000, 2), (5000, 4000)])
def test_adjusted_rand_index_equals_scikit_learns(n, k):
    a, noise = np.random.default_rng(0).integers(k, size=(2, n))
    b = np.where(np.arange(n) % 3, a, noise)
    assert adjusted_rand_score(a, b) == pytest.approx(peer.adjusted_rand_score(a, b))


@pytest.mark.parametrize("labels", [[0, np.nan], [None, "a"], [0], [[0, 1]], []])
def test_missing_or_misshapen_labels_are_refused(labels):
    with pytest.raises(ValueError, match="label"):
        adjusted_rand_score([0, 1], labels)


def test_centroid_index_counts_missed_clusters_in_both_directions():
    truth = [[0], [10], [20]]
    assert centroid_index(truth, [[21], [1], [9]]) == 0
    assert centroid_index(truth, [[-1], [1], [15]]) == 1
    assert centroid_index(truth, [[0]]) == centroid_index([[0]], truth) == 2
