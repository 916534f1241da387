"""Substitution and differentiation."""

from collections.abc import Mapping

from stepsolve.exact.generators import Opaque, Surd, symbol
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Exact,
    Generator,
    Polynomial,
    Scalar,
    by_powers,
    denominator,
    generators,
    numerator,
    product,
    quotient,
    reciprocal,
    total,
)
from stepsolve.model.terms import Sym


def replace(value: Scalar, changes: Mapping[Generator, Scalar]) -> Scalar:
    """Put values in place of generators, without looking inside the others."""
    if not isinstance(value, Exact) or value.generators.isdisjoint(changes):
        return value

    def evaluated(polynomial: Polynomial) -> Scalar:
        groups: dict[tuple[tuple[Generator, int], ...], Polynomial] = {}
        for monomial, coefficient in polynomial.items():
            changed = tuple(pair for pair in monomial if pair[0] in changes)
            groups.setdefault(changed, {})[tuple(pair for pair in monomial if pair[0] not in changes)] = coefficient
        return total(
            product(_power(changes[each], e) for each, e in changed) * quotient(rest, {(): 1})
            for changed, rest in groups.items()
        )

    return evaluated(value.top) * reciprocal(evaluated(value.bottom))


def _power(base: Scalar, exponent: int) -> Scalar:
    return (base if exponent > 0 else reciprocal(base)) ** abs(exponent)


def substitute(value: Scalar, values: Mapping[Generator, Scalar]) -> Scalar:
    """Put values in place of symbols, inside square roots and functions too."""
    from stepsolve.exact.radicals import sqrt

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
    top, bottom = numerator(value), denominator(value)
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
            outer = sign(inner) if name == "Abs" else 2 * DiracDelta(inner, evaluate=False)
            return from_sympy(outer) * derivative(from_sympy(inner), by)
        return from_sympy(generator.expr.diff(to_sympy(by.value())))
    return ONE if generator is by else ZERO


def beyond(value: Scalar, bounds: Mapping[Generator, tuple[Scalar, int]]) -> Scalar:
    """The value where each symbol lies strictly above (1) or below (−1) its bound, in terms of positive gaps."""
    gaps = {each: symbol(Sym(f"gap{k}"), positive=True).value() for k, each in enumerate(bounds)}
    return substitute(value, {each: bound + side * gaps[each] for each, (bound, side) in bounds.items()})
