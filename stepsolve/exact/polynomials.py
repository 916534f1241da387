"""Scalars as polynomials in chosen unknowns, and in SymPy's sparse rings."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.numbers import ZERO, Generator, Scalar, generators, parts, product, quotient, total
from stepsolve.limits import counted_cache

Unknowns = tuple[Generator, ...]
Monomials = dict[tuple[int, ...], Scalar]


@counted_cache(4096)
def monomials(value: Scalar, unknowns: Unknowns) -> Monomials | None:
    """The coefficients by exponents, or None if the value is no polynomial in the unknowns. Do not change it."""
    top, bottom = parts(value)
    if any(each not in unknowns and not each.symbols.isdisjoint(unknowns) for each in generators(value)):
        return None
    if any(each in unknowns for monomial in bottom for each, _ in monomial):
        return None
    groups: dict[tuple[int, ...], dict[Any, int]] = {}
    for monomial, coefficient in top.items():
        rest = dict(monomial)
        exponents = tuple(rest.pop(each, 0) for each in unknowns)
        groups.setdefault(exponents, {})[tuple(rest.items())] = coefficient
    return {exponents: quotient(group, bottom) for exponents, group in groups.items()}


def monomial(exponents: Sequence[int], unknowns: Unknowns) -> Scalar:
    return product(each.value() ** e for each, e in zip(unknowns, exponents, strict=True) if e)


def value_of(value: Scalar, unknowns: Unknowns, point: Sequence[Scalar]) -> Scalar:
    """The value with the point put in. A polynomial is taken term by term, which is much quicker."""
    if (found := monomials(value, unknowns)) is None:
        return substitute(value, dict(zip(unknowns, point, strict=True)))
    return total(
        reduce(mul, (x**e if e > 1 else x for x, e in zip(point, exponents, strict=True) if e), coefficient)
        for exponents, coefficient in found.items()
    )


@counted_cache(1024)
def gradient(value: Scalar, unknowns: Unknowns) -> tuple[Scalar, ...]:
    if has_degree(1, value, unknowns):
        return tuple(affine_row(value, unknowns)[:-1])
    return tuple(derivative(value, each) for each in unknowns)


def has_degree(most: int, value: Scalar, unknowns: Unknowns) -> bool:
    """Whether the value is a polynomial of at most this degree."""
    found = monomials(value, unknowns)
    return found is not None and all(sum(exponents) <= most for exponents in found)


def is_rational_polynomial(value: Scalar, unknowns: Unknowns) -> bool:
    found = monomials(value, unknowns)
    return found is not None and all(isinstance(each, Fraction) for each in found.values())


def affine_row(value: Scalar, unknowns: Unknowns) -> list[Scalar]:
    """The coefficients of an affine value, and then its constant."""
    row: list[Scalar] = [ZERO] * (len(unknowns) + 1)
    for exponents, coefficient in (monomials(value, unknowns) or {}).items():
        row[exponents.index(1) if any(exponents) else -1] = coefficient
    return row


def in_ring(values: Sequence[Scalar], unknowns: Unknowns, order: str = "grevlex") -> tuple[Any, list[Any]]:
    """The ring over Q in the unknowns, and rational polynomials as its elements."""
    from sympy import QQ
    from sympy.polys.rings import PolyRing

    ring = PolyRing([f"x{k}" for k in range(len(unknowns))], QQ, order)
    found: list[Any] = [monomials(value, unknowns) for value in values]
    return ring, [ring.from_dict({m: QQ(c.numerator, c.denominator) for m, c in each.items()}) for each in found]


def rational(number: Any) -> Fraction:
    """A coefficient of such a ring."""
    return Fraction(int(number.numerator), int(number.denominator))


def from_ring(element: Any, unknowns: Unknowns) -> Scalar:
    return total(rational(c) * monomial(exponents, unknowns) for exponents, c in element.items())


def groebner_basis(values: Sequence[Scalar], unknowns: Unknowns) -> tuple[Any, list[Any]]:
    """The ring, and the reduced basis of the ideal of the values in the graded reverse order."""
    from sympy.polys.groebnertools import groebner

    ring, elements = in_ring(values, unknowns)
    elements = [each for each in elements if each]
    return ring, groebner(elements, ring) if elements else []


def is_finite(ring: Any, basis: list[Any]) -> bool:
    """Whether a Gröbner basis has finitely many complex solutions: a power of each unknown leads some element."""
    return all(any(sum(each.LM) == each.LM[j] for each in basis) for j in range(ring.ngens))
