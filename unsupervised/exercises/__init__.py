"""Instant feedback on the lessons' coding exercises: `check("cost", cost)`."""

from collections.abc import Callable
from typing import Any

from unsupervised.core.validation import check_choice
from unsupervised.exercises import (
    anomaly,
    choosing,
    cocktail,
    completion,
    hierarchy,
    initialization,
    kmeans,
    likelihood,
    mixtures,
    opening,
    pca,
    sparse_coding,
    start,
)
from unsupervised.exercises.exercise import Exercise
from unsupervised.exercises.feedback import Feedback

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for lesson in (
        anomaly,
        choosing,
        cocktail,
        completion,
        hierarchy,
        initialization,
        kmeans,
        likelihood,
        mixtures,
        opening,
        pca,
        sparse_coding,
        start,
    )
    for exercise in lesson.EXERCISES
}


def check(name: str, function: Callable[..., Any]) -> Feedback:
    """Try your function on small inputs, and say whether it is right and, if not, what went wrong."""
    return EXERCISES[check_choice(name, "The exercise's name", EXERCISES)].check(function)


__all__ = ["EXERCISES", "Feedback", "check"]
