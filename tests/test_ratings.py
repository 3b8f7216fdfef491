import numpy as np
import pytest

from unsupervised.datasets import make_ratings, read_ratings


def test_generated_ratings_follow_the_genre_model():
    films = make_ratings(noise=0)
    known = ~np.isnan(films.X)
    assert len(set(films.titles)) == films.X.shape[1] == 50 and known.mean() == pytest.approx(0.4, abs=0.01)
    assert (films.X[known] == films.full[known]).all() and set(films.full.flat) == {1, 2, 3, 4, 5}
    assert films.mixes.sum(axis=1) == pytest.approx(1) and (films.mixes > 0).sum(axis=1).max() == 2
    mix = films.mixes[films.titles.index("The Forger's Valentine")]
    assert {g: m for g, m in zip(films.genres, mix, strict=True) if m} == {"crime": 0.6, "romance": 0.4}
    rest = films.full - films.tastes @ films.mixes.T
    assert (
        rest - rest.mean(axis=0) - rest.mean(axis=1, keepdims=True) + rest.mean()
    ).std() < 0.33  # rounding
    assert not np.array_equal(films.full, make_ratings(noise=0, random_state=1).full)


@pytest.mark.parametrize("options", [{"observed": 40}, {"noise": -1}, {"n_viewers": 0}])
def test_impossible_settings_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        make_ratings(**options)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "stars.csv").write_bytes(text.encode(encoding))
        return read_ratings(str(tmp_path / "stars.csv"))

    return read


@pytest.mark.parametrize(
    "text",
    [
        '7,"Été, again",4.5\n007,b,0\n7,b,-1',
        '\ufeffuser,item,rating,time\r\n7, "Été, again", 4.5,99\r\n\r\n007,b,0,99\r\n7,b,-1,99\r\n,,,\r\n',
        "who;what;stars\n7;Été, again;4,5\n007;b;0\n7;b;-1,0\n",
        'Rating,movieId,User ID\n4.5,"Été, again",7\n0,b,007\n-1,b,7',
        ',user_id,film,time,stars\n0,7,"Été, again",99,4.5\n1,007,b,99,0\n2,7,b,99,-1',
        'user,item,rating\n7,"E\u0301te\u0301,\xa0again",4.5,\n007,b,0,\n7,b,-1,',
        '7,"Été,\nagain",4.5\n007,b,0\n7,b,-1',
        "who;what;stars\n7;Été, again;4.5\n007;b;0\n7;b;-1\n",
        "\n7\tÉté, again\t4.5\n007\tb\t0\n7\tb\t-1\n",
    ],
)
def test_common_layouts_give_the_same_table(read, text):
    X, users, items = read(text)
    assert (users, items) == (["7", "007"], ["Été, again", "b"])
    assert np.array_equal(X, [[4.5, -1], [np.nan, 0]], equal_nan=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "user,item,rating\na,x,1\n\nb,x,2\na,x,1",
            "Lines 2 and 5 of stars.csv both give the rating of 'x' by 'a'",
        ),
        ("a,x,1\nb,x,five", "Line 2 of stars.csv has the rating 'five'"),
        ("a,x,five\nb,x,1", "Line 1 .* 'five'"),  # no header, since x is a real item
        ("a,x,1\nb,x,nan", "Line 2 .* not a number"),
        ("a,x,1\nb,x,", "Line 2 .* not a number"),
        ("a;x;1,234", "like 4 or 3.5"),
        ("a,x,3,5\nb,x,4", "Line 1 .* 4 fields"),
        ("user,item,rating\na,Summer, 1993,4", "Line 2 .* quotation marks"),
        ("user,Tubas,Orbit,Choir\na,1,2,3\nb,4,5,1", "one rating, not a whole row"),
        ("userId,10,20,30\n1,1,2,3\n2,4,5,1", "one rating, not a whole row"),
        ("film,who,stars\nx,a,1", "which columns"),
        ('a,x,1,fine\nb,x,2,"so so\nc,x,3,good', "Line 2 .* left open"),
        ("My ratings,,\nuser,item,rating\na,x,1", "Line 1 .* title"),
        ("a,x,1\nb,2", "Line 2 .* lacks"),
        ("a,x,1\n,x,2", "Line 2 .* lacks"),
        ("", "no ratings"),
        ("user,item,rating\n", "no ratings"),
        pytest.param('a,x,1\nb,"y,2\n' + "c,z,3\n" * 30_000, "quotation mark", id="open quote"),
        pytest.param("".join(f"{i},{i},1\n" for i in range(8000)), "8,000 users .* at most", id="too large"),
    ],
)
def test_a_bad_file_is_explained(read, text, words):
    with pytest.raises(ValueError, match=words):
        read(text)


def test_another_encoding_is_explained(read):
    with pytest.raises(ValueError, match="not UTF-8"):
        read("a,Été,1", "latin-1")
