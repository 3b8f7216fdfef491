import pytest

from tests.lessons.lesson import LessonChecks


class TestLesson(LessonChecks):
    name = "00_start_here"

    def test_the_mean_is_lowest_and_no_penguin_is_there(self, lesson):
        explorer, mean = lesson.explorers["OneCenter"], lesson.some.mean(axis=0)
        explorer.move(0, mean)
        assert "you have found it" in explorer.draw()
        assert explorer.lowest == pytest.approx(len(lesson.some) * lesson.some.var(axis=0).sum())
        assert abs(lesson.some - mean).sum(axis=1).min() > 1
