"""Inputs to determinants, inverses, systems, spans and the like, each with its oracle."""

import numpy as np

from tests.sweep.draws import ANY, NUMBERS, RATIONAL, REAL, REAL_PARAMETERS, Typed
from tests.sweep.trials import Trial, near, rank

EXPRESSIONS = {
    "A B - B A": lambda a, b: a @ b - b @ a,
    "A^T A + 2B": lambda a, b: a.T @ a + 2 * b,
    "A^H A - B": lambda a, b: a.conj().T @ a - b,
    "(A+B)^2": lambda a, b: (a + b) @ (a + b),
    "tr(A B)": lambda a, b: np.trace(a @ b),
    "det(A) B": lambda a, b: np.linalg.det(a) * b,
    "A^* B": lambda a, b: _adjugate(a) @ b,
    r"A \odot B - E": lambda a, b: a * b - np.eye(len(a)),
}


def _adjugate(a):
    places = range(len(a))
    minors = [[np.linalg.det(np.delete(np.delete(a, j, 0), i, 1)) * (-1) ** (i + j) for j in places] for i in places]
    return np.array(minors)


def calc(draw):
    size, text = draw.size(), draw.choice([*EXPRESSIONS, "A^-1 B", "A X = B", "X A + B = X"])
    both = draw.matrix(size, 2 * size, NUMBERS if "=" in text else ANY)
    matrices = [both.columns(0, size), both.columns(size, None)]
    let = [f"{name}={matrix}" for name, matrix in zip("AB", matrices, strict=True)]

    def agrees(answer, a, b):
        if text in EXPRESSIONS:
            assert near(np.ravel(answer["value"]), np.ravel(EXPRESSIONS[text](a, b)))
        elif text != "X A + B = X" and rank(a) == size:
            assert near(np.ravel(answer["value"]), np.ravel(np.linalg.solve(a, b)))

    return Trial([text], {"let": let}, agrees, matrices, defined=text != "A^-1 B")


def det(draw):
    def agrees(answer, a):
        assert abs(answer["det"] - np.linalg.det(a)) <= 1e-10 * (1 + np.abs(a).max()) ** len(a)

    return Trial([draw.square()], {"method": draw.maybe("cofactor", "elimination", "sarrus")}, agrees)


def adjugate(draw):
    def agrees(answer, a):
        assert near(answer["adjugate"], _adjugate(a))

    return Trial([draw.square()], {}, agrees)


def inverse(draw):
    def agrees(answer, a):
        assert answer["invertible"] == (rank(a) == len(a))
        assert not answer["invertible"] or near(a @ answer["inverse"], np.eye(len(a)))

    return Trial([draw.square()], {"method": draw.maybe("adjugate", "gauss-jordan")}, agrees)


def rref(draw):
    def agrees(answer, a):
        form = answer["rref"][: answer["rank"]]
        pivots = [np.flatnonzero(np.abs(row) > 1e-12)[0] for row in form]
        assert answer["rank"] == rank(a) and near(form[:, pivots], np.eye(len(form))) and near(a[:, pivots] @ form, a)

    return Trial([draw.matrix()], {}, agrees)


def rank_of(draw):
    def agrees(answer, a):
        assert answer["rank"] == rank(a)

    return Trial([draw.matrix()], {}, agrees)


def solve(draw):
    height, width = draw.size(), draw.size()
    method = draw.maybe("elimination", "cramer", "inverse")
    width = height if method in ("cramer", "inverse") else width
    whole, form = draw.matrix(height, width + 1), draw.choice(["matrices", "matrices", "homogeneous", "equations"])
    if form == "homogeneous":
        whole = Typed([[*row[:-1], "0"] for row in whole.rows])
    matrices = [whole.columns(0, -1), whole.columns(-1, None)]

    def agrees(answer, a, b):
        assert (answer["status"] == "none") == (rank(np.hstack([a, b])) > rank(a))
        if answer["status"] != "none":
            assert near(a @ answer["particular"], b[:, 0]) and len(answer["basis"]) == width - rank(a)
            assert all(near(a @ vector, np.zeros(height)) for vector in answer["basis"])

    if form == "equations" and "I" not in str(whole):
        unknowns = "uvwz"[:width]
        sides = ["+".join(map("({})*{}".format, row, unknowns)) + f"={row[-1]}" for row in whole.rows]
        return Trial(sides, {"method": method, "vars": ",".join(unknowns)}, agrees, matrices)
    return Trial(matrices[:1] if form == "homogeneous" else matrices, {"method": method}, agrees, matrices)


def norm(draw):
    order = draw.maybe("0", "1", "2", "3", "1.5", "inf", "fro")

    def agrees(answer, a):
        is_vector = 1 in a.shape
        orders = {"norm": order} if order else {"l1": "1", "l2": "2", "inf": "inf"}
        for key, own in orders.items():
            wanted = np.linalg.norm(a.ravel() if is_vector else a, None if own == "fro" else float(own))
            assert near(answer[key], wanted)

    return Trial([draw.matrix(draw.maybe(1, 1), kinds=NUMBERS)], {"ord": order}, agrees)


def angle(draw):
    def agrees(answer, x, y):
        cosine = np.vdot(x, y) / np.linalg.norm(x) / np.linalg.norm(y)
        assert near(answer["cos"], cosine) and near(np.cos(answer["angle"]), cosine)

    return Trial([Typed([row]) for row in draw.matrix(2, kinds=REAL).rows], {}, agrees)


def classify(draw):
    def agrees(answer, a):
        assert answer["symmetric"] == near(a, a.T)
        assert a.shape[0] != a.shape[1] or answer["upper"] == near(a, np.triu(a))

    return Trial([draw.choice([draw.square, draw.matrix])(kinds=NUMBERS)], {}, agrees)


def span(draw):
    *vectors, target = [Typed([row]) for row in draw.matrix(draw.size() + 1).rows]
    target = draw.maybe(target)

    def agrees(answer, *rows):
        own = np.vstack(rows[: len(vectors)])
        assert answer["rank"] == rank(own) and answer["independent"] == (rank(own) == len(own))
        assert not target or (answer["coefficients"] is None) == (rank(np.vstack(rows)) > rank(own))

    return Trial(vectors, {"target": target}, agrees, [*vectors, target] if target else vectors)


def lu(draw):
    def agrees(answer, a):
        lower, upper = answer["L"], answer["U"]
        assert near(answer["P"] @ a, lower @ upper) and near(lower, np.tril(lower)) and near(upper, np.triu(upper))

    return Trial([draw.matrix(kinds=NUMBERS)], {}, agrees)


def quadratic(draw):
    matrix = draw.square(draw.choice([RATIONAL, REAL, REAL_PARAMETERS, REAL_PARAMETERS]), symmetric=True)
    names = draw.choice([["u", "v", "w", "z"], ["y1", "y2", "y3", "y4"]])[: len(matrix.rows)]
    terms = [f"({entry})*{names[i]}*{names[j]}" for i, row in enumerate(matrix.rows) for j, entry in enumerate(row)]

    def agrees(answer, a):
        assert near(answer["C"].T @ a @ answer["C"], answer["D"]) and answer["rank"] == rank(a)
        assert answer["positive"] == sum(np.linalg.eigvalsh(a) > 1e-10) and abs(np.linalg.det(answer["C"])) > 1e-9

    options = {"method": draw.maybe("squares", "orthogonal"), "vars": ",".join(names)}
    return Trial([matrix if len(names) > 1 and draw.random() < 0.3 else "+".join(terms)], options, agrees, [matrix])


GENERATORS = {
    generator.__name__.removesuffix("_of"): generator
    for generator in (calc, det, adjugate, inverse, rref, rank_of, solve, norm, angle, classify, span, lu, quadratic)
}
