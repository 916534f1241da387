"""Formulas in a count n, with indexed names and with sums and products up to n, as SymPy holds them.

aᵢ is the value a(i) of an unknown function. The methods and the kernel each have their own algebra of these.
"""

from collections.abc import Mapping
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import FUNCTIONS, from_sympy, to_sympy, unopened
from stepsolve.exact.numbers import Scalar
from stepsolve.exact.scalars import scalar_of
from stepsolve.limits import spend, within
from stepsolve.messages.errors import Undecided
from stepsolve.model import terms as t

Expr = Any
BIG = (sp.Sum, sp.Product)
_SHORT = 12  # terms of a sum or a product that are written out in an answer


def whole(name: str) -> Expr:
    return sp.Symbol(name, integer=True)


def expression(term: t.Term, values: Mapping[t.Term, Expr]) -> Expr:
    """``values`` are put for any parts of the term."""
    spend(1)
    if term in values:
        return values[term]
    match term:
        case t.Num() | t.Const():
            return to_sympy(scalar_of(term))
        case t.Big(op, index, lower, upper, body, None) if lower and upper:
            variable = whole(index.key)
            limits = variable, expression(lower, values), expression(upper, values)
            return (sp.Sum if op == "sum" else sp.Product)(expression(body, {**values, index: variable}), limits)
    parts = [expression(part, values) for part in t.children(term)]
    match term:
        case t.Sym(sub=sub):
            return sp.Function(term.stem)(*parts) if sub else sp.Symbol(term.key)
        case t.Add() | t.Group():
            return sp.Add(*parts)
        case t.Neg():
            return -parts[0]
        case t.Mul():
            return sp.Mul(*parts)
        case t.Frac():
            return parts[0] / parts[1]
        case t.Pow():
            return _raised(*parts)
        case t.Call("sqrt"):
            return sp.sqrt(*parts)
        case t.Call("factorial") if parts[0].is_Integer:
            within("exponent", parts[0])
            return _of_fair_length(sp.factorial(parts[0]))
        case t.Call(name) if name in FUNCTIONS:
            return FUNCTIONS[name](*parts)
    raise Undecided("value.not-scalar")


def _raised(base: Expr, exponent: Expr) -> Expr:
    if exponent.is_Rational and base not in (1, -1):
        within("exponent", abs(exponent.p))
        if base.is_Rational:
            within("result-digits", (max(abs(base.p), base.q).bit_length() - 1) * abs(exponent.p) * 3 // 10)
    return _of_fair_length(base**exponent)


def _of_fair_length(value: Expr) -> Expr:
    if value.is_Rational:
        within("result-digits", max(abs(value.p), value.q).bit_length() * 3 // 10)
    return value


def opened(expr: Expr, most: float = float("inf")) -> Expr:
    """With each sum and product of at most so many terms written out. One of plain numbers always is."""
    if not expr.has(*BIG):
        return expr
    if not isinstance(expr, BIG):
        return expr.func(*(opened(part, most) for part in expr.args))
    body, (index, low, high) = outermost(expr)
    is_numeric = not expr.free_symbols and not expr.atoms(sp.core.function.AppliedUndef)
    if not (high - low).is_Integer or high - low >= most and not is_numeric:
        return expr
    result = sp.Integer(isinstance(expr, sp.Product))
    for step in range(high - low + 1):
        spend(5)
        item = opened(body.xreplace({index: low + step}), most)
        result = _of_fair_length(result * item if isinstance(expr, sp.Product) else result + item)
    return result


def base_and_exponent(power: Expr) -> tuple[Expr, Expr]:
    """SymPy writes (−1)^(n(n − 1)/2) as a power of i."""
    base, exponent = power.as_base_exp()
    return (sp.S.NegativeOne, exponent / 2) if base == sp.I and exponent.free_symbols else (base, exponent)


def outermost(big: Expr) -> tuple[Expr, tuple[Expr, Expr, Expr]]:
    """The body and the limits. SymPy joins a product of products into one with several limits."""
    *inner, limits = big.limits
    return big.func(big.function, *inner) if inner else big.function, tuple(limits)


def exported(term: t.Term, count: t.Sym) -> Scalar:
    """The formula as one value, kept in its form. A name whose subscripts are all numbers is a plain symbol."""
    expr = opened(expression(term, {count: whole(count.key)}), _SHORT)
    indexed = expr.atoms(sp.core.function.AppliedUndef)
    families = {name.func for name in indexed if name.free_symbols}
    plain = {name: sp.Symbol(f"{name.func}_{','.join(map(str, name.args))}") for name in indexed}
    expr = expr.xreplace({name: symbol for name, symbol in plain.items() if name.func not in families})
    return unopened(expr) if expr.free_symbols or expr.has(*BIG) else from_sympy(expr)
