"""Common factors of polynomials whose coefficients are algebraic numbers.

The normal form keeps 1/(a + √2) as (a − √2)/(a² − 2), which has no value at a = √2. Whatever shows a quotient, or
asks where it is zero or defined, takes it in lowest terms instead.
"""

from collections import defaultdict
from functools import reduce
from math import prod

from stepsolve.exact.core import sparse
from stepsolve.exact.core.field import (
    ONE,
    ZERO,
    Exact,
    Generator,
    Monomial,
    Polynomial,
    Scalar,
    coefficients,
    generators,
    horner,
    parts,
    symbols,
    trimmed,
    whole,
)
from stepsolve.limits import counted_cache

_MOST_NORM_DEGREE = 24


def lowest_terms(value: Scalar) -> tuple[Polynomial, Polynomial]:
    """The numerator and the denominator, with no common factor over the real algebraic numbers."""
    if isinstance(value, Exact) and len(value.bottom) > 1 and any(map(_is_algebraic, value.generators)):
        return _lowest_terms(value)
    return parts(value)


@counted_cache(1024)
def _lowest_terms(value: Exact) -> tuple[Polynomial, Polynomial]:
    top, bottom = whole(value.top), whole(value.bottom)
    for polynomial, count in sparse.factors(value.bottom)[1] if symbols(bottom) else ():
        factor = whole(polynomial)
        if not symbols(factor) or any(len(coefficients(factor, variable)) == 2 for variable in generators(factor)):
            continue  # a factor that is linear in a variable splits over no field
        for _ in range(count):
            common = reduce(_gcd, _parts_over(top, generators(factor)), factor)
            top, bottom = top / common, bottom / common
    (a, b), (c, d) = parts(top), parts(bottom)
    return sparse.without_content(sparse.times(a, d), sparse.times(b, c))


def split(polynomial: Scalar) -> list[tuple[Scalar, int]]:
    """Factors that arithmetic on square roots has hidden, as in ab + √2a + √2b + 2. Their norms tell them apart."""
    numbers = [generator for generator in generators(polynomial) if generator.modulus]
    degree = max(sum(e for generator, e in m if not generator.modulus) for m in parts(polynomial)[0])
    may_split = numbers and all(map(_is_algebraic, numbers)) and degree > 1
    if not may_split or degree * prod(number.degree for number in numbers) > _MOST_NORM_DEGREE:
        return [(polynomial, 1)]
    rest, counts = polynomial, defaultdict[Scalar, int](int)
    for norm, _ in sparse.factors(parts(1 / polynomial)[1])[1]:
        while (common := _gcd(whole(norm), rest)) != 1:
            factor = whole(parts(common)[0])
            rest, counts[factor] = rest / factor, counts[factor] + 1
    return [*counts.items(), *[(rest, 1)] * (rest != 1)] if sum(counts.values()) > 1 else [(polynomial, 1)]


def monic(polynomial: Scalar) -> Scalar:
    """The polynomial over the algebraic number that leads it."""
    lead = polynomial
    while variables := _variables(lead):
        lead = trimmed(coefficients(lead, variables[0]))[-1]
    return polynomial / lead


def _is_algebraic(generator: Generator) -> bool:
    """Whether it is a real algebraic number."""
    inner = (each for coefficient in generator.modulus for each in generators(coefficient))
    return bool(generator.modulus) and generator.real and all(map(_is_algebraic, inner))


def _variables(*polynomials: Scalar) -> list[Generator]:
    variables = {each for polynomial in polynomials for each in generators(polynomial) if not each.modulus}
    return sorted(variables, key=lambda variable: variable.text({}))


def _parts_over(value: Scalar, variables: frozenset[Generator]) -> list[Scalar]:
    """Its coefficients as a polynomial in everything but these variables and the real algebraic numbers."""
    groups: dict[Monomial, Polynomial] = defaultdict(dict)
    for monomial, coefficient in parts(value)[0].items():
        own = tuple(pair for pair in monomial if pair[0] in variables or _is_algebraic(pair[0]))
        groups[tuple(pair for pair in monomial if pair not in own)][own] = coefficient
    return list(map(whole, groups.values()))


def _gcd(left: Scalar, right: Scalar) -> Scalar:
    """The monic greatest common divisor, by Euclid's algorithm on primitive parts, one variable at a time."""
    if not left or not right:
        return monic(left or right) if left or right else ZERO
    if not _variables(left) or not _variables(right):
        return ONE
    variable = _variables(left, right)[0]
    (first_content, first), (second_content, second) = (_primitive(coefficients(x, variable)) for x in (left, right))
    while second:
        first, second = second, _primitive(_pseudo_remainder(first, second))[1]
    return monic(_gcd(first_content, second_content) * horner(first, variable.value()))


def _primitive(polynomial: list[Scalar]) -> tuple[Scalar, list[Scalar]]:
    """The content, and what is left when it and the leading number are taken out."""
    if not (polynomial := trimmed(polynomial)):
        return ZERO, []
    content = reduce(_gcd, polynomial, polynomial[-1])
    scale = monic(polynomial[-1]) / polynomial[-1] / content
    return content, [coefficient * scale for coefficient in polynomial]


def _pseudo_remainder(rest: list[Scalar], divisor: list[Scalar]) -> list[Scalar]:
    while len(rest) >= len(divisor):
        shifted = [ZERO] * (len(rest) - len(divisor)) + divisor
        rest = trimmed([a * divisor[-1] - b * rest[-1] for a, b in zip(rest, shifted, strict=True)])
    return rest
