import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy.cluster import hierarchy

from unsupervised import cut_tree, linkage, plots

Z = np.array([[0, 1, 4, 2], [2, 4, 6, 3], [3, 5, 7, 4.0]])  # 0, 4, 10, 17 under single linkage
CLOUD = np.random.default_rng(0).normal(size=(30, 5))
AWKWARD = ["$5 or $6", r"$\bad{$", "<b>_x^2", "007"]


@pytest.fixture
def ax():
    return FigureCanvasAgg(Figure(layout="constrained")).figure.subplots()


def strokes(ax):
    """Return the colour of each straight stroke of the tree, keyed by (x0, y0, x1, y1)."""
    tree = ax.collections[0]
    return {
        tuple(stroke[:2].ravel()): to_hex(color).upper()
        for path, color in zip(tree.get_paths(), tree.get_colors(), strict=True)
        for stroke in path.vertices.reshape(-1, 3, 2)
    }


def names(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_the_drawing_is_scipys(ax):
    tree = hierarchy.linkage(CLOUD, "average")
    plots.dendrogram(ax, tree)
    peer = hierarchy.dendrogram(tree, no_plot=True)
    corners = np.stack([(np.array(peer["icoord"]) - 5) / 10, peer["dcoord"]], axis=2)
    assert set(strokes(ax)) == {tuple(bracket[i : i + 2].ravel()) for bracket in corners for i in range(3)}
    assert names(ax.xaxis) == peer["ivl"]


@pytest.mark.parametrize("k", [1, 2, 7, 30])
def test_each_leaf_has_the_colour_of_its_cluster_and_the_cut_crosses_k_branches(ax, k):
    tree = linkage(CLOUD)
    plots.dendrogram(ax, tree, n_clusters=k)
    stems = {x0: color for (x0, y0, _, y1), color in strokes(ax).items() if min(y0, y1) == 0}
    labels = cut_tree(tree, k)[np.array(names(ax.xaxis), int)]
    assert [stems[x] for x in range(30)] == [plots.color(label) for label in labels]
    cut = ax.collections[1].get_segments()[0][0, 1]
    assert sum(min(y0, y1) < cut < max(y0, y1) for _, y0, _, y1 in strokes(ax)) == (k if k > 1 else 0)
    assert list(strokes(ax).values()).count(plots.GREY) >= k - 1


def test_a_truncated_tree_counts_what_it_hides(ax):
    plots.dendrogram(ax, Z, "abcd", max_leaves=3)
    assert names(ax.xaxis) == ["d", "c", "(2)"]
    assert {max(y0, y1) for _, y0, _, y1 in strokes(ax)} == {6, 7}


def test_a_sideways_tree_has_its_first_leaf_on_top_and_its_root_on_the_left(ax):
    plots.dendrogram(ax, Z, "abcd", sideways=True)
    assert names(ax.yaxis) == list("dcab") and ax.yaxis_inverted() and ax.xaxis_inverted()
    assert (4, 2, 4, 3) in strokes(ax)


def test_a_low_tree_does_not_cut_off_a_tall_one_on_a_shared_axis():
    tall, low = Figure().subplots(1, 2, sharey=True)
    plots.dendrogram(tall, Z)
    plots.dendrogram(low, Z * [1, 1, 0.01, 1])
    assert 7 < tall.get_ylim()[1] < 8


@pytest.mark.parametrize("max_leaves", [None, 20])
def test_a_chain_of_ten_thousand_points_is_drawn(ax, max_leaves):
    t = np.arange(9_999)
    chain = np.c_[t + 1, np.r_[0, 10_000 + t[:-1]], t + 1.0, t + 2]
    plots.dendrogram(ax, chain, n_clusters=3, max_leaves=max_leaves)
    ax.figure.canvas.draw()
    assert len(strokes(ax)) == 3 * ((max_leaves or 10_000) - 1) and "10,000 points" in ax.get_xlabel()


@pytest.mark.parametrize("tree", [np.empty((0, 4)), Z * [1, 1, 0, 1], Z * [1, 1, 1e-30, 1]])
def test_one_leaf_and_flat_trees_are_drawn_without_complaint(ax, tree):
    plots.dendrogram(ax, tree, n_clusters=1)
    ax.figure.canvas.draw()
    assert len(names(ax.xaxis)) == len(tree) + 1 and ax.get_ylim()[1] > tree[:, 2].max(initial=0)


def test_labels_stay_text(ax):
    plots.dendrogram(ax, Z, pd.Series(AWKWARD, index=[3, 2, 1, 0]), title=AWKWARD[1])
    ax.figure.canvas.draw()  # the second label would stop the formula parser
    assert [name.replace(r"\$", "$") for name in names(ax.xaxis)] == [AWKWARD[i] for i in (3, 2, 0, 1)]


def test_each_cell_of_the_heat_map_lies_at_its_own_names_and_beside_its_leaf(ax):
    table = pd.DataFrame(CLOUD[:, :4], [f"row {i}" for i in range(30)], AWKWARD)
    plots.clustered_heatmap(ax, table, method="complete", n_clusters=3, unit=AWKWARD[1])
    ax.figure.canvas.draw()
    left, top, cells, _ = ax.child_axes
    rows, columns = names(cells.yaxis), [name.replace(r"\$", "$") for name in names(cells.xaxis)]
    assert np.array_equal(cells.images[0].get_array(), table.loc[rows, columns])
    assert rows == list(table.index[hierarchy.leaves_list(hierarchy.linkage(table, "complete"))])
    assert columns == list(table.columns[hierarchy.leaves_list(hierarchy.linkage(table.T, "complete"))])
    assert (left.get_ylim(), top.get_xlim()) == (cells.get_ylim(), cells.get_xlim())
    assert sum(cells.images[0].get_clim()) == 0


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda ax: plots.dendrogram(ax, CLOUD), "linkage matrix"),
        (lambda ax: plots.dendrogram(ax, Z, "abc"), "3 names"),
        (lambda ax: plots.dendrogram(ax, Z, n_clusters=5), "n_clusters"),
        (lambda ax: plots.dendrogram(ax, Z, max_leaves=1), "max_leaves"),
        (lambda ax: plots.clustered_heatmap(ax, CLOUD[:, :1]), "2 columns"),
        (lambda ax: plots.clustered_heatmap(ax, CLOUD, columns="ab"), "columns holds 2"),
    ],
)
def test_bad_input_is_named(ax, draw, words):
    with pytest.raises(ValueError, match=words):
        draw(ax)
