"""The numbers and observations in the prose of lesson 09. nbval checks the printed ones."""

import re

import numpy as np
import pytest

from tests.explorers.driving import look, press
from tests.lessons.lesson import LessonChecks
from unsupervised import AnomalyDetector
from unsupervised.density.mixture import n_parameters


class TestLesson(LessonChecks):
    name = "09_anomaly_detection"

    def test_the_two_newcomers(self, lesson):
        rows, newcomers = lesson.train[:, lesson.two], np.array([[13, 0.24], [15, 0.09]])
        a, b = np.linalg.norm(newcomers - rows.mean(axis=0), axis=1)
        assert b > 3 * a and lesson.says("more than three times")
        assert rows.mean(axis=0) == pytest.approx([13.4, 0.075], rel=0.02)
        assert rows.std(axis=0) == pytest.approx([2, 0.038], rel=0.05)
        squares = (((newcomers - [13.4, 0.075]) / [2, 0.038]) ** 2).sum(axis=1)
        assert squares == pytest.approx([19, 0.8], rel=0.04)

    def test_the_places_that_fool_each_density(self, lesson):
        explorer = lesson.explorers["DragSuspect"]

        def alarms(place):
            explorer.move(0, np.array(place))
            return [verdict == "ALARM" for verdict in re.findall("ALARM|passes", explorer.draw())]

        assert alarms(explorer.home) == [True, False, False] and lesson.says("already disagree")
        assert alarms([2, 85]) == [False, True, True] and lesson.says("(2, 85)")
        assert alarms([3, 68]) == [False, False, True] and lesson.says("(3, 68)")
        assert not any(alarms([3.5, 71])) and lesson.says("strangest eighth")
        independent, full, mixture = map(int, re.findall(r"(\d+)%", explorer.draw()))
        assert independent == full == 100 and mixture < 100 / 8
        assert explorer.X.mean(axis=0) == pytest.approx([3.5, 71], rel=0.005)
        near = [(np.abs(explorer.X - place) < [0.3, 4]).all(axis=1).sum() for place in ([3.5, 71], [4.4, 80])]
        assert 5 * near[0] < near[1]
        press(explorer, "Reset")

    def test_the_price_of_the_last_two_cancers(self, lesson):
        explorer, seen = lesson.explorers["AlarmThreshold"], []
        for _, place in explorer.threshold.options:
            explorer.threshold.value = place
            false, missed, f1 = re.search(r"(\d+) false, with (\d+).*F1 (.*)\.", look(explorer)[1]).groups()
            seen.append((int(false), int(missed), float(f1)))
        assert max(seen, key=lambda row: row[2]) == (2, 2, 0.8) and lesson.says("peaks at 0.80")
        assert [min(false for false, missed, _ in seen if missed == m) for m in (1, 0)] == [8, 56]
        assert lesson.says("takes 8 false alarms") and lesson.says("56 of the 57")
        press(explorer, "Reset")

    def test_thirty_columns(self, lesson):
        area, caught, false = lesson.results["full covariance"]
        assert area >= 0.95 and (caught, false) == (93, 8) and lesson.says("93 of 100, for 8 false alarms")
        assert lesson.results["mixture"][2] >= 15
        assert [n_parameters(k, 30, kind) for k, kind in [(1, "diag"), (1, "full"), (2, "full")]] == [
            60,
            495,
            991,
        ]
        ours = AnomalyDetector().fit(lesson.train).predict(lesson.test) == -1
        assert (lesson.peers[0]["alarms"] == ours).all()

    def test_new_rows_mend_the_threshold_of_the_mixture(self, lesson):
        assert lesson.results["mixture"][0] > lesson.results["full covariance"][0] - 0.03
        (caught_before, before), (caught, false), (tuned_caught, tuned_false) = lesson.marks
        assert max(false, tuned_false) < before / 2 and lesson.says("more than half of the false alarms")
        assert tuned_caught == caught < caught_before and lesson.says("The two ways agree here")

    def test_trimming_needs_a_threshold_to_match(self, lesson):
        rows = lesson.explorers["TaintedTraining"].rows
        for share, caught in [(0.05, 12), (0.2, 39)]:
            assert (
                AnomalyDetector(trim=0.2, contamination=share).fit_predict(rows)[200:] < 0
            ).sum() == caught
        assert lesson.says("only 12 of the 50") and lesson.says("as well, and it catches 39")

    def test_masking_by_hand_and_the_local_optimum(self, lesson):
        x = np.array([1, 2, 3, 4, 5, 30, 32])
        assert (x.mean(), round(x.std(), 1), round((32 - 11) / x.std(), 1)) == (11, 12.7, 1.7)
        assert (32 - x[:5].mean()) / x[:5].std() > 20
        assert 0 < lesson.best - lesson.trimmed_likelihood(lesson.twelve[lesson.kept]) < 0.2
        assert lesson.says("just short")

    def test_what_tainting_and_trimming_do(self, lesson):
        explorer = lesson.explorers["TaintedTraining"]
        for added, trim, words in [
            (0, 0, "lie 39 of"),
            (0, 0, "and 3 of"),
            (50, 0, "lie 7 of"),
            (50, 10, "lie 25 of"),
            (50, 20, "lie 39 of"),
            (0, 50, "and 60 of"),
        ]:
            explorer.added.value, explorer.trim.value = added, trim
            assert words in look(explorer)[1]
        assert lesson.says("back to 25, and a trim of 20% to 39") and lesson.says(
            "60 ordinary rows in place of 3"
        )
        press(explorer, "Reset")

    def test_a_mixture_takes_a_tight_clump_for_ordinary(self, lesson):
        rng = np.random.default_rng(0)
        X = np.vstack([rng.normal(size=(200, 2)), rng.normal(6, 0.1, (10, 2))])
        assert (AnomalyDetector().fit_predict(X)[200:] == -1).all()
        assert (AnomalyDetector(2, random_state=0).fit_predict(X)[200:] == 1).all()
