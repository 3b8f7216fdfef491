import numpy as np
import pytest

from tests.explorers.driving import look
from tests.explorers.test_frame import OWN_DATA, X
from unsupervised import explorers

ON_A_LINE = [explorers.GaussianByHand, explorers.ShrinkComponent, explorers.BoundPlayer]
PLANAR = [explorers.ShapeCovariance, explorers.EMPlayer, explorers.VanishingVariance]


def assert_it_shows(explorer):
    if hasattr(explorer, "player"):
        explorer.player.go(10**6)
    for control in explorer.controls:
        if hasattr(control, "options"):
            control.index = len(control.options) - 1
    assert "nan" not in look(explorer)[1] and "inf" not in look(explorer)[1]


@pytest.mark.parametrize("kind", PLANAR)
@pytest.mark.parametrize("data", ["named", "timestamps", "tiny"])
def test_a_planar_explorer_takes_a_learners_own_data(kind, data):
    assert_it_shows(kind(OWN_DATA[data]))


@pytest.mark.parametrize("kind", ON_A_LINE)
@pytest.mark.parametrize("x", [X[:, 0] + 1.76e9, X[:, :1] * 1e-30, [0, 1, 1, 5]])
def test_an_explorer_on_a_line_takes_a_learners_own_values(kind, x):
    assert_it_shows(kind(x, name="price in $ or $$"))


@pytest.mark.parametrize("kind", ON_A_LINE)
@pytest.mark.parametrize(("x", "words"), [(X, "one column"), ([2, 2], "vary"), (np.arange(20_001), "sample")])
def test_values_that_cannot_be_shown_stop_the_cell(kind, x, words):
    with pytest.raises(ValueError, match=words):
        kind(x)


def test_no_covariance_is_shaped_for_points_on_one_line():
    with pytest.raises(ValueError, match="one line"):
        explorers.ShapeCovariance([[0, 0], [1, 2], [3, 6]])


@pytest.mark.parametrize("kind", PLANAR[1:])
def test_more_components_than_distinct_points_are_refused(kind):
    assert look(kind(OWN_DATA["on a line"]))
    with pytest.raises(ValueError, match="distinct"):
        kind(OWN_DATA["on a line"], 4)
