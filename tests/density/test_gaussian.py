import numpy as np
import pytest
from scipy.stats import multivariate_normal

import unsupervised as u
from unsupervised.density.floor import raise_to_floor
from unsupervised.density.gaussian import log_density, weighted_mle

FOUR = [[0, 0], [2, 0], [2, 4], [4, 4]]


@pytest.mark.parametrize(
    ("kind", "covariance"),
    [("full", [[2, 2], [2, 4]]), ("diag", [[2, 0], [0, 4]]), ("spherical", [[3, 0], [0, 3]])],
)
def test_the_fit_is_the_mean_and_the_covariance_that_divides_by_n(kind, covariance):
    model = u.Gaussian(kind).fit(FOUR)
    np.testing.assert_allclose(model.mean_, [2, 2])
    np.testing.assert_allclose(model.covariance_, covariance)
    np.testing.assert_allclose(
        model.score_samples(FOUR), multivariate_normal([2, 2], covariance).logpdf(FOUR)
    )


def test_a_weight_counts_as_that_many_rows():
    X, weights = np.array([*FOUR, [1e9, 7]]), [3, 1, 2, 1, 0]
    weighted, repeated = (
        u.Gaussian().fit(X, sample_weight=weights),
        u.Gaussian().fit(X.repeat(weights, axis=0)),
    )
    np.testing.assert_allclose(weighted.mean_, repeated.mean_)
    np.testing.assert_allclose(weighted.covariance_, repeated.covariance_)
    assert weighted.score(X, sample_weight=weights) == pytest.approx(
        repeated.score(X.repeat(weights, axis=0))
    )


@pytest.mark.parametrize("d", [1, 3, 12, 37])
def test_the_kernels_agree_with_numpy_and_scipy_over_several_blocks(d):
    rng = np.random.default_rng(d)
    X, weights = rng.normal(3, 2, (9000, d)), rng.random((9000, 3)) ** 40
    means, covariances = weighted_mle(X, weights)
    diagonals = weighted_mle(X, weights, "diag")[1]
    full, diagonal = log_density(X, means, covariances), log_density(X, means, diagonals)
    for k, column in enumerate(weights.T):
        np.testing.assert_allclose(means[k], np.average(X, axis=0, weights=column))
        np.testing.assert_allclose(covariances[k], np.cov(X.T, aweights=column, bias=True), atol=1e-11)
        np.testing.assert_allclose(full[:, k], multivariate_normal(means[k], covariances[k]).logpdf(X))
        np.testing.assert_allclose(
            diagonal[:, k], multivariate_normal(means[k], covariances[k].diagonal()).logpdf(X)
        )


def test_many_columns_and_means_far_apart_lose_no_digits():
    means, covariances = np.array([[0.0] * 20, [1e13] * 20]), np.tile(0.3 * np.eye(20), (2, 1, 1))
    logs = log_density(means + 0.5, means, covariances)
    assert logs[1, 1] == pytest.approx(logs[0, 0], abs=1e-10)


def test_the_floor_widens_only_the_direction_that_is_too_thin():
    line, round_ = [[2, 2], [2, 2]], [[5, 1], [1, 3]]  # the first has variances 4 and 0 along the diagonals
    raised = raise_to_floor(np.array([line, round_], float), np.ones(2))
    np.testing.assert_allclose(raised, [[[2.5, 1.5], [1.5, 2.5]], round_])


def test_timestamps_and_tiny_units_keep_their_variances():
    X = np.array(FOUR) * [1, 1e-30] + [1.76e15, 0]
    np.testing.assert_allclose(u.Gaussian().fit(X).covariance_, [[2, 2e-30], [2e-30, 4e-60]])


def test_a_constant_column_gives_finite_scores_and_a_change_in_it_stands_out():
    model = u.Gaussian().fit(np.c_[FOUR, [7] * 4])
    usual, odd = model.score_samples([[2, 2, 7], [2, 2, 7.1]])
    assert np.isfinite(odd) and odd < usual - 1000


def test_too_few_rows_for_a_full_covariance_are_reported():
    with pytest.warns(u.CollapseWarning, match="3 rows"):
        u.Gaussian().fit(np.random.default_rng(0).normal(size=(3, 5)))


@pytest.mark.parametrize("kind", ["full", "diag"])
def test_samples_have_the_fitted_mean_and_covariance(kind):
    model = u.Gaussian(kind, random_state=0).fit(FOUR)
    points = model.sample(40_000)
    np.testing.assert_allclose(points.mean(axis=0), [2, 2], atol=0.05)
    np.testing.assert_allclose(np.cov(points.T), model.covariance_, atol=0.1)
    assert (model.sample(3) == model.sample(3)).all() and (model.sample(3) != model.sample(3, 1)).all()
