"""Live pictures for the lessons. Each takes your own data as its first argument."""

from unsupervised.explorers.choosing import CriteriaBoard, SilhouetteProbe
from unsupervised.explorers.initialization import CostHistograms, SeedingPlayer, SwapPlayer
from unsupervised.explorers.kmeans import BeatLloyd, DragOutlier, LloydPlayer
from unsupervised.explorers.photo import PhotoPalette
from unsupervised.explorers.prototypes import PrototypeClassifier
from unsupervised.explorers.start import OneCenter

__all__ = [
    "BeatLloyd",
    "CostHistograms",
    "CriteriaBoard",
    "DragOutlier",
    "LloydPlayer",
    "OneCenter",
    "PhotoPalette",
    "PrototypeClassifier",
    "SeedingPlayer",
    "SilhouetteProbe",
    "SwapPlayer",
]
