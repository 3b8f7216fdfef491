"""The silhouette: is each point nearer to its own cluster than to the next best? (Rousseeuw, 1987)

It needs the distance between every two points, but only their sums by cluster. So the table of distances
is never stored. Its upper half is made a tile at a time, and each tile serves its rows and its columns.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from unsupervised.core.arrays import Labels, Matrix, Points, Vector, blocks
from unsupervised.core.cloud import Cloud
from unsupervised.core.distances import squared
from unsupervised.core.progress import progress
from unsupervised.core.validation import check_labels, check_points

SIDE = 240  # a tile of this size stays in the processor's cache
CLOSE = 1e-6  # a squared distance below this share of |x|^2 has lost too many digits in the product


def silhouette_score(X: ArrayLike, labels: ArrayLike) -> float:
    """Return the mean of `silhouette_samples`: near 1 for tight clusters that lie far apart."""
    return float(silhouette_samples(X, labels).mean())


def silhouette_samples(X: ArrayLike, labels: ArrayLike) -> Vector:
    """Return each point's silhouette, (b - a) / max(a, b), which lies between -1 and 1: (n,).

    a is its mean distance to the other points of its cluster, and b its mean distance to the points of
    the nearest other cluster. A point that is alone in its cluster gets 0.
    """
    X, labels = check_points(X), check_labels(labels)
    sizes = _check_sizes(labels, len(X))
    order = labels.argsort(kind="stable")
    a, b = _mean_distances(X[order], labels[order], sizes)
    defined = (sizes[labels[order]] > 1) & (np.maximum(a, b) > 0)
    silhouettes = np.zeros(len(X))
    silhouettes[order[defined]] = (b - a)[defined] / np.maximum(a, b)[defined]
    return silhouettes


def _check_sizes(labels: Labels, n: int) -> Labels:
    if len(labels) != n:
        raise ValueError(f"There are {len(labels)} labels for the {n} rows of X. Give one label a row.")
    sizes = np.bincount(labels)
    if not 2 <= len(sizes) < n:
        raise ValueError(
            f"The number of different labels is {len(sizes)}, for {n} points. A silhouette compares a point's "
            "own cluster with another, so give at least 2 clusters, and fewer clusters than points."
        )
    return sizes


def _mean_distances(X: Points, labels: Labels, sizes: Labels) -> tuple[Vector, Vector]:
    """Return a and b for points that are sorted by label.

    Each point meets the clusters in order, so it needs a running sum for only one of them at a time.
    """
    a, b, running = np.zeros(len(X)), np.full(len(X), np.inf), np.zeros(len(X))
    ends = sizes.cumsum()
    for points, others, sums in _distance_sums(X, labels):
        first = labels[others.start]
        sums[0] += running[points]
        unfinished = int(ends[first + len(sums) - 1] > others.stop)  # the last cluster goes on past `others`
        running[points] = sums[-1] if unfinished else 0
        sums = sums[: len(sums) - unfinished]

        place = labels[points] - first
        (members,) = ((place >= 0) & (place < len(sums))).nonzero()
        own = place[members], members
        a[points][members], sums[own] = sums[own], np.inf
        sums /= sizes[first : first + len(sums), None]
        b[points] = np.minimum(b[points], sums.min(axis=0, initial=np.inf))
    return a / np.maximum(sizes[labels] - 1, 1), b


def _distance_sums(X: Points, labels: Labels) -> Iterator[tuple[slice, slice, Matrix]]:
    """Yield some points, some others, and the distances summed over the others' clusters: (clusters, points)."""
    n, cloud = len(X), Cloud(X)
    side = min(SIDE, 130 + n // 16)  # a diagonal tile holds each pair twice, so few points get small tiles
    parts = [slice(start, min(start + side, n)) for start in range(0, n, side)]
    runs = [_runs(labels[part]) for part in parts]
    for i, band in progress(enumerate(parts), "Silhouette", len(parts)):
        across = np.zeros(
            (labels[-1] + 1, band.stop - band.start)
        )  # from the band to itself and later points
        down = np.empty((len(runs[i]), n))  # from those points back to the band
        for j, tile in enumerate(_tiles(cloud, band, parts[i:]), start=i):
            for k, (run, ones) in enumerate(runs[j], start=labels[parts[j].start]):
                across[k] += tile[:, run] @ ones  # a product with ones is NumPy's quickest sum
            for k, (run, ones) in enumerate(runs[i] if j > i else []):
                np.matmul(ones, tile[run], out=down[k, parts[j]])
        yield band, slice(band.start, n), across[labels[band.start] :]
        if band.stop < n:
            yield slice(band.stop, n), band, down[:, band.stop :]


def _runs(labels: Labels) -> list[tuple[slice, Vector]]:
    """Return where each cluster lies among some sorted labels, and a 1 for each of its points there."""
    edges = labels.searchsorted(np.arange(labels[0], labels[-1] + 2)).tolist()
    return [(slice(start, stop), np.ones(stop - start)) for start, stop in pairwise(edges)]


def _tiles(cloud: Cloud, band: slice, parts: list[slice]) -> Iterator[Matrix]:
    """Yield the distances from the band's points to those of each part, in the cloud's unit.

    Squared distances come from one product, as in `core/cloud.py`. Those in which it has cancelled too
    many digits are done again by subtraction.
    """
    X, lifted, d = cloud.X, cloud.lifted, cloud.X.shape[1]
    partner = lifted[band][:, [*range(d), d + 1, d]]
    partner[:, :d] *= -2  # rows [-2x, 1, |x|^2]
    close = CLOSE * partner[:, -1:] + 1e-290  # squares any smaller may have underflowed
    widest = close.max()
    for part in parts:
        tile = partner @ lifted[part].T
        if part != band and tile.min() >= widest:
            yield np.sqrt(tile, out=tile)
            continue
        doubtful, flat = np.flatnonzero(tile < close), tile.ravel()
        flat[doubtful] = 0
        np.sqrt(tile, out=tile)
        for block in blocks(len(doubtful), d):
            i, j = np.divmod(doubtful[block], tile.shape[1])
            flat[doubtful[block]] = np.sqrt(squared(X[band].take(i, 0) - X[part].take(j, 0))) / cloud.unit
        yield tile
