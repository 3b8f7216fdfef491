"""The numbers and observations in the prose of lesson 06. nbval checks the printed ones."""

import numpy as np
import pytest
from scipy import ndimage, stats

from tests.explorers.driving import look, press
from tests.lessons.lesson import LessonChecks
from unsupervised import Gaussian, GaussianMixture, KMeans


def score(explorer):
    return float(look(explorer)[1].partition("Log-likelihood ")[2].split()[0].rstrip(",:").replace(",", ""))


def climb(explorer, slider):
    """Try every setting of a slider, as a patient learner would, and leave it at the best."""
    scores = []
    for index in range(len(slider.options)):
        slider.index = index
        scores.append(score(explorer))
    slider.index = int(np.median(np.flatnonzero(scores == np.max(scores))))  # the caption is rounded
    return slider.value


class TestLesson(LessonChecks):
    name = "06_maximum_likelihood"

    def test_what_is_said_of_the_waits(self, lesson):
        waits = lesson.waits
        centers = KMeans(2, random_state=0).fit(waits[:, None]).cluster_centers_
        assert sorted(centers.ravel().round()) == [55, 80]
        assert np.mean(waits[1:][waits[:-1] < 68] > 68) > 0.9 and lesson.says("usually followed by long")
        assert round(np.log10(lesson.densities).sum()) == -476 and lesson.says("10^{-476}")
        assert round(272 * np.log(60)) == 1114 and round(np.mean(waits <= 60), 1) == 0.3
        assert waits.min() > 40 and lesson.says("be back in 40 minutes")
        assert lesson.bell(0, 0, 0.1**2) == pytest.approx(4, abs=0.02)

    def test_the_table_follows_from_the_likelihood_as_stated(self, lesson):
        x, rows = lesson.five, [(4, 1, -14.59), (4, 2, -10.56), (4, 4, -12.15), (6, 2, -13.06)]
        for mean, sigma, written in rows:
            stated = (2 * np.pi * sigma**2) ** -2.5 * np.exp(-((x - mean) ** 2).sum() / (2 * sigma**2))
            assert stated == pytest.approx(stats.norm.pdf(x, mean, sigma).prod())
            assert round(np.log(stated), 2) == written and lesson.says(f"−{-written}")
        assert Gaussian().fit(x[:, None]).covariance_ == pytest.approx(20 / 5)

    def test_without_the_price_of_width_the_widest_bell_wins(self, lesson):
        variances = np.array([1, 4, 16, 1e6])
        scores = np.log(lesson.bell(lesson.five[:, None], 4, variances)).sum(axis=0)
        assert scores.argmax() == 1 and (scores + 2.5 * np.log(variances)).argmax() == 3

    def test_the_best_sigma_shrinks_once_the_mean_is_right_and_halving_it_costs_most(self, lesson):
        explorer = lesson.explorers["GaussianByHand"]
        stretched = climb(explorer, explorer.sigma)
        assert climb(explorer, explorer.mean) == pytest.approx(lesson.bills.mean())
        assert climb(explorer, explorer.sigma) == pytest.approx(lesson.bills.std())
        assert "at the top" in look(explorer)[1] and stretched > 1.5 * explorer.sigma.value
        top, best, losses = score(explorer), explorer.sigma.value, []
        for factor in (0.5, 2):
            explorer.move(0, [explorer.mean.value, factor * best])
            losses.append(round(top - float(explorer.draw().split()[1].rstrip(","))))
        assert losses == [16, 6] and lesson.says("costs about 16, and doubling it only about 6")
        press(explorer, "Reset")

    def test_mahalanobis_distances(self, lesson):
        assert stats.chi2(2).cdf([1, 4]).round(2).tolist() == [0.39, 0.86]
        logs = lesson.log_gaussian(np.array([[0, 0], [1, 1], [1, -1]]), np.zeros(2), [[5, 4], [4, 5]])
        assert 2 * (logs[0] - logs[1:]) == pytest.approx([2 / 9, 2])
        metres = lesson.gentoo * [1e-3, 1]
        assert Gaussian().fit(metres).score_samples(metres) == pytest.approx(lesson.ours + np.log(1000))

    def test_the_covariance_is_found_one_slider_at_a_time(self, lesson):
        explorer = lesson.explorers["ShapeCovariance"]
        spreads = [climb(explorer, explorer.across), climb(explorer, explorer.up)]
        upright = score(explorer)
        assert np.round(spreads, 1).tolist() == [6.5, 3.1] and climb(explorer, explorer.correlation) == 0.65
        assert round(score(explorer) - upright) == 35 and "at the top" in look(explorer)[1]
        explorer.correlation.value = 0.95
        assert score(explorer) < upright - 100 and lesson.says("0.65 gains about 35")
        press(explorer, "Reset")

    def test_the_surface_has_two_pairs_of_peaks_of_different_heights(self, lesson):
        heights = lesson.surface(np.mgrid[-8:8:81j, -8:8:81j].reshape(2, -1).T).reshape(81, 81)
        peaks = np.sort(heights[heights == ndimage.maximum_filter(heights, 5)])
        assert len(peaks) == 4 and peaks[::2] == pytest.approx(peaks[1::2]) and peaks[1] < peaks[2] - 20

    def test_a_spike_climbs_without_limit_and_faster_on_a_repeated_value(self, lesson):
        explorer = lesson.explorers["ShrinkComponent"]
        explorer.sigma.index = len(explorer.sigma.options) - 1
        assert np.diff(explorer.scores)[6:] == pytest.approx(np.log(10), abs=1e-3)
        assert explorer.powers[np.argmax(explorer.scores > explorer.sound)] == -28 and lesson.says("10^{-28}")
        explorer.sigma.label = "1e-05"
        assert "below" in look(explorer)[1]
        explorer.move(0, [78.2, 0])
        assert "(15 points)" in explorer.draw() and "above" in explorer.draw()
        assert explorer.scores[-1] > explorer.curve.get_ylim()[1] and lesson.says("off the top")
        assert np.diff(explorer.scores)[-1] == pytest.approx(15 * np.log(10), abs=0.1)
        press(explorer, "Reset")

    def test_blind_climbing_reaches_the_peak_that_em_finds_and_scipy_agrees(self, lesson):
        best = GaussianMixture(2, random_state=0).fit(lesson.waits[:, None]).log_likelihood_
        assert lesson.top == pytest.approx(best, abs=0.05)
        assert round(lesson.top - lesson.one_score) == 61 and lesson.says("gains 61")
        assert lesson.peers[0]["score"] == pytest.approx(lesson.one_score)
