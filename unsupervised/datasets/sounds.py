"""Recorded speech."""

import wave
from typing import NamedTuple

import numpy as np

from unsupervised.core.arrays import Points
from unsupervised.datasets.real import FILES


class Sound(NamedTuple):
    """Air pressure, with one instant a row and one recording a column, and the number of rows a second."""

    X: Points
    rate: int


def load_voices() -> Sound:
    """Return three voices recorded apart, each with mean 0 and variance 1: (26000, 3), or 3.25 seconds.

    The first reads a line of Jane Austen, the second names playing cards, and the third says numbers.
    """
    with wave.open(str(FILES / "voices.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        X = samples.reshape(-1, file.getnchannels()).astype(float)
        return Sound((X - X.mean(axis=0)) / X.std(axis=0), file.getframerate())
