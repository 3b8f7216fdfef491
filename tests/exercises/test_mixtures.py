import numpy as np
from scipy.special import entr, logsumexp, softmax
from scipy.stats import norm

from tests.exercises.diagnoses import assert_diagnoses


def joint(x, w, m, v):
    return np.log(w) + norm.logpdf(x[:, None], m, v**0.5)


def shares(*p):
    return softmax(joint(*p), axis=1)


def rows(table):
    return table / table.sum(axis=1)[:, None]


def fit(x, r):
    N = r.sum(axis=0)
    return np.array([N / len(x), x @ r / N, x**2 @ r / N - (x @ r / N) ** 2])


E_SLIPS = {
    "weights are missing": lambda x, w, m, v: rows(np.exp(joint(x, 1, m, v))),
    "in front": lambda x, w, m, v: rows(w * np.exp(-((x[:, None] - m) ** 2) / (2 * v))),
    "other axis": lambda *p: softmax(joint(*p), axis=0),
    "whole table": lambda *p: softmax(joint(*p)),
    "numerators": lambda x, w, m, v: w * norm.pdf(x[:, None], m, v**0.5),
    "logs of the answer": lambda *p: joint(*p) - logsumexp(joint(*p), axis=1)[:, None],
    "divided logs": lambda *p: rows(joint(*p)),
    "already squared": lambda x, w, m, v: rows(w * norm.pdf(x[:, None], m, v)),
    "a log too": lambda x, w, m, v: softmax(w + joint(x, 1, m, v), axis=1),
    "does not line up": lambda *p: np.exp(joint(*p)) / np.exp(joint(*p)).sum(axis=1),
}
M_SLIPS = {
    "soft counts N_k": lambda x, r: fit(x, r) * [[len(x)], [1], [1]],
    "all equal": lambda x, r: (np.ones(r.shape[1]) / r.shape[1], *fit(x, r)[1:]),
    "wholly": lambda x, r: fit(x, np.eye(r.shape[1])[r.argmax(axis=1)]),
    "means divide by n": lambda x, r: (r.mean(axis=0), (r.T * x).mean(axis=1), fit(x, r)[2]),
    "variances divide by n": lambda x, r: (*fit(x, r)[:2], fit(x, r)[2] * fit(x, r)[0]),
    "standard deviations": lambda x, r: fit(x, r) ** [[1], [1], [0.5]],
    "all the data": lambda x, r: (*fit(x, r)[:2], fit((x - x.mean()) ** 2, r)[1]),
    "another order": lambda x, r: fit(x, r)[[1, 2, 0]],
    "still sums": lambda x, r: (*fit(x, r)[:2], fit(x, r)[2] * r.sum(axis=0)),
}


def test_e_step():
    assert_diagnoses(
        "e_step",
        right=[lambda *p: shares(*p).tolist()],
        wrong=E_SLIPS | {"underflow": lambda *p: rows(np.exp(joint(*p)))},
    )


def test_m_step():
    assert_diagnoses("m_step", right=[fit], wrong=M_SLIPS)


def test_em_round():
    def joined(e, m):
        return lambda x, *p: m(x, e(x, *p))

    def all_at_once(x, w, m, v):
        r = shares(x, w, m, v)
        N = r.sum(axis=0)
        return N / len(x), x @ r / N, (r * (x[:, None] - m) ** 2).sum(axis=0) / N

    assert_diagnoses(
        "em_round",
        right=[joined(shares, fit), joined(lambda *p: rows(np.exp(joint(*p))), fit)],
        wrong={"old means": all_at_once}
        | {words: joined(slip, fit) for words, slip in E_SLIPS.items()}
        | {words: joined(shares, slip) for words, slip in M_SLIPS.items()},
    )


def test_soft_covariance():
    def outer(Y, r):
        return sum(share * np.outer(y, y) for y, share in zip(Y, r, strict=True))

    def centered(X, r):
        return X - np.average(X, axis=0, weights=r)

    assert_diagnoses(
        "soft_covariance",
        right=[lambda X, r: np.cov(X.T, aweights=r, bias=True)],
        wrong={
            "divided by n": lambda X, r: outer(centered(X, r), r) / len(X),
            "weighted sum": lambda X, r: outer(centered(X, r), r),
            "plain mean": lambda X, r: outer(X - X.mean(axis=0), r) / r.sum(),
            "not centred": lambda X, r: outer(X, r) / r.sum(),
            "both factors": lambda X, r: outer(r[:, None] * centered(X, r), r**0) / r.sum(),
            "bias": lambda X, r: np.cov(X, rowvar=False, aweights=r),
        },
    )


def test_em_lower_bound():
    assert_diagnoses(
        "em_lower_bound",
        right=[lambda x, q, *p: (q * joint(x, *p) + entr(q)).sum()],
        wrong={
            "Q alone": lambda x, q, *p: (q * joint(x, *p)).sum(),
            "wrong sign": lambda x, q, *p: (q * joint(x, *p) - entr(q)).sum(),
            "weights are missing": lambda x, q, w, m, v: (q * joint(x, 1, m, v) + entr(q)).sum(),
            "already squared": lambda x, q, w, m, v: (q * joint(x, w, m, v**2) + entr(q)).sum(),
            "one q only": lambda x, q, *p: logsumexp(joint(x, *p), axis=1).sum(),
            "NaN": lambda x, q, *p: (q * (joint(x, *p) - np.log(q))).sum(),
        },
    )


def test_mixture_bic():
    def free(d, K):
        return K * (1 + d + sum(range(d + 1))) - 1

    assert_diagnoses(
        "mixture_bic",
        right=[lambda fit, n, d, K: free(d, K) * np.log(n) - 2 * fit],
        wrong={
            "opposite sign": lambda fit, n, d, K: 2 * fit - free(d, K) * np.log(n),
            "K weights": lambda fit, n, d, K: (free(d, K) + 1) * np.log(n) - 2 * fit,
            "no weights": lambda fit, n, d, K: K * d * (d + 3) / 2 * np.log(n) - 2 * fit,
            "no means": lambda fit, n, d, K: (K - 1 + K * d * (d + 1) / 2) * np.log(n) - 2 * fit,
            "tied": lambda fit, n, d, K: (K - 1 + K * d + d * (d + 1) / 2) * np.log(n) - 2 * fit,
            "symmetric": lambda fit, n, d, K: (K * (1 + d + d**2) - 1) * np.log(n) - 2 * fit,
            "K things": lambda fit, n, d, K: K * np.log(n) - 2 * fit,
            "by -2": lambda fit, n, d, K: free(d, K) * np.log(n) - fit,
            "AIC": lambda fit, n, d, K: 2 * free(d, K) - 2 * fit,
        },
    )
