"""That a list of solutions is complete. The kernel does not solve: it checks each one, and counts."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, horner, product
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
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.rules import require
from stepsolve.kernel.rules.convexity_shapes import rank
from stepsolve.kernel.rules.convexity_signs import is_so
from stepsolve.kernel.rules.optimization_posed import Numbers, Posed, are_distinct, dot, posed
from stepsolve.model.build import sym
from stepsolve.model.certificates import Program


def _equations(problem: Posed, active: Sequence[int]) -> tuple[list[Scalar], Unknowns]:
    """Stationarity and the active constraints, in the variables and the active multipliers."""
    multipliers = tuple(symbol(sym("multiplier", k)) for k in active)
    weights: list[Scalar] = [ONE, *(each.value() for each in multipliers)]
    columns = zip(problem.gradients[0], *(problem.gradients[k + 1] for k in active), strict=True)
    return [*(dot(weights, each) for each in columns), *(problem.gs[k] for k in active)], problem.unknowns + multipliers


def solutions(scope: Scope, program: Program, active: list[int], found: list[Numbers]) -> None:
    """With these constraints active and the other multipliers zero, the equations have just these real solutions."""
    problem = posed(program)
    if has_degree(2, problem.f, problem.unknowns) and all(
        has_degree(1, problem.gs[k], problem.unknowns) for k in active
    ):
        _linear_solutions(problem, active, found)
        return
    equations, unknowns = _equations(problem, active)
    require(are_distinct(found) and all(_solves(each, equations, unknowns) for each in found), "the solutions")
    require(_real_count(equations, unknowns) == len(found), "the number of real solutions")


def _linear_solutions(problem: Posed, active: list[int], found: list[Numbers]) -> None:
    """The matrix is the Hessian, bordered by the active constraints."""
    upper, lower = (
        [affine_row(each, problem.unknowns) for each in own]
        for own in (problem.gradients[0], (problem.gs[k] for k in active))
    )
    borders = [[row[j] if j < len(upper) else ZERO for row in lower] for j in range(len(upper) + len(lower))]
    system = Mat.of((*row[:-1], *border, row[-1]) for row, border in zip((*upper, *lower), borders, strict=True))
    form, pivots = matrices.reduce(system, lambda pivot: is_so(pivot, "!="))
    if len(borders) in pivots:
        require(not found, "no solution")
    else:
        require(len(pivots) == len(borders) and len(found) == 1, "one solution")
        require(not any(row[-1] + value for row, value in zip(form.rows, found[0], strict=True)), "the solution")


def eliminant(scope: Scope, program: Program, active: list[int], unknown: int, coefficients: Numbers) -> None:
    """The equations make this polynomial in one unknown zero: it is in their ideal."""
    equations, unknowns = _equations(posed(program), active)
    polynomial = in_ring([horner(coefficients, unknowns[unknown].value())], unknowns)[1][0]
    require(not polynomial.rem(groebner_basis(equations, unknowns)[1]), "the remainder")


def excluded(scope: Scope, program: Program, active: list[int], weights: Numbers) -> None:
    """No solution is a KKT point: a combination of the equations and the conditions on signs is a positive number."""
    problem = posed(program)
    equations, unknowns = _equations(problem, active)
    multipliers = zip(active, unknowns[len(problem.unknowns) :], strict=True)
    limits = [g for g, equal in zip(problem.gs, problem.equal, strict=True) if not equal]
    limits += [-each.value() for k, each in multipliers if not problem.equal[k]]
    require(all(is_so(each, ">=") for each in weights[: len(limits)]), "the weights' signs")
    require(is_so(dot(weights, [*limits, *equations]), ">"), "a positive combination")


def critical(scope: Scope, program: Program, active: list[int], points: list[Numbers], levels: Numbers) -> None:
    """Where these constraints are zero and their gradients and that of f are dependent, a point is one of those listed,
    or has one of the ``levels`` for its value, or lies on a line of such points with one value."""
    problem = posed(program)
    unknowns, rows = problem.unknowns, [problem.gradients[0], *(problem.gradients[k + 1] for k in active)]
    chosen = itertools.combinations(range(len(unknowns)), len(rows))
    minors = [matrices.determinant(Mat.of(rows).part(range(len(rows)), columns)) for columns in chosen]
    equations = [*(problem.gs[k] for k in active), *minors]
    require(all(is_rational_polynomial(each, unknowns) for each in (problem.f, *equations)), "polynomials")
    ring, basis = groebner_basis(equations, unknowns)
    own = [each for each in points if _solves(each, equations, unknowns)]
    if not is_finite(ring, basis):
        flat = len(active) < len(unknowns) and all(sum(each.LM) == 1 for each in basis)
        if flat and in_ring([problem.f], unknowns)[1][0].rem(basis).is_ground:
            return
        extra, off = symbol(sym("inverse")), product(problem.f - each for each in levels)
        own = [each for each in own if problem.at(off, each)]
        equations, unknowns = [*equations, extra.value() * off - 1], (*unknowns, extra)
    require(are_distinct(own) and _real_count(equations, unknowns) == len(own), "the number of critical points")


def active_sets(problem: Posed) -> Iterator[list[int]]:
    """Sets of constraints with all the equations, less those that are combinations of others, up to one a variable.

    The constraints that are zero at a point have the same zeros as one of these, or include one of full size.
    """
    tables = [monomials(each, problem.unknowns) or {} for each in problem.gs]
    keys = list({key for table in tables for key in table})
    rows = [[table.get(key, ZERO) for key in keys] for table in tables]
    equations: list[int] = []
    for k, equal in enumerate(problem.equal):
        if equal and rank([rows[each] for each in (*equations, k)]) > len(equations):
            equations.append(k)
    others = [k for k, equal in enumerate(problem.equal) if not equal]
    for size in range(max(len(problem.unknowns) - len(equations), 0) + 1):
        for chosen in itertools.combinations(others, size):
            if rank([rows[k] for k in (*equations, *chosen)]) == len(equations) + size:
                yield sorted([*equations, *chosen])


def _solves(point: Numbers, equations: list[Scalar], unknowns: Unknowns) -> bool:
    values = dict(zip(unknowns, point, strict=True))
    return not any(substitute(each, values) for each in equations)


def _real_count(equations: list[Scalar], unknowns: Unknowns) -> int:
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
