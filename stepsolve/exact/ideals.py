"""Polynomial equations with no common solution, by a Gröbner basis."""

from stepsolve.exact.numbers import ONE, Generator, Scalar, generators, parts
from stepsolve.limits import spend

_MOST_VARIABLES, _MOST_DEGREE = 12, 12


def has_no_solution(zeros: list[Scalar], nonzero: list[Scalar]) -> bool:
    """True if it is shown that, over the complex numbers, the first cannot all vanish while none of the second do."""
    from sympy import QQ
    from sympy.polys.groebnertools import groebner
    from sympy.polys.rings import PolyRing

    found: list[Generator] = []
    pending = [each for value in (*zeros, *nonzero) for each in generators(value)]
    while pending:
        if (each := pending.pop()) not in found:
            found.append(each)
            pending += [inner for coefficient in each.modulus for inner in generators(coefficient)]
    found.sort(key=lambda each: each.serial)
    degrees = [sum(e for _, e in m) for value in (*zeros, *nonzero) for m in parts(value)[0]]
    inverted = any(e < 0 for value in (*zeros, *nonzero) for m in parts(value)[0] for _, e in m)
    if (
        len(found) > _MOST_VARIABLES
        or max(degrees, default=0) > _MOST_DEGREE * (3 if len(found) <= 2 else 1)
        or inverted
    ):
        return False
    spend(200 * len(degrees) * len(found))
    ring = PolyRing([f"x{k}" for k in range(len(found) + len(nonzero))], QQ, "grevlex")
    variables = dict(zip(found, ring.gens, strict=False))

    def element(value: Scalar, side: int = 0) -> object:
        result = ring.zero
        for monomial, coefficient in parts(value)[side].items():
            term = ring(coefficient)
            for each, exponent in monomial:
                term *= variables[each] ** exponent
            result += term
        return result

    system = [ring(element(value)) for value in zeros]
    system += [1 - t * element(value) for t, value in zip(ring.gens[len(found) :], nonzero, strict=True)]
    for each in found:
        if each.modulus and all(e > 0 for c in each.modulus for m in parts(c)[0] for _, e in m):
            scale = ring(element(ONE))
            relation = ring.zero
            for k, coefficient in enumerate(each.modulus):
                below = ring(element(coefficient, 1))
                relation, scale = relation * below + scale * element(coefficient) * variables[each] ** k, scale * below
            system.append(relation)
    return bool(groebner([each for each in system if each], ring) == [ring.one])
