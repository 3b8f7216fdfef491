import numpy as np
import pytest

from tests import oracles
from unsupervised import datasets
from unsupervised.cluster.objectives import SumOfManhattan, SumOfSquares
from unsupervised.cluster.swap import halves, relax, swap_search


def test_one_swap_worked_by_hand():
    objective = SumOfSquares(np.array([[0.0], [2], [10], [12], [20], [22]]), np.ones(6), 3)
    stuck = relax(objective, np.array([[0.0], [2], [16]]))
    assert stuck.costs.tolist() == [0, 0, 104]
    assert objective.losses(stuck.step.centers) == pytest.approx([4, 4, 888 - 104], rel=1e-4)
    first, *rest = swap_search(objective, stuck, np.random.default_rng(0))
    assert (first.kept, sorted(first.jumped[:, 0]), first.after.costs.sum()) == (True, [2, 11, 21], 6)
    assert not any(swap.kept for swap in rest)


@pytest.mark.parametrize(("kind", "power"), [(SumOfSquares, 2), (SumOfManhattan, 1)])
def test_a_swap_is_judged_on_its_true_cost_and_kept_only_if_lower(kind, power):
    X = datasets.make_grid(3, 4).X
    objective = kind(X, np.ones(len(X)), 12)
    swaps = list(swap_search(objective, relax(objective, X[:12]), np.random.default_rng(0)))
    assert any(swap.kept for swap in swaps)
    for swap in swaps:
        centers, labels = swap.after.step
        cost = oracles.table(X, centers, power)[np.arange(len(X)), labels].sum()
        assert swap.after.costs.sum() == pytest.approx(cost)
        assert cost < swap.before.costs.sum() or not swap.kept


def test_a_cluster_is_halved_across_its_longest_axis():
    X = np.array([[-5.0, 1], [-5, -1], [5, 1], [5, -1]])
    assert sorted(halves(X).tolist()) == [[-5, 0], [5, 0]]
