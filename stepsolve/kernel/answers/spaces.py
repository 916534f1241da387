"""Angles, kinds of matrix, LU, QR, the pseudoinverse and quadratic forms."""

from fractions import Fraction

from stepsolve.exact.numbers import ONE, ZERO, Scalar
from stepsolve.exact.scalars import constant, function
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import adjoint, dot, norm
from stepsolve.kernel.answers.spectral import require_diagonalization
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.linear import require_defined, require_invertible
from stepsolve.kernel.theorems.spaces import require_form_matrix
from stepsolve.model import build as b
from stepsolve.model.terms import Matrix, names_in
from stepsolve.questions import spaces as asked


@checks(asked.Angle)
def _(goal: asked.Angle, answer: asked.Angles, at: Place) -> None:
    first, second = at.matrix(goal.first.term), at.matrix(goal.second.term)
    product, cosine, angle = map(at.scalar, (answer.dot, answer.cos, answer.radians))
    require(not dot(first, second) - product, "the inner product")
    require(not cosine * norm(first, None) * norm(second, None) - product, "the cosine")
    require(not function("arccos", [cosine]) - angle, "the angle")
    degrees = angle * 180 / constant("pi")
    require(
        (answer.degrees and at.scalar(answer.degrees)) == (degrees if isinstance(degrees, Fraction) else None),
        "the degrees",
    )


@checks(asked.Classification)
def _(goal: asked.Classification, answer: asked.Kinds, at: Place) -> None:
    matrix = at.matrix(goal.matrix.term)
    height, width = matrix.shape
    is_orthogonal = height == width and (matrix @ matrix.T).equals(Mat.identity(height))
    truth = asked.Kinds(matrix.is_diagonal, matrix.is_upper, matrix.T.is_upper, matrix.equals(matrix.T), is_orthogonal)
    require(answer == truth, "the kinds")


@checks(asked.LU)
def _(goal: asked.LU, answer: asked.Triangles, at: Place) -> None:
    P, L, U = map(at.matrix, (answer.P, answer.L, answer.U))
    require(set(P) <= {ZERO, ONE} and (P @ P.T).equals(Mat.identity(P.order)), "P is a permutation")
    require(L.T.is_upper and set(L.diagonal) == {ONE} and U.is_upper, "L and U are triangular")
    require((P @ at.matrix(goal.matrix.term)).equals(L @ U), "PA = LU")


@checks(asked.QR)
def _(goal: asked.QR, answer: asked.Factors, at: Place) -> None:
    matrix, Q, R = map(at.matrix, (goal.matrix.term, answer.Q.name, answer.R.name))
    require((adjoint(Q) @ Q).equals(Mat.identity(min(matrix.shape))), "orthonormal columns")
    require(R.is_upper, "R is upper triangular")
    require((Q @ R).equals(matrix), "A = QR")


@checks(asked.Pseudoinverse)
def _(goal: asked.Pseudoinverse, answer: Matrix, at: Place) -> None:
    """Penrose's four conditions."""
    matrix, inverse = at.matrix(goal.matrix.term), at.matrix(answer)
    left, right = matrix @ inverse, inverse @ matrix
    require((left @ matrix).equals(matrix) and (right @ inverse).equals(inverse), "AXA = A and XAX = X")
    require(adjoint(left).equals(left) and adjoint(right).equals(right), "AX and XA are symmetric")


@checks(asked.QuadraticForm)
def _(goal: asked.QuadraticForm, answer: asked.StandardForm, at: Place) -> None:
    """By Sylvester's law, any invertible C with CᵀAC diagonal shows the inertia."""
    A, C, D = map(at.matrix, (answer.A, *answer.matrices))
    require_form_matrix(A, goal, at)
    if goal.orthogonal:
        require_diagonalization(A, C, D, True, at)
    else:
        require_defined(C, at)
        require_invertible(C, at)
        require(D.is_diagonal and (C.T @ A @ C).equals(D), "CᵀAC = D")
    letters = {name.name for name in names_in(goal.form, *goal.unknowns)}
    require(answer.new != answer.last and letters.isdisjoint((answer.new, answer.last)), "new variables")
    require(at.matrix(b.column(answer.weights)).equals(Mat.of([D.diagonal]).T), "the standard form")
    signs = list(map(at.known.sign_of, D.diagonal))
    require((answer.positive, answer.negative) == (signs.count(1), signs.count(-1)), "the inertia")
    if answer.scaling:
        _require_normal(answer.scaling, D.diagonal, signs, at)


def _require_normal(scaling: asked.Scaling, weights: list[Scalar], signs: list[int], at: Place) -> None:
    """Each variable is scaled by a square root of the size of its coefficient; the positive ones come first."""
    require(sorted(place for _, place in scaling) == list(range(len(weights))), "each variable once")
    order = [signs[place] for _, place in scaling]
    require(order == sorted(order, key=(1, -1, 0).index), "the order of the squares")
    for scale, place in scaling:
        size = weights[place] * signs[place] if signs[place] else ONE
        require(not at.scalar(scale) ** 2 - size, "the scale")
