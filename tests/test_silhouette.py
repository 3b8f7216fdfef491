import tracemalloc

import numpy as np
import pytest
from sklearn import metrics as peer

from tests.oracles import table
from unsupervised import datasets, silhouette_samples, silhouette_score
from unsupervised.metrics import silhouette

BLOBS, GROUPS = datasets.make_blobs([[0, 0, 0], [3, 1, 0], [0, 5, 2]], [170, 40, 110])


def by_subtraction(X, labels):
    return peer.silhouette_samples(np.sqrt(table(X, np.asarray(X, float))), labels, metric="precomputed")


def test_by_hand_with_a_point_that_is_alone():
    assert silhouette_samples([[0], [10], [2]], ["b", "a", "b"]) == pytest.approx([4 / 5, 0, 3 / 4])
    assert silhouette_score([[0], [2], [10]], [4, 4, 9]) == pytest.approx(31 / 60)


def test_a_point_in_the_wrong_cluster_is_negative():
    assert silhouette_samples([[0], [9], [10], [12]], [0, 0, 1, 1])[1] == pytest.approx((2 - 9) / 9)


@pytest.mark.parametrize("side", [1, 2, 7, 240])
@pytest.mark.parametrize("k", [2, 5, 30, 59])
def test_clusters_may_begin_and_end_anywhere_in_a_tile(monkeypatch, side, k):
    monkeypatch.setattr(silhouette, "SIDE", side)
    rng = np.random.default_rng(k)
    X, labels = rng.normal(size=(60, 3)), rng.permutation(np.r_[:k, rng.integers(k, size=60 - k)])
    assert silhouette_samples(X, labels) == pytest.approx(by_subtraction(X, labels), abs=1e-12)


def test_the_digits_score_as_in_scikit_learn():
    X, _, labels = datasets.load_digits()
    assert silhouette_samples(X, labels) == pytest.approx(peer.silhouette_samples(X, labels), abs=1e-12)


HARD = {
    "timestamps": BLOBS + 1.76e12,
    "a stray 0 among timestamps": np.r_[np.zeros((1, 3)), BLOBS[1:] + 1.76e12],
    "a stray huge row": np.r_[np.full((1, 3), 1e99), BLOBS[1:] * 1e-70],
    "one group far away": BLOBS + 1e9 * (GROUPS == 1)[:, None],
    "near groups far from the median": BLOBS + 1e9 * (GROUPS > 0)[:, None],
    "tiny": BLOBS * 1e-90,
    "repeated rows": BLOBS.round() / 10,
    "all the same": np.ones_like(BLOBS),
    "uint8": (BLOBS * 20 + 70).clip(0, 255).astype(np.uint8),
}


@pytest.mark.parametrize("name", HARD)
def test_hard_inputs_get_the_answers_of_subtraction_and_are_left_alone(name):
    X = HARD[name].copy()
    assert silhouette_samples(X, GROUPS) == pytest.approx(by_subtraction(X, GROUPS), abs=1e-9)
    assert (HARD[name] == X).all()


@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2], [0, 1], [0, 1, np.nan]])
def test_labels_that_leave_it_undefined_are_refused(labels):
    with pytest.raises(ValueError, match="label"):
        silhouette_score([[0], [1], [2]], labels)


@pytest.mark.parametrize("k", [2, 1000])
def test_memory_is_a_small_part_of_the_table_however_many_clusters(k):
    X = np.random.default_rng(0).random((4000, 2))
    tracemalloc.start()
    silhouette_score(X, np.arange(4000) % k)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6  # the table is 128 MB, and one sum for each point and cluster 32 MB
