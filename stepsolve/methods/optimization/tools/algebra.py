"""Every real solution of polynomial equations, by a Gröbner basis and back substitution."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stepsolve.exact.calculus import replace
from stepsolve.exact.decide import is_real
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, coefficients, horner, numerator, symbols, trimmed
from stepsolve.exact.polynomials import Unknowns, from_ring, groebner_basis, in_ring, is_finite, rational
from stepsolve.exact.radicals import roots_of
from stepsolve.messages.errors import Undecided
from stepsolve.methods.arithmetic import transposed
from stepsolve.methods.optimization.tools.simplex import Vector, null_space

_MOST_LEVELS = 8


@dataclass(frozen=True, slots=True)
class Solutions:
    """``eliminants`` has, for each unknown, the least polynomial in it alone that the equations make zero."""

    points: list[Vector]
    eliminants: dict[Generator, Scalar]


def _least_polynomial(element: Any, basis: list[Any], most: int | None = None) -> Vector | None:
    """The coefficients of the first dependence among the element's powers, modulo the basis."""
    powers = [element.ring.one.rem(basis)]
    while most is None or len(powers) <= most:
        powers.append((powers[-1] * element).rem(basis))
        keys = list({key for each in powers for key in each})
        rows = transposed([[rational(each[key]) if key in each else ZERO for key in keys] for each in powers])
        if found := null_space(rows, len(powers)):
            return found[0]
    return None


def eliminants_of(equations: Sequence[Scalar], unknowns: Unknowns) -> dict[Generator, Scalar] | None:
    """Each is 1 if the rational polynomials have no complex solution. None if they have infinitely many."""
    ring, basis = groebner_basis(equations, unknowns)
    if basis == [ring.one]:
        return dict.fromkeys(unknowns, ONE)
    if not is_finite(ring, basis):
        return None
    return {
        unknown: numerator(horner(_least_polynomial(own, basis) or [], unknown.value()))
        for unknown, own in zip(unknowns, ring.gens, strict=True)
    }


def real_solutions(equations: Sequence[Scalar], unknowns: Unknowns) -> Solutions | None:
    """None if the rational polynomials have infinitely many complex solutions."""
    from stepsolve.exact.factoring import factorise

    if (eliminants := eliminants_of(equations, unknowns)) is None:
        return None
    if ONE in eliminants.values():
        return Solutions([], {})

    def hardness(unknown: Generator) -> int:
        return max(len(coefficients(factor, unknown)) for factor, _ in factorise(eliminants[unknown])[1])

    order = sorted(unknowns, key=hardness)
    try:
        found = _back_substituted(equations, order)
    except Undecided:  # the later roots are out of reach over the earlier ones, so start from the hardest
        order.reverse()
        found = _back_substituted(equations, order)
    return Solutions([[each[unknown] for unknown in unknowns] for each in found], {u: eliminants[u] for u in order})


def _back_substituted(equations: Sequence[Scalar], order: list[Generator]) -> list[dict[Generator, Scalar]]:
    from sympy import lex
    from sympy.polys.fglmtools import matrix_fglm

    unknowns = tuple(order[::-1])
    ring, basis = groebner_basis(equations, unknowns)
    triangular = [from_ring(each, unknowns) for each in matrix_fglm(basis, ring, lex)]
    found: list[dict[Generator, Scalar]] = [{}]
    for k, unknown in enumerate(order):
        own = [each for each in triangular if unknown in symbols(each) and symbols(each) <= set(order[: k + 1])]
        found = [known | {unknown: root} for known in found for root in _common_roots(own, known, unknown)]
    return found


def _common_roots(polynomials: list[Scalar], known: dict[Generator, Scalar], unknown: Generator) -> list[Scalar]:
    special = (trimmed(coefficients(replace(each, known), unknown)) for each in polynomials)
    least, *others = sorted(filter(None, special), key=len)
    roots = roots_of(horner([each / least[-1] for each in least], unknown.value()), unknown)
    return [root for root, _ in roots if is_real(root) and not any(horner(each, root) for each in others)]


def levels(value: Scalar, equations: Sequence[Scalar], unknowns: Unknowns) -> list[Scalar] | None:
    """The values that a polynomial takes where the equations hold, if they are few."""
    found = _least_polynomial(in_ring([value], unknowns)[1][0], groebner_basis(equations, unknowns)[1], _MOST_LEVELS)
    return found and [root for root, _ in roots_of(horner(found, unknowns[0].value()), unknowns[0])]
