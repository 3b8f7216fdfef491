"""Choose among Gaussian mixtures: by BIC, or by the likelihood of rows that the fit has not seen.

A component that collapses onto a few points has an enormous likelihood, which means nothing. Such a fit
scores NaN, and so it never wins.
"""

import warnings

import numpy as np

from unsupervised.core.arrays import Points, Rows, Vector
from unsupervised.core.progress import progress
from unsupervised.density.mixture import CollapseWarning, GaussianMixture
from unsupervised.selection.choice import Choice
from unsupervised.selection.sweep import count_distinct, draw_seed

ALL_COLLAPSED = 'Every fit collapsed onto a few points or repeated values. Try covariance_type="tied".'


def by_bic(X: Points, ks: Rows, rng: np.random.Generator, covariance_type: str = "full") -> Choice:
    """Choose the lowest BIC, -2 log L + p log n, where the mixture has p parameters."""
    fits = (_sound_fit(X, k, covariance_type, rng) for k in progress(ks.tolist(), "Values of K", len(ks)))
    scores = np.array([fit.bic(X) if fit else np.nan for fit in fits])
    if np.isnan(scores).all():
        return Choice("bic", None, ALL_COLLAPSED, ks, scores)
    k = int(ks[np.nanargmin(scores)])
    return Choice("bic", k, "It has the lowest BIC." + _left_out(ks, scores), ks, scores)


def by_heldout(
    X: Points, ks: Rows, rng: np.random.Generator, n_resamples: int = 5, covariance_type: str = "full"
) -> Choice:
    """Choose the smallest K whose mean held-out log density is within a standard error of the best.

    The rows are dealt into folds, and each fold is scored by a mixture that was fitted to the others.
    """
    folds = rng.permutation(len(X)) % n_resamples
    each_k = progress(ks.tolist(), "Values of K", len(ks))
    densities = np.array([_held_out(X, folds, k, covariance_type, rng) for k in each_k])  # (len(ks), n)
    scores = densities.mean(axis=1)
    if np.isnan(scores).all():
        return Choice("heldout", None, ALL_COLLAPSED, ks, scores)
    best = np.nanargmax(scores)
    # Some rows are unlikely under every K. Comparing row by row takes that out of the error.
    errors = (densities - densities[best]).std(axis=1, ddof=1) / np.sqrt(len(X))
    k = int(ks[scores >= scores[best] - errors][0])
    reason = "It is the smallest K that predicts unseen rows within a standard error of the best."
    return Choice("heldout", k, reason + _left_out(ks, scores), ks, scores, errors)


def _held_out(X: Points, folds: Rows, k: int, covariance_type: str, rng: np.random.Generator) -> Vector:
    """Return each row's log density under a fit to the other folds; all NaN if any fit collapsed."""
    densities = np.empty(len(X))
    for fold in np.unique(folds):
        if not (fit := _sound_fit(X[folds != fold], k, covariance_type, rng)):
            return np.full(len(X), np.nan)
        densities[folds == fold] = fit.score_samples(X[folds == fold])
    return densities


def _sound_fit(X: Points, k: int, covariance_type: str, rng: np.random.Generator) -> GaussianMixture | None:
    if k > count_distinct(X):
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", CollapseWarning)  # the choice's reason reports it
        fit = GaussianMixture(k, covariance_type=covariance_type, random_state=draw_seed(rng)).fit(X)
    return None if fit.collapsed_ else fit


def _left_out(ks: Rows, scores: Vector) -> str:
    collapsed = ", ".join(map(str, ks[np.isnan(scores)]))
    return f" Fits with K = {collapsed} collapsed, and were left out." if collapsed else ""
