from itertools import pairwise

import numpy as np
import pytest
from scipy.linalg import hadamard
from sklearn.decomposition import sparse_encode

from unsupervised.factor import sparse_coding
from unsupervised.factor.sparse_coding import (
    lasso,
    matching_pursuit,
    pursuit,
    soft_threshold,
    sweep,
    unit_rows,
)

RNG = np.random.default_rng(0)
X, ATOMS = RNG.standard_normal((60, 8)), unit_rows(RNG.standard_normal((14, 8)))
PLANE = np.array([[1, 0], [0, 1], [0.6, 0.8]])


def test_soft_thresholding_by_hand():
    assert soft_threshold(np.array([3, 1, 0.5, -0.5, -4]), 1).tolist() == [2, 0, 0, 0, -3]


def test_no_sweep_raises_any_rows_cost():
    codes = [np.random.default_rng(1).standard_normal((60, 14))]
    for _ in range(6):
        codes.append(sweep(X, ATOMS, codes[-1], 0.3))
    costs = [((X - c @ ATOMS) ** 2).sum(axis=1) / 2 + 0.3 * np.abs(c).sum(axis=1) for c in codes]
    assert all(
        (after <= before + 1e-12).all() and after.sum() < before.sum() for before, after in pairwise(costs)
    )


@pytest.mark.parametrize("unit", [1, 1e-80, 1e80])
def test_lasso_agrees_with_the_exact_path_in_any_unit(unit):
    exact = sparse_encode(X, ATOMS, algorithm="lasso_lars", alpha=0.3)
    codes = lasso(X * unit, ATOMS, 0.3 * unit, tol=1e-9) / unit
    assert codes == pytest.approx(exact, abs=1e-5) and (codes == 0).mean() > 0.5


def test_lasso_says_when_it_has_not_settled(monkeypatch):
    monkeypatch.setattr(sparse_coding, "MOST_SWEEPS", 10)
    with pytest.warns(UserWarning, match="still changing"):
        lasso(X, ATOMS, 0.01)


def test_pursuit_by_hand():
    steps = np.vstack(list(pursuit(np.array([[4.0, 3]]), PLANE)))
    assert steps == pytest.approx(np.array([[0, 0, 0], [0, 0, 4.8], [1.75, 0, 3.75]]))


def test_pursuit_agrees_with_scikit_learn_by_count_and_stops_as_soon_as_the_error_allows():
    assert matching_pursuit(X, ATOMS, 4) == pytest.approx(
        sparse_encode(X, ATOMS, algorithm="omp", n_nonzero_coefs=4)
    )
    errors = np.array([((X - codes @ ATOMS) ** 2).sum(axis=1) for codes in pursuit(X, ATOMS)])
    used = np.count_nonzero(matching_pursuit(X, ATOMS, 8, max_error=3), axis=1)
    assert used.tolist() == (errors > 3).sum(axis=0).tolist() and used.min() == 0


def test_pursuit_finds_the_planted_atoms_when_the_atoms_are_unlike_enough():
    atoms = np.vstack([np.eye(64), hadamard(64) / 8])  # mu = 1/8, which guarantees up to 4 atoms
    rng = np.random.default_rng(0)
    codes = rng.uniform(0.1, 1, (1200, 128)) * (rng.random((1200, 128)).argsort(axis=1) < 4)
    assert np.abs(matching_pursuit(codes @ atoms, atoms, 4) - codes).max() < 1e-12


def test_repeated_atoms_and_empty_rows_do_no_harm():
    atoms, rows = np.array([[1.0, 0, 0], [1, 0, 0], [-1, 0, 0]]), np.array([[2.0, 5, 0], [0, 0, 0]])
    assert matching_pursuit(rows, atoms, 9).tolist() == [[2, 0, 0], [0, 0, 0]]
    assert lasso(rows, atoms, 0.5).tolist() == [[1.5, 0, 0], [0, 0, 0]]
