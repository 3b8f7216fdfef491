from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from tests.explorers.driving import drag, look, press
from unsupervised import datasets, explorers

X = datasets.make_grid(2, 2, size=10).X
PLANAR = [
    explorers.OneCenter,
    explorers.LloydPlayer,
    explorers.BeatLloyd,
    explorers.DragOutlier,
    explorers.SeedingPlayer,
    explorers.SwapPlayer,
]
OWN_DATA = {
    "named": pd.DataFrame(X, columns=["price in $ or $$", r"$\bad <b>"]),
    "timestamps": X + 1.76e9,
    "tiny": X * 1e-30,
    "on a line": [[0, 1], [1, 1], [5, 1], [5, 1]],
}


@pytest.mark.parametrize("kind", PLANAR)
@pytest.mark.parametrize("data", OWN_DATA)
def test_an_explorer_takes_a_learners_own_data(kind, data):
    explorer = kind(OWN_DATA[data])
    if hasattr(explorer, "player"):
        explorer.player.go(10**6)
    assert look(explorer) and explorer.still(1).width == 840


@pytest.mark.parametrize("kind", PLANAR)
@pytest.mark.parametrize(("data", "words"), [(np.eye(3), "Pick two"), (np.ones((20_001, 2)), "sample")])
def test_data_that_cannot_be_shown_stops_the_cell(kind, data, words):
    with pytest.raises(ValueError, match=words):
        kind(data)


def test_a_photograph_with_few_colours_is_repainted_exactly():
    flag = np.repeat(np.eye(3, dtype=np.uint8)[None] * 255, 4, axis=0)
    assert explorers.PhotoPalette(flag).caption.endswith("new colour is 0.")
    with pytest.raises(ValueError, match="load_photo"):
        explorers.PhotoPalette(flag / 255)


def test_a_dragged_centre_lands_under_the_pointer():
    explorer = explorers.LloydPlayer(X)
    explorer.player.go(1)
    before = np.array(explorer.picture.frame["handles"])
    drag(explorer, 1, [0.01, 0.02])
    assert np.allclose(explorer.picture.frame["handles"] - before, [[0, 0], [0.01, 0.02], [0, 0]])
    assert explorer.player.frame == 0


def test_an_error_in_a_callback_is_shown_until_the_next_good_frame(monkeypatch):
    explorer = explorers.LloydPlayer(X)
    with monkeypatch.context() as patch:
        patch.setattr(explorer, "draw", lambda: 1 / 0)
        press(explorer, "Step")
    explorer.picture._handle_custom_msg({"density": 2}, [])
    assert explorer.picture.frame["failed"] and "ZeroDivisionError" in explorer.picture.frame["caption"]
    press(explorer, "Reset")
    assert look(explorer)[1].startswith("Start")


def test_a_sharp_frame_is_the_same_picture_with_more_pixels():
    explorer = explorers.LloydPlayer(X)
    quick = Image.open(BytesIO(look(explorer)[0]))
    explorer.picture._handle_custom_msg({"density": 2}, [])
    sharp = Image.open(BytesIO(look(explorer)[0]))
    assert (sharp.format, sharp.width) == ("PNG", 2 * quick.width)
    assert np.abs(np.asarray(sharp.reduce(2), float) - quick).mean() < 4


def test_frames_leave_nothing_behind():
    visited, fresh = explorers.LloydPlayer(X), explorers.LloydPlayer(X)
    for k in (7, 2, 3):
        visited.k.value = k
        press(visited, "Step")
    press(visited, "Rewind")
    assert look(visited) == look(fresh)


def test_play_runs_to_the_end_and_stops():
    explorer = explorers.SeedingPlayer(X, n_clusters=4)
    explorer.player.play.value = True
    seen = []
    for _ in range(4):
        seen.append((explorer.player.frame, explorer.picture.frame["playing"]))
        explorer.picture._handle_custom_msg({"tick": True}, [])
    assert seen == [(1, True), (2, True), (3, False), (3, False)]
