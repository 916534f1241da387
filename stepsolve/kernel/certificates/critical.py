"""That a list of solutions is complete. The kernel does not solve: it checks each one, and counts."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, product
from stepsolve.exact.polynomials import (
    Unknowns,
    affine_row,
    groebner_basis,
    has_degree,
    in_ring,
    is_finite,
    is_rational_polynomial,
    monomials,
)
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.certificates.conditions import is_so
from stepsolve.kernel.certificates.minimum import Minimum, Numbers, are_distinct, dot
from stepsolve.kernel.certificates.shapes import rank
from stepsolve.kernel.core.citing import require
from stepsolve.model.build import sym
from stepsolve.model.terms import Sym


def equations_of(problem: Minimum, active: Sequence[int], names: Sequence[Sym] = ()) -> tuple[list[Scalar], Unknowns]:
    """Stationarity and the active constraints, in the variables and the active multipliers, which may have names."""
    multipliers = tuple(map(symbol, names or (sym("multiplier", k) for k in active)))
    weights: list[Scalar] = [ONE, *(each.value() for each in multipliers)]
    columns = zip(problem.gradients[0], *(problem.gradients[k + 1] for k in active), strict=True)
    return [*(dot(weights, each) for each in columns), *(problem.gs[k] for k in active)], problem.unknowns + multipliers


def linear_system(problem: Minimum, active: Sequence[int]) -> tuple[Mat, list[int]] | None:
    """The reduced form and pivots of the equations, if they are linear: the Hessian, bordered by the constraints."""
    is_flat = all(has_degree(1, problem.gs[k], problem.unknowns) for k in active)
    if not (is_flat and has_degree(2, problem.f, problem.unknowns)):
        return None
    upper, lower = (
        [affine_row(each, problem.unknowns) for each in own]
        for own in (problem.gradients[0], (problem.gs[k] for k in active))
    )
    borders = [[row[j] if j < len(upper) else ZERO for row in lower] for j in range(len(upper) + len(lower))]
    system = Mat.of((*row[:-1], *border, row[-1]) for row, border in zip((*upper, *lower), borders, strict=True))
    return matrices.reduce(system, lambda pivot: is_so(pivot, "!="))


def check_critical(problem: Minimum, active: Sequence[int], points: Sequence[Numbers], levels: Numbers) -> None:
    """Where these constraints are zero and their gradients and that of f are dependent, a point is one of those listed,
    or has one of the ``levels`` for its value, or lies on a line of such points with one value."""
    unknowns, rows = problem.unknowns, [problem.gradients[0], *(problem.gradients[k + 1] for k in active)]
    chosen = itertools.combinations(range(len(unknowns)), len(rows))
    minors = [matrices.determinant(Mat.of(rows).part(range(len(rows)), columns)) for columns in chosen]
    equations = [*(problem.gs[k] for k in active), *minors]
    require(all(is_rational_polynomial(each, unknowns) for each in (problem.f, *equations)), "polynomials")
    ring, basis = groebner_basis(equations, unknowns)
    own = [each for each in points if solves(each, equations, unknowns)]
    if not is_finite(ring, basis):
        flat = len(active) < len(unknowns) and all(sum(each.LM) == 1 for each in basis)
        if flat and in_ring([problem.f], unknowns)[1][0].rem(basis).is_ground:
            return
        extra, off = symbol(sym("inverse")), product(problem.f - each for each in levels)
        own = [each for each in own if problem.at(off, each)]
        equations, unknowns = [*equations, extra.value() * off - 1], (*unknowns, extra)
    require(are_distinct(own) and real_count(equations, unknowns) == len(own), "the number of critical points")


def are_dependent(problem: Minimum, chosen: Sequence[int]) -> bool:
    """Whether the constraints are polynomials of which one is a combination of the others."""
    tables = [table for k in chosen if (table := monomials(problem.gs[k], problem.unknowns)) is not None]
    keys = list({key for table in tables for key in table})
    return rank([[table.get(key, ZERO) for key in keys] for table in tables]) < len(tables)


def active_sets(problem: Minimum) -> Iterator[list[int]]:
    """Sets of constraints with all the equations, less those that are combinations of others, up to one a variable.

    The constraints that are zero at a point have the same zeros as one of these, or include one of full size.
    """
    equations: list[int] = []
    for k, equal in enumerate(problem.equal):
        if equal and not are_dependent(problem, [*equations, k]):
            equations.append(k)
    others = [k for k, equal in enumerate(problem.equal) if not equal]
    for size in range(max(len(problem.unknowns) - len(equations), 0) + 1):
        for chosen in itertools.combinations(others, size):
            if not are_dependent(problem, [*equations, *chosen]):
                yield sorted([*equations, *chosen])


def solves(point: Numbers, equations: list[Scalar], unknowns: Unknowns) -> bool:
    values = dict(zip(unknowns, point, strict=True))
    return not any(substitute(each, values) for each in equations)


def real_count(equations: list[Scalar], unknowns: Unknowns) -> int:
    """Hermite: the number of distinct real solutions is the signature of the trace form of the quotient ring."""
    from sympy.polys.matrices import DomainMatrix

    require(all(is_rational_polynomial(each, unknowns) for each in equations), "polynomials")
    ring, basis = groebner_basis(equations, unknowns)
    require(is_finite(ring, basis), "finitely many solutions")
    if not (normal := _normal_monomials(ring, basis)):
        return 0
    reduced = {each: each.rem(basis) for each in {a * b for a in normal for b in normal}}
    zero = ring.domain.zero
    traces = {a.LM: sum((reduced[a * b].get(b.LM, zero) for b in normal), zero) for a in normal}
    form = [[sum((c * traces[m] for m, c in reduced[a * b].items()), zero) for b in normal] for a in normal]
    coefficients = DomainMatrix(form, (len(normal), len(normal)), ring.domain).charpoly()
    return _sign_changes(coefficients) - _sign_changes([c * (-1) ** k for k, c in enumerate(coefficients)])


def _normal_monomials(ring: Any, basis: list[Any]) -> list[Any]:
    """Those that no leading monomial divides: a basis of the quotient ring."""
    found, pending = [], [ring.one]
    while pending:
        each = pending.pop()
        if each not in found and all(ring.monomial_div(each.LM, other.LM) is None for other in basis):
            found.append(each)
            pending += [each * unknown for unknown in ring.gens]
    return found


def _sign_changes(coefficients: list[Any]) -> int:
    """By Descartes, the number of positive roots of a polynomial whose roots are all real."""
    return sum(a * b < 0 for a, b in itertools.pairwise(each for each in coefficients if each))
