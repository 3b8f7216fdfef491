"""Dictionary learning to the cost that scikit-learn reaches from the same start, and coding with fixed atoms."""

import warnings
from functools import partial

import numpy as np
from sklearn import decomposition as peer
from sklearn.exceptions import ConvergenceWarning

from benchmarks.measure import header, ms, row, timed
from unsupervised import DictionaryLearning, datasets
from unsupervised.factor.sparse_coding import lasso, matching_pursuit, unit_rows


def patches(photo, size, n):
    X = datasets.cut_patches(datasets.load_grey_photo(photo), size, n) / 255
    return X - X.mean(axis=1, keepdims=True)


def planted(n=1500, d=20, k=50):
    """Each row is a sum of three of k random atoms."""
    rng = np.random.default_rng(0)
    codes = rng.standard_normal((n, k)) * (rng.random((n, k)).argsort(axis=1) < 3)
    return codes @ unit_rows(rng.standard_normal((k, d))) + 0.01 * rng.standard_normal((n, d))


CASES = [
    ("planted", planted, 50),
    ("camera", partial(patches, "camera", 8, 4000), 64),
    ("grass", partial(patches, "grass", 10, 2000), 128),
]
RIVALS = {  # coordinate descent is the faster of its two coders; both are capped to keep this short
    "full batch, 15 rounds": partial(peer.DictionaryLearning, fit_algorithm="cd", max_iter=15),
    "mini-batch, up to 10 passes": partial(peer.MiniBatchDictionaryLearning, fit_algorithm="cd", max_iter=10),
}


def cost(X, atoms, codes, alpha):
    return ((X - codes @ atoms) ** 2).sum() / 2 + alpha * np.abs(codes).sum()


def best_cost(X, atoms, alpha):
    """Return the cost with the best codes, so that only the atoms are judged."""
    return cost(X, atoms, lasso(X, atoms, alpha), alpha)


def learning():
    columns = [
        "Theirs (ms)",
        "Ours to that cost (ms)",
        "Speed-up",
        "Ours to the end (ms)",
        "Its cost / theirs",
    ]
    header("Dictionary learning", "Data", "n", "d", "K", "scikit-learn's method", *columns)
    for name, make, k in CASES:
        X = make()
        ours = partial(DictionaryLearning, k, random_state=0)
        whole, model = timed(partial(ours().fit, X), budget=0.1)
        start, alpha = ours(max_iter=1).trace(X)[0].atoms, model.alpha_
        for method, rival in RIVALS.items():
            options = {"code_init": np.zeros((len(X), k))} if "full" in method else {}
            rival = rival(k, alpha=alpha, dict_init=start.copy(), random_state=0, **options)
            theirs, rival = timed(partial(rival.fit, X), budget=0.1)
            target = best_cost(X, unit_rows(rival.components_), alpha)
            ratio = best_cost(X, model.components_, alpha) / target
            assert ratio < 1.01, f"{name}: our cost is {ratio:.3f} of scikit-learn's"
            race = ["not reached", "none"]
            if (reached := np.flatnonzero(model.error_ <= target)).size:
                seconds = timed(partial(ours(max_iter=reached[0] + 1).fit, X), budget=0.3)[0]
                race = [ms(seconds), f"{theirs / seconds:.1f}"]
            row(name, f"{len(X):,}", X.shape[1], k, method, ms(theirs), *race, ms(whole), f"{ratio:.4f}")


def coding():
    header(
        "Coding 4,000 patches with 64 atoms", "Method", "Ours (ms)", "Theirs (ms)", "Speed-up", "Cost ratio"
    )
    X = patches("grass", 8, 4000)
    model = DictionaryLearning(64, max_iter=10, random_state=0).fit(X)
    atoms, alpha = model.components_, model.alpha_
    for method, price, call, options in [
        ("lasso_cd", alpha, partial(lasso, X, atoms, alpha), {"alpha": alpha}),
        ("omp", 0, partial(matching_pursuit, X, atoms, 5), {"n_nonzero_coefs": 5}),
    ]:
        ours, codes = timed(call, budget=0.5)
        theirs, rival = timed(partial(peer.sparse_encode, X, atoms, algorithm=method, **options), budget=0.5)
        ratio = cost(X, atoms, codes, price) / cost(X, atoms, rival, price)
        assert abs(ratio - 1) < 1e-4, f"{method}: our cost is {ratio:.5f} of scikit-learn's"
        row(method, ms(ours), ms(theirs), f"{theirs / ours:.1f}", f"{ratio:.5f}")


def main(_):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # from scikit-learn's inner solver
        learning()
        coding()
