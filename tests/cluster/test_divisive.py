from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster import hierarchy
from sklearn import cluster as peer

from tests.oracles import same_partition, scatter
from unsupervised import BisectingKMeans, cut_tree, datasets

UNIFORM = np.random.default_rng(0).uniform(size=(120, 3))


def test_the_costliest_cluster_is_split_and_heights_come_from_costs():
    model = BisectingKMeans(3, random_state=0).fit([[0], [1], [2], [100], [110]])
    assert same_partition(model.labels_, [0, 0, 0, 1, 2]) and model.inertia_ == 2
    assert model.linkage_matrix_[:, 2] == pytest.approx([10, (2 * (22_105 - 213**2 / 5)) ** 0.5])
    assert model.linkage_matrix_[0, :2].tolist() == sorted(model.labels_[3:])  # the leaves are the clusters


def test_each_step_splits_one_cluster_and_reports_true_means_and_costs():
    for before, after in pairwise(BisectingKMeans(9, random_state=0).trace(UNIFORM)):
        k = len(before.centers)
        assert after.parent == before.costs.argmax()
        assert np.array_equal(np.where(after.labels == k, after.parent, after.labels), before.labels)
        clusters = [UNIFORM[after.labels == j] for j in range(k + 1)]
        assert np.allclose(after.centers, [cluster.mean(axis=0) for cluster in clusters])
        assert after.costs == pytest.approx([scatter(cluster) for cluster in clusters])


@pytest.mark.parametrize("X", [UNIFORM, np.indices((4, 4)).reshape(2, -1).T * 0.1])
def test_the_tree_suits_scipy_and_its_cuts_replay_the_splits(X):
    model = BisectingKMeans(16, random_state=0).fit(X)
    Z = model.linkage_matrix_
    assert hierarchy.is_valid_linkage(Z, throw=True) and hierarchy.is_monotonic(Z)
    assert sorted(hierarchy.dendrogram(Z, no_plot=True)["leaves"]) == list(range(16))
    for k, step in enumerate(model.trace(X), start=1):
        assert same_partition(cut_tree(Z, k)[model.labels_], step.labels)


def test_predict_follows_the_splits_even_when_a_branch_gets_no_rows():
    model = BisectingKMeans(6, random_state=0).fit(UNIFORM)
    assert (model.transform(UNIFORM).argmin(axis=1) != model.labels_).any()
    assert np.array_equal(model.predict(UNIFORM), model.labels_)
    assert model.predict(UNIFORM[:1]) == model.labels_[0]
    assert len(set(model.predict(UNIFORM + 80))) == 1
    assert model.score(UNIFORM) == pytest.approx(-model.inertia_)


def test_the_cost_on_digits_is_no_higher_than_scikit_learns():
    X = datasets.load_digits().X
    ours, theirs = (
        np.mean([kind(10, random_state=seed).fit(X).inertia_ for seed in range(5)])
        for kind in (BisectingKMeans, peer.BisectingKMeans)
    )
    assert ours <= theirs


def test_repeated_rows_are_split_as_far_as_they_go():
    rows = np.repeat([[0.1, 0.7], [0.3, 0], [5, 5], [9, 0]], [300, 7, 3, 1], axis=0)
    assert [BisectingKMeans(4, random_state=seed).fit(rows).inertia_ for seed in range(6)] == [0] * 6
    with pytest.raises(ValueError, match="only 4 distinct rows"):
        BisectingKMeans(5).fit(rows)


@pytest.mark.parametrize(("scale", "shift"), [(1e-90, 0), (1e90, 0), (1, 1.76e12)])
def test_units_offsets_and_a_stray_zero_hide_nothing(scale, shift):
    X, truth = datasets.make_blobs([[40, 40], [60, 40], [40, 70]], 50)
    moved = np.vstack([X * scale + shift, [0, 0]])
    model = BisectingKMeans(4, random_state=0).fit(moved)
    assert same_partition(model.labels_, [*truth, 3])
    assert np.array_equal(model.predict(moved), model.labels_)


def test_one_cluster_is_a_tree_of_one_leaf():
    model = BisectingKMeans(1).fit([[0], [4]])
    assert model.cluster_centers_.tolist() == [[2]] and model.linkage_matrix_.shape == (0, 4)


def test_centres_cannot_be_given_as_a_start():
    with pytest.raises(ValueError, match="init must be one of"):
        BisectingKMeans(2, init=UNIFORM[:2]).fit(UNIFORM)
