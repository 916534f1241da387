"""Substitution and differentiation."""

from collections.abc import Mapping

from stepsolve.exact.algebraic import sqrt
from stepsolve.exact.core.field import parts, whole
from stepsolve.exact.decide import is_real
from stepsolve.exact.generators import Opaque, Surd, symbol
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Generator,
    Scalar,
    by_powers,
    generators,
    total,
)
from stepsolve.exact.numbers import replace as replace
from stepsolve.messages.errors import Undecided
from stepsolve.model.terms import Sym


def substitute(value: Scalar, values: Mapping[Generator, Scalar]) -> Scalar:
    """Put values in place of symbols, inside square roots and functions too."""
    changes: dict[Generator, Scalar] = {}
    for each in generators(value):
        if each in values:
            changes[each] = values[each]
        elif each.symbols.isdisjoint(values):
            continue
        elif isinstance(each, Surd):
            changes[each] = sqrt(substitute(each.radicand, values))
        elif isinstance(each, Opaque):
            from stepsolve.exact.bridge import built, to_sympy

            inside = {to_sympy(name.value()): to_sympy(values[name]) for name in each.symbols if name in values}
            changes[each] = built(each.expr.xreplace, inside)
    return replace(value, changes)


def derivative(value: Scalar, by: Generator) -> Scalar:
    top, bottom = map(whole, parts(value))
    return (_of_polynomial(top, by) - value * _of_polynomial(bottom, by)) / bottom


def _of_polynomial(value: Scalar, by: Generator) -> Scalar:
    return total(
        total(e * rest * each.value() ** (e - 1) for e, rest in by_powers(value, each).items() if e)
        * _of_generator(each, by)
        for each in generators(value)
        if by in each.symbols
    )


def _of_generator(generator: Generator, by: Generator) -> Scalar:
    if isinstance(generator, Surd):
        return derivative(generator.radicand, by) * generator.value(-1) / 2
    if isinstance(generator, Opaque):
        from stepsolve.exact.bridge import from_sympy, to_sympy

        if (name := generator.expr.func.__name__) in ("Abs", "sign"):  # of a real value, which SymPy may not see
            from sympy import DiracDelta, sign

            inner = generator.expr.args[0]
            if not is_real(from_sympy(inner)):
                raise Undecided("value.not-real")
            outer = sign(inner) if name == "Abs" else 2 * DiracDelta(inner, evaluate=False)
            return from_sympy(outer) * derivative(from_sympy(inner), by)
        return from_sympy(generator.expr.diff(to_sympy(by.value())))
    return ONE if generator is by else ZERO


def beyond(value: Scalar, bounds: Mapping[Generator, tuple[Scalar, int]]) -> Scalar:
    """The value where each symbol lies strictly above (1) or below (−1) its bound, in terms of positive gaps."""
    gaps = {each: symbol(Sym(f"gap{k}"), positive=True).value() for k, each in enumerate(bounds)}
    return substitute(value, {each: bound + side * gaps[each] for each, (bound, side) in bounds.items()})
