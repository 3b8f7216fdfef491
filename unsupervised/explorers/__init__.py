"""Live pictures for the lessons. Each takes your own data as its first argument."""

from unsupervised.explorers.completion import RankAndShare, RateFilms, RepairPhoto
from unsupervised.explorers.initialization import CostHistograms, SeedingPlayer, SwapPlayer
from unsupervised.explorers.kmeans import BeatLloyd, DragOutlier, LloydPlayer
from unsupervised.explorers.opening import HeldOutFit, LabelSwitch, MixtureMaker
from unsupervised.explorers.photo import PhotoPalette
from unsupervised.explorers.start import OneCenter

__all__ = [
    "BeatLloyd",
    "CostHistograms",
    "DragOutlier",
    "HeldOutFit",
    "LabelSwitch",
    "LloydPlayer",
    "MixtureMaker",
    "OneCenter",
    "PhotoPalette",
    "RankAndShare",
    "RateFilms",
    "RepairPhoto",
    "SeedingPlayer",
    "SwapPlayer",
]
