"""Live pictures for the lessons. Each takes your own data as its first argument."""

from unsupervised.explorers.anomaly import AlarmThreshold, DragSuspect, TaintedTraining
from unsupervised.explorers.initialization import CostHistograms, SeedingPlayer, SwapPlayer
from unsupervised.explorers.kmeans import BeatLloyd, DragOutlier, LloydPlayer
from unsupervised.explorers.pca import RebuildDigits, TurnProjection
from unsupervised.explorers.photo import PhotoPalette
from unsupervised.explorers.start import OneCenter

__all__ = [
    "AlarmThreshold",
    "BeatLloyd",
    "CostHistograms",
    "DragOutlier",
    "DragSuspect",
    "LloydPlayer",
    "OneCenter",
    "PhotoPalette",
    "RebuildDigits",
    "SeedingPlayer",
    "SwapPlayer",
    "TaintedTraining",
    "TurnProjection",
]
