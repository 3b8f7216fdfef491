"""Live pictures for the lessons. Each takes your own data as its first argument."""

from unsupervised.explorers.anomaly import AlarmThreshold, DragSuspect, TaintedTraining
from unsupervised.explorers.cocktail import FastICAPlayer, UnmixingAngle
from unsupervised.explorers.initialization import CostHistograms, SeedingPlayer, SwapPlayer
from unsupervised.explorers.kmeans import BeatLloyd, DragOutlier, LloydPlayer
from unsupervised.explorers.pca import RebuildDigits, TurnProjection
from unsupervised.explorers.photo import PhotoPalette
from unsupervised.explorers.sparse_coding import DictionaryPlayer, PatchBuilder, PatchDenoiser
from unsupervised.explorers.start import OneCenter

__all__ = [
    "AlarmThreshold",
    "BeatLloyd",
    "CostHistograms",
    "DictionaryPlayer",
    "DragOutlier",
    "DragSuspect",
    "FastICAPlayer",
    "LloydPlayer",
    "OneCenter",
    "PatchBuilder",
    "PatchDenoiser",
    "PhotoPalette",
    "RebuildDigits",
    "SeedingPlayer",
    "SwapPlayer",
    "TaintedTraining",
    "TurnProjection",
    "UnmixingAngle",
]
