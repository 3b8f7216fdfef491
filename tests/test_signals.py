"""Sounds and patches: loading, cutting, playing and drawing them."""

import re
import wave
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure

from unsupervised import datasets, explorers, plots

IMAGE = np.arange(12).reshape(3, 4)


def test_the_voices_are_white_and_spiky_and_the_photographs_are_grey():
    S, rate = datasets.load_voices()
    assert (S.shape, rate) == ((26_000, 3), 8000)
    assert S.T @ S / len(S) == pytest.approx(np.eye(3), abs=0.03) and ((S**4).mean(axis=0) > 5).all()
    assert [datasets.load_grey_photo(name).shape for name in ("camera", "grass")] == [(512, 512)] * 2


def test_patches_come_in_reading_order_or_from_different_random_places():
    every = datasets.cut_patches(IMAGE, 2)
    assert every[:, 0].tolist() == [0, 1, 2, 4, 5, 6] and every[-1].tolist() == [6, 7, 10, 11]
    drawn = datasets.cut_patches(IMAGE, 2, 6).tolist()
    assert sorted(drawn) == every.tolist() != drawn


def test_joining_averages_the_patches_that_cover_each_pixel():
    assert np.array_equal(datasets.join_patches(datasets.cut_patches(IMAGE, 2), (3, 4)), IMAGE)
    assert datasets.join_patches([[2] * 4, [6] * 4], (2, 3)).tolist() == [[2, 4, 6]] * 2


def test_the_player_holds_each_column_as_a_wav_file_at_full_volume():
    html = plots.player([[5, 1], [5.002, 1], [4.998, 1]], 8000, ["<loud>", "silent"]).data
    heard = []
    for data in re.findall(r'base64,([^"]+)', html):
        with wave.open(BytesIO(b64decode(data))) as file:
            heard.append((file.getframerate(), list(file.readframes(9))))
    assert heard == [(8000, [128, 255, 1]), (8000, [128] * 3)] and "&lt;loud&gt;" in html


def test_atoms_are_drawn_at_full_contrast_with_positive_values_light():
    ax = Figure().subplots()
    plots.atoms(ax, [[0.1, 0, 0, -0.1], [0, 0, 0, 0]], per_line=2)
    grey = ax.images[0].to_rgba(ax.images[0].get_array())[..., 0]
    assert [grey[0, 0], grey[0, 1], grey[1, 1], grey[0, 3]] == pytest.approx([1, 0.5, 0, 0.5], abs=0.01)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: datasets.cut_patches(np.zeros((9, 9, 3))), r"mean\(axis=2\)"),
        (lambda: datasets.cut_patches(IMAGE), "does not fit"),
        (lambda: datasets.cut_patches(IMAGE, 2, 7), "n=6 or fewer"),
        (lambda: datasets.cut_patches(np.zeros((900, 900)), 16), "n=390625 or fewer"),
        (lambda: datasets.join_patches(np.zeros((5, 4)), (3, 4)), "every place"),
        (lambda: plots.player(np.zeros((2, 50)), 8000), r"Pass X\.T"),
        (lambda: plots.player(np.zeros((50, 2)), 8000, ["one"]), "1 names for 2"),
        (lambda: explorers.UnmixingAngle(IMAGE), "2 columns"),
        (lambda: explorers.FastICAPlayer([[0, 0], [1, 2], [2, 4]]), "rank 1"),
        (lambda: explorers.PatchBuilder(IMAGE, np.eye(9)), "row of 4 values"),
        (lambda: explorers.DictionaryPlayer(np.eye(5)), "not a square patch"),
        (lambda: explorers.PatchDenoiser(np.zeros((512, 512))), "at most 90,000"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()
