"""The elbow: the K after which more centres stop paying.

Without clusters, the cost falls roughly as a power of K. That curve bends on ordinary axes and is straight
on log-log axes, so it is there that we look for a bend.
"""

import numpy as np

from unsupervised.core.arrays import Points, Rows, Vector
from unsupervised.selection.choice import Choice
from unsupervised.selection.sweep import costs, count_distinct

CLEAR = 3.0  # an elbow is clear if the curve is at least this many times as steep before it as after


def by_elbow(X: Points, ks: Rows, rng: np.random.Generator) -> Choice:
    """Choose the sharpest bend in the cost, if it is a clear one."""
    # A bend needs a neighbour on each side, so look one K beyond each end.
    wider = np.union1d(ks, np.clip([ks[0] - 1, ks[-1] + 1], 1, count_distinct(X)))
    curve, asked = costs(X, wider, rng), np.isin(wider, ks)
    scores = curve[asked]
    if scores[-1] == 0 and ks[-1] <= len(X) / 2:
        return Choice("elbow", int(ks[-1]), "The rows are copies of that many points.", ks, scores)
    sharpness = np.zeros(len(wider))
    sharpness[curve > 0] = bends(wider[curve > 0], curve[curve > 0])
    best, bend = int(ks[sharpness[asked].argmax()]), sharpness[asked].max()
    if bend < CLEAR:
        return Choice("elbow", None, "There is no clear elbow.", ks, scores)
    reason = f"On log-log axes the cost falls {bend:.1f} times as steeply before it as after."
    return Choice("elbow", best, reason, ks, scores)


def bends(ks: Rows, costs: Vector) -> Vector:
    """Return for each K the slope before it over the slope after it, on log-log axes. The two ends get 0."""
    slopes = -np.diff(np.log(costs)) / np.diff(np.log(ks))
    ratios = np.zeros(len(ks))
    ratios[1:-1] = slopes[:-1] / np.maximum(slopes[1:], 1e-12)
    return ratios
