import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from unsupervised import plots


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.mark.parametrize("units", [[1, 1], [1e-9, 1e9]])
def test_an_ellipse_lies_at_its_mahalanobis_distance(ax, units):
    mean, covariance = np.array([3, -1]), np.array([[4, 1.5], [1.5, 1]])
    plots.ellipses(ax, mean * units, covariance * np.outer(units, units), radii=[2])
    offsets = ax.lines[0].get_xydata()[:-1] / units - mean
    assert np.allclose((offsets @ np.linalg.inv(covariance) * offsets).sum(axis=1), 4)


def test_variances_are_not_mistaken_for_matrices(ax):
    with pytest.raises(ValueError, match="2 by 2"):
        plots.ellipses(ax, np.zeros((3, 2)), np.ones((3, 2)))


def test_a_shared_point_is_halfway_between_two_colours(ax):
    plots.soft_points(ax, [[0, 0], [1, 1]], [[1, 0], [0.5, 0.5]])
    drawn = {line.get_xdata()[0]: line.get_color() for line in ax.lines}
    first, second = np.array([to_rgb(shade) for shade in plots.PALETTE[:2]])
    assert np.allclose(drawn[0], first) and np.allclose(drawn[1], (first + second) / 2)


def test_many_blends_are_all_drawn(ax):
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], 100)
    plots.soft_points(ax, shares[:, :2], shares)
    wanted = shares @ [to_rgb(shade) for shade in plots.PALETTE[:3]]
    assert np.allclose(ax.collections[0].get_facecolors()[:, :3], wanted, atol=0.05)
    with pytest.raises(ValueError, match="one row each"):
        plots.soft_points(ax, shares[:5, :2], shares)


def test_a_contour_follows_its_level_on_axes_with_their_own_scales(ax):
    plots.free_plane(ax, [[-2, -200], [2, 200]])
    assert ax.get_xlim() == (-2.4, 2.4) and ax.get_ylim() == (-240, 240)
    (path,) = plots.contours(ax, lambda X: np.hypot(X[:, 0], X[:, 1] / 100), [1]).get_paths()
    assert np.allclose(np.hypot(*(path.vertices / [1, 100]).T), 1, atol=0.01)


def test_a_histogram_has_area_one_under_its_curve_and_rug(ax):
    plots.density_histogram(ax, [0, 1, 1, 4], bins=2)
    assert [bar.get_height() for bar in ax.patches] == [3 / 8, 1 / 8]
    plots.density_curve(ax, [0, 4], [0.5, 0.1], filled=True)
    plots.rug(ax, [0, 1, 4])
    assert ax.patches[-1].get_xy()[:4].tolist() == [[0, 0], [0, 0.5], [4, 0.1], [4, 0]]
    assert ax.lines[-1].get_xydata().tolist() == [[0, 0], [1, 0], [4, 0]]
