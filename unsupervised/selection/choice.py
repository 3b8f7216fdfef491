"""What every way of choosing K returns."""

from dataclasses import dataclass

from unsupervised.core.arrays import Rows, Vector


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    """A number of clusters, and the curve that it was read from. `plots.criterion` draws it."""

    method: str
    k: int | None  # None where the method finds no answer among `ks`
    reason: str
    ks: Rows  # in rising order
    scores: Vector  # one for each of `ks`; NaN where the score is undefined
    errors: Vector | None = None  # the scores' standard errors, where the method resamples

    def __repr__(self) -> str:
        return f"{self.method}: {'no K' if self.k is None else f'K = {self.k}'}. {self.reason}"
