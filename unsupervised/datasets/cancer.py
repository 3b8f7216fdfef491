"""The Wisconsin breast cancer data: the shapes of cell nuclei, measured in images of needle biopsies."""

import numpy as np

from unsupervised.datasets.real import FILES, Dataset

TRAITS = [
    *["radius", "texture", "perimeter", "area", "smoothness"],
    *["compactness", "concavity", "concave points", "symmetry", "fractal dimension"],
]


def load_breast_cancer() -> Dataset:
    """Return 30 measurements of 569 biopsies, and each diagnosis: "benign" (357) or "malignant" (212).

    Ten traits were measured for each nucleus in an image. The columns give their means, then their
    standard errors, then their "worst" values: the mean of the three largest.
    """
    table = np.loadtxt(FILES / "breast_cancer.csv", delimiter=",", skiprows=1)
    columns = [form.format(trait) for form in ("mean {}", "{} error", "worst {}") for trait in TRAITS]
    return Dataset(table[:, :-1].copy(), columns, np.where(table[:, -1] == 1, "benign", "malignant"))
