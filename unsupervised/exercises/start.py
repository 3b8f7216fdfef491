"""The exercise of lesson 00."""

import numpy as np

from unsupervised.core.arrays import Vector
from unsupervised.exercises.exercise import Exercise, Mistake


def squared_distance(a: Vector, b: Vector) -> float:
    return float(((a - b) ** 2).sum())


EXERCISES = [
    Exercise(
        "squared_distance",
        squared_distance,
        [(np.array([1.0, 2]), np.array([4.0, 6])), (np.array([2.0, -1, 0.5]), np.array([0.0, 4, 3]))],
        [
            Mistake(
                "That is the distance itself. We want its square, so take no root.",
                lambda a, b: squared_distance(a, b) ** 0.5,
            ),
            Mistake(
                "You have a square for each coordinate. They still need adding up.", lambda a, b: (a - b) ** 2
            ),
            Mistake(
                "You added first and squared afterwards. Square each difference, then add.",
                lambda a, b: (a - b).sum() ** 2,
            ),
            Mistake(
                "You averaged over the coordinates. The squared distance is their sum.",
                lambda a, b: ((a - b) ** 2).mean(),
            ),
            Mistake(
                "That uses the first two coordinates only. A point can have any number.",
                lambda a, b: squared_distance(a[:2], b[:2]),
            ),
        ],
        "This one line is inside nearly every method in the course.",
    )
]
