"""Greatest common divisors and factors of polynomials, by SymPy's sparse polynomial rings."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from sympy import ZZ
from sympy.polys.rings import PolyRing

from stepsolve.exact.numbers import Polynomial, Scalar, parts, quotient
from stepsolve.limits import spend


@cache
def _ring(size: int) -> Any:
    return PolyRing([f"x{k}" for k in range(size)], ZZ)


def _in_ring(*polynomials: Polynomial) -> tuple[list[Any], Callable[[Any], Polynomial]]:
    """The polynomials in one ring, and the way back. 1/√q counts as a variable of its own."""
    found = {(each, 1 if e > 0 else -1) for polynomial in polynomials for m in polynomial for each, e in m}
    variables = sorted(found, key=lambda pair: (pair[0].serial, pair[1]))
    ring = _ring(len(variables) or 1)
    spend(50 + len(variables) * sum(map(len, polynomials)) ** 2 // 4)

    def exponents(monomial: Any) -> tuple[int, ...]:
        powers = dict(monomial)
        return tuple(max(powers.get(each, 0) * side, 0) for each, side in variables) or (0,)

    def back(element: Any) -> Polynomial:
        return {
            tuple((each, e * side) for (each, side), e in zip(variables, powers, strict=False) if e): int(c)
            for powers, c in element.items()
        }

    return [ring.from_dict({exponents(m): c for m, c in each.items()}) for each in polynomials], back


def cancel(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    (a, b), back = _in_ring(top, bottom)
    _, a, b = a.cofactors(b)
    return back(a), back(b)


def common_factor(values: list[Scalar]) -> Scalar:
    """The greatest common divisor of the numerators, with whole coefficients."""
    elements, back = _in_ring(*(parts(each)[0] for each in values))
    found = elements[0]
    for each in elements[1:]:
        found = found.gcd(each)
    return quotient(back(found), {(): 1})


@lru_cache(maxsize=512)
def factorise(value: Scalar) -> tuple[Fraction, tuple[tuple[Scalar, int], ...]]:
    """A constant and the irreducible factors over Q, with negative exponents for those of the denominator."""
    if isinstance(value, Fraction):
        return value, ()
    (top, bottom), back = _in_ring(value.top, value.bottom)
    (above, upper), (below, lower) = top.factor_list(), bottom.factor_list()
    factors = [*upper, *((each, -count) for each, count in lower)]
    return Fraction(int(above), int(below)), tuple((quotient(back(each), {(): 1}), count) for each, count in factors)
