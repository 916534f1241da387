"""Lagrange duality. Write q for the least value of the Lagrangian over the functions' domain."""

from collections.abc import Sequence
from functools import lru_cache

from stepsolve.exact.bridge import from_sympy
from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of, smooth_domain, substitute_positive
from stepsolve.exact.expressions import at_infinity
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Scalar, symbols, total
from stepsolve.exact.polynomials import affine_row, has_degree
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.certificates.conditions import as_gap, fact_of, holds_at, is_so, value_at
from stepsolve.kernel.certificates.minimum import Minimum, Numbers, dot
from stepsolve.kernel.certificates.optimality import convex_lagrangian, falls, leading, stays
from stepsolve.kernel.certificates.shapes import SIDES, check_convexity, rank
from stepsolve.kernel.core.citing import require, required
from stepsolve.model.certificates import Attained, Convexity, Curve, Minimizer, Supported
from stepsolve.model.claims import Chain, relation


def domain_of_dual(problem: Minimum, minimizer: Minimizer) -> list[Chain]:
    signs = [relation(name, ">=", 0) for name, equal in zip(minimizer.names, problem.equal, strict=True) if not equal]
    return [
        *(each for each in signs if relation(each.terms[0], ">", 0) not in minimizer.conditions),
        *minimizer.conditions,
    ]


@lru_cache(maxsize=8)  # several steps cite it
def least_value(problem: Minimum, minimizer: Minimizer) -> Scalar:
    """Under the conditions L is convex, and is stationary at the point. Where an equation fails, q is −∞."""
    names = tuple(map(symbol, minimizer.names))
    lagrangian, unknowns = problem.f + dot([each.value() for each in names], problem.gs), problem.unknowns
    conditions, smooth = domain_of_dual(problem, minimizer), smooth_domain(*problem.terms)
    edges = [value for value, signs in map(fact_of, domain_of(*problem.terms)) if 0 in signs]
    require(all(has_degree(1, each, unknowns) for each in edges), "a domain that its interior is dense in")
    require(symbols(*(fact_of(each)[0] for each in conditions)).isdisjoint(unknowns), "conditions on the multipliers")
    require(not minimizer.convexity.solved, "every variable")
    convex_lagrangian(problem, Supported(minimizer.convexity, (ONE,)), lagrangian, [*conditions, *smooth])
    known = Known(tuple(map(fact_of, conditions)), minimizer.convexity.lemmas)
    at = dict(zip(problem.program.variables, minimizer.point, strict=True))
    require(all(known.shows(value_at(term, at), ALLOWED[sign]) for term, sign in map(as_gap, smooth)), "the domain")
    slopes = [derivative(lagrangian, each) for each in unknowns]
    equations = [value for value, signs in map(fact_of, conditions) if signs == {0}]
    for equation, direction in zip(equations, minimizer.directions, strict=True):
        require(not dot(direction, slopes) - equation and not symbols(*direction), "a direction in which L is linear")
        require(
            not any(dot(direction, [derivative(scalar_of(c.terms[0]), x) for x in unknowns]) for c in smooth), "a line"
        )
    point = dict(zip(unknowns, minimizer.point, strict=True))
    left = [value for each in slopes if (value := substitute_positive(each, point, conditions))]
    require(all(has_degree(1, each, names) for each in (*equations, *left)), "affine equations")
    rows = [affine_row(each, names) for each in (*equations, *left)]
    require(rank(rows) == rank(rows[: len(equations)]), "stationarity")
    return substitute_positive(lagrangian, point, conditions)


def from_below(problem: Minimum, minimizer: Minimizer | None, reached: Attained | Curve | None) -> Scalar:
    """A value of q, or its limit along a curve of multipliers."""
    if isinstance(reached, Attained):
        lagrangian = problem.f + problem.combination(reached.multipliers)
        convex_lagrangian(problem, reached.support, lagrangian, domain_of(*problem.terms))
        columns = zip(*problem.gradients_at(reached.point), strict=True)
        require(not any(own + dot(reached.multipliers, rest) for own, *rest in columns), "stationarity")
        return problem.at(lagrangian, reached.point)
    reached, minimizer = required(reached, Curve, "multipliers"), required(minimizer, Minimizer, "the dual function")
    t, at = symbol(reached.parameter), dict(zip(minimizer.names, reached.point, strict=True))
    require(stays(domain_of_dual(problem, minimizer), at, t), "admissible multipliers")
    limit = at_infinity(substitute(least_value(problem, minimizer), {symbol(k): v for k, v in at.items()}), t)
    require(limit.is_finite, "a finite limit")
    return from_sympy(limit)


def from_above(problem: Minimum, mixture: Sequence[Numbers]) -> Scalar:
    """If the constraints hold on average over some points, q is at most the average of f over them."""
    places = [dict(zip(problem.program.variables, each, strict=True)) for each in mixture]
    require(places and all(holds_at(domain_of(*problem.terms), each) for each in places), "points of the domain")
    mean, *means = (
        total(problem.at(value, each) for each in mixture) / len(places) for value in (problem.f, *problem.gs)
    )
    require(
        all(is_so(g, "=" if equal else "<=") for g, equal in zip(means, problem.equal, strict=True)), "the averages"
    )
    return mean


def check_escape(problem: Minimum, curve: Curve) -> None:
    """q is −∞ for all multipliers if f falls along a curve faster than any constraint can rise."""
    t, at = symbol(curve.parameter), dict(zip(problem.program.variables, curve.point, strict=True))
    value = problem.at(problem.f, curve.point)
    require(stays(domain_of(*problem.terms), at, t) and falls(value, t), "a curve on which f falls")
    for g, equal in zip(problem.gs, problem.equal, strict=True):
        own = leading(problem.at(g, curve.point) / value, t)
        require(own and (own[1] < 0 or not own[0] or not equal and is_so(own[0], ">")), "a slower constraint")


def check_convex_program(problem: Minimum, proof: Convexity) -> None:
    """The shapes are those of the objective and of each constraint that is not affine, and all are convex."""
    check_convexity(proof, domain_of(*problem.terms), problem.program.variables)
    curved = [k for k, g in enumerate(problem.gs) if not has_degree(1, g, problem.unknowns)]
    require(not any(problem.equal[k] for k in curved) and not proof.solved, "affine equations")
    for value, shape in zip([problem.f, *(problem.gs[k] for k in curved)], proof.shapes, strict=True):
        require(1 in SIDES[shape.kind] and not scalar_of(shape.term) - value, "a convex function")
