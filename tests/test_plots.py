import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from tests.oracles import table
from unsupervised import plots


@pytest.mark.parametrize("offset", [0, 1e9])
def test_each_point_lies_in_the_cell_of_its_nearest_centre(offset):
    X = np.random.default_rng(0).normal(size=(300, 2)) + offset
    ax = Figure().subplots()
    plots.clustering(ax, X, X[:9])
    inside = np.array([cell.contains_points(X) for cell in ax.collections[0].get_paths()])
    assert np.array_equal(inside.T, table(X, X[:9]).argmin(axis=1)[:, None] == np.arange(9))


def test_points_alone_bring_themselves_into_view():
    ax = Figure().subplots()
    plots.points(ax, [[100, 5000], [200, 7000]], ["a", "b"])
    assert ax.viewLim.contains(100, 5000) and ax.viewLim.contains(200, 7000)


def test_names_with_dollar_signs_stay_text():
    figure = Figure()
    ax = figure.subplots()
    plots.clustering(ax, pd.DataFrame({r"$\nonsense$": [0, 1], "y": [0, 1]}), labels=[r"$\a$", "b"])
    ax.legend()
    figure.draw_without_rendering()  # would raise if they were read as formulas
    assert "nonsense" in ax.get_xlabel()


def test_tiles_puts_each_row_in_its_own_square():
    ax = Figure().subplots()
    plots.tiles(ax, [[1, 2, 3, 4], [5, 6, 7, 8]], per_line=2)
    assert ax.images[0].get_array().tolist() == [[1, 2, None, 5, 6], [3, 4, None, 7, 8]]
