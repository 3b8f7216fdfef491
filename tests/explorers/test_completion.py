import numpy as np
import pandas as pd
import pytest

from tests.explorers.driving import assert_every_control_works, look
from unsupervised import datasets
from unsupervised.explorers import RankAndShare, RateFilms, RepairPhoto

X = datasets.make_ratings(30).X


def test_a_wide_table_shows_its_most_rated_columns_on_its_own_scale():
    rare = np.where(np.arange(30)[:, None] == 0, np.full((30, 9), 5), np.nan)
    explorer = RateFilms(pd.DataFrame(20 * np.c_[rare, X]).add_prefix("$item "))
    assert explorer.shown.tolist() == list(range(9, 59)) and "$item" in look(explorer)[1]
    explorer.move(0, [1, 0])
    assert explorer.ratings[9] == 100


def test_small_inputs_work():
    assert_every_control_works(RankAndShare(X[:, :3]))
    assert_every_control_works(RepairPhoto(datasets.load_photo()[::30, ::30]))
    assert "seen them all" in look(RateFilms([[1, 2], [2, 5]], "ab", 1, {"a": 1, "b": 2}))[1]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: RateFilms(X, ["one"]), "1 titles for 50 columns"),
        (lambda: RateFilms(X, rated={"Nothing": 5}), "No film is called 'Nothing'"),
        (lambda: RankAndShare(np.ones((9, 9))), "ratings that differ"),
        (lambda: RankAndShare(np.eye(300)), "90,000 known cells"),
        (lambda: RepairPhoto(np.zeros((5, 50, 3), np.uint8)), "10 pixels"),
    ],
)
def test_bad_input_is_explained(make, words):
    with pytest.raises(ValueError, match=words):
        make()
