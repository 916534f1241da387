"""Definite integrals and limits. The body is evaluated at a fresh symbol, and SymPy does the rest."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Scalar
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Multiple
from stepsolve.kernel.evaluation.names import Names
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model.terms import Call, Const, Group, Integral, Limit, Neg, Pow, Sym, Term, mentions, walk

_MOST_OPERATIONS, _LARGEST_EXPONENT = 120, 99
_NO_VALUE = (sp.Integral, sp.Limit, sp.Piecewise, sp.AccumBounds, sp.oo, -sp.oo, sp.zoo, sp.nan)


def integral(evaluator: Names, term: Integral) -> Scalar:
    if term.lower is None:
        raise Undecided("check.indefinite")
    if term.upper is None:
        raise Undecided("check.no-closed-form")
    low, high = _point(evaluator, term.lower), _point(evaluator, term.upper)
    positive = bool(low.is_extended_nonnegative and high.is_extended_nonnegative)
    body, variable = _body(evaluator, term, positive)
    return _value(_integrated, body, variable, low, high)


def limit(evaluator: Names, term: Limit) -> Scalar:
    point = _point(evaluator, term.point)
    positive = bool(point.is_extended_positive or point.is_zero and term.side == "+")
    body, variable = _body(evaluator, term, positive)
    return _value(_approached, body, variable, point, term.side or "+-")


def _point(evaluator: Names, term: Term) -> Any:
    match term:
        case Const("inf"):
            return sp.oo
        case Neg(body):
            return -_point(evaluator, body)
        case Group(body):
            return _point(evaluator, body)
    return to_sympy(evaluator.scalar(term))


def _body(evaluator: Names, term: Integral | Limit, positive: bool) -> tuple[Any, Any]:
    """The body as an expression in a fresh variable, and that variable."""
    fresh = symbol(Sym(f"running{len(evaluator.bound)}"), positive).value()
    inner, variable = evaluator.binding({term.variable.key: fresh}), to_sympy(fresh)
    try:
        value = inner(term.body)
    except Undefined:  # at a general point, which does not show that the whole has no value
        raise Undecided("check.no-closed-form") from None
    if isinstance(value, Mat | Multiple):
        raise Undecided("check.no-closed-form")
    body = to_sympy(value)
    powers = body.atoms(sp.Pow)
    if sp.count_ops(body) > _MOST_OPERATIONS or any(_is_large(each.exp) for each in powers):
        raise Undecided("limit.work")
    if body.has(sp.Sum, sp.Product, sp.core.function.AppliedUndef) or _has_doubtful_root(inner, term):
        raise Undecided("check.no-closed-form")
    if any(_is_odd_root(each.exp) and each.has(variable) and not each.base.is_nonnegative for each in powers):
        raise Undecided("check.no-closed-form")
    return body, variable


def _is_large(exponent: Any) -> bool:
    return bool(exponent.is_Rational and abs(exponent.p) > _LARGEST_EXPONENT)


def _is_odd_root(exponent: Any) -> bool:
    return bool(exponent.is_Rational and exponent.q > 1 and exponent.q % 2)


def _has_doubtful_root(inner: Names, term: Integral | Limit) -> bool:
    """An odd root of a negative number is real in notes, and complex to SymPy."""
    for part in walk(term.body):
        match part:
            case Call("root", (base, degree)) if mentions(base, term.variable):
                is_odd = not to_sympy(inner.scalar(degree)).is_even
            case Pow(base, exponent) if mentions(base, term.variable) and not mentions(exponent, term.variable):
                is_odd = _is_odd_root(to_sympy(inner.scalar(exponent)))
            case _:
                continue
        if is_odd and not to_sympy(inner.scalar(base)).is_nonnegative:
            return True
    return False


def _value(work: Callable[..., Any], body: Any, *where: Any) -> Scalar:
    spend(50_000)
    try:
        result = work(body, *where)
    except (ValueError, NotImplementedError, TypeError, sp.PoleError, sp.PolynomialError):
        raise Undecided("check.no-closed-form") from None
    if result.has(*_NO_VALUE, where[0]) or result.has(sp.I, sp.exp_polar) and not body.has(sp.I):
        raise Undecided("check.no-closed-form")
    return from_sympy(result)


@lru_cache(maxsize=256)
def _integrated(body: Any, variable: Any, low: Any, high: Any) -> Any:
    return sp.integrate(body, (variable, low, high))


@lru_cache(maxsize=256)
def _approached(body: Any, variable: Any, point: Any, side: str) -> Any:
    return sp.limit(body, variable, point) if point.is_infinite else sp.limit(body, variable, point, side)
