"""Eigenvalues and the decompositions that rest on them.

Each is checked a column at a time, in the field of one root: no splitting field is ever built.
"""

import itertools
from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import conjugate, sign
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, divide, parts, product, symbols, total
from stepsolve.exact.projected import Projected
from stepsolve.exact.radicals import sqrt
from stepsolve.kernel.algebra import matrices, values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.rules import require
from stepsolve.kernel.rules.linear import null_basis
from stepsolve.model.terms import Num, Sym


def _adjoint(matrix: Mat) -> Mat:
    return matrix.T.map(conjugate)


def _groups(diagonal: Sequence[Scalar]) -> list[list[int]]:
    """The positions of each distinct value."""
    found: list[list[int]] = []
    for k, value in enumerate(diagonal):
        group = next((each for each in found if not diagonal[each[0]] - value), None)
        found += [[k]] if group is None else []
        (group or []).append(k)
    return found


def _is_diagonal(matrix: Mat) -> bool:
    return not any(entry for i, row in enumerate(matrix.rows) for j, entry in enumerate(row) if i != j)


def _require_orthonormal(columns: Sequence[Mat], eigenvalues: Sequence[Scalar]) -> None:
    """For eigenvectors of a Hermitian matrix: those of different eigenvalues are orthogonal already."""
    lengths = [product(_inverted_surds(each)) for each in columns]  # multiplying them out saves inverting their squares
    scaled = [each.scaled(length) for each, length in zip(columns, lengths, strict=True)]
    for group in _groups(eigenvalues):
        for i, j in itertools.combinations_with_replacement(group, 2):
            require(not values.dot(scaled[i], scaled[j]) - (i == j) * lengths[i] ** 2, "orthonormal columns")


def _inverted_surds(column: Mat) -> set[Scalar]:
    """The positive square roots that stand in the denominators of a column."""
    return {each.value() for entry in column for monomial in parts(entry)[0] for each, power in monomial if power < 0}


def nonzero(scope: Scope, vector: Mat) -> None:
    require(not vector.is_zero, "a nonzero vector")


def sign_change(scope: Scope, low: Scalar, high: Scalar) -> None:
    """A polynomial has a root between two points where its signs differ."""
    require(sign(low * high) < 0, "a change of sign")


def no_rational_root(scope: Scope, matrix: Mat) -> None:
    require(not any(isinstance(each, Fraction) for each, _ in values.eigenvalues(matrix)), "no rational root")


def charpoly(scope: Scope, matrix: Mat, coefficients: Mat) -> None:
    require(Mat.of([matrices.characteristic(matrix)]).T.equals(coefficients), "the coefficients")


def diagonalizability(scope: Scope, matrix: Mat, diagonalizable: bool) -> None:
    """A matrix is diagonalizable just when the square-free part of its characteristic polynomial annuls it."""
    size, polynomial = matrix.order, matrices.characteristic(matrix)[::-1]
    common, rest = polynomial, [k * each for k, each in enumerate(polynomial)][1:]
    while rest:
        common, rest = rest, divide(common, rest)[1]
    result = Mat.identity(size, ZERO)
    for coefficient in reversed(divide(polynomial, common)[0]) if len(common) > 1 else ():
        result = result @ matrix + Mat.identity(size, coefficient)
    require(result.is_zero == diagonalizable, "whether it is diagonalizable")


def eigen(scope: Scope, matrix: Mat, eigenspaces: list[dict[str, object]], diagonalizable: bool) -> None:
    """Distinct roots whose multiplicities add up to n are all of them; a simple one has just one eigenvector."""
    size, polynomial = matrix.order, matrices.characteristic(matrix)[::-1]
    spaces: list[tuple[Scalar, int, list[Mat]]] = [tuple(each.values()) for each in eigenspaces]  # type: ignore[misc]
    require(len(_groups([value for value, _, _ in spaces])) == len(spaces), "distinct eigenvalues")
    require(sum(count for _, count, _ in spaces) == size, "every eigenvalue")
    for value, count, basis in spaces:
        rest = polynomial
        for _ in range(count):
            rest, remainder = divide(rest, [-value, ONE])
            require(not remainder, "the multiplicity")
        if count == 1:
            require(len(basis) == 1 and not basis[0].is_zero, "one eigenvector")
            require((matrix @ basis[0]).equals(basis[0].scaled(value)), "Av = λv")
        else:
            null_basis(scope, Mat.identity(size, value) - matrix, basis)
    require(diagonalizable == (sum(len(basis) for _, _, basis in spaces) == size), "whether it is diagonalizable")


def jordan(scope: Scope, matrix: Mat, P: Mat, J: Mat) -> None:
    """AP = PJ. Chains of different eigenvalues are independent, so P is invertible if each value's columns are."""
    size = matrix.order
    require(P.shape == J.shape == matrix.shape, "the shapes")
    for i, j in itertools.permutations(range(size), 2):
        joins = j == i + 1 and J.rows[i][j] == 1 and not J.rows[i][i] - J.rows[j][j]
        require(joins or not J.rows[i][j], "Jordan form")
    require((matrix @ P).equals(P @ J), "AP = PJ")
    for group in _groups(J.diagonal):
        own = P.part(range(size), group)
        require(not own.is_zero if len(group) == 1 else Evaluator(scope).rank(own) == len(group), "independent columns")


def diagonalize(
    scope: Scope, matrix: Mat, orthogonal: bool, diagonalizable: bool, P: Mat | None, D: Mat | None
) -> None:
    require(diagonalizable == (P is not None) == (D is not None), "whether it is diagonalizable")
    if P is None or D is None:
        diagonalizability(scope, matrix, False)
        return
    require(_is_diagonal(D), "D is diagonal")
    jordan(scope, matrix, P, D)
    if orthogonal:
        require(_adjoint(matrix).equals(matrix), "symmetry")
        _require_orthonormal(P.columns, D.diagonal)


def power(scope: Scope, matrix: Mat, exponent: Num | Sym, vector: Mat | None, value: Mat, valid_from: int = 1) -> None:
    """For a letter, by induction from the power at which the rank stops falling."""
    tail = vector or Mat.identity(matrix.order)
    if isinstance(exponent, Num):
        require(
            (values.as_matrix(values.power(matrix, exponent.value)) @ tail).equals(values.as_matrix(value)), "the power"
        )
        return
    n = symbol(exponent)
    powers = list(itertools.accumulate([matrix] * (valid_from + 1), Mat.__matmul__))
    ranks = [Evaluator(scope).rank(each) for each in powers]
    require(ranks.index(ranks[-1]) == valid_from - 1, "the first power that the formula covers")

    def at(place: Scalar) -> Mat:
        return value.map(lambda entry: substitute(entry, {n: place}))

    require(at(Fraction(valid_from)).equals(powers[-2] @ tail), "the first power")
    require(at(n.value() + 1).equals(matrix @ value), "the step of the induction")


def qr(scope: Scope, matrix: Mat, Q: Mat, R: Mat) -> None:
    require((_adjoint(Q) @ Q).equals(Mat.identity(min(matrix.shape))), "orthonormal columns")
    require(not any(entry for i, row in enumerate(R.rows) for entry in row[:i]), "R is upper triangular")
    require((Q @ R).equals(matrix), "A = QR")


def svd(scope: Scope, matrix: Mat, thin: bool, U: Mat, S: Mat, V: Mat) -> None:
    """Avᵢ = σᵢuᵢ and Aᵀuᵢ = σᵢvᵢ with orthonormal columns; as Σσᵢ² = ‖A‖², nothing of A is left over."""
    height, width = (min(matrix.shape),) * 2 if thin else matrix.shape
    shapes = (matrix.shape[0], height), (height, width), (matrix.shape[1], width)
    require((U.shape, S.shape, V.shape) == shapes and _is_diagonal(S), "the shapes")
    require(all(sign(a - b) >= 0 for a, b in itertools.pairwise([*S.diagonal, ZERO])), "descending singular values")
    require((matrix @ V).equals(U @ S) and (_adjoint(matrix) @ U).equals(V @ S.T), "Av = σu")
    squares = [each * each for each in S.diagonal]
    require(not total(squares) - values.dot(matrix, matrix), "every singular value")
    _require_orthonormal(V.columns, [*squares, *[ZERO] * (width - len(squares))])
    rank = sum(map(bool, squares))  # the first columns of U are orthonormal because those of V are
    _require_orthonormal(U.columns[rank:], [ZERO] * (height - rank))


def pinv(scope: Scope, matrix: Mat, pinv: Mat) -> None:
    """Penrose's four conditions."""
    left, right = matrix @ pinv, pinv @ matrix
    require((left @ matrix).equals(matrix) and (right @ pinv).equals(pinv), "AXA = A and XAX = X")
    require(_adjoint(left).equals(left) and _adjoint(right).equals(right), "AX and XA are symmetric")


def ends(scope: Scope, data: Mat, centre: Mat, shown: Mat) -> None:
    """The rows shown are the first few and the last few of the centred data."""
    restored = [tuple(a + b for a, b in zip(row, centre, strict=True)) for row in shown.rows]
    count = len(restored)
    require(any(restored == [*data.rows[:k], *data.rows[k - count :]] for k in range(count)), "the rows shown")


def pca(
    scope: Scope,
    data: Mat,
    k: int,
    ddof: int,
    standardize: bool,
    mean: Mat,
    covariance: Mat,
    variances: Mat,
    W: Mat,
    scores: Mat | Projected,
) -> None:
    (count, width), columns = data.shape, data.T
    require((columns @ Mat(((ONE,),) * count)).equals(mean.scaled(Fraction(count))), "the mean")
    raw = (columns @ data - (mean @ mean.T).scaled(Fraction(count))).scaled(Fraction(1, count - ddof))
    scales = [1 / sqrt(each) if standardize else ONE for each in raw.diagonal]
    scaling = values.as_matrix(values.operate("diag", [Mat.of([scales])])) if width > 1 else Mat.of([scales])
    require((scaling @ raw @ scaling).equals(covariance), "the covariance")
    truth = [value for value, times in values.eigenvalues(covariance) for _ in range(times)]
    require(Mat.of([truth]).T.equals(variances) and W.shape == (width, k), "the variances")
    for column, value in zip(W.columns, truth, strict=False):
        require((covariance @ column).equals(column.scaled(value)), "Sw = λw")
    _require_orthonormal(W.columns, truth[:k])
    if isinstance(scores, Mat):
        require(Mat.of(Projected(data.rows, tuple(mean), (scaling @ W).rows)).equals(scores), "the scores")
    else:
        require(scores.data == data.rows and scores.centre == tuple(mean), "the centred data")
        require(Mat.of(scores.onto).equals(scaling @ W), "the scores")


def definite(scope: Scope, matrix: Mat, kind: str, **_: object) -> None:
    """By the signs of the principal minors of the symmetric part; for numbers, of their sums order by order."""
    part, size = (matrix + _adjoint(matrix)).scaled(ONE / 2), matrix.order
    if symbols(*part):
        subsets = (each for k in range(size) for each in itertools.combinations(range(size), k + 1))
        minors = [(each, matrices.determinant(part.part(each, each))) for each in subsets]
    else:
        minors = [(tuple(range(k)), (-1) ** k * each) for k, each in enumerate(matrices.characteristic(part)) if k]
    found = [(each, Evaluator(scope).known.signs(value)) for each, value in minors]
    singular, regular = found[-1][1] == {0}, 0 not in found[-1][1]
    possible = {"zero"} if part.is_zero else set()
    excluded = 0
    for side, name in ((1, "positive"), (-1, "negative")):
        signs = [(each, {side ** len(each) * one for one in own}) for each, own in found]
        if all(own == {1} for each, own in signs if each[-1] == len(each) - 1):
            possible.add(name)
        if singular and all(own <= {0, 1} for _, own in signs) and any(own == {1} for _, own in signs):
            possible.add(f"{name}-semi")
        excluded += any(own == {-1} or regular and 1 not in own for _, own in signs)
    require(kind in possible or kind == "indefinite" and excluded == 2, "the kind")
