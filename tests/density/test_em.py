import tracemalloc
from itertools import islice, pairwise

import numpy as np
import pytest
from sklearn import mixture as peer

import unsupervised as u
from unsupervised.density import moments, starts
from unsupervised.density.em import Mixture, em, expectation, has_converged, maximization
from unsupervised.density.gaussian import COVARIANCE_TYPES
from unsupervised.density.leaps import leaps
from unsupervised.density.problem import Problem

PENGUINS = u.datasets.load_penguins().X


def test_responsibilities_are_the_weights_at_a_point_midway_between_equal_gaussians():
    mixture = Mixture(np.array([0.25, 0.75]), np.array([[-1.0], [1]]), np.ones((2, 1, 1)))
    responsibilities, log_likelihood = expectation(np.zeros((2, 1)), mixture)
    np.testing.assert_allclose(responsibilities, [[0.25, 0.75]] * 2)
    assert log_likelihood == pytest.approx(-np.log(2 * np.pi) - 1)


@pytest.mark.parametrize(("kind", "variances"), [("full", [2, 8]), ("tied", [5, 5])])
def test_the_m_step_by_hand(kind, variances):
    shares = np.array([[1, 0], [0.5, 0.5], [0, 1]])
    weights, means, covariances = maximization(np.array([[0.0], [3], [9]]), shares, kind)
    np.testing.assert_allclose([weights, means.ravel(), covariances.ravel()], [[0.5, 0.5], [1, 7], variances])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", COVARIANCE_TYPES)
def test_rounds_and_scores_equal_scikit_learns_from_the_same_start(kind):
    X = u.standardize(PENGUINS)
    first = peer.GaussianMixture(3, covariance_type=kind, max_iter=1, random_state=0).fit(X)
    start = {"weights_init": [0.2, 0.3, 0.5], "means_init": X[:3], "precisions_init": first.precisions_}
    settings = {"covariance_type": kind, "max_iter": 7, "tol": 0, "reg_covar": 0, **start}
    ours, theirs = (lib.GaussianMixture(3, **settings).fit(X) for lib in (u, peer))
    for name in ("weights_", "means_", "covariances_", "precisions_", "n_iter_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-9, strict=True)
    for name in ("predict", "predict_proba", "score_samples", "score", "aic", "bic"):
        np.testing.assert_allclose(getattr(ours, name)(X), getattr(theirs, name)(X), atol=1e-9)


@pytest.mark.parametrize("kind", COVARIANCE_TYPES)
@pytest.mark.parametrize("most_kept", [0, moments.MOST_KEPT])
def test_the_shortcut_takes_the_steps_of_the_plain_loop(kind, most_kept, monkeypatch):
    monkeypatch.setattr(moments, "MOST_KEPT", most_kept)
    rng = np.random.default_rng(0)
    problem = Problem(np.c_[rng.exponential(size=(10_000, 3)), np.ones(10_000)], kind)
    start = starts.from_rows(problem, 3, rng)
    for step, following in pairwise(islice(em(problem.X, start, kind, problem.floor), 4)):
        log_likelihood, mixture = problem.moments.round(step.mixture)
        assert log_likelihood == pytest.approx(step.log_likelihood, rel=1e-11)
        for fast, plain in zip(mixture, following.mixture, strict=True):
            np.testing.assert_allclose(fast, plain, atol=1e-10)


def awkward_data(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(12, 120), rng.integers(1, 5)))
    groups = rng.integers(3, size=(len(X), 1))
    kinds = [
        X + 3 * groups,
        X.round() + groups,
        np.c_[X, X.sum(axis=1)],
        X**5,
        X + 1e5 * groups,
        X[groups[:, 0] * 2],
    ]
    X = np.r_[kinds[seed % 6], kinds[seed % 6][:1] * 2]
    return X * 10.0 ** rng.integers(-8, 8, X.shape[1])


@pytest.mark.parametrize("kind", COVARIANCE_TYPES)
@pytest.mark.parametrize("seed", range(24))
def test_the_likelihood_never_falls(kind, seed):
    X, k = awkward_data(seed), 2 + seed // 6 % 3
    model = u.GaussianMixture(k, covariance_type=kind, init_params="random_from_data", random_state=seed)
    problem = Problem(X, kind)
    start = starts.from_rows(problem, k, np.random.default_rng(seed))
    plain, leaping = islice(em(problem.X, start, kind, problem.floor), 25), islice(leaps(problem, start), 8)
    for steps in (model.set_params(tol=0, max_iter=40).trace(X), plain, leaping):
        gains = np.diff([step.log_likelihood for step in steps])
        assert gains.min() > -1e-9 * len(X)


def test_small_gains_that_shrink_slowly_are_not_convergence():
    assert has_converged([0, 1e-2, 1.01e-2], tolerance=1e-3)
    assert not has_converged([0, 1e-4, 1.99e-4], tolerance=1e-3)  # 99 more such gains are to come
    assert not has_converged([0, 1e-5, 3e-5], tolerance=1e-3)
    assert not has_converged([0, 0, 0], tolerance=0)


@pytest.mark.parametrize("kind", COVARIANCE_TYPES)
def test_a_trace_has_full_matrices_in_the_datas_units_and_ends_at_the_fit(kind):
    model = u.GaussianMixture(2, covariance_type=kind, means_init=PENGUINS[[0, 200]])
    steps = model.trace(PENGUINS)
    assert not hasattr(model, "means_")
    np.testing.assert_allclose(steps[0].means, PENGUINS[[0, 200]])
    for step in steps:
        assert step.covariances.shape == (2, 4, 4)
        assert expectation(PENGUINS, step.mixture)[1] == pytest.approx(step.log_likelihood)
    assert len(steps) == model.fit(PENGUINS).n_iter_ + 1
    np.testing.assert_array_equal(steps[-1].means, model.means_)


@pytest.mark.parametrize("kind", COVARIANCE_TYPES)
def test_memory_stays_far_below_n_by_k_by_d(kind):
    X = np.random.default_rng(0).normal(size=(10_000, 20))
    tracemalloc.start()
    u.GaussianMixture(40, covariance_type=kind, means_init=X[:40], max_iter=1, tol=0).fit(X).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * X.nbytes / 3
