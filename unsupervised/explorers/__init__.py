"""Live pictures for the lessons. Each takes your own data as its first argument."""

from unsupervised.explorers.cocktail import FastICAPlayer, UnmixingAngle
from unsupervised.explorers.initialization import CostHistograms, SeedingPlayer, SwapPlayer
from unsupervised.explorers.kmeans import BeatLloyd, DragOutlier, LloydPlayer
from unsupervised.explorers.photo import PhotoPalette
from unsupervised.explorers.sparse_coding import DictionaryPlayer, PatchBuilder, PatchDenoiser
from unsupervised.explorers.start import OneCenter

__all__ = [
    "BeatLloyd",
    "CostHistograms",
    "DictionaryPlayer",
    "DragOutlier",
    "FastICAPlayer",
    "LloydPlayer",
    "OneCenter",
    "PatchBuilder",
    "PatchDenoiser",
    "PhotoPalette",
    "SeedingPlayer",
    "SwapPlayer",
    "UnmixingAngle",
]
