"""Scalars and their arithmetic, as the rest of the program sees them. ``core.field`` explains the normal form."""

from collections.abc import Mapping
from fractions import Fraction

from stepsolve.exact.core.field import (
    ONE,
    ZERO,
    Exact,
    Generator,
    Monomial,
    Polynomial,
    Scalar,
    by_powers,
    coefficients,
    divide,
    generators,
    horner,
    parts,
    product,
    quotient,
    reciprocal,
    symbols,
    total,
    trimmed,
    whole,
)
from stepsolve.exact.core.lowest_terms import lowest_terms, monic

__all__ = [
    "Exact",
    "Generator",
    "Monomial",
    "ONE",
    "Polynomial",
    "Scalar",
    "ZERO",
    "by_powers",
    "coefficients",
    "denominator",
    "divide",
    "generators",
    "horner",
    "monic",
    "numerator",
    "parts",
    "plus_multiple",
    "product",
    "quotient",
    "reciprocal",
    "replace",
    "symbols",
    "total",
    "trimmed",
]


def numerator(value: Scalar) -> Scalar:
    return whole(lowest_terms(value)[0])


def denominator(value: Scalar) -> Scalar:
    return whole(lowest_terms(value)[1])


def plus_multiple(value: Scalar, factor: Scalar, other: Scalar) -> Scalar:
    """value + factor·other: the inner step of elimination, so for rationals it makes just one fraction."""
    if type(value) is Fraction and type(factor) is Fraction and type(other) is Fraction:
        e, f = other.as_integer_ratio()
        if not e:
            return value
        (a, b), (c, d) = value.as_integer_ratio(), factor.as_integer_ratio()
        return Fraction(a * d * f + b * c * e, b * d * f)
    return value + factor * other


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
            product(_power(changes[each], e) for each, e in changed) * whole(rest) for changed, rest in groups.items()
        )

    if (bottom := evaluated(value.bottom)) != 0:
        return evaluated(value.top) * reciprocal(bottom)
    above, below = map(evaluated, lowest_terms(value))
    return above * reciprocal(below)


def _power(base: Scalar, exponent: int) -> Scalar:
    return (base if exponent > 0 else reciprocal(base)) ** abs(exponent)
