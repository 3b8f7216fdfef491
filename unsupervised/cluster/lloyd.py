"""Lloyd's algorithm: assign the points to centres, update the centres, and repeat."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unsupervised.core.arrays import Labels, Points, Vector
from unsupervised.core.distances import distance_table, squared, two_nearest
from unsupervised.core.validation import refuse_repeats


class Step(NamedTuple):
    """K centres, and for each point the number of its cluster."""

    centers: Points  # (K, d)
    labels: Labels  # (n,)


def alternate(
    centers: Points, assign: Callable[[Points], Labels], update: Callable[[Labels], Points]
) -> Iterator[Step]:
    """Yield the start, then the state after each round, until no label changes."""
    labels = assign(centers)
    yield Step(centers, labels)
    while True:
        centers = update(labels)  # the best centres for these labels
        previous, labels = labels, assign(centers)  # the best labels for these centres
        yield Step(centers, labels)
        if (labels == previous).all():
            return


def mean_and_cost(X: Points, weights: Vector) -> tuple[Vector, float]:
    """Return the weighted mean of one cluster's points, and their sum of squares about it."""
    mean = X[0] + weights @ (X - X[0]) / weights.sum()  # from one of the points: an offset costs no digits
    return mean, float(weights @ squared(X - mean))


def refill(X: Points, centers: Points, empty: NDArray[np.bool_]) -> Points:
    """Move the centre of each empty cluster to the point that is furthest from all other centres.

    No point was using that centre, so the cost cannot rise; at the next assignment it falls.
    """
    if not empty.any():
        return centers
    centers = centers.copy()
    gaps = two_nearest(X, centers[~empty])[1][0]
    for k in np.flatnonzero(empty):
        if not gaps.any():
            refuse_repeats(X, len(centers))
        centers[k] = X[gaps.argmax()]
        gaps = np.minimum(gaps, distance_table(X, centers[[k]])[:, 0])
    return centers
