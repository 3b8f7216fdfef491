"""Principal component analysis: the few directions that keep most of the variance, and so lose least."""

import warnings
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from unsupervised.core import validation as check
from unsupervised.core.arrays import Matrix, Points, Vector
from unsupervised.core.estimator import Estimator, NotFittedError

EPSILON = float(np.finfo(float).eps)
TRUSTED = 1e-7  # an eigenvalue that is this share of the largest still has about nine right digits


def principal_axes(centered: Points) -> tuple[Vector, Matrix]:
    """Return the sum of squares along each principal axis, largest first, and the axes as rows.

    centered = U S V^T. The rows of V^T are the axes, and the sums of squares are S^2.
    """
    _, singular_values, axes = np.linalg.svd(centered, full_matrices=False)
    return singular_values**2, axes


@dataclass(eq=False)
class PCA(Estimator):
    """The perpendicular axes along which the data vary most. Exact, and free of randomness.

    n_components: how many axes to keep. A number between 0 and 1 keeps the fewest that hold that share of
        the variance. None keeps every direction in which the data vary: as many as their rank.
    whiten: whether `transform` also rescales each score to variance 1.

    `fit` sets `mean_`, `components_` (one axis a row, its largest entry positive), `explained_variance_`
    (dividing by n - 1), `explained_variance_ratio_`, `singular_values_` and `n_components_`.
    Asking for more components than the rank gives a warning, or an error if they are to be whitened.
    """

    n_components: int | float | None = None
    _: KW_ONLY
    whiten: bool = False

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the axes. `y` is ignored."""
        points = check.check_points(X)
        n, d = points.shape
        wanted = self._wanted(n, d)
        centered = points - points[0]  # removes a large offset, and makes a constant column exactly 0
        shift = np.ones(n) @ centered / n
        centered -= shift
        mean = points[0] + shift

        squares, axes = principal_axes(centered)
        rank = _rank(squares, axes, n, np.abs(mean))
        k = self._keep(wanted, squares, rank)
        squares[rank:] = 0

        self.mean_, self.n_components_, self.components_ = mean, k, _fix_signs(axes[:k])
        self.explained_variance_ = squares[:k] / (n - 1)
        self.explained_variance_ratio_ = squares[:k] / squares.sum()
        self.singular_values_ = np.sqrt(squares[:k])
        self._units = np.sqrt(self.explained_variance_) if self.whiten else np.ones(k)
        self._remember_columns(X, d)
        return self

    def transform(self, X: ArrayLike) -> Matrix:
        """Return the scores, which are each point's coordinates along the axes: (n, n_components_)."""
        return (self._check_like_fit(X) - self.mean_) @ (self.components_.T / self._units)

    def fit_transform(self, X: ArrayLike, y: object = None) -> Matrix:
        """Find the axes, and return the scores of the same points."""
        return self.fit(X).transform(X)

    def inverse_transform(self, X: ArrayLike) -> Points:
        """Return the points that have the scores X: the mean, plus so much of each axis."""
        if not hasattr(self, "components_"):
            raise NotFittedError("This PCA is not fitted yet. Call fit(X) first.")
        scores = check.check_points(X)
        if scores.shape[1] != self.n_components_:
            raise ValueError(
                f"X has {scores.shape[1]} columns, but this PCA has {self.n_components_} components. "
                "Pass scores, as transform returns them."
            )
        return self.mean_ + (scores * self._units) @ self.components_

    def _wanted(self, n: int, d: int) -> int | float | None:
        if not isinstance(self.whiten, bool | np.bool_):
            raise ValueError(f"whiten must be True or False, but it is {self.whiten!r}.")
        if n == 1:
            raise ValueError("X has only 1 sample, so it has no variance. PCA needs at least 2 rows.")
        if self.n_components is None:
            return None
        if isinstance(self.n_components, Real) and 0 < float(self.n_components) < 1:
            return float(self.n_components)
        k = check.check_count(self.n_components, "n_components (unless None, or a share between 0 and 1)")
        if k > min(n, d):
            raise ValueError(
                f"n_components={k} is more than the rank that X can have, with n_samples={n} and "
                f"n_features={d}. Use n_components={min(n - 1, d)} or fewer."
            )
        return k

    def _keep(self, wanted: int | float | None, squares: Vector, rank: int) -> int:
        if rank == 0:
            raise ValueError("The rows of X are identical, up to rounding: there is no variance to explain.")
        if not isinstance(wanted, int):
            return min(rank, _count(wanted, squares))
        if wanted > rank:
            problem = (
                f"n_components={wanted}, but the centred data have rank {rank}: there are too few rows, or "
                "some columns are constant or combinations of others. The other components have no variance"
            )
            advice = f"Use n_components={rank} or fewer."
            if self.whiten:
                raise ValueError(f"{problem}, and cannot be whitened. {advice}")
            warnings.warn(f"{problem}, and their directions are arbitrary. {advice}", stacklevel=3)
        return wanted


def _count(wanted: int | float | None, squares: Vector) -> int:
    """Return the number of components that n_components stands for."""
    if isinstance(wanted, float):
        return int(np.searchsorted(squares.cumsum(), (wanted - 1e-12) * squares.sum())) + 1
    return wanted or len(squares)


def _rank(squares: Vector, axes: Matrix, n: int, offsets: Vector) -> int:
    """Count the axes whose spread is more than rounding: that of the SVD, and that of the stored values."""
    spreads = np.sqrt(squares / n)
    rounding = EPSILON * (8 * np.sqrt(max(n, axes.shape[1])) * spreads[0] + np.abs(axes) @ offsets)
    return int(np.logical_and.accumulate(spreads > rounding).sum())


def _fix_signs(axes: Matrix) -> Matrix:
    """Make each axis's largest entry positive. Of entries that tie but for rounding, the first counts."""
    sizes = np.abs(axes)
    largest = (sizes >= (1 - 1e-6) * sizes.max(axis=1, keepdims=True)).argmax(axis=1)
    return axes * np.sign(axes[np.arange(len(axes)), largest])[:, None]
