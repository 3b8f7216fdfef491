import numpy as np
from scipy.stats import norm

from tests.exercises.diagnoses import assert_diagnoses


def test_independent_scores():
    assert_diagnoses(
        "independent_scores",
        right=[lambda A, B: norm(A.mean(0), A.std(0)).logpdf(B).sum(1)],
        wrong={
            "from the new rows": lambda A, B: norm(B.mean(0), B.std(0)).logpdf(B).sum(1),
            "are densities": lambda A, B: norm(A.mean(0), A.std(0)).pdf(B).prod(1),
            "underflows": lambda A, B: np.log(norm(A.mean(0), A.std(0)).pdf(B)).sum(1),
            "down the rows": lambda A, B: norm(A.mean(0), A.std(0)).logpdf(B).sum(0),
            "standard deviation": lambda A, B: norm(A.mean(0), A.std(0) ** 0.5).logpdf(B).sum(1),
            "n - 1": lambda A, B: norm(A.mean(0), A.std(0, ddof=1)).logpdf(B).sum(1),
            "same amount": lambda A, B: -((B - A.mean(0)) ** 2 / A.var(0)).sum(1) / 2,
        },
    )


def test_precision_and_recall():
    assert_diagnoses(
        "precision_and_recall",
        right=[lambda a, y: [y[a].mean() if a.any() else 1, a[y].mean()]],
        wrong={
            "swapped": lambda a, y: (a[y].mean(), y[a].mean()),
            "agree": lambda a, y: ((a == y).mean(), a[y].mean()),
            "all rows": lambda a, y: (sum(a & y) / len(a), sum(a & y) / len(y)),
            "no alarms": lambda a, y: (y[a].mean(), a[y].mean()),
        },
    )


def test_best_f1_threshold():
    def f1(a, y):
        return 2 * sum(a & y) / (sum(a) + sum(y))

    def best(candidates, s, y):
        return max(candidates, key=lambda t: f1(s < t, y))

    assert_diagnoses(
        "best_f1_threshold",
        right=[lambda s, y: best(s + 1e-6, s, y), lambda s, y: best([*s, np.inf], s, y)],
        wrong={
            "F1 itself": lambda s, y: max(f1(s <= t, y) for t in s),
            "strictly below": lambda s, y: max(s, key=lambda t: f1(s <= t, y)),
            "best accuracy": lambda s, y: max(np.sort(s) + 1e-6, key=lambda t: np.mean((s < t) == y)),
            "above them all": lambda s, y: best(s, s, y),
            "two close scores": lambda s, y: best(np.linspace(s.min(), s.max() + 1, 1000), s, y),
        },
    )


def test_trimmed_round():
    def fit(values):
        return np.mean(values), np.var(values)

    def nearest(x, mean, h):
        return np.array(sorted(x, key=lambda value: (value - mean) ** 2)[:h])

    assert_diagnoses(
        "trimmed_round",
        right=[lambda *a: fit(nearest(*a))],
        wrong={
            "smallest values": lambda x, m, h: fit(x[np.argsort(x - m)[:h]]),
            "furthest": lambda x, m, h: fit(nearest(x, m, len(x))[::-1][:h]),
            "all of x": lambda x, m, h: fit(nearest(x, x.mean(), h)),
            "old mean": lambda x, m, h: (nearest(x, m, h).mean(), np.mean((nearest(x, m, h) - m) ** 2)),
            "standard deviation": lambda *a: (nearest(*a).mean(), nearest(*a).std()),
        },
    )
