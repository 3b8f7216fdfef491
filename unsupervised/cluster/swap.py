"""Swap search: the long jump that Lloyd's algorithm cannot make.

Lloyd only nudges centres, so it can leave two of them in one group while a third straddles two groups.
A swap takes a centre from where it is least missed, and puts it where the cost is highest.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unsupervised.cluster.lloyd import Step
from unsupervised.cluster.objectives import Objective
from unsupervised.cluster.seeding import draw
from unsupervised.core.arrays import Points, Vector
from unsupervised.core.distances import own_distances, squared

AIMED, RANDOM = 4, 6  # how many swaps of each kind must fail before the search ends
GAIN, NEAR_MISS = 0.001, 0.2  # as shares of an average cluster's cost
ROUNDS, OVERSHOOT = 10, 0.8


class State(NamedTuple):
    """A clustering, and what each of its clusters costs."""

    step: Step
    costs: Vector  # (K,)


class Swap(NamedTuple):
    """One attempt: centre number `removed` jumped, which gave the centres `jumped`, and they settled."""

    before: State
    removed: int
    jumped: Points
    after: State
    kept: bool


def swap_search(objective: Objective, state: State, rng: np.random.Generator) -> Iterator[Swap]:
    """Yield each swap that is tried, until none of those proposed for one state lowers its cost."""
    while True:
        cost, share, closest = state.costs.sum(), state.costs.mean(), math.inf
        for tried, (removed, jumped) in enumerate(proposals(objective, state, rng), start=1):
            after = relax(objective, jumped, to_beat=cost)
            kept = bool(after.costs.sum() < cost - GAIN * share)
            yield Swap(state, removed, jumped, after, kept)
            if kept:
                state = after
                break
            closest = min(closest, after.costs.sum())
            if tried >= AIMED and closest > cost + NEAR_MISS * share:
                return  # every aimed swap failed by a wide margin, so random ones are not worth a try
        else:
            return


def proposals(objective: Objective, state: State, rng: np.random.Generator) -> Iterator[tuple[int, Points]]:
    """Yield a centre's number, and all the centres after its jump: aimed jumps first, then random ones."""
    X, (centers, labels), k = objective.X, state.step, objective.n_clusters
    if k == 1 or not state.costs.any():
        return
    least_missed = np.argsort(objective.losses(centers), kind="stable")[:AIMED].tolist()
    costliest = np.argsort(-state.costs, kind="stable")[:AIMED].tolist()
    ranked = sorted((i + j, r, s) for i, r in enumerate(least_missed) for j, s in enumerate(costliest))
    for removed, split in [(r, s) for _, r, s in ranked if r != s and state.costs[s] > 0][:AIMED]:
        jumped = centers.copy()
        jumped[[removed, split]] = halves(X[labels == split])
        yield removed, jumped

    odds = objective.weights * own_distances(X, centers, labels, objective.length)
    for removed, row in zip(rng.integers(k, size=RANDOM), draw(odds, RANDOM, rng), strict=True):
        jumped = centers.copy()
        jumped[removed] = X[row]
        yield int(removed), jumped


def halves(X: Points) -> Points:
    """Return two centres for one cluster: the means of its halves, cut across its longest axis."""
    x = X - X[0]
    x -= (middle := np.full(len(x), 1 / len(x)) @ x)
    along = x @ x[squared(x).argmax()]  # each point's position along a first guess at the axis
    for _ in range(2):  # power iteration turns the guess towards the longest axis
        along = x @ (along / np.abs(along).max() @ x)
    sides = np.array([along > 0, along <= 0])
    return X[0] + middle + sides @ x / sides.sum(axis=1, keepdims=True)


def relax(objective: Objective, centers: Points, to_beat: float = math.inf) -> State:
    """Run a few hasty rounds of Lloyd's algorithm, and give up once `to_beat` looks out of reach.

    Each centre overshoots its mean. That gets downhill in fewer rounds, and hops over shallow dips.
    """
    best = _round(objective, centers)
    for _ in range(ROUNDS - 1):
        centers = best.step.centers + OVERSHOOT * (best.step.centers - centers)
        state = _round(objective, centers)
        gain = best.costs.sum() - state.costs.sum()
        if gain <= 1e-9 * state.costs.sum():
            break
        best = state
        if state.costs.sum() - 3 * gain > to_beat:
            break
    return best


def _round(objective: Objective, centers: Points) -> State:
    labels = objective.assign(centers)
    centers, costs = objective.settle(labels)
    return State(Step(centers, labels), costs)
