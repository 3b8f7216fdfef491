import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import unsupervised as u

ENTRIES = {
    "KMeans": lambda X: u.KMeans(2).fit(X),
    "KMedians": lambda X: u.KMedians(2).fit(X),
    "KCenter": lambda X: u.KCenter(2).fit(X),
    "trace": lambda X: u.KMeans(2).trace(X),
    "predict": lambda X: u.KMeans(2).fit(np.eye(2)).predict(X),
    "seed_centers": lambda X: u.seed_centers(X, 2),
    "standardize": u.standardize,
    "centroid_index": lambda X: u.centroid_index(X, np.eye(2)),
}
BAD = {
    "nan": ([[1, 2], [3, np.nan], [5, 6]], r"1 of its 3 rows, first at \w+\[1, 1\]"),
    "inf": ([[1, 2], [3, 4], [-np.inf, 6]], r"\[2, 0\]"),
    "none": ([[1, 2], [None, 4]], r"missing.*\[1, 0\]"),
    "masked": (np.ma.masked_equal([[1, 2], [3, -99]], -99), r"missing.*\[1, 1\]"),
    "pandas NA": (pd.DataFrame({"a": [1, 2], "b": pd.array([1, None], "Int64")}), "'b'.*row 1"),
    "text": (pd.DataFrame({"mass": [1, 2], "site": ["bog", "fen"]}), "'site'.*row 0 holds 'bog'"),
    "dates": (np.array([["2020-01-01"] * 2] * 2, "datetime64[ns]"), "not numeric"),
    "ragged": ([[1, 2], [3]], "differ in length"),
    "flat": ([1, 2, 3], "Reshape"),
    "empty": (np.empty((0, 2)), "0 sample"),
    "complex": (1j * np.eye(2), "Complex"),
    "sparse": (sparse.eye(2), "toarray"),
    "huge": (1e200 * np.eye(2), "Change the units"),
    "tiny": (1e-200 * np.eye(2), "Change the units"),
}


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize("kind", BAD)
def test_bad_data_is_refused_with_its_cause(entry, kind):
    X, words = BAD[kind]
    with pytest.raises(ValueError, match=words):
        ENTRIES[entry](X)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_clusters", value) for value in (0, 2.5, "3", True, None, 9)],
        *[("init", value) for value in ("kmeans++", np.zeros((3, 4)), None)],
        *[("n_init", value) for value in (0, "many")],
        ("max_iter", 0),
        *[("tol", value) for value in (-1, np.nan)],
        *[("random_state", value) for value in (-1, "seed", 0.5)],
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        u.KMeans(2).set_params(**{name: value}).fit(np.eye(4))


@pytest.mark.parametrize("weights", [[1, 1], [1, -1, 1], [0, 0, 0], [1, np.nan, 1], np.ones((3, 2))])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        u.KMeans(2).fit(np.eye(3), sample_weight=weights)


def test_standardize_gives_hand_computed_scores_at_any_offset_and_scale():
    X = np.array([[1, 1e15 + 1, 1e-170, 0.1], [3, 1e15 + 3, 3e-170, 0.1]] * 3)
    assert u.standardize(X).tolist() == [[-1, -1, -1, 0], [1, 1, 1, 0]] * 3
