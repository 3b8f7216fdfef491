import numpy as np
import pytest
from scipy.cluster import hierarchy

from tests.oracles import same_partition
from unsupervised import cut_tree, linkage
from unsupervised.cluster.tree import check_linkage, leaf_order, tree_from_links

Z = [[1, 3, 2, 2], [0, 4, 5, 3], [2, 5, 8, 4]]  # single linkage on 7, 0, 15, 2


def test_a_cut_gives_k_clusters_numbered_by_their_first_leaves():
    assert linkage([[7], [0], [15], [2]], "single").tolist() == Z
    cuts = [cut_tree(Z, k).tolist() for k in (1, 2, 3, 4)]
    assert cuts == [[0, 0, 0, 0], [0, 0, 1, 0], [0, 1, 2, 1], [0, 1, 2, 3]]


def test_a_cut_at_a_height_keeps_the_merges_at_that_height():
    assert [cut_tree(Z, height=h).max() + 1 for h in (0, 1.9, 2, 5, 7.9, np.inf)] == [4, 4, 3, 2, 2, 1]


def test_cuts_and_leaf_order_are_scipys():
    tree = linkage(np.random.default_rng(0).normal(size=(150, 2)), "average")
    assert np.array_equal(leaf_order(tree), hierarchy.leaves_list(tree))
    assert leaf_order(tree).tolist() == hierarchy.dendrogram(tree, no_plot=True)["leaves"]
    for k in (2, 9, 100):
        assert same_partition(cut_tree(tree, k), hierarchy.fcluster(tree, k, "maxclust"))
    assert same_partition(cut_tree(tree, height=0.7), hierarchy.fcluster(tree, 0.7, "distance"))


def test_a_chain_of_ten_thousand_points_can_be_cut_and_laid_out():
    tree = linkage(np.cumsum(1 + np.arange(10_000) / 1000)[:, None], "single")
    assert tree[:, 3].tolist() == list(range(2, 10_001))  # as deep as a tree can be
    assert cut_tree(tree, 3).tolist() == [0] * 9_998 + [1, 2]
    assert leaf_order(tree).tolist() == [*range(9_999, 1, -1), 0, 1]


def test_one_leaf_is_a_tree():
    assert cut_tree(np.empty((0, 4)), 1).tolist() == leaf_order(np.empty((0, 4))).tolist() == [0]


def test_links_may_come_in_any_order_and_name_any_leaf():
    assert tree_from_links(np.array([[2, 1], [3, 1], [3, 0]]), np.array([8.0, 2, 5])).tolist() == Z


def test_heights_that_fall_can_be_cut_only_by_count():
    inverted = hierarchy.linkage([[0, 0], [2, 0], [1, 1.8]], "centroid")
    assert cut_tree(inverted, 2).tolist() == [0, 0, 1]
    with pytest.raises(ValueError, match="fall at row 1"):
        cut_tree(inverted, height=1.9)


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        ({}, "exactly one"),
        ({"n_clusters": 2, "height": 1}, "exactly one"),
        ({"n_clusters": 0}, "n_clusters must be"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"n_clusters": 5}, "4 leaves"),
        ({"height": np.nan}, "height must be"),
    ],
)
def test_an_impossible_cut_is_refused(cut, message):
    with pytest.raises(ValueError, match=message):
        cut_tree(Z, **cut)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (object(), "linkage_matrix_"),
        ([[0, 1, 2]], r"not \(1, 3\)"),
        ([[0, 1, np.nan, 2]], "row 0.*NaN"),
        ([[0, 1, -1, 2]], "negative"),
        ([[0, 0.5, 1, 2]], "does not exist"),
        ([[0, 1, 1, 2], [2, 4, 2, 3]], "row 1.*does not exist"),
        ([[0, 1, 1, 2], [1, 3, 2, 3]], "twice"),
        ([[0, 1, 1, 2], [2, 3, 2, 2]], "row 1.*size"),
    ],
)
def test_what_is_not_a_tree_is_refused(tree, message):
    with pytest.raises(ValueError, match=message):
        check_linkage(tree)
