"""Greatest common divisors and factors of polynomials."""

from fractions import Fraction
from typing import Any

from stepsolve.exact.core import sparse
from stepsolve.exact.core.field import whole
from stepsolve.exact.core.lowest_terms import lowest_terms, split
from stepsolve.exact.generators import reading_order
from stepsolve.exact.numbers import Exact, Monomial, Scalar, parts, product, symbols
from stepsolve.limits import counted_cache


def common_factor(values: list[Scalar]) -> Scalar:
    """The greatest common divisor of the numerators, with whole coefficients."""
    return whole(sparse.gcd([lowest_terms(value)[0] for value in values]))


@counted_cache(512)
def factorise(value: Scalar) -> tuple[Fraction, tuple[tuple[Scalar, int], ...]]:
    """A constant and the irreducible factors over Q, with negative exponents for those of the denominator.

    A factor in several symbols with square roots among its coefficients is split further, where that is cheap.
    """
    if isinstance(value, Fraction):
        return value, ()
    (above, upper), (below, lower) = map(sparse.factors, lowest_terms(value))
    constant, factors = Fraction(above, below), []
    for polynomial, count in [*upper, *((polynomial, -count) for polynomial, count in lower)]:
        factor = whole(polynomial)
        for piece, times in split(factor) if len(symbols(factor)) > 1 else [(factor, 1)]:
            if isinstance(piece, Fraction):
                constant *= piece ** (times * count)
            else:
                side = _leading_sign(piece)
                constant *= side ** abs(times * count)
                factors.append((side * piece, times * count))
    return constant, tuple(factors)


def cleared(value: Scalar) -> Scalar:
    """The value times each square root that divides it, which ``numerator`` leaves in place."""
    below = {generator for monomial in parts(value)[0] for generator, exponent in monomial if exponent < 0}
    return value * product(generator.value() for generator in below)


def _leading_sign(factor: Exact) -> int:
    """That of the term which is written first, so that no result depends on the order in which letters were met."""

    def place(monomial: Monomial) -> tuple[int, list[tuple[int, Any]]]:
        degree = sum(exponent for generator, exponent in monomial if generator.symbols)
        return -degree, sorted(reading_order(generator) for generator, _ in monomial)

    return 1 if factor.top[min(factor.top, key=place)] > 0 else -1
