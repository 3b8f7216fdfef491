import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from tests.explorers.driving import look
from unsupervised import datasets, explorers, plots
from unsupervised.selection import Choice

X = datasets.make_grid(2, 1, size=10).X
DIGITS = datasets.load_digits()


@pytest.mark.parametrize(
    ("k", "title", "circled"), [(5, "gap: K = 5", [[5, 3]]), (None, "gap: no clear K", [])]
)
def test_the_curve_is_drawn_against_k_with_the_choice_circled(k, title, circled):
    ax = Figure().subplots()
    plots.criterion(ax, Choice("gap", k, "", np.array([4, 5, 7]), np.array([1.0, 3, 2]), np.ones(3)))
    assert ax.lines[0].get_xydata().tolist() == [[4, 1], [5, 3], [7, 2]]
    assert (ax.get_title(), ax.lines[-1].get_xydata().tolist()) == (title, circled)


def test_the_silhouette_plot_has_sorted_bars_for_each_cluster_and_the_mean():
    ax = Figure().subplots()
    plots.silhouettes(ax, [0.2, -0.5, 0.9, 0.6], [*"abab"])
    for patch, bars in zip(ax.patches, [[0.9, 0.2], [0.6, -0.5]], strict=True):
        middles = patch.get_xy()[1:5].reshape(2, 2, 2).mean(axis=1)
        assert middles[middles[:, 1].argsort(), 0].tolist() == bars
    assert ax.lines[-1].get_xdata()[0] == pytest.approx(0.3) and ax.get_xlim()[0] < -0.5
    assert ax.get_legend_handles_labels()[1] == ["a", "b"]
    with pytest.raises(ValueError, match="one label each"):
        plots.silhouettes(ax, [0.1, 0.2], [0])


@pytest.mark.parametrize("kind", [explorers.CriteriaBoard, explorers.SilhouetteProbe])
@pytest.mark.parametrize(
    "data",
    [pd.DataFrame(X, columns=["$ or $$", r"$\bad"]), X + 1.76e9, X * 1e-30, [[0, 1], [1, 1], [5, 1], [5, 1]]],
)
def test_an_explorer_takes_a_learners_own_data(kind, data):
    explorer = kind(data, largest=3)
    for k in explorer.k.options:
        explorer.k.value = k
        assert "nan" not in look(explorer)[1]


@pytest.mark.parametrize("kind", [explorers.CriteriaBoard, explorers.SilhouetteProbe])
def test_too_little_data_stops_the_cell(kind):
    with pytest.raises(ValueError, match="too few distinct rows"):
        kind(np.ones((9, 2)))


def test_the_probe_reports_the_case_worked_by_hand():
    explorer = explorers.SilhouetteProbe([[0, 0], [2, 0], [8, 0], [10, 0], [12, 0]])
    explorer.move(0, [7, 1])
    assert "a = 3 and b = 7, so s = 0.57" in explorer.draw()


def test_prototypes_take_named_classes_and_say_which_they_miss():
    explorer = explorers.PrototypeClassifier(DIGITS.X[:30], np.array([*"abcdefghij"])[DIGITS.labels[:30]])
    explorer.k.value = 5
    assert explorer.k.options == (5, 10, 15, 20) and look(explorer)[1].count(" or ") >= 4


@pytest.mark.parametrize(
    ("shape", "n_labels", "words"),
    [((30, 5), 30, "square"), ((30, 4), 9, "one label a row"), ((9, 4), 9, "few")],
)
def test_prototypes_refuse_what_they_cannot_show(shape, n_labels, words):
    with pytest.raises(ValueError, match=words):
        explorers.PrototypeClassifier(np.random.default_rng(0).random(shape), np.arange(n_labels) % 2)
