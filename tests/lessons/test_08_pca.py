"""The numbers and observations in the prose of lesson 08. nbval checks the printed ones."""

import numpy as np
import pytest

from tests.explorers.driving import look, press
from tests.lessons.lesson import LessonChecks
from unsupervised import PCA, Gaussian, adjusted_rand_score, explorers
from unsupervised.exercises.pca import kept_and_lost


class TestLesson(LessonChecks):
    name = "08_pca"

    def test_the_ten_zeros_share_one_centre(self, lesson):
        assert len(set(lesson.kmeans.labels_[lesson.zeros][:10])) == 1 and lesson.says("the same zero")

    def test_the_four_points(self, lesson):
        directions = np.array([[2**0.5, 0], [1, 1], [1, -1]]) / 2**0.5
        table = [kept_and_lost(lesson.four, u) for u in directions]
        assert np.allclose(table, [[10, 10], [16, 4], [4, 16]])
        assert (lesson.four.T @ lesson.four).tolist() == [[10, 6], [6, 10]]

    def test_the_best_and_worst_lines_and_the_regression_line(self, lesson):
        explorer = lesson.explorers["TurnProjection"]
        for angle, share, verdict in [(73, "(88.8%)", "keeps more"), (163, "(11.2%)", "keeps less")]:
            explorer.angle.value = angle
            assert share in look(explorer)[1] and verdict in look(explorer)[1] and lesson.says(f"{angle}°")
        assert round(np.degrees(np.arctan(np.polyfit(*explorer.X.T, 1)[0]))) == 50 and lesson.says("50°")
        assert (np.abs(explorer.X - explorer.mean) < explorer.ax.viewLim.size / 2).all()
        press(explorer, "Reset")

    def test_two_axes_keep_87_per_cent_of_the_arrests(self, lesson):
        assert round(PCA(2).fit(lesson.Z).explained_variance_ratio_.sum(), 2) == 0.87 and lesson.says("87%")

    def test_what_the_rebuilt_digits_show(self, lesson):
        explorer = lesson.explorers["RebuildDigits"]
        for q, words in {13: "80.3%", 21: "90.3%", 60: "That keeps", 61: "exactly"}.items():
            explorer.q.value = q
            assert words in look(explorer)[1]
        press(explorer, "Reset")
        assert (np.ptp(lesson.X, axis=0) == 0).sum() == 3 and lesson.says("three pixels are blank")
        weights = explorer.model.components_.reshape(-1, 8, 8) ** 2
        at_the_sides = weights[:, :, [0, 7]].sum(axis=(1, 2))
        assert at_the_sides[:5].max() < 0.01 and at_the_sides[48:].mean() > 0.8
        assert (lesson.real > lesson.shuffled).sum() == 9 and lesson.says("nine components")

    def test_whitened_length_is_mahalanobis_distance(self, lesson):
        gaussian = Gaussian().fit(lesson.pair)
        squares = 2 * (gaussian.score_samples([gaussian.mean_]) - gaussian.score_samples(lesson.pair))
        assert (lesson.views["whitened"][0] ** 2).sum(axis=1) == pytest.approx(squares * 49 / 50)

    def test_ten_components_cluster_well_and_whitening_them_all_does_not(self, lesson):
        pixels = adjusted_rand_score(lesson.digits.labels, lesson.kmeans.labels_)
        assert lesson.agreement[10, False] > pixels - 0.04
        assert max(lesson.agreement[2, False], lesson.agreement[61, True]) < pixels - 0.2

    def test_the_stripes_differ_along_the_second_axis_alone(self, lesson):
        points, truth = lesson.shapes["stripes"]
        first, second = (abs(np.corrcoef(scores, truth)[0, 1]) for scores in PCA().fit_transform(points).T)
        assert first < 0.1 and second > 0.95

    def test_15_components_wash_out_more_than_5_or_40_and_scikit_learn_agrees(self, lesson):
        def error(q):
            model = PCA(q).fit(lesson.noisy)
            return ((model.inverse_transform(model.transform(lesson.noisy)) - lesson.X) ** 2).mean()

        assert error(15) < 16 / 2 < min(error(5), error(40)) and lesson.says("more than half")
        assert np.allclose(lesson.peers[0]["cleaned"], lesson.cleaned)


def test_the_explorers_take_other_data_or_say_why_not():
    rng = np.random.default_rng(0)
    assert "exactly" in look(explorers.RebuildDigits(rng.random((3, 16))))[1]
    assert look(explorers.TurnProjection(np.c_[np.arange(5), np.arange(5)] + 1e9))
    with pytest.raises(ValueError, match="square picture"):
        explorers.RebuildDigits(rng.random((20, 10)))
