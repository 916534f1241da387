"""Inputs to the eigenvalue problems and the decompositions, each with its oracle."""

import numpy as np

from tests.sweep.draws import ANY, NUMBERS, PARAMETERS, RATIONAL, REAL, Typed
from tests.sweep.trials import Trial, near, rank

ANGLES = {"angle": ["cos(A)", "cos(A)", "sin(A)", "-sin(A)", "-cos(A)"]}
KINDS = {(1,): "positive", (-1,): "negative", (0, 1): "positive-semi", (-1, 0): "negative-semi", (0,): "zero"}
FUNCTIONS = {"A^2+3A+E": lambda a: a @ a + 3 * a + np.eye(len(a)), "A^3-A": lambda a: a @ a @ a - a}


def _is_orthonormal(columns):
    return near(columns.conj().T @ columns, np.eye(columns.shape[1]))


def eigenvector_count(a):
    """Equal eigenvalues of a defective matrix come out of floating point far apart, so their means are used."""
    values = np.linalg.eigvals(a)
    groups = {tuple(np.flatnonzero(abs(values - value) < 2e-3)) for value in values}
    sizes = (np.linalg.svd(a - values[list(group)].mean() * np.eye(len(a)), compute_uv=False) for group in groups)
    return sum(int(sum(own < 1e-7)) for own in sizes)


def are_independent(vectors):
    return rank(np.array([vector / np.abs(vector).max() for vector in vectors])) == len(vectors)


def spectral_matrix(draw, symmetric=False):
    """Numbers, or parameters. Most matrices of order 3 with those have an irreducible cubic, so some are in blocks."""
    if draw.random() < 0.4:
        return draw.square(NUMBERS, symmetric)
    matrix = draw.square(draw.choice([PARAMETERS, PARAMETERS, PARAMETERS, ANGLES]), symmetric)
    if len(matrix.rows) < 3 or draw.random() < 0.3:
        return matrix

    def is_kept(i, j):
        return (i < 2) == (j < 2) or i > j and not symmetric

    return Typed([[x if is_kept(i, j) else "0" for j, x in enumerate(row)] for i, row in enumerate(matrix.rows)])


def charpoly(draw):
    def agrees(answer, a):
        assert near(answer["coefficients"], np.poly(a))

    return Trial([draw.square()], {}, agrees)


def eigen(draw):
    matrix = spectral_matrix(draw)
    of = None if matrix.symbols else draw.choice([None, None, None, *FUNCTIONS, "A^-1+E", "A^*"])

    def agrees(answer, a):
        a, spaces = FUNCTIONS[of](a) if of else a, answer["eigenspaces"]
        assert sum(space["multiplicity"] for space in spaces) == len(a)
        size = np.abs(a).max(initial=1)
        for space in spaces:
            vectors = [vector / np.abs(vector).max() / size for vector in space["basis"]]
            assert vectors and all(near(a @ vector, space["value"] * vector) for vector in vectors)
        if matrix.symbols:
            vectors = [vector for space in spaces for vector in space["basis"]]
            assert are_independent(vectors) and len(vectors) == eigenvector_count(a)
            assert len({np.round(space["value"], 6) for space in spaces}) == len(spaces)

    has_oracle = of is None or of in FUNCTIONS
    return Trial([matrix], {"of": of}, agrees if has_oracle else None, defined=has_oracle)


def diagonalize(draw):
    orthogonal = draw.maybe(True)
    matrix = spectral_matrix(draw, symmetric=bool(orthogonal))

    def agrees(answer, a):
        if answer["diagonalizable"]:
            assert near(a @ answer["P"], answer["P"] @ answer["D"]) and (not orthogonal or _is_orthonormal(answer["P"]))
        else:
            assert orthogonal or not near(a, a.conj().T)
        if matrix.symbols:
            assert are_independent(answer["P"].T) if answer["diagonalizable"] else eigenvector_count(a) < len(a)

    return Trial([matrix], {"orthogonal": orthogonal}, agrees)


def jordan(draw):
    def agrees(answer, a):
        assert near(a @ answer["P"], answer["P"] @ answer["J"]) and near(answer["J"], np.triu(np.tril(answer["J"], 1)))

    return Trial([draw.square(NUMBERS)], {}, agrees)


def power(draw):
    exponent = draw.choice(["n", "n", "k", "0", "1", "2", "5", "-1", "-2"])
    size = draw.size()
    whole = draw.matrix(size, size + 1, ANY if exponent.isdigit() else NUMBERS)
    matrix, vector = whole.columns(0, -1), draw.maybe(whole.columns(-1, None))
    power_used = Typed([[f"{exponent}"]])

    def agrees(answer, a, n, *tail):
        n = n[0, 0].real
        if n == int(n) and n >= (answer.get("valid_from") or -2):
            wanted = np.linalg.matrix_power(a, int(n))
            assert near(np.ravel(answer["value"]), np.ravel(wanted @ tail[0] if tail else wanted))

    matrices = [matrix, power_used, *([vector] if vector else [])]
    return Trial([matrix], {"n": exponent, "vector": vector}, agrees, matrices, defined=exponent[0] != "-")


def definite(draw):
    def agrees(answer, a):
        signs = np.sign(np.round(np.linalg.eigvalsh((a + a.conj().T) / 2), 10))
        assert answer["kind"] == KINDS.get(tuple(sorted(set(signs))), "indefinite")

    matrix = draw.square(REAL | PARAMETERS, symmetric=draw.random() < 0.8)
    return Trial([matrix], {"method": draw.maybe("minors", "eigenvalues")}, agrees)


def qr(draw):
    def agrees(answer, a):
        q, r = answer["Q"], answer["R"]
        assert near(q @ r, a) and _is_orthonormal(q) and near(r, np.triu(r))

    return Trial([draw.matrix(kinds=NUMBERS)], {}, agrees)


def svd(draw):
    def agrees(answer, a):
        u, s, v = answer["U"], answer["S"], answer["V"]
        assert near(u @ s @ v.conj().T, a) and _is_orthonormal(u) and _is_orthonormal(v)
        assert near(np.diag(s), np.linalg.svd(a, compute_uv=False)[: min(s.shape)])

    return Trial([draw.matrix(kinds=NUMBERS)], {"method": draw.maybe("both"), "thin": draw.maybe(True)}, agrees)


def lowrank(draw):
    height, width = draw.choice([2, 3]), draw.choice([2, 3])
    matrix = draw.matrix(height, width, NUMBERS if draw.large or height * width < 9 else RATIONAL)
    k = draw.randrange(1, min(height, width))

    def agrees(answer, a):
        dropped = np.linalg.norm(np.linalg.svd(a, compute_uv=False)[k:])
        assert near(answer["error"], dropped) and near(np.linalg.norm(a - answer["approximation"]), dropped)
        assert near(np.linalg.svd(answer["approximation"], compute_uv=False)[k], 0.0)

    return Trial([matrix], {"k": k}, agrees)


def _vectors(draw, count):
    """As rows, and each as it is typed."""
    together = draw.matrix(count, draw.choice([2, 3, 4]), NUMBERS)
    return together, [Typed([row]) for row in together.rows]


def orthogonalize(draw):
    together, vectors = _vectors(draw, draw.size())

    def agrees(answer, rows):
        units = np.reshape(answer["orthonormal"], (-1, rows.shape[1])).T
        assert units.shape[1] == rank(rows) and near(units @ units.conj().T @ rows.T, rows.T)

    return Trial(vectors, {}, agrees, [together])


def project(draw):
    together, (target, *vectors) = _vectors(draw, draw.choice([2, 3]))

    def agrees(answer, rows):
        matrix = rows[1:].T @ np.linalg.pinv(rows[1:].T, rcond=1e-13)
        assert near(answer["P"], matrix) and near(answer["projection"], matrix @ rows[0])
        assert near(answer["distance"], np.linalg.norm(rows[0] - matrix @ rows[0]))

    return Trial(vectors, {"target": target}, agrees, [together])


def cholesky(draw):
    drawn, shift = draw.square(REAL, symmetric=True), draw.choice([0, 6, 20])
    rows = [[f"{x}+{shift}" if i == j else x for j, x in enumerate(row)] for i, row in enumerate(drawn.rows)]

    def agrees(answer, a):
        assert answer["definite"] == (np.linalg.eigvalsh(a)[0] > 1e-9)
        assert not answer["definite"] or near(answer["L"], np.linalg.cholesky(a))

    return Trial([Typed(rows)], {}, agrees)


def pinv(draw):
    def agrees(answer, a):
        assert near(answer["pinv"], np.linalg.pinv(a, rcond=1e-13))

    return Trial([draw.matrix(kinds=NUMBERS)], {}, agrees)


def pca(draw):
    width = draw.size()
    data = draw.matrix(draw.choice([2, 3, 5, 13]), width, RATIONAL)
    options = {"k": draw.maybe(1, width), "ddof": draw.maybe(0, 1), "standardize": draw.maybe(True)}

    def agrees(answer, x):
        ddof = 1 if options["ddof"] is None else options["ddof"]
        centred = x.real - x.real.mean(axis=0)
        centred = centred / centred.std(axis=0, ddof=ddof) if options["standardize"] else centred
        covariance, axes = centred.T @ centred / (len(x) - ddof), answer["W"]
        variances = np.linalg.eigvalsh(covariance)[::-1]
        assert near(answer["variances"], variances) and near(answer["scores"], centred @ axes)
        assert _is_orthonormal(axes) and near(covariance @ axes, axes * variances[: axes.shape[1]])
        assert rank(axes) == (options["k"] or width)

    return Trial([data], options, agrees)


GENERATORS = {
    generator.__name__: generator
    for generator in (charpoly, eigen, diagonalize, jordan, power, definite, qr, svd, pinv, pca)
} | {generator.__name__: generator for generator in (lowrank, orthogonalize, project, cholesky)}
