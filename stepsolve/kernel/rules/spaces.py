"""Angles, kinds of matrix, spans, LU and quadratic forms."""

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ONE, ZERO, Scalar
from stepsolve.exact.scalars import constant, function
from stepsolve.kernel.algebra import values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.rules import require, spectral


def _is_upper(matrix: Mat) -> bool:
    return not any(entry for i, row in enumerate(matrix.rows) for entry in row[:i])


def angle(scope: Scope, first: Mat, second: Mat, dot: Scalar, cos: Scalar, angle: Scalar) -> None:
    require(not values.dot(first, second) - dot, "the inner product")
    require(not cos * values.norm(first, None) * values.norm(second, None) - dot, "the cosine")
    require(not function("arccos", [cos]) - angle, "the angle")


def in_degrees(scope: Scope, angle: Scalar, degrees: Scalar) -> None:
    require(not angle * 180 - degrees * constant("pi"), "the degrees")


def classify(scope: Scope, matrix: Mat, **claimed: bool) -> None:
    height, width = matrix.shape
    truth = {
        "upper": _is_upper(matrix),
        "lower": _is_upper(matrix.T),
        "diagonal": _is_upper(matrix) and _is_upper(matrix.T),
        "symmetric": matrix.equals(matrix.T),
        "orthogonal": height == width and (matrix @ matrix.T).equals(Mat.identity(height)),
    }
    for kind, holds in claimed.items():
        require(truth[kind] == holds, kind)


def span(
    scope: Scope,
    vectors: list[Mat],
    target: Mat | None,
    independent: bool,
    rank: int,
    indices: list[int],
    basis: list[Mat],
    coefficients: Mat | list[Scalar] | None,
) -> None:
    """The pivot columns of a matrix are a maximal independent set of its columns."""
    together = Mat.beside(vectors)
    pivots = Evaluator(scope).reduced(together)[1]
    require((independent, rank) == (len(pivots) == len(vectors), len(pivots)), "the rank")
    require(indices == [j + 1 for j in pivots] and len(basis) == rank, "the pivot columns")
    require(all(vectors[j].equals(each) for j, each in zip(pivots, basis, strict=True)), "the basis")
    if target is None or coefficients is None:
        outside = target is None or Evaluator(scope).rank(Mat.beside((together, target))) > rank
        require(coefficients is None and outside, "whether the target is in the span")
    elif isinstance(coefficients, Mat):
        require((Mat.beside(basis) @ coefficients).equals(target), "the coefficients")
        require(all(Evaluator(scope).known.is_defined(each) for each in coefficients), "a denominator")
    else:
        require(target.is_zero and not rank, "the coefficients")


def lu(scope: Scope, matrix: Mat, P: Mat, L: Mat, U: Mat) -> None:
    require(set(P) <= {ZERO, ONE} and (P @ P.T).equals(Mat.identity(P.order)), "P is a permutation")
    require(_is_upper(L.T) and set(L.diagonal) == {ONE} and _is_upper(U), "L and U are triangular")
    require((P @ matrix).equals(L @ U), "PA = LU")


def quadratic(
    scope: Scope, form: Value, unknowns: Mat, orthogonal: bool, A: Mat, C: Mat, D: Mat, **counts: object
) -> None:
    """By Sylvester's law, any invertible C with CᵀAC diagonal shows the inertia."""
    require(A.equals(A.T) and (unknowns.T @ A @ unknowns).equals(values.as_matrix(form)), "the matrix of the form")
    if orthogonal:
        spectral.diagonalize(scope, A, True, True, C, D)
    else:
        require(_is_upper(D) and _is_upper(D.T) and Evaluator(scope).rank(C) == A.order, "an invertible change")
        require((C.T @ A @ C).equals(D), "CᵀAC = D")
    signs = list(map(sign, D.diagonal))
    require((counts["positive"], counts["negative"]) == (signs.count(1), signs.count(-1)), "the inertia")
    require(counts["rank"] == len(signs) - signs.count(0), "the rank")
