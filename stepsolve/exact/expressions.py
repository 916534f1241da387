"""Terms to SymPy expressions and back, keeping their structure: for methods that reason about a function's form."""

from fractions import Fraction
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import FUNCTIONS, from_sympy, sympy_symbol, to_sympy
from stepsolve.exact.numbers import Generator, Scalar
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import Names, written
from stepsolve.limits import within
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model import terms as t

_NAMES = {function: name for name, function in FUNCTIONS.items() if name != "log"} | {sp.conjugate: "conj"}


def expr_of(term: t.Term) -> Any:
    """A scalar term as a SymPy expression in real symbols."""
    if not t.names_in(term):
        return to_sympy(scalar_of(term))
    match term:
        case t.Sym():
            return sympy_symbol(term)
        case t.Add(terms):
            return sp.Add(*map(expr_of, terms))
        case t.Mul(factors):
            return sp.Mul(*map(expr_of, factors))
        case t.Neg(body):
            return -expr_of(body)
        case t.Group(body):
            return expr_of(body)
        case t.Frac(top, bottom):
            return expr_of(top) / expr_of(bottom)
        case t.Pow(base, exponent):
            raised = expr_of(exponent)
            within("degree", abs(raised.p) if raised.is_Rational else 0)
            return expr_of(base) ** raised
        case t.Call("sqrt", (body,)):
            return sp.sqrt(expr_of(body))
        case t.Call("root", (body, degree)):
            return expr_of(body) ** (1 / expr_of(degree))
        case t.Call("log", (body, base)):
            return sp.log(expr_of(body)) / sp.log(expr_of(base))
        case t.Call(name, args) if name in FUNCTIONS:
            return FUNCTIONS[name](*map(expr_of, args))
        case t.Call():
            return to_sympy(scalar_of(term))
    raise Undecided("value.not-scalar")


def term_of(expr: Any, names: Names | None = None) -> t.Term:
    """A SymPy expression as a term. A polynomial that is already expanded is put in the usual order."""
    names = names or {}
    if expr.is_Rational or expr.is_Float:
        return written(from_sympy(expr))
    if expr.is_Symbol:
        return t.Sym.from_key(expr.name)
    if expr in (sp.pi, sp.E, sp.I, sp.oo):
        return t.Const("pi" if expr is sp.pi else "e" if expr is sp.E else "i" if expr is sp.I else "inf")
    if expr == -sp.oo:
        return t.Neg(b.INFINITY)
    if isinstance(expr, sp.CRootOf) or expr.is_number and not expr.has(sp.Function, sp.pi, sp.E) and _surds_only(expr):
        return written(from_sympy(expr), names)
    if expr.is_Add:
        if expr.is_polynomial() and not any(each.has(sp.Add) for each in expr.args):
            return written(from_sympy(expr), names)
        terms = [term_of(each, names) for each in expr.as_ordered_terms()]
        return b.add(*(terms[::-1] if len(terms) == 2 and b.is_negative(terms[0]) > b.is_negative(terms[1]) else terms))
    if isinstance(expr, sp.exp):
        return t.Pow(t.Const("e"), term_of(expr.args[0], names))
    if expr.is_Mul or expr.is_Pow:
        return _product(expr, names)
    if isinstance(expr, sp.Sum | sp.Product):
        index, lower, upper = (term_of(each, names) for each in expr.limits[-1])
        body = expr.func(expr.function, *expr.limits[:-1]) if len(expr.limits) > 1 else expr.function
        assert isinstance(index, t.Sym)
        return t.Big("sum" if isinstance(expr, sp.Sum) else "prod", index, lower, upper, term_of(body, names))
    args = tuple(term_of(each, names) for each in expr.args)
    if isinstance(expr, sp.core.function.AppliedUndef):  # an indexed name, xᵢ
        stem = t.Sym.from_key(expr.func.__name__)
        return t.Sym(stem.name, args, stem.accent)
    if expr.func in _NAMES:
        return t.Call(_NAMES[expr.func], args)
    raise Undecided("value.unknown-function", name=expr.func.__name__)


def at_infinity(value: Scalar, unknown: Generator) -> Any:
    """The limit as the unknown grows, as SymPy gives it: a number, an infinity, or NaN where none is found."""
    large = sp.Dummy(positive=True)
    try:
        found = sp.limit(to_sympy(value).xreplace({to_sympy(unknown.value()): large}), large, sp.oo)
    except (NotImplementedError, sp.PoleError):
        return sp.nan
    return sp.nan if found.has(sp.AccumBounds, sp.Limit) else found


def _surds_only(expr: Any) -> bool:
    return all(each.exp.is_Rational and each.exp.q <= 2 for each in expr.atoms(sp.Pow))


def _product(expr: Any, names: Names) -> t.Term:
    coefficient, rest = expr.as_coeff_Mul(rational=True)
    above: list[b.Like] = [abs(int(coefficient.p))]
    below: list[b.Like] = [int(coefficient.q)]
    for factor in rest.as_ordered_factors():
        if not factor.is_Pow:
            above.append(term_of(factor, names))
            continue
        base, exponent = term_of(factor.base, names), factor.exp
        side = below if exponent.is_Rational and exponent < 0 else above
        shown = term_of(abs(exponent) if side is below else exponent, names)
        side.append(b.sqrt(base) if shown == t.Num(Fraction(1, 2)) else b.power(base, shown))
    size = b.frac(b.mul(*above), b.mul(*below))
    return b.neg(size) if coefficient < 0 else size
