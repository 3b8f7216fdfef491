import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_digits

from unsupervised import datasets
from unsupervised.datasets.real import FILES


def test_real_data_is_as_published():
    penguins = datasets.load_penguins()
    assert np.unique(penguins.labels, return_counts=True)[1].tolist() == [151, 68, 123]
    assert penguins.X[0].tolist() == [39.1, 18.7, 181, 3750]
    assert np.array_equal(datasets.load_digits().X, load_digits().data)
    assert datasets.load_faithful().X.mean(axis=0) == pytest.approx([3.487783, 70.897059])
    arrests = datasets.load_usarrests()
    assert (arrests.labels[-1], arrests.X.shape, arrests.X[0].tolist()) == (
        "Wyoming",
        (50, 4),
        [13.2, 236, 58, 21.2],
    )
    assert datasets.load_photo().shape == (400, 600, 3)


def test_every_file_is_credited_and_all_stay_under_3_mb():
    files = [file for file in FILES.iterdir() if file.name != "CREDITS.md"]
    assert [file.name for file in files if f"`{file.name}`" not in datasets.credits()] == []
    assert sum(file.stat().st_size for file in files) < 3e6


@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "CMYK"])
def test_a_learners_photograph_comes_upright_and_in_rgb(tmp_path, mode):
    exif = Image.Exif()
    exif[0x0112] = 6  # the camera was held sideways
    path = tmp_path / ("mine.jpg" if mode in ("L", "CMYK") else "mine.png")
    Image.new("RGB", (6, 4), "white").convert(mode).save(path, exif=exif)
    assert np.array_equal(datasets.load_photo(path), np.full((6, 4, 3), 255))


def test_blobs_have_the_sizes_centres_and_spreads_asked_for():
    X, labels = datasets.make_blobs([[0, 0], [9, 5]], [4000, 2000], [1, 3])
    assert np.bincount(labels).tolist() == [4000, 2000]
    assert X[labels == 1].mean(axis=0) == pytest.approx([9, 5], abs=0.2)
    assert [X[labels == k, 0].std() for k in (0, 1)] == pytest.approx([1, 3], rel=0.05)
    with pytest.raises(ValueError, match="one for each of the 2 groups"):
        datasets.make_blobs([[0], [1]], [1, 2, 3])
