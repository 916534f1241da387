"""Least squares, derivatives and general results."""

from fractions import Fraction
from typing import Any, cast

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Scalar
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value
from stepsolve.kernel.core.claims import decide
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.rules import require
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Claim, Implication, relation
from stepsolve.model.steps import Formula
from stepsolve.model.terms import Deriv, Sym, Term
from stepsolve.model.verdicts import Verdict, weakest

Point = list[tuple[Sym, Value]]


def least_squares(
    scope: Scope,
    features: list[Mat],
    target: Mat,
    intercept: bool,
    degree: int,
    ridge: Fraction,
    coefficients: Mat,
    sse: Scalar,
    r2: Scalar | None,
    unique: bool,
) -> None:
    """‖y − Xw‖² + λwᵀDw is convex, so it is least just where (XᵀX + λD)w = Xᵀy.

    Of those w, the shortest is the one in the row space of that matrix.
    """
    count = target.shape[0]
    powers = [
        tuple(each**k for each in column) if k > 1 else tuple(column)
        for column in features
        for k in range(1, degree + 1)
    ]
    columns = Mat(((ONE,) * count, *powers, tuple(target)))
    sums, used, last = columns @ columns.T, range(1 - intercept, len(powers) + 1), len(powers) + 1
    gram, right, squares = sums.part(used, used), sums.part(used, [last]), sums.rows[last][last]
    left = gram + Mat.of((ridge * (i == j > 0) for j in used) for i in used)
    require(coefficients.shape == right.shape and (left @ coefficients).equals(right), "the normal equations")
    rank = len(matrices.reduce(left)[1])
    require(unique == (rank == len(used)), "whether the fit is unique")
    require(unique or len(matrices.reduce(Mat.beside((left, coefficients)))[1]) == rank, "the least norm")
    (gain,) = coefficients.T @ (right + right - gram @ coefficients)
    require(sse == squares - gain, "the sum of squares")
    spread = squares - sums.rows[0][last] ** 2 / count
    require(r2 == (1 - sse / spread if spread else None), "R²")


def same_model(scope: Scope, shown: Term, model: Term, names: list[Sym]) -> None:
    """Two terms are one function of the names."""
    value = Evaluator(scope).binding({name.key: symbol(name).value() for name in names}).scalar
    require(not value(shown) - value(model), "the fitted model")


def _is_derivative(scope: Scope, derivative: Term, found: Value | Formula) -> Verdict:
    shown = found.shown if isinstance(found, Formula) else term_of(found, scope)
    return weakest(decide(relation(derivative, "=", cast(Term, shown)), scope)[0])


def _require_point(scope: Scope, wrt: list[Sym], point: Point) -> None:
    bound = {name.key for name in wrt} & scope.names.keys()
    require(
        bound <= {name.key for name, _ in point} and all(Evaluator(scope)(name) == at for name, at in point),
        "the point",
    )


def gradient(
    scope: Scope, function: Term, wrt: list[Sym], point: Point, gradient: Mat, hessian: Mat, **_: object
) -> Verdict:
    """The first and second partial derivatives, at the point if there is one."""
    _require_point(scope, wrt, point)
    first = b.column(Deriv(function, (u,)) for u in wrt)
    second = b.matrix((Deriv(function, (u, v)) for v in wrt) for u in wrt)
    return weakest([_is_derivative(scope, first, gradient), _is_derivative(scope, second, hessian)])


def matrix_gradient(
    scope: Scope, function: Term, wrt: list[Sym], point: Point, gradient: Any, hessian: Any, **_: object
) -> Verdict:
    """A gradient for each variable, shaped like it, and the Hessian where there is one."""
    _require_point(scope, wrt, point)
    pairs = zip(wrt, gradient if len(wrt) > 1 else [gradient], strict=True)
    verdicts = [_is_derivative(scope, Deriv(function, (name,)), found) for name, found in pairs]
    if hessian is not None:
        verdicts.append(_is_derivative(scope, Deriv(function, (*wrt,), "hessian"), hessian))
    return weakest(verdicts)


def general_result(scope: Scope, result: Formula) -> Verdict:
    """The result is itself a claim."""
    require(isinstance(result.shown, Chain | Implication), "a claim")
    return weakest(decide(cast(Claim, result.shown), scope)[0])
