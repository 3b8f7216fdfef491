"""Live pictures for the lessons. Each takes your own data as its first argument."""

from unsupervised.explorers.hierarchy import CutTheTree, FourLinkages, MergePlayer
from unsupervised.explorers.initialization import CostHistograms, SeedingPlayer, SwapPlayer
from unsupervised.explorers.kmeans import BeatLloyd, DragOutlier, LloydPlayer
from unsupervised.explorers.photo import PhotoPalette
from unsupervised.explorers.start import OneCenter

__all__ = [
    "BeatLloyd",
    "CostHistograms",
    "CutTheTree",
    "DragOutlier",
    "FourLinkages",
    "LloydPlayer",
    "MergePlayer",
    "OneCenter",
    "PhotoPalette",
    "SeedingPlayer",
    "SwapPlayer",
]
