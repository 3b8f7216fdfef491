"""Grey photographs, cut into small square patches and put together again."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from unsupervised.core import validation as check
from unsupervised.core.arrays import Matrix, Points, Seed
from unsupervised.datasets.real import FILES, load_photo

MOST_NUMBERS = 10**8  # 800 MB of patches


def load_grey_photo(name: str | Path = "camera") -> Matrix:
    """Return "camera", "grass" (both 512 by 512) or the photograph at a path, from 0 (black) to 255 (white)."""
    return load_photo(FILES / f"{name}.png" if name in ("camera", "grass") else name).mean(axis=2)


def cut_patches(image: ArrayLike, size: int = 8, n: int | None = None, random_state: Seed = 0) -> Points:
    """Return square patches of a grey image, each flattened to a row: (n, size * size).

    They come from n different places chosen at random, or by default from every place, in reading order.
    """
    if np.ndim(image) != 2:
        raise ValueError(
            f"image must be grey, with shape (height, width), but its shape is {np.shape(image)}. "
            "For a colour photograph, pass image.mean(axis=2)."
        )
    image, size = check.check_points(image, "image"), check.check_count(size, "size")
    if size > min(image.shape):
        raise ValueError(f"size={size} does not fit in an image of shape {image.shape}. Use a smaller size.")
    windows = sliding_window_view(image, (size, size))  # (down, across, size, size), and no copy yet
    places = windows.shape[0] * windows.shape[1]
    count = places if n is None else check.check_count(n, "n")
    if count > (most := min(places, MOST_NUMBERS // size**2)):
        raise ValueError(
            f"Cannot cut {count:,} patches of size {size} from this image. Use n={most} or fewer."
        )
    chosen = (
        np.arange(places) if n is None else check.check_seed(random_state).choice(places, n, replace=False)
    )
    return windows[np.divmod(chosen, windows.shape[1])].reshape(count, -1)


def join_patches(patches: ArrayLike, shape: tuple[int, int]) -> Matrix:
    """Undo `cut_patches(image, size)`: each pixel becomes the mean of all the patches that cover it."""
    patches = check.check_points(patches, "patches")
    size = round(patches.shape[1] ** 0.5)
    down, across = shape[0] - size + 1, shape[1] - size + 1
    if min(down, across) < 1 or patches.shape != (down * across, size * size):
        raise ValueError(
            f"patches has shape {patches.shape}, which is not one square patch for every place in an image "
            f"of shape {shape}. Cut them with cut_patches(image, size), leaving out n."
        )
    total, covers = np.zeros(shape), np.zeros(shape)
    for pixel, (i, j) in enumerate(np.ndindex(size, size)):
        total[i : i + down, j : j + across] += patches[:, pixel].reshape(down, across)
        covers[i : i + down, j : j + across] += 1
    return total / covers
