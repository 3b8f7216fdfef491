"""The default start: look for the highest sound peak of the likelihood.

EM climbs the nearest peak. So climb from several k-means clusterings, then try to improve on the best by
merging two components and splitting one (after Ueda, Nakano, Ghahramani and Hinton, 2000).
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from unsupervised.cluster.seeding import draw
from unsupervised.core.arrays import Matrix
from unsupervised.core.progress import progress
from unsupervised.density import starts
from unsupervised.density.em import Mixture, expectation, has_converged
from unsupervised.density.gaussian import variances
from unsupervised.density.leaps import leaps
from unsupervised.density.problem import Problem

ROUGH = 1e-5  # peaks are compared at this tolerance in the mean log-likelihood
N_STARTS = 8
PATIENCE = 8  # moves that may fail in a row
HORIZON = 10  # a climb is given up if this many more leaps like its last would not bring it into the lead


class Peak(NamedTuple):
    """Where a climb ended."""

    mixture: Mixture
    log_likelihood: float
    sound: bool  # no component has collapsed

    def beats(self, other: "Peak | None", margin: float) -> bool:
        """Return whether this is the better fit. A collapsed one never beats a sound one."""
        if other is None or self.sound != other.sound:
            return other is None or self.sound
        return self.log_likelihood > other.log_likelihood + margin


def search(problem: Problem, k: int, tolerance: float, rng: np.random.Generator) -> Mixture:
    """Return a mixture of k components at the best peak that was found."""
    margin, best = ROUGH * len(problem.X), None
    peaks: list[Peak] = []  # each is better than the one before
    seen, repeats = set(), 0
    for labels in progress(islice(starts.clusterings(problem, k, rng), N_STARTS), "Starts", N_STARTS):
        firsts = np.unique(labels, return_index=True)[1]
        partition = firsts[labels].tobytes()  # the same, however the clusters are numbered
        if partition not in seen:
            seen.add(partition)
            peak = climb(problem, starts.from_labels(problem, labels, k), margin, best)
            if peak.beats(best, margin):
                best, repeats = peak, 0
                peaks.append(peak)
            if not (peak.sound and best and abs(peak.log_likelihood - best.log_likelihood) < 3 * margin):
                repeats = -N_STARTS
        repeats += 1
        if repeats == 3:
            break
    assert best is not None
    patience = 2 if repeats == 3 else PATIENCE
    for _ in progress(range(k), "Moves"):
        tries = (climb(problem, start, margin, best) for start in islice(moves(problem, best, rng), patience))
        better = next((peak for peak in tries if peak.beats(best, 10 * margin)), None)
        if better is None:
            break
        peaks.append(best := better)
        patience = PATIENCE
    for peak in reversed(peaks):  # a component may yet collapse on the last stretch
        if (top := climb(problem, peak.mixture, tolerance, None, 1000)).sound or not peak.sound:
            break
    return top.mixture


def climb(problem: Problem, start: Mixture, tolerance: float, rival: Peak | None, most: int = 30) -> Peak:
    """Run EM with leaps until it converges, has no hope of beating the rival, or has leapt `most` times."""
    heights: list[float] = []
    to_beat = rival.log_likelihood if rival and rival.sound else -np.inf
    for step in progress(islice(leaps(problem, start), most), "Leaps"):
        gain = step.log_likelihood - heights[-1] if heights else np.inf
        heights.append(step.log_likelihood)
        if gain < tolerance / 10 or has_converged(heights, tolerance) or heights[-1] + HORIZON * gain < to_beat:
            break
    return Peak(step.mixture, step.log_likelihood, not problem.collapsed(step.mixture).any())


def moves(problem: Problem, peak: Peak, rng: np.random.Generator) -> Iterator[Mixture]:
    """Yield starts in which two components that overlap are merged, and a wide one is split."""
    X, (weights, means, covariances) = problem.X, peak.mixture
    shares, k = expectation(X, peak.mixture)[0], len(weights)
    overlaps = shares.T @ shares / np.sqrt(np.outer(weights, weights)) / len(X)
    overlaps = np.triu(overlaps + 0.01 / k, 1) if peak.sound else _with(problem.collapsed(peak.mixture))
    usual = weights @ variances(covariances)
    widths = weights * (variances(covariances) / usual)[:, problem.informative].sum(axis=1) + 1e-9
    while True:
        kept, freed = divmod(int(draw(overlaps.ravel(), 1, rng)[0]), k)
        odds = widths.copy()
        odds[[kept, freed]] *= 0.3
        odds[kept], odds[freed] = odds[kept] + odds[freed], 0
        split = draw(odds, 1, rng)[0]
        changed = shares.copy(order="F")
        changed[:, kept] += changed[:, freed]
        a, b = X[draw(changed[:, split], 2, rng)]
        middle = changed[:, split] @ X / changed[:, split].sum()
        direction = (a - b) / usual
        for _ in range(2):
            direction = (changed[:, split] * (X @ direction - middle @ direction)) @ X / usual / len(X)
        side = np.where(X @ direction > (middle if rng.random() < 0.5 else a + 1e-6 * (middle - a)) @ direction, 0.999, 0.001)
        changed[:, freed], changed[:, split] = changed[:, split] * side, changed[:, split] * (1 - side)
        yield problem.fit(changed)


def _with(collapsed) -> Matrix:
    return (1 - np.eye(len(collapsed))) * collapsed
