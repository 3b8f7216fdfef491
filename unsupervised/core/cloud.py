"""Nearest centres at the speed of a matrix product, with the answers of subtraction.

    |x - c|^2  =  |x|^2 - 2 x.c + |c|^2  =  [x, |x|^2, 1] . [-2c, 1, |c|^2]

So one product gives a whole table of distances. It takes a small difference of large numbers, and is
therefore only an estimate. But its error has a known bound, and the few points for which the error could
change the answer are done again by subtraction. With that net below it, single precision will do.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unsupervised.core.arrays import Labels, Points, Rows, blocks, middle
from unsupervised.core.distances import squared, two_nearest

Singles = NDArray[np.float32]
Bounds = NDArray[np.floating[Any]]

FAR = 1e12  # centres and bounds are capped here, so that they fit in single precision
TINY = 1e-30  # more than single precision can lose to underflow


class Cloud:
    """The points X, prepared for many questions about their distances to centres.

    Points are measured from `origin`, and every distance is given in multiples of `unit`.
    """

    def __init__(self, X: Points) -> None:
        n, d = X.shape
        self.X, self.origin = X, middle(X)
        self.unit = 2.0 ** math.frexp(X.max() - X.min())[1]  # a power of two, so that dividing is exact
        self.lifted = np.empty((n, d + 2))  # rows [x, |x|^2, 1]
        self.singles = np.empty((n, d + 2), np.float32)
        for rows in blocks(n, 2 * d):
            x = X[rows] - self.origin
            x *= 1 / self.unit
            self.lifted[rows, :d], self.lifted[rows, d], self.lifted[rows, d + 1] = x, squared(x), 1
            self.singles[rows] = self.lifted[rows]
        # Every input and every term rounds by at most 2^-24 of (|x| + |c|)^2 <= 8 |x|^2 + 2 |x - c|^2.
        # So an estimate of s = |x - c|^2 is off by less than rounding * (4 |x|^2 + s).
        self.rounding = (d + 8) * 2.0**-23

    def estimates(self, centers: Points) -> Singles:
        """Return the squared distance from every centre to every point, rounded down: (K, n)."""
        return self._lift(centers, self.rounding) @ self.singles.T

    def nearest(self, centers: Points, rows: Rows | None = None) -> tuple[Labels, Bounds, Bounds]:
        """Return the nearest centre to each point (or to each of `rows`), and two squared distances.

        The nearest centre is no further away than the first, and no other is nearer than the second.
        """
        k, n = len(centers), len(self.X if rows is None else rows)
        if n * k * (self.X.shape[1] + 20) < 12_000:  # too little work to repay the set-up
            return self._subtract(centers, rows)
        blur = self.rounding + k * 2.0**-22  # _two_smallest overwrites the last digits
        lifted = self._lift(centers, blur)
        labels, near, far = np.empty(n, np.min_scalar_type(-k)), np.empty(n, "f4"), np.empty(n, "f4")
        for block in blocks(n, k // 6 + 2):
            points = self.singles[block] if rows is None else self.singles.take(rows[block], axis=0)
            labels[block], first, far[block] = _two_smallest(lifted @ points.T)
            near[block] = (first + 8 * self.rounding * points[:, -2]) * (1 + 4 * blur) + TINY  # rounded up

        doubtful = (far <= near).nonzero()[0]
        if len(doubtful):
            again = doubtful if rows is None else rows[doubtful]
            labels[doubtful], near[doubtful], far[doubtful] = self._subtract(centers, again)
        return labels, near, far

    def _subtract(self, centers: Points, rows: Rows | None) -> tuple[Labels, Bounds, Bounds]:
        labels, two = two_nearest(self.X if rows is None else self.X.take(rows, axis=0), centers)
        near, far = np.minimum(two, FAR * self.unit**2) / self.unit**2
        return labels, near + TINY, far * (1 - self.rounding)

    def _lift(self, centers: Points, blur: float) -> Singles:
        """Return the rows [-2c, 1, |c|^2], less the largest possible error."""
        c = np.maximum(np.minimum((centers - self.origin) / self.unit, FAR), -FAR)
        lifted, shrink = np.empty((len(c), c.shape[1] + 2), np.float32), 1 - blur
        lifted[:, :-2] = -2 * shrink * c
        lifted[:, -2] = shrink * (1 - 4 * self.rounding)
        lifted[:, -1] = shrink * np.vecdot(c, c)
        return lifted


def _two_smallest(table: Singles) -> tuple[Labels, Singles, Singles]:
    """Return for each column the row of its smallest entry, that entry, and the next. Spoils the table.

    NumPy's `min` down columns is many times faster than its `argmin`. So each entry's row number is
    written over its last binary digits, and the minimum brings its own address along.
    """
    k, n = table.shape
    digits = (1 << (k - 1).bit_length()) - 1
    keys = table.view(np.int32)  # the same bits read as integers, which keeps positive numbers in order
    keys &= ~digits
    keys |= np.arange(k, dtype=np.int32)[:, None]
    first = np.minimum.reduce(keys)
    where = first & digits
    table.ravel()[where * n + np.arange(n)] = FAR  # strike out the winners
    return where, first.view(np.float32), np.minimum.reduce(keys).view(np.float32)
