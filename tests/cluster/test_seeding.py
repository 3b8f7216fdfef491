import numpy as np
import pytest

from tests import oracles
from unsupervised import KCenter, KMeans, seed_centers
from unsupervised.cluster.seeding import seeding
from unsupervised.core.cloud import Cloud


@pytest.mark.parametrize(("alpha", "chance"), [(0, 1 / 2), (1, 3 / 4), (2, 9 / 10), (np.inf, 1)])
def test_second_center_is_drawn_in_proportion_to_distance_to_the_alpha(alpha, chance):
    rng = np.random.default_rng(0)
    pairs = np.array([seed_centers([[0], [1], [3]], 2, alpha, random_state=rng)[:, 0] for _ in range(3000)])
    from_zero = pairs[pairs[:, 0] == 0]
    assert len(from_zero) / len(pairs) == pytest.approx(1 / 3, abs=0.03)
    assert (from_zero[:, 1] == 3).mean() == pytest.approx(chance, abs=0.04)


@pytest.mark.parametrize("alpha", [0, 2, 500, np.inf])
def test_no_place_is_drawn_twice(alpha):
    X = np.repeat([[0.0], [1e40], [3e40], [7e40]], 20, axis=0)
    assert sorted(seed_centers(X, 4, alpha, random_state=0)[:, 0]) == [0, 1e40, 3e40, 7e40]


def test_the_greedy_variant_takes_the_candidate_that_saves_most():
    X = np.array([[0.0]] * 500 + [[9], [10], [11], [-15]])  # -15 is furthest, but 10 saves 300 and it 225
    assert seed_centers(X, 2, n_candidates=60, random_state=0)[:, 0].tolist() == [0, 10]


def test_each_step_knows_the_exact_distance_to_the_nearest_seed():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(500, 3)) + 1e9, np.zeros(3)])
    for centers, gaps in list(seeding(Cloud(X), np.ones(len(X)), 12, 2, 3, rng)):
        assert np.allclose(gaps, oracles.table(X, centers).min(axis=1), rtol=1e-14, atol=0)


def test_weights_steer_the_draws():
    X, weights = [[0], [1], [100]], [1e12, 1e12, 1e-12]
    for init in ("random", "k-means++", "auto"):
        model = KMeans(2, init=init, n_init=1, random_state=0).fit(X, sample_weight=weights)
        assert np.sort(model.cluster_centers_[:, 0]) == pytest.approx([0, 1])


def test_kcenter_takes_the_furthest_point_and_is_within_twice_the_best_radius():
    for x in np.random.default_rng(0).normal(size=(30, 9)):
        model = KCenter(3, random_state=0).fit(x[:, None])
        best = min(max(np.ptp(part) / 2 for part in parts) for parts in oracles.every_cut(x, 3))
        assert best <= model.cost_ <= 2 * best + 1e-12
        two, three = model.trace(x[:, None])[1:]
        assert three.centers[2, 0] == x[oracles.table(x[:, None], two.centers).min(axis=1).argmax()]
