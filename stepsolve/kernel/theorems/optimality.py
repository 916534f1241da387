"""Why a program has the status that it has."""

from stepsolve.exact.decide import sign
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.kernel.algebra.signs import POSITIVE, Known
from stepsolve.kernel.certificates import optimality
from stepsolve.kernel.certificates.conditions import fact_of, put_in
from stepsolve.kernel.certificates.minimum import Minimum, Numbers, are_distinct, dot
from stepsolve.kernel.certificates.shapes import rank
from stepsolve.kernel.certificates.slopes import Slopes, unwrapped
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.programs import (
    function_of,
    general,
    problem_of,
    require_direction,
    require_objective,
    require_start,
    values_of,
)
from stepsolve.model.certificates import Growth
from stepsolve.model.claims import Chain
from stepsolve.model.theorems import optimality as said


def _is_affine(problem: Minimum) -> bool:
    return all(has_degree(1, g, problem.unknowns) for g in problem.gs)


def _is_irregular(problem: Minimum, point: Numbers) -> bool:
    normals = problem.gradients_at(point)[1:]
    active = [normal for normal, g in zip(normals, problem.gs, strict=True) if not problem.at(g, point)]
    return rank(active) < len(active)


def _is_only(optimum: said.SupportedPoint, at: Place) -> bool:
    return optimality.check_supported(problem_of(at), optimum.support, optimum.point, optimum.multipliers)


def _curved_directions(optimum: said.SupportedPoint, at: Place) -> int:
    return rank(optimality.curvature(problem_of(at), optimum.support, optimum.point, optimum.multipliers))


def _bounding_rows(enclosure: said.Enclosure, at: Place) -> list[Scalar]:
    """The constraints, and "no worse than the best", once the certificate is seen to bound the set that they give."""
    problem = problem_of(at)
    require(enclosure.best is None or problem.is_feasible(enclosure.best), "a feasible point")
    least = None if enclosure.best is None else problem.at(problem.f, enclosure.best)
    best = optimality.least_candidates(problem, enclosure.certificate, least)
    require(least is not None or not best, "no feasible candidate")
    return [*problem.gs, ZERO if least is None else problem.f - least]


def _says_at_most_zero(condition: Chain, value: Scalar) -> bool:
    """Whether the condition is that a positive multiple of the value is not positive."""
    own, signs = fact_of(condition)
    return signs == {-1, 0} and bool(value) and not symbols(ratio := own / value) and sign(ratio) > 0


@checks(said.MonotoneBound)
def _(theorem: said.MonotoneBound, at: Place) -> None:
    require(theorem.condition in problem_of(at).conditions, "the condition")
    (own, signs), (shown, allowed) = unwrapped(fact_of(theorem.condition)), fact_of(theorem.bound)
    require(signs == allowed and not own - shown, "the bound")


@checks(said.Encloses)
def _(theorem: said.Encloses, at: Place) -> None:
    problem = problem_of(at)
    require(set(theorem.conditions.chains) <= put_in(problem.conditions, dict(theorem.solved)), "the conditions")
    require(all(has_degree(1, fact_of(own)[0], problem.unknowns) for own in theorem.conditions.chains), "affine ones")


@checks(said.ConvexLagrangian)
def _(theorem: said.ConvexLagrangian, at: Place) -> None:
    problem, shapes = problem_of(at), theorem.support.convexity.shapes
    lagrangian = problem.f + dot(theorem.multipliers, problem.gs)
    restricted = optimality.convex_lagrangian(problem, theorem.support, lagrangian, problem.conditions)
    require(not shapes or not restricted - general(shapes[0].term, at), "the Lagrangian")


@checks(said.GlobalOptimum)
def _(theorem: said.GlobalOptimum, at: Place) -> None:
    problem = problem_of(at)
    is_only, free = _is_only(theorem.optimum, at), len(problem.unknowns) - len(theorem.optimum.support.convexity.solved)
    require(not theorem.only or is_only and _curved_directions(theorem.optimum, at) == free, "strict convexity")
    require_direction(theorem.maximize, at)
    require_objective(theorem.function, at)
    shapes, count = theorem.optimum.support.convexity.shapes, len(problem.gs)
    fits = {
        "free": not count,
        "affine-one": count == 1 and _is_affine(problem),
        "affine": count > 1 and _is_affine(problem),
        "parts": bool(shapes) and not _is_affine(problem),
        "whole": len(shapes) < 2,
    }
    require(fits[theorem.by], "the kind of constraints")


@checks(said.Pinned)
def _(theorem: said.Pinned, at: Place) -> None:
    problem, optimum = problem_of(at), theorem.optimum
    require(_is_only(optimum, at), "that there is no other optimum")
    require(
        not any(problem.at(function_of(own, at), optimum.point) for own in theorem.constraints), "active constraints"
    )
    normals = [problem.gradients_at(optimum.point)[1 + own.index] for own in theorem.constraints]
    require(theorem.curved == bool(_curved_directions(optimum, at)), "whether L is curved")
    require(theorem.curved or rank(normals) == len(problem.unknowns), "that the constraints leave one point")


@checks(said.AnotherOptimum)
def _(theorem: said.AnotherOptimum, at: Place) -> None:
    problem, point = problem_of(at), values_of(theorem.point, at)
    require(problem.is_feasible(point) and are_distinct([theorem.first, point]), "another feasible point")
    require(not problem.at(problem.f, point) - problem.at(problem.f, theorem.first), "the same value")
    require_start(theorem.line, problem.side * problem.at(problem.f, point), at)


@checks(said.NoMultipliers)
def _(theorem: said.NoMultipliers, at: Place) -> None:
    require_objective(theorem.function, at)
    optimality.check_no_multipliers(problem_of(at), values_of(theorem.point, at), values_of(theorem.direction, at))


@checks(said.Irregular)
def _(theorem: said.Irregular, at: Place) -> None:
    problem, points = problem_of(at), [values_of(point, at) for point in theorem.points]
    require(
        all(problem.is_feasible(point) and _is_irregular(problem, point) for point in points), "dependent gradients"
    )


@checks(said.Regular)
def _(theorem: said.Regular, at: Place) -> None:
    problem = problem_of(at)
    require(theorem.affine == _is_affine(problem), "whether the constraints are affine")
    for point in () if theorem.affine else theorem.certificate.points:
        if problem.is_feasible(point) and _is_irregular(problem, point):
            require(any(not are_distinct([point, own]) for own in theorem.candidates), "every irregular point")


@checks(said.NoWorse)
def _(theorem: said.NoWorse, at: Place) -> None:
    problem = problem_of(at)
    require(_says_at_most_zero(theorem.condition, problem.f - problem.at(problem.f, theorem.best)), "the condition")


@checks(said.SignOfFactor)
def _(theorem: said.SignOfFactor, at: Place) -> None:
    rows, factor = _bounding_rows(theorem.enclosure, at), theorem.factor
    require(factor in theorem.enclosure.certificate.bounds, "a bound of the certificate")
    require(_says_at_most_zero(theorem.condition, factor.sign * rows[factor.constraint]), "the condition")
    require(theorem.variable == problem_of(at).program.variables[factor.variable], "the variable")


@checks(said.Outgrown)
def _(theorem: said.Outgrown, at: Place) -> None:
    rows, bounds = _bounding_rows(theorem.enclosure, at), theorem.enclosure.certificate.bounds
    sums = [dot(bound.weights, rows) for bound in bounds if isinstance(bound, Growth)]
    require(all(any(_says_at_most_zero(line, own) for own in sums) for line in theorem.system.chains), "the lines")


@checks(said.BoundedQuotient)
def _(theorem: said.BoundedQuotient, at: Place) -> None:
    _bounding_rows(theorem.enclosure, at)
    require(theorem.bound in theorem.enclosure.certificate.bounds, "a bound of the certificate")
    require(theorem.variable == problem_of(at).program.variables[theorem.bound.variable], "the variable")
    positive = at.value.binding({name.key: symbol(name, True).value() for name in problem_of(at).program.variables})
    require(not positive.scalar(theorem.quotient) - positive.scalar(theorem.variable), "the quotient")


@checks(said.Compact)
def _(theorem: said.Compact, at: Place) -> None:
    require_direction(theorem.maximize, at)
    _bounding_rows(theorem.enclosure, at)


@checks(said.LowerBound)
def _(theorem: said.LowerBound, at: Place) -> None:
    problem = problem_of(at)
    require_direction(theorem.maximize, at)
    gap = problem.f - problem.at(problem.f, theorem.point) + problem.combination(theorem.certificate.weights)
    require(optimality.is_never_negative(problem, gap, theorem.certificate), "the lower bound")
    require_start(theorem.line, gap, at)


@checks(said.Slope)
def _(theorem: said.Slope, at: Place) -> None:
    problem = problem_of(at)
    slopes, variable = Slopes(problem, theorem.point, theorem.lemmas), symbol(theorem.variable)
    require(not slopes.best[variable] - at.scalar(theorem.value), "the variable's value")
    fixed: dict[Generator, Scalar] = {symbol(name): slopes.best[symbol(name)] for name in theorem.earlier}
    for side, own in theorem.signs:
        require(own == side * problem.side and slopes.falls(variable, side, fixed), "the sign of the derivative")
        require(not slopes.ends_at_point(variable, side), "that side of the point")


@checks(said.SlopesLead)
def _(theorem: said.SlopesLead, at: Place) -> None:
    require_direction(theorem.maximize, at)
    require(Slopes(problem_of(at), theorem.point, theorem.lemmas).lead_to_point(), "the signs of the derivatives")


@checks(said.Contradiction)
def _(theorem: said.Contradiction, at: Place) -> None:
    problem, certificate = problem_of(at), theorem.certificate
    optimality.check_contradiction(problem, certificate)
    known = Known(tuple(map(fact_of, problem.conditions)), certificate.lemmas)
    is_shown = (
        known.shows(problem.combination(certificate.weights), POSITIVE)
        if theorem.positive
        else optimality.uses_strict(problem, certificate)
    )
    require(is_shown, "the sign of the sum")


@checks(said.OnCurve)
def _(theorem: said.OnCurve, at: Place) -> None:
    pairs = zip(theorem.coordinates, theorem.curve.point, strict=True)
    require(not any(at.scalar(shown) - value for shown, value in pairs), "the curve")


@checks(said.Unbounded)
def _(theorem: said.Unbounded, at: Place) -> None:
    require_direction(theorem.maximize, at)
    require(theorem.constrained == bool(problem_of(at).gs), "whether there are constraints")
    optimality.check_curve(problem_of(at), theorem.curve)
