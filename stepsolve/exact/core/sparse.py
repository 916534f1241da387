"""Sparse polynomials with whole coefficients. A variable is any object with a ``serial``, which orders it."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from stepsolve.exact.core.balls import Ball
from stepsolve.limits import spend

Monomial = tuple[tuple[Any, int], ...]
Polynomial = dict[Monomial, int]


@lru_cache(maxsize=1 << 15)
def _monomial_product(left: Monomial, right: Monomial) -> Monomial:
    merged = dict(left)
    for generator, exponent in right:
        merged[generator] = merged.get(generator, 0) + exponent
    return tuple(sorted(((each, e) for each, e in merged.items() if e), key=lambda pair: pair[0].serial))


def plus(left: Polynomial, right: Polynomial) -> Polynomial:
    spend(len(right))
    result = dict(left)
    for monomial, coefficient in right.items():
        if value := result.get(monomial, 0) + coefficient:
            result[monomial] = value
        else:
            del result[monomial]
    return result


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    spend(len(left) * len(right))
    if len(right) == 1 and () in right:
        factor = right[()]
        return left if factor == 1 else {m: c * factor for m, c in left.items()}
    result: Polynomial = defaultdict(int)
    for m, c in left.items():
        for n, d in right.items():
            result[_monomial_product(m, n)] += c * d
    return {m: c for m, c in result.items() if c}


def without_common_monomial(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    common = dict(next(iter(bottom)))
    for powers in map(dict, (*top, *bottom)):
        common = {each: min(e, powers[each]) for each, e in common.items() if each in powers}
    divisor = tuple((each, -e) for each, e in common.items())
    return times(top, {divisor: 1}), times(bottom, {divisor: 1})


def without_content(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """With no whole number in common, and the bottom's leading coefficient positive."""
    common = math.gcd(*bottom.values(), *top.values())
    if bottom[max(bottom, key=lambda m: [(each.serial, e) for each, e in m])] < 0:
        common = -common
    if common == 1:
        return top, bottom
    return {m: c // common for m, c in top.items()}, {m: c // common for m, c in bottom.items()}


@cache
def _ring(size: int) -> Any:
    from sympy import ZZ
    from sympy.polys.rings import PolyRing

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


def gcd(polynomials: list[Polynomial]) -> Polynomial:
    (common, *others), back = _in_ring(*polynomials)
    for element in others:
        common = common.gcd(element)
    return back(common)


def factors(polynomial: Polynomial) -> tuple[int, list[tuple[Polynomial, int]]]:
    """A constant, and the irreducible factors with their multiplicities."""
    (element,), back = _in_ring(polynomial)
    constant, pairs = element.factor_list()
    return int(constant), [(back(factor), count) for factor, count in pairs]


def enclose(polynomial: Polynomial, bits: int, ball_of: Callable[[Any], Ball]) -> Ball:
    result = Ball(0, 0, 0, bits)
    powers: dict[tuple[Any, int], Ball] = {}
    for monomial, coefficient in polynomial.items():
        term = Ball.of(1, bits)
        for pair in monomial:
            if pair not in powers:
                powers[pair] = ball_of(pair[0]).power(pair[1])
            term = term.times(powers[pair])
        result = result.plus(term, coefficient)
    return result


def text(top: Polynomial, bottom: Polynomial, text_of: Callable[[Any], str]) -> str:
    """The quotient in SymPy's syntax."""
    above, below = _text(top, text_of), _text(bottom, text_of)
    if below == "1":
        return above
    return f"{above if len(top) == 1 else f'({above})'}/{below if below.isdecimal() else f'({below})'}"


def _text(polynomial: Polynomial, text_of: Callable[[Any], str]) -> str:
    terms = []
    for monomial, coefficient in polynomial.items():
        above = sorted(text_of(each) + f"**{e}" * (e > 1) for each, e in monomial if e > 0)
        below = sorted("/" + text_of(each) for each, e in monomial if e < 0)
        size = [str(abs(coefficient))] * (abs(coefficient) != 1 or not above)
        terms.append((-sum(e for _, e in monomial), above, "- " if coefficient < 0 else "+ ", size, below))
    text = " ".join(sign + "*".join(size + above) + "".join(below) for _, above, sign, size, below in sorted(terms))
    return text[2:] if text[0] == "+" else "-" + text[2:]
