import numpy as np
from sklearn.linear_model import orthogonal_mp

from tests.exercises.diagnoses import assert_diagnoses


def test_best_atom():
    def by(key):
        return lambda x, D: max(enumerate(D @ x), key=lambda pair: key(pair[1]))

    assert_diagnoses(
        "best_atom",
        right=[by(np.square)],
        wrong={
            "absolute value": by(float),
            "lost its sign": lambda x, D: (abs(D @ x).argmax(), abs(D @ x).max()),
            "not the atom itself": lambda x, D: (D[by(abs)(x, D)[0]], by(abs)(x, D)[1]),
            "Its square": lambda x, D: (abs(D @ x).argmax(), ((D @ x) ** 2).max()),
            "number first": lambda x, D: by(abs)(x, D)[::-1],
            "matches least": by(lambda match: -abs(match)),
        },
    )


def pursuit(score=abs, refit=True, result=lambda code, D: code):
    def function(x, D, s):
        code, chosen = np.zeros(len(D)), []
        for _ in range(s):
            residual = x - code @ D
            chosen.append(score(D @ residual).argmax())
            code[chosen[-1]] += D[chosen[-1]] @ residual
            if refit:
                code[chosen] = x @ np.linalg.pinv(D[chosen])
        return result(code, D)

    return function


def best_at_first(x, D, s):
    code, chosen = np.zeros(len(D)), abs(D @ x).argsort()[-s:]
    code[chosen] = x @ np.linalg.pinv(D[chosen])
    return code


def muddled(pick_by_residual):
    """Use one vector both to pick and to refit: the residual, or x."""

    def function(x, D, s):
        code, chosen = np.zeros(len(D)), []
        for _ in range(s):
            target = x - code @ D if pick_by_residual else x
            chosen.append(abs(D @ target).argmax())
            code[chosen] = np.linalg.lstsq(D[chosen].T, target)[0]
        return code

    return function


def test_pursue():
    assert_diagnoses(
        "pursue",
        right=[pursuit(), lambda x, D, s: orthogonal_mp(D.T, x, n_nonzero_coefs=s)],
        wrong={
            "Refit": pursuit(refit=False),
            "absolute value": pursuit(score=np.array),
            "the residual": best_at_first,
            "to x itself": muddled(True),
            "same atom": muddled(False),
            "for every atom": pursuit(result=lambda code, D: code[code != 0]),
            "rebuilt signal": pursuit(result=np.dot),
        },
    )


def test_soft():
    assert_diagnoses(
        "soft",
        right=[lambda v, a: np.where(v > a, v - a, np.where(v < -a, v + a, 0))],
        wrong={
            "hard thresholding": lambda v, a: np.where(abs(v) < a, 0, v),
            "one number at a time": lambda v, a: v - a if v > a else 0,
            "for an axis": lambda v, a: np.sign(v) * np.max(abs(v) - a, 0),
            "survive too": lambda v, a: (v - a).clip(0),
            "signs are lost": lambda v, a: (abs(v) - a).clip(0),
            "overshoot": lambda v, a: np.sign(v) * (abs(v) - a),
            "away from 0": lambda v, a: (v - a) * (abs(v) > a),
            "part to take away": lambda v, a: np.clip(v, -a, a),
        },
    )


def test_best_direction():
    def unit(v):
        return v / np.linalg.norm(v)

    assert_diagnoses(
        "best_direction",
        right=[lambda R, c: unit((R * c[:, None]).mean(axis=0))],
        wrong={
            "length 1": lambda R, c: c @ R / (c @ c),
            "same say": lambda R, c: unit(R.mean(axis=0)),
            "Keep the signs": lambda R, c: unit(abs(c) @ R),
        },
    )
