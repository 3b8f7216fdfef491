"""Kinds of input that trip clustering libraries, each run across all the centre-based models."""

import tracemalloc

import numpy as np
import pytest

from tests.oracles import same_partition
from unsupervised import KCenter, KMeans, KMedians, datasets

pytestmark = pytest.mark.parametrize("model", [KMeans, KMedians, KCenter])

X, TRUTH = datasets.make_blobs([[0, 0], [20, 0], [0, 20]], 200)


@pytest.mark.parametrize(("scale", "shift"), [(1e-90, 0), (1e90, 0), (1, 1.76e12), (1e-4, -1e8)])
def test_units_and_offsets_change_nothing(model, scale, shift):
    moved = X * scale + shift
    fitted = model(3, random_state=0).fit(moved)
    assert same_partition(fitted.labels_, TRUTH)
    assert (fitted.predict(moved) == fitted.labels_).all()
    expected = model(3, random_state=0).fit(X).transform(X)
    assert np.allclose(np.sort(fitted.transform(moved)) / scale, np.sort(expected), atol=2e-3)


def test_one_zero_among_timestamps_hides_nothing(model):
    labels = model(4, random_state=0).fit_predict(np.vstack([X + 1.76e12, [0, 0]]))
    assert same_partition(labels, [*TRUTH, 3])


def test_groups_within_groups_that_lie_very_far_apart_are_found(model):
    for seed in range(5):
        labels = model(6, random_state=seed).fit_predict(np.vstack([X, X + 1e11]))
        assert same_partition(labels, np.r_[TRUTH, TRUTH + 3])


def test_small_integers_do_not_wrap_around(model):
    pixels = np.array([[0], [6], [250], [254]], np.uint8)
    assert model(2, random_state=0).fit(pixels).cost_ == model(2, random_state=0).fit(1.0 * pixels).cost_ < 27


def test_as_many_clusters_as_distinct_rows_cost_exactly_nothing(model):
    rows = np.repeat([[0.1, 0.7], [0.3, 0], [5, 5], [9, 0]], [300, 7, 3, 1], axis=0)
    assert [model(4, random_state=seed).fit(rows).cost_ for seed in range(6)] == [0] * 6
    with pytest.raises(ValueError, match="only 4 distinct rows"):
        model(5).fit(rows)


def test_one_row_one_cluster_and_a_constant_column_work(model):
    assert model(1).fit([[3, 4]]).cluster_centers_.tolist() == [[3, 4]]
    assert same_partition(model(3, random_state=0).fit_predict(np.c_[X, np.full(len(X), 1e9)]), TRUTH)


def test_fitting_touches_neither_its_input_nor_the_global_generator(model):
    frozen = X.copy()
    frozen.flags.writeable = False
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    first, second = (model(7, random_state=np.random.default_rng(5)).fit(frozen) for _ in range(2))
    assert (first.labels_ == second.labels_).all()
    assert not np.shares_memory(first.cluster_centers_, frozen)
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


def test_memory_is_a_few_copies_of_the_data(model):
    wide = datasets.make_blobs(20 * np.eye(40), 200).X
    tracemalloc.start()
    model(40, random_state=0).fit(wide).predict(wide)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * wide.nbytes
