import numpy as np
import pytest

from tests.explorers.driving import look
from tests.explorers.test_frame import OWN_DATA, X
from unsupervised import adjusted_rand_score, cut_tree, explorers

each_explorer = pytest.mark.parametrize(
    "kind", [explorers.MergePlayer, explorers.CutTheTree, explorers.FourLinkages]
)


@each_explorer
@pytest.mark.parametrize("data", [*OWN_DATA.values(), [[1, 1], [1, 1]]], ids=[*OWN_DATA, "twins"])
def test_it_takes_a_learners_own_data(kind, data):
    explorer = kind(data)
    if hasattr(explorer, "player"):
        explorer.player.go(10**6)
    else:
        explorer.k.value = explorer.most
    assert "nan" not in look(explorer)[1]


@each_explorer
@pytest.mark.parametrize(
    ("data", "words"), [(np.eye(3), "Pick two"), (np.ones((3001, 2)), "sample"), ([[1, 2]], "1 row")]
)
def test_data_that_cannot_be_shown_stops_the_cell(kind, data, words):
    with pytest.raises(ValueError, match=words):
        kind(data)


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("single", "height 8. That is the length of the black line, between their nearest"),
        ("complete", "height 10.0. That is the length of the black line, between their furthest"),
        ("average", "height 9. That is the mean length of 2 lines"),
        ("ward", "height 10.4. That is the distance between their means, times 1.15"),
    ],
)
def test_the_player_explains_the_height(method, words):
    assert words in explorers.MergePlayer([[0, 0], [2, 0], [10, 0]], method).caption


def test_a_dragged_cut_gives_the_clusters_of_that_height_and_a_split_recolours_one_part():
    explorer = explorers.CutTheTree(X)
    for height in np.linspace(explorer.layout.top, 2, 15):
        explorer.move(0, np.array([0, height]))
        assert (
            adjusted_rand_score(explorer.cuts[explorer.k.value], cut_tree(explorer.layout.Z, height=height))
            == 1
        )
    for k in range(2, explorer.most + 1):
        assert set(explorer.cuts[k][explorer.cuts[k] != explorer.cuts[k - 1]]) == {k - 1}


def test_strays_and_only_strays_have_an_edge():
    explorer = explorers.FourLinkages(X)
    for strays in (0, 20):
        explorer.strays.value = strays
        for ax in explorer.planes:
            for dots in list(ax.collections):
                dots.remove()
        explorer.draw()
        edged = [dots for dots in explorer.planes[0].collections if dots.get_linewidth()[0]]
        assert sum(len(dots.get_offsets()) for dots in edged) == strays


def test_a_cut_through_tied_merges_says_so():
    assert "tie" in explorers.CutTheTree([[0, 0], [1, 0], [2, 0]], method="single").caption
