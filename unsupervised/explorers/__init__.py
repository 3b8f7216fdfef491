"""Live pictures for the lessons. Each takes your own data as its first argument."""

from unsupervised.explorers.choosing import CriteriaBoard, SilhouetteProbe
from unsupervised.explorers.hierarchy import CutTheTree, FourLinkages, MergePlayer
from unsupervised.explorers.initialization import CostHistograms, SeedingPlayer, SwapPlayer
from unsupervised.explorers.kmeans import BeatLloyd, DragOutlier, LloydPlayer
from unsupervised.explorers.likelihood import GaussianByHand, ShapeCovariance, ShrinkComponent
from unsupervised.explorers.mixtures import BoundPlayer, EMPlayer, VanishingVariance
from unsupervised.explorers.photo import PhotoPalette
from unsupervised.explorers.prototypes import PrototypeClassifier
from unsupervised.explorers.start import OneCenter

__all__ = [
    "BeatLloyd",
    "BoundPlayer",
    "CostHistograms",
    "CriteriaBoard",
    "CutTheTree",
    "DragOutlier",
    "EMPlayer",
    "FourLinkages",
    "GaussianByHand",
    "LloydPlayer",
    "MergePlayer",
    "OneCenter",
    "PhotoPalette",
    "PrototypeClassifier",
    "SeedingPlayer",
    "ShapeCovariance",
    "ShrinkComponent",
    "SilhouetteProbe",
    "SwapPlayer",
    "VanishingVariance",
]
