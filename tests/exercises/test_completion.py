import numpy as np

from tests.exercises.diagnoses import assert_diagnoses


def known(X):
    return ~np.isnan(X)


def test_observed_rmse():
    assert_diagnoses(
        "observed_rmse",
        right=[lambda X, g: np.linalg.norm((X - g)[known(X)]) / known(X).sum() ** 0.5],
        wrong={
            "ratings of 0. Nobody": lambda X, g: ((np.where(known(X), X, 0) - g) ** 2).mean() ** 0.5,
            "holds NaN": lambda X, g: ((X - g) ** 2 * known(X)).mean() ** 0.5,
            "all cells": lambda X, g: (np.nan_to_num(X - g) ** 2).mean() ** 0.5,
            "Take its root": lambda X, g: np.nanmean((X - g) ** 2),
            "added the squares": lambda X, g: np.linalg.norm((X - g)[known(X)]),
            "cancelled": lambda X, g: np.sqrt(np.nanmean(X - g) ** 2),
            "divided after": lambda X, g: np.linalg.norm((X - g)[known(X)]) / known(X).sum(),
            "absolute": lambda X, g: np.sqrt((X - g)[known(X)] ** 2).mean(),
            "0 or less": lambda X, g: ((X - g)[X > 0] ** 2).mean() ** 0.5,
        },
    )


def ridge(F, y, alpha):
    return np.linalg.inv(F.T @ F + np.diag([alpha] * F.shape[1])) @ F.T @ y


def test_fold_in():
    assert_diagnoses(
        "fold_in",
        right=[lambda r, V, a: ridge(V * known(r)[:, None], np.nan_to_num(r), a).tolist()],
        wrong={
            "ratings of 0. Nobody": lambda r, V, a: ridge(V, np.nan_to_num(r), a),
            "holds NaN": lambda r, V, a: ridge(V, r, a),
            "left out the penalty": lambda r, V, a: np.linalg.lstsq(V[known(r)], r[known(r)])[0],
            "every entry": lambda r, V, a: (
                np.linalg.inv(V[known(r)].T @ V[known(r)] + a) @ (np.nan_to_num(r) @ V)
            ),
            "by alpha": lambda r, V, a: ridge(V[known(r)], r[known(r)], 1),
            "each entry": lambda r, V, a: (
                1 / (V[known(r)].T @ V[known(r)] + a * np.eye(V.shape[1])) @ (np.nan_to_num(r) @ V)
            ),
            "k by k": lambda r, V, a: V[known(r)].T @ V[known(r)] + a * np.eye(len(r)),
            "subtracted": lambda r, V, a: ridge(V[known(r)], r[known(r)], -a),
            "0 or less": lambda r, V, a: ridge(V[r > 0], r[r > 0], a),
        },
    )


def biases(X, alpha, mean=None):
    mean = X[known(X)].mean() if mean is None else mean
    return [(x[known(x)] - mean).sum() / (known(x).sum() + alpha) for x in X.T]


def test_film_biases():
    assert_diagnoses(
        "film_biases",
        right=[biases],
        wrong={
            "ratings of 0. Nobody": lambda X, a: biases(np.nan_to_num(X), a),
            "holds NaN": lambda X, a: (X - X.mean()).sum(axis=0) / (known(X).sum(axis=0) + a),
            "plain averages": lambda X, a: np.ma.masked_invalid(X - np.nanmean(X)).mean(axis=0).filled(0),
            "Subtract the mean": lambda X, a: biases(X, a, 0),
            "every viewer": lambda X, a: np.nan_to_num(X - np.nanmean(X)).sum(axis=0) / (X.shape[0] + a),
            "no axis": lambda X, a: biases(X - np.ma.masked_invalid(X).mean(axis=0).filled(0), a, 0),
            "before the sum": lambda X, a: (np.nansum(X, 0) - np.nanmean(X)) / (known(X).sum(0) + a),
            "whole table": lambda X, a: np.nansum(X - np.nanmean(X), 0) / (known(X).sum() + a),
            "Count the ratings": lambda X, a: np.nansum(X - np.nanmean(X), 0) / ((~known(X)).sum(0) + a),
            "Films are columns": lambda X, a: biases(X.T, a),
            "0 or less": lambda X, a: biases(np.where(X > 0, X, np.nan), a),
        },
    )


def ranked(r, e):
    return sorted((j for j in range(len(r)) if np.isnan(r[j])), key=lambda j: -e[j])


def test_best_unseen():
    assert_diagnoses(
        "best_unseen",
        right=[lambda r, e, n: ranked(r, e)[:n]],
        wrong={
            "already rated": lambda r, e, n: np.where(known(r), 0, e).argsort()[::-1][:n],
            "own numbers": lambda r, e, n: e[~known(r)].argsort()[::-1][:n],
            "worst": lambda r, e, n: ranked(r, e)[::-1][:n],
            "come first": lambda r, e, n: ranked(r, e)[::-1][-n:],
            "too soon": lambda r, e, n: [j for j in e.argsort()[::-1][:n] if not known(r)[j]],
            "Sort them": lambda r, e, n: sorted(ranked(r, e))[:n],
            "are the estimates": lambda r, e, n: np.sort(e[~known(r)])[::-1][:n],
        },
    )
