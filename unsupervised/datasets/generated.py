"""Made-up data in which the true groups are known. The default seed gives the lessons' pictures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from unsupervised.core.arrays import Labels, Points, Seed
from unsupervised.core.validation import check_amount, check_count, check_points, check_seed


class Sample(NamedTuple):
    """Points, and the group that each was drawn from."""

    X: Points
    labels: Labels


def make_blobs(
    centers: ArrayLike, size: ArrayLike = 50, spread: ArrayLike = 1, random_state: Seed = 0
) -> Sample:
    """Return a round Gaussian group at each centre. `size` and `spread` are one number, or one a group."""
    centers = check_points(centers, "centers")
    sizes = [check_count(value, "size") for value in _each(size, "size", len(centers))]
    spreads = np.array([check_amount(value, "spread") for value in _each(spread, "spread", len(centers))])
    labels = np.repeat(np.arange(len(centers)), sizes)
    noise = check_seed(random_state).standard_normal((len(labels), centers.shape[1]))
    return Sample(centers[labels] + spreads[labels, None] * noise, labels)


def make_grid(
    rows: int = 3, columns: int = 3, size: int = 40, gap: float = 7, random_state: Seed = 0
) -> Sample:
    """Return equal groups of spread 1 at the crossings of a grid, `gap` apart."""
    crossings = np.indices((check_count(columns, "columns"), check_count(rows, "rows"))).reshape(2, -1).T
    return make_blobs(check_amount(gap, "gap") * crossings, size, 1, random_state)


def make_rings(size: int = 150, random_state: Seed = 0) -> Sample:
    """Return one ring inside another."""
    rng = check_seed(random_state)
    noise, labels = make_blobs(np.zeros((2, 2)), size, 0.25, rng)
    angles, radii = rng.uniform(0, 2 * np.pi, len(labels)), np.array([1.5, 4.5])[labels]
    return Sample(radii[:, None] * np.c_[np.cos(angles), np.sin(angles)] + noise, labels)


def make_stripes(size: int = 150, random_state: Seed = 0) -> Sample:
    """Return two long, thin, slanting groups side by side."""
    rng = check_seed(random_state)
    X, labels = make_blobs([[0, -1.3], [0, 1.3]], size, 0.25, rng)
    X[:, 0] = rng.uniform(-5.5, 5.5, len(X))
    return Sample(X @ np.array([[0.8, 0.6], [-0.6, 0.8]]), labels)


def make_unequal(size: int = 300, random_state: Seed = 0) -> Sample:
    """Return a wide group of `size` points next to a tight one with a tenth as many."""
    sizes = [size, check_count(size, "size", 10) // 10]
    return make_blobs(np.array([[0, 0], [5.5, 0]]), sizes, [1.7, 0.3], random_state)


def _each(value: ArrayLike, name: str, n_groups: int) -> list[object]:
    if np.shape(value) not in [(), (n_groups,)]:
        raise ValueError(
            f"{name} must be one number, or one for each of the {n_groups} groups: not {value!r}."
        )
    return np.broadcast_to(value, n_groups).tolist()
