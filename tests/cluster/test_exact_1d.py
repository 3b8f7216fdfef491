import numpy as np
import pytest

from tests import oracles
from unsupervised import KMeans, kmeans_1d


def test_the_optimum_that_lloyd_misses():
    labels, centers, inertia = kmeans_1d([3.2, 0, 2], 2)
    assert (labels.tolist(), centers.tolist(), inertia) == ([1, 0, 1], [0, 2.6], pytest.approx(0.72))
    assert KMeans(2, init=[[1], [3.2]]).fit([[0], [2], [3.2]]).inertia_ == pytest.approx(2)


@pytest.mark.parametrize("n", [1, 2, 3, 7, 8, 9, 13])
@pytest.mark.parametrize("far", [0, 1e13])
def test_it_equals_the_best_of_all_cuts_even_with_repeats_and_huge_gaps(n, far):
    rng = np.random.default_rng(n)
    for _ in range(6):
        x = rng.integers(0, 30, n) + far * rng.integers(0, 3, n)
        for k in range(1, min(len(set(x)), 5) + 1):
            best = min(sum(map(oracles.scatter, parts)) for parts in oracles.every_cut(x, k))
            result = kmeans_1d(x, k)
            assert result.inertia == pytest.approx(best, rel=1e-6, abs=1e-4)
            assert sum(oracles.scatter(x[result.labels == c]) for c in range(k)) == pytest.approx(best)


def test_no_run_of_kmeans_beats_it_on_a_long_line():
    x = np.random.default_rng(0).exponential(size=(3000, 1))
    optimum, found = kmeans_1d(x, 12).inertia, KMeans(12, n_init=5, random_state=0).fit(x).inertia_
    assert optimum * (1 - 1e-12) <= found < 1.01 * optimum


@pytest.mark.parametrize(
    ("x", "k", "words"),
    [
        ([1, 1, 2], 3, "2 distinct"),
        (np.eye(2), 1, "one column"),
        ([1, np.nan], 1, "NaN"),
        (range(10**4), 6000, "limit"),
    ],
)
def test_impossible_requests_are_refused(x, k, words):
    with pytest.raises(ValueError, match=words):
        kmeans_1d(x, k)
