from itertools import combinations

import numpy as np

from tests.exercises.diagnoses import assert_diagnoses
from unsupervised.exercises import check


def ratios(x, y):
    slopes = np.diff(y) / np.diff(x)
    return slopes[:-1] / slopes[1:]


def test_sharpest_bend():
    def place(ks, J):
        return ratios(np.log2(ks), np.log2(J)).argmax()

    assert_diagnoses(
        "sharpest_bend",
        right=[lambda ks, J: ks[1:-1][place(ks, J)]],
        wrong={
            "lowest cost": lambda ks, J: ks[np.argmin(J)],
            "place in the list": lambda ks, J: place(ks, J) + 2,
            "ratio itself": lambda ks, J: ratios(np.log(ks), np.log(J)).max(),
            "one place early": lambda ks, J: ks[place(ks, J)],
            "ordinary axes": lambda ks, J: ks[ratios(ks, J).argmax() + 1],
            "but K is not": lambda ks, J: ks[ratios(ks, np.log(J)).argmax() + 1],
            "upside down": lambda ks, J: ks[ratios(np.log(ks), np.log(J)).argmin() + 1],
            "subtracted": lambda ks, J: ks[1 + np.diff(np.diff(np.log(J)) / np.diff(np.log(ks))).argmax()],
            "steepest fall": lambda ks, J: ks[1:][np.argmin(np.diff(np.log(J)) / np.diff(np.log(ks)))],
        },
    )
    for slip in (place, lambda ks, J: place(ks, J) + 1, lambda ks, J: ks[0] + place(ks, J) + 1):
        assert "place in the list" in check("sharpest_bend", slip).message


def silhouette(slip=""):
    def answer(X, z, i):
        D = np.linalg.norm(X - X[i], axis=1) ** (2 if slip == "squared" else 1)
        if slip == "centres":
            D = np.array([np.linalg.norm(X[z == k].mean(axis=0) - X[i]) for k in z])
        mates = [D[j] for j in range(len(X)) if z[j] == z[i] and (j != i or slip == "itself")]
        if slip == "zeros":
            mates = [d for d in mates if d > 0]
        if np.sum(z == z[i]) == 1 and slip != "alone":
            return 0
        a, means = np.mean(mates), [D[z == k].mean() for k in set(z) if k != z[i] or slip == "own"]
        b = {"all": D[z != z[i]].mean(), "means": np.mean(means), "one": min(D[z != z[i]])}.get(
            slip, min(means)
        )
        return (a - b if slip == "sign" else b - a) / (b if slip == "b" else max(a, b))

    return answer


def test_point_silhouette():
    slips = {
        "distance to itself": "itself",
        "all the other clusters": "all",
        "one point": "one",
        "same place": "zeros",
        "own cluster": "own",
        "squared": "squared",
        "centres": "centres",
        "reversed": "sign",
        "divided by b": "b",
        "alone": "alone",
    }
    assert_diagnoses("point_silhouette", [silhouette()], {words: silhouette(s) for words, s in slips.items()})
    assert "all the other clusters" in check("point_silhouette", silhouette("means")).message


def test_gap_and_error():
    def gap(J, R):
        return np.mean(np.log(R)) - np.log(J)

    def error(R, **options):
        return np.sqrt(np.var(np.log(R), **options) * (len(R) + 1) / len(R))

    assert_diagnoses(
        "gap_and_error",
        right=[lambda J, R: [gap(J, R), error(R)]],
        wrong={
            "log of the mean": lambda J, R: (np.log(np.mean(R)) - np.log(J), error(R)),
            "reversed": lambda J, R: (-gap(J, R), error(R)),
            "units": lambda J, R: (np.mean(R - J), np.std(R)),
            "natural": lambda J, R: (gap(J, R) / np.log(10), error(R) / np.log(10)),
            "gap first": lambda J, R: (error(R), gap(J, R)),
            "square root": lambda J, R: (gap(J, R), np.std(np.log(R)) * (1 + 1 / len(R))),
            "mean alone": lambda J, R: (gap(J, R), np.std(np.log(R)) / np.sqrt(len(R))),
            "plain standard": lambda J, R: (gap(J, R), np.std(np.log(R))),
            "B - 1": lambda J, R: (gap(J, R), error(R, ddof=1)),
            "spread of the costs": lambda J, R: (gap(J, R), error(np.exp(R))),
        },
    )


def test_one_error_rule():
    def stops(g, s, shift=1):
        return [i for i in range(len(g) - 1) if g[i + 1] - g[i] <= s[i + shift]] + [len(g) - 1]

    assert_diagnoses(
        "one_error_rule",
        right=[lambda ks, g, s: ks[stops(g, s)[0]]],
        wrong={
            "largest gap": lambda ks, g, s: ks[np.argmax(g)],
            "place in the list": lambda ks, g, s: stops(g, s)[0] + 1,
            "until the gap fell": lambda ks, g, s: ks[stops(g, np.zeros(len(s)))[0]],
            "added the error": lambda ks, g, s: ks[stops(g, -s)[0]],
            "Stop at the first": lambda ks, g, s: ks[stops(g, s)[-2:][0]],
            "this K's error": lambda ks, g, s: ks[stops(g, s, shift=0)[0]],
            "the one before": lambda ks, g, s: [*ks[1:], ks[-1]][stops(g, s)[0]],
            "keeps rising": lambda ks, g, s: ks[np.argmax(g[:-1] >= g[1:] - s[1:])],
        },
    )
    assert "skip values" in check("one_error_rule", lambda ks, g, s: ks[0] + stops(g, s)[0]).message


def test_weakest_cluster():
    def kept(a, b):
        return [[p == q for p, q in combinations(b[a == k], 2)] for k in set(a)]

    assert_diagnoses(
        "weakest_cluster",
        right=[lambda a, b: min(map(np.mean, kept(a, b)))],
        wrong={
            "label numbers": lambda a, b: (a == b).mean(),
            "averaged": lambda a, b: np.mean([np.mean(pairs) for pairs in kept(a, b)]),
            "best cluster": lambda a, b: max(map(np.mean, kept(a, b))),
            "swapped": lambda a, b: min(map(np.mean, kept(b, a))),
            "other pieces": lambda a, b: min(
                max(np.mean([p == q == j for p, q in combinations(b[a == k], 2)]) for j in set(b))
                for k in set(a)
            ),
            "pooled": lambda a, b: np.concatenate(kept(a, b)).mean(),
            "with itself": lambda a, b: min((b[a == k, None] == b[a == k]).mean() for k in set(a)),
            "largest piece": lambda a, b: min(max((b[a == k] == j).mean() for j in set(b)) for k in set(a)),
        },
    )
