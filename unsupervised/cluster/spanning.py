"""Single linkage is a minimum spanning tree. Prim's algorithm grows one in memory that is linear in n."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from unsupervised.core.arrays import Matrix, Points, Rows, Vector
from unsupervised.core.pairs import centered, lift

# shrink(gaps, outside, newest, slot): the point `newest` has joined the tree, and the last point outside has
# taken its slot in the list. Lower the gap of every point outside that is nearer to `newest` than to the rest.
Shrink: TypeAlias = Callable[[Vector, Rows, int, int], None]


def prim(n: int, shrink: Shrink) -> Iterator[tuple[int, int, float]]:
    """Grow a tree from point 0, always by the point outside with the smallest gap to it.

    Yield the previous point, the new one, and its gap. The new point's edge may lead to an earlier point.
    But all that joined since then had gaps no larger, so at this height they are one cluster anyway.
    """
    outside, gaps = np.arange(n), np.full(n, np.inf)
    newest = slot = 0
    for m in range(n - 1, 0, -1):
        outside[slot], gaps[slot] = outside[m], gaps[m]  # keeps the m points outside at the front
        outside, gaps = outside[:m], gaps[:m]
        shrink(gaps, outside, newest, slot)
        slot = int(gaps.argmin())
        previous, newest = newest, outside.item(slot)
        yield previous, newest, gaps.item(slot)


def by_table(D: Matrix) -> Shrink:
    """Look the distances up."""

    def shrink(gaps: Vector, outside: Rows, newest: int, slot: int) -> None:
        np.minimum(gaps, D[newest].take(outside), out=gaps)

    return shrink


def by_columns(X: Points, term: np.ufunc) -> Shrink:
    """Add up `term` (square or abs) of the differences, one column at a time."""
    first, *rest = X.T.copy()

    def terms(column: Vector, m: int, slot: int) -> Vector:
        value, column[slot] = column[slot], column[m]
        differences = column[:m] - value
        return term(differences, out=differences)

    def shrink(gaps: Vector, outside: Rows, newest: int, slot: int) -> None:
        total = terms(first, len(gaps), slot)
        for column in rest:
            total += terms(column, len(gaps), slot)
        np.minimum(gaps, total, out=gaps)

    return shrink


def by_product(X: Points) -> Shrink:
    """Estimate squared distances from below, and subtract only for the few points whose gap may shrink."""
    x, unit = centered(X)
    rows, columns = lift(x, np.float32, round_down=True)
    limits = np.full(len(X), np.inf, np.float32)  # the gaps, in the units and precision of the estimates

    def shrink(gaps: Vector, outside: Rows, newest: int, slot: int) -> None:
        m = len(gaps)
        columns[:, slot], limits[slot] = columns[:, m], limits[m]
        near = (rows[newest] @ columns[:, :m] < limits[:m]).nonzero()[0]
        if len(near):
            differences = X.take(outside[near], axis=0)
            differences -= X[newest]
            gaps[near] = lower = np.minimum(gaps[near], np.vecdot(differences, differences))
            limits[near] = lower / unit**2

    return shrink
