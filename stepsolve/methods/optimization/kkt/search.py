"""Solve equations with logarithms, exponentials and roots, as far as that can be done. Solutions may be missed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import lcm
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.decide import is_real
from stepsolve.exact.factoring import factorise
from stepsolve.exact.generators import Opaque, Surd, symbol
from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Scalar,
    by_powers,
    generators,
    numerator,
    parts,
    product,
    quotient,
    symbols,
)
from stepsolve.exact.polynomials import Unknowns, affine_row, has_degree, is_rational_polynomial
from stepsolve.exact.scalars import function
from stepsolve.exact.written import written
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.arithmetic import dot
from stepsolve.methods.optimization.tools.algebra import real_solutions
from stepsolve.methods.optimization.tools.points import names_of, samples
from stepsolve.methods.optimization.tools.signs import Prover
from stepsolve.methods.optimization.tools.simplex import Vector, satisfying, solved
from stepsolve.model.build import sym
from stepsolve.model.claims import relation

_MOST_GUESSES = 4
_MOST_OPERATIONS = 60  # of a system that is handed to SymPy's solver, which can run for minutes


def searched(equations: Sequence[Scalar], unknowns: Unknowns, domain: Prover, limits: list[Vector]) -> list[Vector]:
    """Points that may solve the equations; the caller checks them. ``limits`` choose one point of a line of them."""
    with suppress(Undecided, Undefined):
        system = [_algebraic(_without_factors(each, domain)) for each in equations]
        system = [_without_factors(each, domain) for each in system if each]
        if all(has_degree(1, each, unknowns) for each in system):
            rows = [affine_row(each, unknowns) for each in system]
            found = solved(rows, len(unknowns))
            point = found and (satisfying(limits, rows, len(unknowns)) if found[1] else found[0])
            return [point] if point else []
        if any(each and not symbols(each) for each in system):
            return []
        if all(is_rational_polynomial(each, unknowns) for each in system):
            return _polynomial(system, unknowns, domain)
        return _guessed(system, unknowns) or list(_by_sympy(system, unknowns))
    return []


def _polynomial(system: list[Scalar], unknowns: Unknowns, domain: Prover) -> list[Vector]:
    """Clearing denominators may have added whole curves on which they are zero, so those are taken out."""
    if found := real_solutions(system, unknowns):
        return found.points
    extra = symbol(sym("inverse"))
    nonzero = product(numerator(each) for each, _ in domain.facts if is_rational_polynomial(numerator(each), unknowns))
    found = real_solutions([*system, extra.value() * nonzero - 1], (*unknowns, extra))
    return [each[:-1] for each in found.points] if found else []


def _without_factors(value: Scalar, domain: Prover) -> Scalar:
    """The value without its denominator, or the factors that are never zero."""
    if not symbols(value):
        return value
    for each in generators(value):
        value = value * each.value() if -1 in by_powers(numerator(value), each) else value
    factors = factorise(numerator(value))[1]
    return product(factor for factor, _ in factors if symbols(factor) and not domain.shows((factor, "!=")))


def _algebraic(value: Scalar) -> Scalar:
    """An equation with fewer functions in it, which holds wherever this one does."""
    opaque = [each for each in generators(value) if isinstance(each, Opaque) and each.symbols]
    if opaque and all(isinstance(each.expr, sp.log) for each in opaque):
        return _exponentiated(value, opaque)
    terms = [quotient({monomial: c}, {(): 1}) for monomial, c in parts(value)[0].items()]
    if opaque and len(terms) == 2:
        ratio = sp.powsimp(-to_sympy(terms[0]) / to_sympy(terms[1]))
        if all(each.expr.is_Pow and each.expr.exp.is_Rational for each in opaque):
            order = lcm(
                2 if any(isinstance(each, Surd) for each in generators(value)) else 1, *(e.expr.exp.q for e in opaque)
            )
            return from_sympy(to_sympy(terms[0]) ** order - to_sympy(-terms[1]) ** order)
        if ratio.is_positive:
            return from_sympy(sp.expand_log(sp.log(ratio), force=True))
    while not opaque and (surds := [each for each in generators(value) if isinstance(each, Surd) and each.symbols]):
        powers = by_powers(value, last := max(surds, key=lambda each: each.serial))
        value = numerator(powers.get(0, ZERO) ** 2 - powers[1] ** 2 * last.radicand)
    return value


def _exponentiated(value: Scalar, logarithms: list[Opaque]) -> Scalar:
    """Σ cᵢ ln uᵢ + c = 0 says Π uᵢ^cᵢ = e^(−c)."""
    weights = [by_powers(value, each).get(1, ZERO) for each in logarithms]
    rest = value - dot(weights, [each.value() for each in logarithms])
    if symbols(rest) or not all(isinstance(each, Fraction) for each in weights):
        return value
    whole = [int(each) for each in weights if isinstance(each, Fraction)]
    made = product(from_sympy(each.expr.args[0]) ** count for each, count in zip(logarithms, whole, strict=True))
    return numerator(made - (function("exp", [-rest]) if rest else ONE))


def _guessed(system: list[Scalar], unknowns: Unknowns) -> list[Vector]:
    """Simple points that seem to be solutions, as those of an exercise usually are."""
    return samples([relation(written(each), "=", 0) for each in system], names_of(unknowns))[:_MOST_GUESSES]


def _by_sympy(system: list[Scalar], unknowns: Unknowns) -> Iterator[Vector]:
    names, expressions = [to_sympy(each.value()) for each in unknowns], list(map(to_sympy, system))
    found: list[dict[Any, Any]] = []
    with suppress(NotImplementedError, TypeError, ValueError, sp.PolynomialError):
        found = sp.solve(expressions, names, dict=True) if sp.count_ops(expressions) <= _MOST_OPERATIONS else []
    for each in found:
        values = [each.get(name, name) for name in names]
        if not any(value.has(sp.LambertW, sp.I, sp.CRootOf, *names) for value in values):
            with suppress(Undecided, Undefined):
                point = list(map(from_sympy, values))
                yield from [point] if all(map(is_real, point)) else []
