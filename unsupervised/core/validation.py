"""Turn what users bring into clean arrays and numbers, or say what is wrong, where, and what to do."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from unsupervised.core.arrays import Labels, Points, Seed, Vector

LARGEST, SMALLEST = 1e100, 1e-100  # between these, sums of squares neither overflow nor vanish


def check_points(X: ArrayLike, name: str = "X") -> Points:
    """Return X as a finite float64 array of shape (n, d). It may be X itself, so never write to it."""
    points = _as_table(X, name)
    if points.size * SMALLEST**2 <= np.vdot(points, points) <= LARGEST**2:  # one quick pass clears most data
        return points
    size = max(points.max(), -points.min())
    if not np.isfinite(size):
        bad = ~np.isfinite(points)
        row, column = np.argwhere(bad)[0]
        raise ValueError(
            f"{name} has NaN, inf or missing values in {bad.any(axis=1).sum()} of its {len(points)} rows, "
            f"first at {name}[{row}, {column}]. Distances to such rows are undefined. "
            f"Drop them with {name}[np.isfinite({name}).all(axis=1)], or fill the gaps first."
        )
    _check_size(size, name)
    return points


def check_incomplete(X: ArrayLike, name: str = "X") -> Points:
    """Like `check_points`, but cells may be missing: NaN, None, pandas' NA and masked cells become NaN."""
    if hasattr(X, "isna") and hasattr(X, "astype") and np.asarray(X).dtype == object:
        X = X.astype(object).mask(X.isna(), np.nan)  # pandas' NA refuses to become a float
    points = _as_table(X, name)
    size = max(np.fmax.reduce(points, None, initial=0), -np.fmin.reduce(points, None, initial=0))  # skips NaN
    if np.isinf(size):
        row, column = np.argwhere(np.isinf(points))[0]
        raise ValueError(
            f"{name} has an infinite value, first at {name}[{row}, {column}]. Mark a missing cell with NaN."
        )
    _check_size(size, name)
    return points


def check_values(x: ArrayLike, name: str = "x") -> Vector:
    """Return a flat list or a single column as a finite float64 array of shape (n,)."""
    column = check_points(np.ma.asarray(x)[:, None] if np.ndim(x) == 1 else x, name)
    if column.shape[1] != 1:
        raise ValueError(f"{name} must be one column, but it has {column.shape[1]}. Pick one: {name}[:, 0].")
    return column[:, 0]


def check_weights(sample_weight: ArrayLike | None, n: int) -> Vector:
    """Return one non-negative weight for each of n rows; all 1 if none are given."""
    if sample_weight is None:
        return np.ones(n)
    weights = check_values(np.asanyarray(sample_weight), "sample_weight")
    if len(weights) != n:
        raise ValueError(f"sample_weight has {len(weights)} values for {n} rows. Give one for each row.")
    if weights.min() < 0:
        raise ValueError(f"sample_weight[{weights.argmin()}] is {weights.min():g}. Use weights of 0 or more.")
    if not weights.any():
        raise ValueError("Every sample_weight is zero. Give at least one row a positive weight.")
    return weights


def check_labels(labels: ArrayLike, name: str = "labels") -> Labels:
    """Return labels of any kind (numbers, names) as the integers 0 to K - 1."""
    array = np.asarray(labels)
    if array.ndim != 1 or not array.size:
        raise ValueError(
            f"{name} must be a flat list with one label a point, but its shape is {array.shape}."
        )
    try:
        if not (np.ma.is_masked(labels) or (array != array).any()):  # only NaN differs from itself
            return np.unique(array, return_inverse=True)[1]
    except TypeError:
        pass
    raise ValueError(f"{name} has missing labels, or mixes kinds of label. Drop or relabel those points.")


def check_count(value: object, name: str, least: int = 1) -> int:
    """Return a whole number that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def check_amount(value: object, name: str) -> float:
    """Return a real number that is 0 or more."""
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value) >= 0:
        raise ValueError(f"{name} must be a number, 0 or more, but it is {value!r}.")
    return float(value)


def check_choice(value: object, name: str, choices: Collection[str]) -> str:
    """Return one of the allowed words."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, but it is {value!r}.")
    return value


def check_n_clusters(n_clusters: object, n: int) -> int:
    """Return a number of clusters that n rows can fill."""
    k = check_count(n_clusters, "n_clusters")
    if k > n:
        raise ValueError(
            f"n_clusters={k} is more than the number of rows (n_samples={n}), and every cluster needs a "
            f"distinct row. Use n_clusters={n} or fewer."
        )
    return k


def refuse_repeats(X: Points, n_clusters: int) -> NoReturn:
    """Report that an algorithm ran out of different places to put a centre."""
    distinct = min(len(np.unique(X, axis=0)), n_clusters - 1)
    raise ValueError(
        f"The data have only {distinct} distinct rows, too few for {n_clusters} clusters: "
        f"some centres would be identical. Use n_clusters={distinct} or fewer."
    )


def check_seed(random_state: Seed) -> np.random.Generator:
    """Return a generator of random numbers. NumPy's global one is never used."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise ValueError(
            f"random_state must be a whole number (0 or more), a NumPy Generator or None, not {random_state!r}."
        ) from None


def column_names(X: object) -> list[str] | None:
    """Return the column names of a DataFrame, and None for a plain array."""
    return [str(name) for name in X.columns] if hasattr(X, "columns") else None


def _check_size(size: float, name: str) -> None:
    if size > LARGEST or 0 < size < SMALLEST:
        raise ValueError(
            f"The largest value in {name} is of size {size:.3g}, outside the range {SMALLEST} to {LARGEST} "
            f"in which squared distances can be computed. Change the units: divide {name} by {size:.3g}."
        )


def _as_table(X: Any, name: str) -> Points:
    if hasattr(X, "toarray"):
        raise ValueError(f"{name} is a sparse matrix, which is not supported. Pass {name}.toarray().")
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Give each row one value a column.") from None
    if array.ndim != 2:
        raise ValueError(
            f"{name} must be a 2-D table with one point a row, but its shape is {array.shape}. Reshape your "
            "data: np.reshape(x, (-1, 1)) makes one column, and np.reshape(x, (1, -1)) one row."
        )
    if not array.size:
        what = "feature(s)" if len(array) else "sample(s)"
        raise ValueError(f"{name} has 0 {what} (shape={array.shape}) while a minimum of 1 is required.")
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported. Give {name}.real and {name}.imag as separate columns.")
    if array.dtype.kind not in "biuf":
        array = np.column_stack([_as_numbers(X, array, j, name) for j in range(array.shape[1])])
    points = np.ascontiguousarray(array, dtype=np.float64)
    return np.where(X.mask, np.nan, points) if isinstance(X, np.ma.MaskedArray) else points


def _as_numbers(X: object, array: Any, j: int, name: str) -> Vector:
    """Convert column j of a table of text or objects, or name the first cell that is no number."""
    names = column_names(X)
    numbers = np.empty(len(array))
    for i, cell in enumerate(array[:, j]):
        try:
            if isinstance(cell, np.datetime64 | np.timedelta64):
                raise ValueError  # as a number it would be in units that nobody chose
            numbers[i] = np.nan if cell is None else float(cell)
        except (TypeError, ValueError):
            raise ValueError(
                f"Column {repr(names[j]) if names else j} of {name} is not numeric: row {i} holds "
                f"{str(cell)[:40]!r}. Leave the column out, or convert it to numbers first."
            ) from None
    return numbers
