import numpy as np
from scipy.stats import norm

from tests.exercises.diagnoses import assert_diagnoses

ROOT = np.sqrt(2 * np.pi)


def test_missing_rating():
    def at_hole(a, b):
        return a[np.isnan(b).argmax()]

    assert_diagnoses(
        "missing_rating",
        right=[lambda a, b: at_hole(a, b) * np.nanmax(b / a)],
        wrong={
            "NaN": lambda a, b: at_hole(a, b) * np.mean(b / a),
            "rating of 0": lambda a, b: at_hole(a, b) * np.nan_to_num(b).mean() / a.mean(),
            "average": lambda a, b: np.nanmean(b),
            "different films": lambda a, b: at_hole(a, b) * np.nanmean(b) / a.mean(),
            "not always the last": lambda a, b: a[-1] * b[0] / a[0],
            "difference": lambda a, b: at_hole(a, b) + np.nanmean(b - a),
            "Now apply": lambda a, b: np.nanmax(b / a),
            "upside down": lambda a, b: at_hole(a, b) * np.nanmax(a / b),
            "add [0]": lambda a, b: a[np.isnan(b)] * np.nanmax(b / a),
        },
    )


def test_bump_mixture():
    assert_diagnoses(
        "bump_mixture",
        right=[lambda x, w, m, s: [w @ norm.pdf(value, m, s) for value in x]],
        wrong={
            "left out the weights": lambda x, w, m, s: norm.pdf(x[:, None], m, s).sum(1),
            "equal shares": lambda x, w, m, s: norm.pdf(x[:, None], m, s).mean(1),
            "height 1": lambda x, w, m, s: np.exp(-((x[:, None] - m) ** 2) / (2 * s**2)) @ w,
            "lacks the deviation": lambda x, w, m, s: norm.pdf((x[:, None] - m) / s) @ w,
            "its square": lambda x, w, m, s: norm.pdf(x[:, None], m, np.sqrt(s)) @ w,
            "minus sign": lambda x, w, m, s: np.exp((x[:, None] - m) ** 2 / (2 * s**2)) @ (w / s) / ROOT,
            "lacks the 2": lambda x, w, m, s: np.exp(-((x[:, None] - m) ** 2) / s**2) @ (w / s) / ROOT,
            "brackets": lambda x, w, m, s: np.exp(-((x[:, None] - m) ** 2) / 2 * s**2) @ (w / s) / ROOT,
            "just one": lambda x, w, m, s: w[0] * norm.pdf(x, m[0], s[0]),
            "over the bumps": lambda x, w, m, s: (w * norm.pdf(x[:, None], m, s)).sum(0),
        },
    )


def test_make_data():
    def two_steps(power=1, weighted=True, scatter=1):
        def make(n, w, m, s, rng):
            z = rng.choice(len(w), n, p=w if weighted else None)
            return m[z] + scatter * s[z] ** power * rng.standard_normal(n)

        return make

    assert_diagnoses(
        "make_data",
        right=[
            two_steps(),
            lambda n, w, m, s, rng: [rng.normal(m[k], s[k]) for k in (rng.choice(3, p=w) for _ in range(n))],
        ],
        wrong={
            "between them": lambda n, w, m, s, rng: rng.normal(m, s, (n, 3)) @ w,
            "from one bump.": lambda n, w, m, s, rng: rng.normal(m[(k := rng.choice(3, p=w))], s[k], n),
            "rolls of the die": lambda n, w, m, s, rng: rng.choice(3, n, p=w),
            "sorted by bump": lambda n, w, m, s, rng: rng.normal(
                *np.repeat([m, s], rng.multinomial(n, w), axis=1)
            ),
            "equally wide": lambda n, w, m, s, rng: rng.normal(rng.choice(m, n, p=w), rng.choice(s, n, p=w)),
            "equally often": two_steps(weighted=False),
            "widths": two_steps(power=2),
            "exactly on a mean": two_steps(scatter=0),
        },
    )


def test_held_out_score():
    def p(train, x, width):
        return norm.pdf(x[:, None], train, width).mean(1)

    assert_diagnoses(
        "held_out_score",
        right=[lambda t, h, w: sum(np.log(p(t, h, w))) / len(h)],
        wrong={
            "scored the training": lambda t, h, w: np.log(p(t, t, w)).mean(),
            "bumps on the held-out": lambda t, h, w: np.log(p(h, t, w)).mean(),
            "log of the mean": lambda t, h, w: np.log(p(t, h, w).mean()),
            "sum of the logs": lambda t, h, w: np.log(p(t, h, w)).sum(),
            "weight 1": lambda t, h, w: np.log(len(t) * p(t, h, w)).mean(),
            "mean density": lambda t, h, w: p(t, h, w).mean(),
            "log of each bump": lambda t, h, w: norm.logpdf(h[:, None], t, w).mean(),
            "len(train)": lambda t, h, w: np.log(p(t, h, w) * len(t) / len(h)).mean(),
            "underflows": lambda t, h, w: np.log(p(t, h, w).prod()) / len(h),
        },
    )
