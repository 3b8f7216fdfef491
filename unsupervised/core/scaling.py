"""Put columns on a common scale."""

import numpy as np
from numpy.typing import ArrayLike

from unsupervised.core.arrays import Points
from unsupervised.core.validation import check_points


def standardize(X: ArrayLike) -> Points:
    """Return a copy of X whose columns have mean 0 and standard deviation 1 (dividing by n).

    A constant column becomes all zeros.
    """
    X = check_points(X)
    Z = X - X[0]  # removes a large offset, and makes a constant column exactly 0
    Z -= Z.mean(axis=0)
    size = np.abs(Z).max(axis=0)
    varies = size > 0
    Z /= np.where(varies, size, 1)  # so that no column's squares vanish
    Z /= np.where(varies, Z.std(axis=0), 1)
    return Z
