"""The numbers and observations in the prose of lesson 07. nbval checks the printed ones."""

import numpy as np
import pytest
from scipy import stats
from sklearn import mixture as sk

from tests.explorers.driving import look, press
from tests.lessons.lesson import LessonChecks
from tests.oracles import table
from unsupervised import GaussianMixture, adjusted_rand_score, datasets
from unsupervised.density.em import Mixture, expectation
from unsupervised.exercises.likelihood import mixture_log_likelihood
from unsupervised.exercises.mixtures import e_step, em_lower_bound, m_step, mixture_bic


class TestLesson(LessonChecks):
    name = "07_gaussian_mixtures_em"

    def test_the_further_mean_can_be_the_likelier(self, lesson):
        densities = stats.norm.pdf(1.9, [0, 4], [0.5, 3])
        assert [round(densities[0], 4), round(densities[1], 3)] == [0.0006, 0.104]
        mixture = Mixture(np.full(2, 0.5), np.array([[0.0], [4]]), np.array([[0.25], [9]]))
        assert round(expectation(np.array([[1.9]]), mixture)[0][0, 1], 3) == 0.994 and lesson.says("0.994")

    @pytest.mark.parametrize(
        ("weights", "covariance", "is_nearest"),
        [([1, 1, 1], np.eye(2), True), ([8, 1, 1], np.eye(2), False), ([1, 1, 1], [[5, 4], [4, 5]], False)],
    )
    def test_the_nearest_mean_wins_when_weights_and_round_variances_are_equal(
        self, weights, covariance, is_nearest
    ):
        X = np.random.default_rng(0).normal(size=(200, 2))
        mixture = Mixture(np.divide(weights, sum(weights)), X[:3], np.array([covariance] * 3, float))
        likeliest = expectation(X, mixture)[0].argmax(axis=1)
        assert np.array_equal(likeliest, table(X, X[:3]).argmin(axis=1)) == is_nearest

    def test_the_round_on_paper_and_the_dozen_lines(self, lesson):
        assert lesson.r[:, 0].round(3).tolist() == [0.982, 0.881, 0.5, 0.018]
        assert lesson.r.sum(axis=0).round(3).tolist() == [2.381, 1.619]
        steps = GaussianMixture(3, means_init=lesson.X[:3], max_iter=8, tol=0).trace(lesson.X)
        for ours, theirs in zip(
            lesson.run_em(lesson.X, *steps[0].mixture, 8), steps[8].mixture, strict=False
        ):
            assert ours == pytest.approx(theirs)

    def test_variances_from_the_old_means_still_raise_the_likelihood(self, lesson):
        x, scores = lesson.faithful.X[:, 1], []
        weights, means, variances = np.full(2, 0.5), np.array([40.0, 60]), np.full(2, 50.0)
        for _ in range(15):
            scores.append(mixture_log_likelihood(x, weights, means, variances))
            r = e_step(x, weights, means, variances)
            variances = (r * (x[:, None] - means) ** 2).sum(axis=0) / r.sum(axis=0)
            weights, means, right = m_step(x, r)
            assert (variances > right).all()
        assert np.diff(scores).min() > 0 and lesson.says("it still rises")

    def test_identical_components_stay_identical(self, lesson):
        means = lesson.run_em(lesson.four, np.full(2, 0.5), np.ones((2, 1)), np.ones((2, 1, 1)), 20)[1]
        assert means.ravel() == pytest.approx([1.75, 1.75])

    def test_the_first_start_finds_the_species_and_the_next_does_not(self, lesson):
        explorer = lesson.explorers["EMPlayer"]
        for end, species_found in [("2,244.2", 3), ("2,285.7", 2)]:
            explorer.player.go(10**6)
            assert end in look(explorer)[1] and "Converged" in look(explorer)[1] and lesson.says(end)
            labels = expectation(lesson.X, explorer.steps[-1].mixture)[0].argmax(axis=1)
            assert len({np.bincount(labels[lesson.species == s]).argmax() for s in range(3)}) == species_found
            press(explorer, "New seed")
        for k, corner in enumerate([[168, 30], [169, 31], [168, 61]]):
            explorer.move(k, corner)
            assert np.diff([step.log_likelihood for step in explorer.steps]).min() > 0
        press(explorer, "Reset")

    def test_the_drawn_bound_is_the_derived_one(self, lesson):
        explorer = lesson.explorers["BoundPlayer"]

        def parameters(mean):
            return explorer.WEIGHTS, np.array([explorer.center, mean]), explorer.sigmas**2

        q = e_step(explorer.x, *parameters(explorer.means[0]))
        derived = [em_lower_bound(explorer.x, q, *parameters(mean)) for mean in explorer.places]
        assert explorer.bound(0, explorer.places) == pytest.approx(derived)
        assert (derived <= explorer.scores).all()

    def test_the_likelihood_outruns_the_bound_and_em_keeps_to_its_hill(self, lesson):
        explorer = lesson.explorers["BoundPlayer"]
        press(explorer, "Step")
        words = look(explorer)[1].split()
        assert 0 < float(words[-6].rstrip(",")) < float(words[-1].rstrip("."))
        assert explorer.means[-1] == pytest.approx(explorer.places[explorer.scores.argmax()], abs=0.3)
        for start in (58, 60, 62):
            explorer.move(0, [start, 0])
            assert round(explorer.means[-1]) == 53 and lesson.says("near 53")
        press(explorer, "Reset")

    def test_one_slanting_ellipse_beats_three_upright_ones(self, lesson):
        diag, tied, full = (
            GaussianMixture(3, covariance_type=kind, random_state=0).fit(lesson.X).log_likelihood_
            for kind in ["diag", "tied", "full"]
        )
        assert diag < tied < full and full - tied < tied - diag

    def test_scikit_learn_has_the_hasty_rule(self, lesson):
        assert len(lesson.steps) - lesson.hasty > 200 and lesson.says("hundreds of rounds")
        peer = sk.GaussianMixture(2, random_state=0).fit(lesson.overlap)
        assert (peer.tol, peer.n_init) == (1e-3, 1) and peer.weights_.min() > 0.3

    def test_small_variance_gives_kmeans_and_large_variance_one_mean(self, lesson):
        explorer = lesson.explorers["VanishingVariance"]
        sigmas, fits = list(explorer.fits), list(explorer.fits.values())
        assert np.array_equal(fits[0][1].argmax(axis=1), explorer.kmeans.labels_)
        assert fits[0][0] == pytest.approx(explorer.kmeans.cluster_centers_, abs=0.005)
        sure = [(shares.max(axis=1) < 0.9).sum() < 10 for _, shares in fits]
        assert lesson.says(f"down to about {sigmas[sure.index(False) - 1]:.2f}")
        assert np.abs(fits[-1][0]).max() < 0.01
        explorer.sigma.index = 0
        assert "are on the k-means centres" in look(explorer)[1]
        press(explorer, "Reset")

    def test_training_likelihood_cannot_choose_and_the_lowest_bic_can(self, lesson):
        (training, held_out, bic), tied = lesson.results["full"], lesson.results["tied"]
        assert np.diff(training).min() > 0 and np.diff(tied[0]).min() > 0
        assert (
            lesson.Ks[np.argmin(bic)] == 3 and lesson.Ks[np.argmin(tied[2])] == 4 and min(tied[2]) < min(bic)
        )
        assert abs(held_out[1] - held_out[2]) < 10 and min(held_out[1:3]) > max(held_out[0], *held_out[3:])
        assert bic[1] == pytest.approx(mixture_bic(training[1], 342, 4, 3))
        assert np.diff(tied[1]).min() > 0 and lesson.says("still rising at 6")
        labels = lesson.fits[lesson.Ks.index(4)].predict(lesson.penguins.X)  # the tied fits come last
        counts = np.array([np.bincount(lesson.species[labels == k], minlength=3) for k in range(4)])
        assert sorted(np.bincount(counts.argmax(axis=1))) == [1, 1, 2] and lesson.says(
            "two components on one"
        )

    def test_the_rewards(self, lesson):
        assert lesson.geyser.n_parameters_ == 11 and lesson.says("Eleven numbers")
        real, invented = (X[X[:, 0] < 3, 0] for X in (lesson.faithful.X, lesson.invented))
        assert np.mean(real < 1.7) < 0.03 < np.mean(invented < 1.7) and stats.skew(real) > 1
        labels, truth = lesson.scribe.predict(lesson.inked), datasets.load_digits().labels
        purity = np.array([np.bincount(truth[labels == k]).max() / (labels == k).sum() for k in range(10)])
        assert 6 <= (purity > 0.75).sum() < 10 and not lesson.scribe.collapsed_

    def test_scikit_learn_finds_the_same_groups_and_gives_bic_the_same_sign(self, lesson):
        peer, X = lesson.peers[0], lesson.penguins.X
        assert adjusted_rand_score(peer["shares"].argmax(axis=1), lesson.soft) == 1
        units = 2 * len(X) * np.log(X.std(axis=0)).sum()
        assert peer["model"].bic(lesson.standardize(X)) + units == pytest.approx(
            lesson.mixture.bic(X), abs=0.1
        )
