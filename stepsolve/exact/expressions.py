"""Terms to SymPy expressions and back, keeping their structure: for methods that reason about a function's form."""

from typing import Any

import sympy as sp

from stepsolve.exact.bridge import FUNCTIONS, sympy_symbol, to_sympy
from stepsolve.exact.numbers import Generator, Scalar
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import term_of as term_of
from stepsolve.limits import within
from stepsolve.messages.errors import Undecided
from stepsolve.model import terms as t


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


def at_infinity(value: Scalar, unknown: Generator) -> Any:
    """The limit as the unknown grows, as SymPy gives it: a number, an infinity, or NaN where none is found."""
    large = sp.Dummy(positive=True)
    try:
        found = sp.limit(to_sympy(value).xreplace({to_sympy(unknown.value()): large}), large, sp.oo)
    except (NotImplementedError, sp.PoleError):
        return sp.nan
    return sp.nan if found.has(sp.AccumBounds, sp.Limit) else found
