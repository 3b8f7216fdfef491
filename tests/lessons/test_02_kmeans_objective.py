"""The numbers and observations in the prose of lesson 02. nbval checks the printed ones."""

import numpy as np
import pytest

from tests.explorers.driving import look, press
from tests.lessons.lesson import LessonChecks
from tests.oracles import table
from unsupervised import KMeans


class TestLesson(LessonChecks):
    name = "02_kmeans_objective"

    def test_the_cases_worked_by_hand(self, lesson):
        assert len(str((3**342 - 3 * 2**342 + 3) // 6)) == 163 and lesson.says("163 digits")
        steps = KMeans(2, init=[[0], [2]]).trace(lesson.five)
        pairs = [(0, 0), (1, 0), (1, 1), (2, 1)]
        assert [((lesson.five - steps[c].centers[steps[z].labels]) ** 2).sum() for c, z in pairs] == [
            200,
            56,
            24,
            10,
        ]
        assert [round(lesson.scatter(lesson.five[:j]), 1) for j in range(1, 6)] == [0, 2, 34.7, 68, 107.2]
        assert [lesson.scatter(lesson.five[i:]) for i in range(1, 5)] == [56, 8, 2, 0]
        assert [lesson.places[values.argmin()] for values in lesson.objectives.values()] == pytest.approx(
            [6, 2, 12]
        )
        assert [abs(lesson.x - center).sum() for center in (2, 6)] == [26, 36] and lesson.says("26 to 36")

    def test_most_starts_end_near_14083_and_some_above_14500(self, lesson):
        explorer, ends = lesson.explorers["LloydPlayer"], []
        for _ in range(12):
            ends.append(explorer.costs[-1])
            assert (np.diff(explorer.costs) <= 1e-9).all()
            press(explorer, "New seed")
        assert np.median(ends) == pytest.approx(14_083, abs=1) and max(ends) > 14_500
        assert lesson.says("near 14,083")
        press(explorer, "Reset")

    def test_one_long_jump_beats_lloyd_and_no_nudge_does(self, lesson):
        explorer = lesson.explorers["BeatLloyd"]
        X, start = explorer.X, explorer.centers.copy()
        pair = np.flatnonzero((start > 11).all(axis=1))
        assert len(pair) == 2 and lesson.says("share the top right group")
        for nudge in np.random.default_rng(0).normal(0, 0.2, (200, 9, 2)):
            assert table(X, start + nudge).min(axis=1).sum() > 0.99 * explorer.lloyd
        explorer.move(pair[0], [0, 0])
        assert "You have beaten" in explorer.draw() and explorer.best < explorer.lloyd / 2
        press(explorer, "Reset")

    def test_mass_swamps_the_other_columns(self, lesson):
        variances = lesson.penguins.X.var(axis=0)
        assert variances[[3, 0]] ** 0.5 == pytest.approx([800, 5], rel=0.1)
        assert variances[3] / variances.sum() > 0.999 and lesson.says("99.9%")
        mass = [lesson.penguins.X[lesson.raw == k, 3] for k in range(3)]
        assert mass[0].max() <= mass[1].min() and mass[1].max() <= mass[2].min()

    def test_the_objectives_give_in_to_the_stray_in_the_stated_order(self, lesson):
        explorer, verdicts = lesson.explorers["DragOutlier"], []
        for place in np.linspace(explorer.home, explorer.drag_axes[0].viewLim.max, 12):
            explorer.move(0, place)
            verdicts.append(explorer.draw().rpartition(". ")[2])
        assert list(dict.fromkeys(verdicts)) == [
            "No objective gives it a cluster to itself.",
            "It has a cluster to itself under: k-center.",
            "It has a cluster to itself under: k-means, k-center.",
        ]
        press(explorer, "Reset")

    def test_the_palette_has_no_blue_or_green_and_scikit_learn_agrees(self, lesson):
        explorer = lesson.explorers["PhotoPalette"]
        explorer.k.value = 16
        assert "4 bits" in look(explorer)[1]
        press(explorer, "Reset")
        assert (lesson.model.cluster_centers_.argmax(axis=1) == 0).all()
        assert lesson.peers[0]["model"].inertia_ == pytest.approx(lesson.model.inertia_, rel=0.01)
