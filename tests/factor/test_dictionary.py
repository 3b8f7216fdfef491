import numpy as np
import pytest
from sklearn import decomposition as peer
from sklearn.utils.estimator_checks import check_estimator

from unsupervised import DictionaryLearning, FastICA, NotFittedError, datasets
from unsupervised.factor.atoms import replace_unused, update_atoms
from unsupervised.factor.sparse_coding import lasso, unit_rows

CODERS = pytest.mark.parametrize("options", [{}, {"n_nonzero_coefs": 3}], ids=["lasso", "pursuit"])


def planted(seed=0, n=1500, d=20, k=50):
    rng = np.random.default_rng(seed)
    atoms = unit_rows(rng.standard_normal((k, d)))
    codes = rng.standard_normal((n, k)) * (rng.random((n, k)).argsort(axis=1) < 3)
    return codes @ atoms + 0.01 * rng.standard_normal((n, d)), atoms


def found(atoms, model):
    return (np.abs(atoms @ model.components_.T).max(axis=1) > 0.99).sum()


@pytest.mark.parametrize(("seed", "unit"), [(0, 1), (1, 1e-90), (2, 1e90), (5, 255)])
def test_every_planted_atom_is_recovered_in_any_unit(seed, unit):
    X, atoms = planted(seed)
    assert found(atoms, DictionaryLearning(50, random_state=seed + 50).fit(X * unit)) == 50


@CODERS
def test_swaps_find_atoms_that_plain_alternation_misses_and_the_cost_never_rises(options):
    X, atoms = planted(1)
    model = DictionaryLearning(50, random_state=51, **options).fit(X)
    start = DictionaryLearning(50, random_state=51, max_iter=1).trace(X)[0].atoms
    plain = DictionaryLearning(50, dict_init=start, **options).fit(X)
    assert found(atoms, plain) < 48 and found(atoms, model) == 50
    assert model.error_[: plain.n_iter_] == pytest.approx(plain.error_)
    assert (np.diff(model.error_) <= 0).all() and model.converged_
    assert np.linalg.norm(model.components_, axis=1) == pytest.approx(1)


def test_the_cost_is_scikit_learns_and_ends_as_low():
    X, atoms = planted(n=200, d=8, k=6)
    start = unit_rows(atoms + 0.1)
    model = DictionaryLearning(6, alpha=0.2, dict_init=start, tol=1e-9).fit(X)
    rival = peer.DictionaryLearning(
        6, alpha=0.2, dict_init=start.copy(), code_init=np.zeros((200, 6)), fit_algorithm="cd", max_iter=30
    )
    assert model.error_[-1] == pytest.approx(rival.fit(X).error_[-1], rel=1e-4)
    assert model.components_ == pytest.approx(rival.components_, abs=0.01)


def test_an_atom_turns_to_the_weighted_sum_of_its_rows():
    X, codes = np.array([[1.0, 1], [-1, -2]]), np.array([[2.0, 0], [-1, 0]])
    assert update_atoms(X, np.eye(2), codes) == pytest.approx(np.array([[0.6, 0.8], [0, 1]]))


def test_unused_atoms_go_to_different_large_residuals():
    residuals, codes = np.array([[0.0, 9, 0], [0, -8, 0], [0, 0, 2]]), np.array([[1.0, 0, 0]] * 3)
    assert replace_unused(np.array([[1.0, 0, 0]] * 3), codes, residuals).tolist() == np.eye(3).tolist()


def test_a_start_that_no_row_can_use_is_replaced():
    X = np.repeat([[3.0, 0, 0], [0, 2, 0]], 10, axis=0)
    model = DictionaryLearning(2, dict_init=[[0, 0, 1], [0, 0, 1]]).fit(X)
    assert np.abs(model.components_) == pytest.approx(np.eye(3)[:2])


@pytest.mark.parametrize("options", [{}, {"n_nonzero_coefs": 3}, {"alpha": 0}])
@pytest.mark.parametrize("X", [[[1.0, 2]], [[1.0, 2]] * 9, [[0.0, 0], [0, 5], [0, 0]], [[1.0], [-2]]])
def test_more_atoms_than_the_data_need_do_no_harm(X, options):
    model = DictionaryLearning(4, random_state=0, **options).fit(X)
    assert model.converged_ and np.linalg.norm(model.components_, axis=1) == pytest.approx(1)
    assert np.abs(model.inverse_transform(model.transform(X)) - X).max() <= model.alpha_ + 1e-9


def test_atoms_from_a_photograph_are_oriented():
    X = datasets.cut_patches(datasets.load_grey_photo(), 8, 3000)
    model = DictionaryLearning(32, random_state=0).fit(X - X.mean(axis=1, keepdims=True))
    slopes = np.stack(np.gradient(model.components_.reshape(-1, 8, 8), axis=(1, 2)), axis=1).reshape(
        32, 2, -1
    )
    along, across = np.linalg.eigvalsh(slopes @ slopes.mT).T
    assert np.median(across / along) > 5  # about 1.4 for noise


def test_transform_codes_as_fit_did_and_the_trace_matches():
    X, _ = planted(n=100, d=8, k=6)
    model = DictionaryLearning(6, max_iter=4, random_state=0).fit(X)
    assert np.array_equal(model.transform(X), lasso(X, model.components_, model.alpha_))
    assert [step.cost for step in model.trace(X)] == pytest.approx([(X**2).sum() / 2, *model.error_])
    assert (model.n_iter_, model.converged_) == (4, False)
    codes = DictionaryLearning(6, n_nonzero_coefs=2, random_state=0).fit_transform(X)
    assert set(np.count_nonzero(codes, axis=1)) == {2}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"alpha": 5}, "every code 0"),
        ({"alpha": "large"}, "alpha"),
        ({"n_nonzero_coefs": 0}, "n_nonzero_coefs"),
        ({"n_components": 10**5}, "fewer atoms"),
        ({"dict_init": [[1, 0]]}, r"shape \(2, 2\)"),
        ({"dict_init": [[1, 0], [0, 0]]}, "no row of zeros"),
    ],
)
def test_bad_parameters_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        DictionaryLearning(**options).fit([[3, 4], [1, 0]])


def test_blank_data_and_codes_of_the_wrong_width_are_refused():
    with pytest.raises(ValueError, match="Every value in X is 0"):
        DictionaryLearning().fit(np.zeros((3, 2)))
    with pytest.raises(NotFittedError):
        DictionaryLearning().inverse_transform([[1]])
    with pytest.raises(ValueError, match="has 3 components"):
        DictionaryLearning(3).fit([[3, 4], [1, 0]]).inverse_transform([[1, 2]])


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit", "ignore:FastICA was still turning")
@pytest.mark.parametrize(
    "model",
    [FastICA(2), DictionaryLearning(3, max_iter=20), DictionaryLearning(3, n_nonzero_coefs=2, max_iter=20)],
)
def test_scikit_learns_checks_pass_but_for_the_listed_ones(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed.keys() == {"check_dtype_object"}, (
        failed
    )  # it wants a TypeError for a cell that is no number
    assert len(results) > 40
