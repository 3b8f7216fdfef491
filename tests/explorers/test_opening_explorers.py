"""The explorers of lesson 01 on a learner's own data, and on bad arguments."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from tests.explorers.driving import assert_every_control_works, look
from unsupervised.explorers import HeldOutFit, LabelSwitch, MixtureMaker

KINDS = np.repeat(["oak", "ash"], 20)
X = np.random.default_rng(0).normal(size=(40, 2)) + 12 * (KINDS == "oak")[:, None]
VALUES = X[:, 0]


@pytest.mark.parametrize(
    ("explorer", "arguments", "words"),
    [
        (LabelSwitch, (np.c_[X, X], KINDS), "needs 2 columns"),
        (LabelSwitch, (np.r_[X[1:], [[np.nan, 0]]], KINDS), "X[39, 0]"),
        (LabelSwitch, (X, KINDS[1:]), "39 labels for 40 points"),
        (LabelSwitch, (X, None), "labels must be a flat list"),
        (LabelSwitch, (X, [None, *KINDS[1:]]), "missing labels"),
        (LabelSwitch, (X, VALUES), "40 different labels"),
        (LabelSwitch, (X, KINDS, ["girth"]), "list of 2 names"),
        (LabelSwitch, (X, KINDS, "xy"), "list of 2 names"),
        (MixtureMaker, ([0.5, 0.5], [0], [1, 1]), "one mean"),
        (MixtureMaker, ([5, 3], [0, 1], [1, 1]), "add up to 8"),
        (MixtureMaker, ([1.5, -0.5], [0, 1], [1, 1]), "weights[1] is -0.5"),
        (MixtureMaker, ([0.5, 0.5], [0, 1], [1, 0]), "deviations[1] is 0"),
        (MixtureMaker, ([0.5, 0.5], [0, np.nan], [1, 1]), "means has NaN"),
        (MixtureMaker, (np.full(10, 0.1), range(10), np.ones(10)), "at most 8"),
        (MixtureMaker, ([1], [0], [1], -1), "seed must be"),
        (HeldOutFit, (X,), "one column"),
        (HeldOutFit, (KINDS,), "not numeric"),
        (HeldOutFit, (np.full(50, 0.1),), "Every value in x is 0.1"),
        (HeldOutFit, (VALUES[:20],), "Use 19 or fewer"),
        (HeldOutFit, (np.arange(1000), 500), "Use 200 or fewer"),
        (HeldOutFit, (np.arange(30_000),), "Take a sample"),
        *[(HeldOutFit, (VALUES, n), "n_train must be a whole number") for n in (0, 0.8, "3", True)],
    ],
)
def test_bad_arguments_are_refused_clearly(explorer, arguments, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        explorer(*arguments)


def test_label_switch_takes_a_data_frame_in_any_units():
    table = pd.DataFrame(X * [1e6, 1e-3], columns=["girth", "height"]).assign(kind=KINDS)
    explorer = LabelSwitch(table[["girth", "height"]], table["kind"])
    assert (explorer.ax.get_xlabel(), explorer.ax.get_ylabel()) == ("girth", "height")
    assert_every_control_works(explorer)
    explorer.shown.value = True
    for k, agree in [(1, 20), (2, 40)]:
        explorer.k.value = k
        assert f"{agree} of the 40" in look(explorer)[1]


def test_label_switch_takes_a_few_points_in_lists():
    explorer = LabelSwitch([[0, 0], [0, 0], [5, 1]], [1, 1, 2])
    explorer.shown.value = True
    assert "2 groups" in look(explorer)[1] and "3 of the 3" in look(explorer)[1]


@pytest.mark.parametrize("bumps", [(1, 170, 10), ([0.25, 0.75], [-2e-6, 1e-6], [1e-6, 2e-6])])
def test_mixture_maker_takes_other_bumps(bumps):
    explorer = MixtureMaker(*bumps)
    weights, means, deviations = map(np.atleast_1d, bumps)
    low, high = norm.cdf(explorer.ends[:, None], means, deviations) @ weights
    assert f"is {high - low:.1%}" in look(explorer)[1]
    assert_every_control_works(explorer)


def test_mixture_maker_draws_thin_bumps_to_their_full_height():
    explorer = MixtureMaker([0.5, 0.5], [0, 1000], [0.01, 0.01])
    curves = [line.get_ydata() for line in explorer.ax.lines if line.get_linestyle() == "--"]
    assert np.max(curves, axis=1) == pytest.approx([0.5 * norm.pdf(0, 0, 0.01)] * 2)


@pytest.mark.parametrize("values", [pd.Series(1e6 + 1e3 * VALUES), list(range(12)), 1e-6 * X[:, :1]])
def test_held_out_fit_takes_any_column_of_numbers(values):
    explorer = HeldOutFit(values, n_train=8, name="price ($)")
    train, held_out = explorer.parts
    assert len(train) == 8 and sorted([*train, *held_out]) == sorted(np.ravel(values))
    score = np.log(norm.pdf(held_out[:, None], train, explorer.widths[3]).mean(axis=1)).mean()
    assert look(explorer)[1].endswith(f"{score:.2f}.")
    explorer.width.value = 14
    assert np.isfinite(explorer.scores).all() and look(explorer)
