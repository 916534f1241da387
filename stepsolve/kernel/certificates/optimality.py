"""Optimal, unbounded and infeasible programs. Each status rests on a certificate."""

from collections.abc import Sequence
from functools import lru_cache

from stepsolve.exact.calculus import substitute as put
from stepsolve.exact.decide import sign
from stepsolve.exact.expressions import at_infinity
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, by_powers, denominator, numerator, symbols
from stepsolve.exact.polynomials import has_degree, is_rational_polynomial, monomials
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.certificates.bounds import check_bounded
from stepsolve.kernel.certificates.conditions import as_gap, fact_of, is_so, value_at
from stepsolve.kernel.certificates.critical import active_sets, check_critical
from stepsolve.kernel.certificates.minimum import Minimum, Numbers, are_distinct, dot
from stepsolve.kernel.certificates.shapes import SIDES, check_convexity, hessian_of, is_semidefinite, rank
from stepsolve.kernel.certificates.slopes import Slopes
from stepsolve.kernel.core.citing import require, required
from stepsolve.model.certificates import Certificate, Curve, Exhaustive, Inequality, Supported
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym


def check_no_optimum(problem: Minimum, certificate: Certificate | None, status: str) -> None:
    if status == "unbounded" and isinstance(certificate, Curve):
        check_curve(problem, certificate)
    elif status == "infeasible" and isinstance(certificate, Inequality):
        check_contradiction(problem, certificate)
    else:
        require(status == "infeasible", "the certificate")
        require(
            not least_candidates(problem, required(certificate, Exhaustive, "the certificate"), None), "no candidate"
        )


def check_optimal(
    problem: Minimum, certificate: Certificate | None, points: Sequence[Numbers], multipliers: Numbers | None
) -> bool:
    """The least value is reached at the points. True if it is shown to be reached nowhere else.

    The ``multipliers`` are those of the first point.
    """
    require(points and are_distinct(points) and all(map(problem.is_feasible, points)), "the optimal points")
    least = problem.at(problem.f, points[0])
    require(not any(problem.at(problem.f, point) - least for point in points[1:]), "one value")
    if isinstance(certificate, Supported) and multipliers is not None:
        return check_supported(problem, certificate, tuple(points[0]), tuple(multipliers))
    if isinstance(certificate, Exhaustive):
        best = least_candidates(problem, certificate, least)
        require(all(not are_distinct([*points, own]) for own in best if problem.is_feasible(own)), "every optimum")
        return len(best) == 1 and all(level - least for level in certificate.levels)
    bound = required(certificate, Inequality, "the certificate")
    is_bounded = is_never_negative(problem, problem.f - least + problem.combination(bound.weights), bound)
    require(is_bounded or Slopes(problem, points[0], bound.lemmas).lead_to_point(), "the lower bound")
    return not is_bounded  # slopes lead to one point


def is_never_negative(problem: Minimum, value: Scalar, certificate: Inequality) -> bool:
    return Known(tuple(map(fact_of, problem.conditions)), certificate.lemmas).shows(value, ALLOWED[">="])


def check_kkt_point(problem: Minimum, point: Numbers, multipliers: Numbers) -> None:
    """The four conditions hold."""
    require(problem.is_feasible(point), "primal feasibility")
    require(not problem.at(problem.combination(multipliers), point), "complementary slackness")
    columns = zip(*problem.gradients_at(point), strict=True)
    require(not any(own + dot(multipliers, rest) for own, *rest in columns), "stationarity")


def check_no_multipliers(problem: Minimum, point: Numbers, direction: Numbers) -> None:
    """Farkas: there are none if, to first order, some direction lowers f and keeps the active constraints."""
    require(len(direction) == len(point), "a direction")
    own, *slopes = (dot(row, direction) for row in problem.gradients_at(point))
    for g, equal, slope in zip(problem.gs, problem.equal, slopes, strict=True):
        require(is_so(problem.at(g, point), "<") or is_so(slope, "=" if equal else "<="), "an active constraint")
    require(is_so(own, "<"), "a direction of descent")


def convex_lagrangian(problem: Minimum, proof: Supported, lagrangian: Scalar, conditions: list[Chain]) -> Scalar:
    """The Lagrangian is convex on a convex set that holds the points with the conditions. Its form on that set."""
    check_convexity(proof.convexity, conditions, problem.program.variables)
    shapes = proof.convexity.shapes
    require(
        all(1 in SIDES[each.kind] for each in shapes) and all(is_so(w, ">=") for w in proof.weights), "convex parts"
    )
    restricted = put(lagrangian, {symbol(name): scalar_of(term) for name, term in proof.convexity.solved})
    rest = restricted - dot(proof.weights, [scalar_of(each.term) for each in shapes])
    require(has_degree(2, rest, problem.unknowns), "the Lagrangian")
    require(
        has_degree(1, rest, problem.unknowns) or is_semidefinite(hessian_of(rest, problem.unknowns), Known((), ())),
        "the rest",
    )
    return restricted


@lru_cache(maxsize=8)
def curvature(problem: Minimum, proof: Supported, point: Numbers, multipliers: Numbers) -> tuple[Numbers, ...]:
    """The Hessian at the point of the Lagrangian, which is convex."""
    restricted = convex_lagrangian(problem, proof, problem.f + dot(multipliers, problem.gs), problem.conditions)
    return hessian_of(restricted, problem.unknowns).map(lambda entry: problem.at(entry, point)).rows


@lru_cache(maxsize=8)  # a step cites it, and then the answer does
def check_supported(problem: Minimum, proof: Supported, point: Numbers, multipliers: Numbers) -> bool:
    """A convex L is least where it is stationary, and f ≥ L at feasible points.

    L is constant on the way d to another optimum, so Hd = 0. There d keeps each affine constraint that has a
    multiplier, and each that the pinning shows cannot be left. If these have full rank, d = 0.
    """
    check_kkt_point(problem, point, multipliers)
    fixed = list(curvature(problem, proof, point, multipliers))
    unknowns = problem.unknowns
    if proof.pinning is None:
        return False
    flat = [has_degree(1, g, unknowns) for g in problem.gs]
    loose = [k for k, w in enumerate(proof.pinning) if w and not problem.equal[k] and not multipliers[k]]
    require(all(is_so(proof.pinning[k], ">") for k in loose), "the pinning's signs")
    require(all(flat[k] and not problem.at(problem.gs[k], point) for k, w in enumerate(proof.pinning) if w), "pinning")
    normals = problem.gradients_at(point)[1:]
    fixed += [normals[k] for k, equal in enumerate(problem.equal) if flat[k] and (equal or is_so(multipliers[k], "!="))]
    pull = [dot(proof.pinning, column) for column in zip(*normals, strict=True)]
    require(not loose or rank([*fixed, pull]) == rank(fixed), "the pinning")
    require(rank([*fixed, *(normals[k] for k in loose)]) == len(unknowns), "no direction left")
    return True


@lru_cache(maxsize=8)
def least_candidates(problem: Minimum, proof: Exhaustive, least: Scalar | None) -> list[Numbers]:
    """The candidates in the closed feasible set at which f is least, none being below ``least``.

    The feasible points with f ≤ least are compact, so f has a minimum if there are any. By Fritz John it is critical
    for its active set, and an extreme point of the minima lies on no line of such points.
    """
    unknowns, rows, equal = problem.unknowns, list(problem.gs), list(problem.equal)
    require(all(is_rational_polynomial(each, unknowns) for each in (problem.f, *rows)), "polynomials")
    closed = Known(tuple((g, ALLOWED["=" if e else "<="]) for g, e in zip(rows, equal, strict=True)), proof.lemmas)
    sublevel = ZERO if least is None else problem.f - least
    check_bounded([*rows, sublevel], [*equal, False], unknowns, proof.bounds, closed)
    for active in active_sets(problem):
        check_critical(problem, active, proof.points, proof.levels)
    for level in proof.levels:
        beaten = least is not None and sign(level - least) >= 0
        require(beaten or closed.shows(problem.f - level, ALLOWED["!="]), "a level")
    inside = [p for p in proof.points if all(sign(problem.at(g, p)) in signs for g, signs in closed.facts)]
    require(all(sign(problem.at(sublevel, each)) >= 0 for each in inside), "the least candidate")
    return [each for each in inside if not problem.at(sublevel, each)]


def uses_strict(problem: Minimum, proof: Inequality) -> bool:
    signs = (as_gap(constraint)[1] for constraint in problem.program.constraints)
    return any(own == "<" and weight for own, weight in zip(signs, proof.weights, strict=True))


def check_contradiction(problem: Minimum, proof: Inequality) -> None:
    """A combination of the constraints is positive, or is not negative and uses a strict one, where they hold."""
    combination = problem.combination(proof.weights)
    known = Known(tuple(map(fact_of, problem.conditions)), proof.lemmas)
    require(known.shows(combination, ALLOWED[">=" if uses_strict(problem, proof) else ">"]), "a positive combination")


def check_curve(problem: Minimum, curve: Curve) -> None:
    """For all large t the point is feasible, and f tends to −∞."""
    t = symbol(curve.parameter)
    require(stays(problem.conditions, dict(zip(problem.program.variables, curve.point, strict=True)), t), "feasibility")
    require(falls(problem.at(problem.f, curve.point), t), "the limit")


def stays(conditions: list[Chain], point: dict[Sym, Scalar], t: Generator) -> bool:
    """Whether the conditions hold at the point for all large t."""
    require(all(leading(each, t) for each in point.values()), "a rational curve")
    for term, relation in map(as_gap, conditions):
        value = value_at(term, point)
        found = leading(value, t)
        if not (is_so(found[0], relation) if found else relation != "=" and at_infinity(value, t).is_extended_negative):
            return False
    return True


def falls(value: Scalar, t: Generator) -> bool:
    """Whether the value tends to −∞."""
    if found := leading(value, t):
        return found[1] > 0 and is_so(found[0], "<")
    limit = at_infinity(value, t)
    return bool(limit.is_infinite and limit.is_extended_negative)


def leading(value: Scalar, t: Generator) -> tuple[Scalar, int] | None:
    """c and k such that a rational function of t behaves as ctᵏ."""
    top, bottom = numerator(value), denominator(value)
    if monomials(top, (t,)) is None or monomials(bottom, (t,)) is None:
        return None
    if not value or t not in symbols(value):
        return value, 0
    (m, a), (n, b) = (max(by_powers(each, t).items(), key=lambda pair: pair[0]) for each in (top, bottom))
    return a / b, m - n
