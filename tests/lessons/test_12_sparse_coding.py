"""The numbers and observations in the prose of lesson 12. nbval checks the printed ones."""

from math import comb

import numpy as np
import pytest

from tests.explorers.driving import press
from tests.lessons.lesson import LessonChecks
from unsupervised import explorers
from unsupervised.factor.sparse_coding import lasso


def smoothness(atoms):
    """The typical correlation between neighbouring pixels of an atom: near 1 for an edge, and 0 for noise."""
    a = atoms.reshape(-1, 8, 8)
    return (
        np.median((a[:, 1:] * a[:, :-1]).sum(axis=(1, 2)) + (a[..., 1:] * a[..., :-1]).sum(axis=(1, 2)))
        * 4
        / 7
    )


class TestLesson(LessonChecks):
    name = "12_sparse_coding"

    def test_the_cases_worked_by_hand(self, lesson):
        atoms = np.array([[1, 0], [0, 1], [0.6, 0.8]])
        assert atoms @ ([4, 3] - 4.8 * atoms[2]) == pytest.approx([1.12, -0.84, 0])
        assert [1.75, 0, 3.75] @ atoms == pytest.approx([4, 3])
        assert 4e9 < comb(64, 8) < 5e9 and lesson.says("over four billion")
        assert np.abs(lesson.trap @ lesson.trap.T - np.eye(3)).max() == pytest.approx(2 / 3)
        assert not lasso(40 * lesson.atoms[:1], lesson.atoms, 50).any()

    def test_ripples_are_slow_to_build_an_edge_and_never_share_work(self, lesson):
        explorer = lesson.explorers["PatchBuilder"]
        assert lesson.cosines @ lesson.cosines.T == pytest.approx(np.eye(64))
        needed = (explorer.errors[:, 0] >= 5).sum()
        assert needed <= 16 and lesson.says(f"first patch takes {needed} ripples"), needed
        for explorer.used.value in range(1, 17):
            assert explorer.caption.endswith("coefficient 224.3.")
        press(explorer, "Reset")
        learned = explorers.PatchBuilder(lesson.busy, lesson.atoms)
        assert learned.errors[3].mean() < explorer.errors[3].mean()
        assert lesson.says(f"Three atoms leave {learned.errors[3, 0]:.0f}%") and learned.errors[16, 0] > 5
        assert lesson.says(f"three ripples left {explorer.errors[3, 0]:.0f}%")
        first = learned.codes[1, 0].nonzero()
        assert abs(learned.codes[2, 0][first] - learned.codes[1, 0][first]) > 1

    def test_edges_appear_from_patches_and_not_from_shuffled_pixels(self, lesson):
        explorer = lesson.explorers["DictionaryPlayer"]
        real = explorer.steps
        explorer.data.value = "shuffled pixels"
        assert abs(smoothness(real[0].atoms)) < 0.1 and smoothness(real[5].atoms) > 0.6
        assert abs(smoothness(explorer.steps[-1].atoms)) < 0.1
        shuffled, plain = (steps[-1].cost / steps[0].cost for steps in (explorer.steps, real))
        assert [shuffled, plain] == pytest.approx([0.55, 0.29], abs=0.01)
        assert lesson.says("about 55% of the start's, against 29%")
        press(explorer, "Reset")
        press(explorer, "New seed")
        assert np.abs(explorer.steps[-1].atoms @ real[-1].atoms.T).max(axis=1).min() < 0.9
        press(explorer, "Reset")

    def test_learned_atoms_win_when_few_are_allowed(self, lesson):
        pca, cosines, learned = map(np.array, lesson.errors.values())
        assert [learned[2], learned[2] / pca[2]] == pytest.approx([0.25, 0.5], abs=0.03)
        assert (learned[:5] < cosines[:5]).all() and cosines[7] < learned[7]
        assert lesson.error_left(lesson.peers[0]["rebuilt"]) == pytest.approx(learned[2], abs=0.05)

    def test_the_best_allowance_is_just_above_the_noise(self, lesson):
        results = lesson.explorers["PatchDenoiser"].results
        assert min(results, key=lambda t: results[t][1]) == 1.1 and lesson.says("best allowance is 1.1")
        assert results[1.1][1] < 19.9 / 2 and results[1.1][2] < 3 and results[3.0][2] < 0.5
        assert lesson.rms(lesson.restored) < 0.8 * lesson.rms(lesson.blurred)
