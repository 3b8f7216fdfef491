"""The numbers and observations in the prose of lesson 11. nbval checks the printed ones."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import kurtosis

from tests.explorers.driving import look, press
from tests.lessons.lesson import LessonChecks
from unsupervised import FastICA, standardize


class TestLesson(LessonChecks):
    name = "11_cocktail_party"

    def test_the_cases_worked_by_hand(self, lesson):
        assert np.linalg.solve([[2, 1], [1, 1]], [5, 2]) == pytest.approx([3, -1])
        coins = np.array(list(product([-1, 1], repeat=2)))
        assert [kurtosis(coins @ w) for w in ([1, 0], [1, 1])] == pytest.approx([-2, -1])
        assert kurtosis(coins @ [0.6, 0.8]) == pytest.approx(-2 * (0.6**4 + 0.8**4))
        assert lesson.cost_at(coins, 0) > lesson.cost_at(coins, 45)
        assert (kurtosis(lesson.S) < 20**4 / len(lesson.S)).sum() == 2 and lesson.says("two of our three")
        assert np.max(lesson.lags) / lesson.rate == 0.002 and lesson.says("2 milliseconds")

    def test_turning_changes_only_the_kurtosis(self, lesson):
        explorer, totals = lesson.explorers["UnmixingAngle"], []
        for explorer.angle.value in range(90):
            assert "variances 1.00 and 1.00, correlation 0.00" in explorer.caption
            totals.append(float(explorer.caption.split()[-3]))
        assert np.argmax(totals) == pytest.approx(41, abs=1) and lesson.says("Near 41°")
        assert max(totals) / min(totals) == pytest.approx(2, abs=0.25)
        press(explorer, "Reset")

    def test_three_rounds_from_20_and_the_hilltop_is_slowest(self, lesson):
        explorer, rounds = lesson.explorers["FastICAPlayer"], []
        bottom = explorer.path[-1]
        for explorer.start.value in range(90):
            assert explorer.path[-1] == pytest.approx(bottom, abs=0.01)
            rounds.append((np.abs(explorer.path - bottom) > 0.1).sum())
        assert rounds[20] == 3 and lesson.says("From 20° it takes three rounds")
        assert rounds[86] == max(rounds) and np.argmax(explorer.costs) == 86 and lesson.says("near 86°")
        assert np.argmin(explorer.costs) == round(bottom)
        assert lesson.says(f"valley, at {bottom:.1f}°") and lesson.says(f"the {lesson.best:.1f}° above")
        explorer.start.value = 86
        turns = np.diff(explorer.path[:4])
        assert turns[1:] / turns[:-1] == pytest.approx(2, abs=0.2) and lesson.says("about twice the last")
        press(explorer, "Reset")
        assert "Start at 0°" in look(explorer)[1]

    def test_the_voices_come_apart_unless_the_model_is_false(self, lesson):
        assert min(lesson.scores["our ten lines"]) > 0.999 and max(lesson.scores["PCA"]) < 0.85
        assert min(lesson.scores["FastICA"]) > 0.999 and lesson.says("above 0.999")
        assert sorted(score > 0.99 for score in lesson.scores["two microphones"]) == [False, False, True]
        assert max(lesson.scores["with delays"]) < 0.8
        assert np.abs(lesson.Y.T @ lesson.peers[0]["Y"] / len(lesson.Y)).max(axis=1).min() > 0.999

    def test_a_valley_a_plain_and_a_hill(self, lesson):
        white = map(standardize, lesson.kinds.values())
        spiky, gaussian, flat = (lesson.cost_at(Z, 0) - lesson.cost_at(Z, 45) for Z in white)
        assert spiky < -0.03 and abs(gaussian) < 0.002 and flat > 0.03

    def test_the_step_climbs_to_the_hilltop_of_flat_sources(self, lesson):
        turn = np.array([[np.cos(0.5), np.sin(0.5)], [-np.sin(0.5), np.cos(0.5)]])
        W = lesson.fast_ica(standardize(lesson.kinds["flat (uniform)"]) @ turn.T)
        assert np.abs(W @ turn).max(axis=1).min() > 0.999

    def test_shuffling_the_instants_changes_nothing(self, lesson):
        shuffled = FastICA(3, random_state=0).fit(np.random.default_rng(0).permutation(lesson.X))
        assert shuffled.components_ == pytest.approx(lesson.model.components_, abs=1e-3)
