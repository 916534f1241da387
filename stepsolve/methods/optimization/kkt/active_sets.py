"""Solve the KKT equations for each choice of active constraints."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, product
from stepsolve.exact.polynomials import Unknowns, affine_row, groebner_basis
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.arithmetic import Matrix, Rows, dot, identity, transposed
from stepsolve.methods.optimization.convexity.curvature import determinant, part
from stepsolve.methods.optimization.standard import Standard, same
from stepsolve.methods.optimization.tools.algebra import levels, real_solutions
from stepsolve.methods.optimization.tools.signs import SIGNS, Prover, fact_of
from stepsolve.methods.optimization.tools.simplex import (
    Vector,
    contradiction,
    negated,
    null_space,
    satisfying,
    side,
    solved,
    strictly_satisfying,
)
from stepsolve.model.build import sym

_CUTS = [Fraction(each) for each in (0, 1, -1, 2)]
_MOST_CUTS, _MOST_ON_CURVES = 24, 4


@dataclass(frozen=True, slots=True)
class Found:
    """A solution of a case. ``fault`` is the first constraint that it breaks, or whose multiplier is negative."""

    point: Vector
    multipliers: Vector | None
    verdict: Literal["accepted", "infeasible", "negative", "unsupported"]
    fault: int = -1


@dataclass(slots=True)
class Case:
    """The kinds: ``linear`` and ``polynomial`` equations with all their solutions; a ``family`` of solutions of linear
    ones; ``critical`` points, where the multipliers or the points are not isolated; and those that a ``search`` finds.
    """

    active: list[int]
    kind: Literal["linear", "family", "polynomial", "critical", "search"]
    found: list[Found] = field(default_factory=list)
    eliminants: dict[Generator, Scalar] = field(default_factory=dict)
    excluding: Vector | None = None  # the weights which show that a family has no KKT point
    critical: "Critical | None" = None

    @property
    def accepted(self) -> list[Found]:
        return [each for each in self.found if each.verdict == "accepted"]


@dataclass(frozen=True, slots=True)
class Critical:
    """The isolated critical points of an active set, the values on its curves of them, and points of those curves."""

    points: list[Vector]
    levels: list[Scalar]
    on_curves: list[Vector]


def active_sets(problem: Standard) -> Iterator[list[int]]:
    """No more constraints than variables need be taken as active, and none that is a combination of the others."""
    choices = [k for k in problem.inequalities if k not in problem.dormant]
    for size in range(max(problem.size - len(problem.kept), 0) + 1):
        for chosen in itertools.combinations(choices, size):
            if not size or problem.are_independent([*problem.kept, *chosen]):
                yield sorted([*problem.kept, *chosen])


def judged(problem: Standard, point: Vector, multipliers: Vector | None) -> Found:
    """With no multipliers given, any that serve are sought."""
    for k, (g, sign) in enumerate(zip(problem.gs, problem.signs, strict=True)):
        if side(problem.at(g, point)) not in SIGNS[sign]:
            return Found(point, multipliers, "infeasible", k)
    if multipliers is None:
        multipliers = problem.multipliers_at(point)
        return Found(point, multipliers, "unsupported" if multipliers is None else "accepted")
    fault = next((k for k in problem.inequalities if side(multipliers[k]) < 0), -1)
    return Found(point, multipliers, "accepted" if fault < 0 else "negative", fault)


def solve_case(problem: Standard, active: list[int]) -> Case:
    if not problem.is_quadratic and not problem.is_polynomial:
        return Case(active, "search", list(_searched(problem, active)))
    if problem.is_quadratic:
        return _linear_case(problem, active)
    with suppress(Undecided):
        if solutions := real_solutions(*problem.equations_of(active)):
            found = [_split(problem, active, each) for each in solutions.points]
            return Case(active, "polynomial", found, solutions.eliminants)
        if critical := critical_points(problem, active):
            points = [*critical.points, *critical.on_curves]
            return Case(active, "critical", [judged(problem, each, None) for each in points], critical=critical)
    return Case(active, "search")


def _split(problem: Standard, active: list[int], solution: Vector) -> Found:
    return judged(problem, solution[: problem.size], problem.spread(active, solution[problem.size :]))


def _linear_case(problem: Standard, active: list[int]) -> Case:
    normals, size = problem.rows(active), problem.size + len(active)

    def widened(row: Vector, middle: Sequence[Scalar] = (ZERO,) * len(active)) -> Vector:
        return [*row[:-1], *middle, row[-1]]

    slopes = [affine_row(each, problem.unknowns) for each in problem.gradients[0]]
    rows = [*(widened(row, [each[j] for each in normals]) for j, row in enumerate(slopes)), *map(widened, normals)]
    if not (found := solved(rows, size)) or not found[1]:
        return Case(active, "linear", [_split(problem, active, found[0])] if found else [])
    limits = list(map(widened, problem.rows(problem.inequalities)))
    units = zip(identity(size + 1)[problem.size :], active, strict=False)
    limits += [negated(unit) for unit, k in units if not problem.equal[k]]
    strict = list(map(widened, problem.rows([k for k in problem.inequalities if problem.signs[k] == "<"])))
    if point := strict and strictly_satisfying(strict, limits, rows, size) or satisfying(limits, rows, size):
        return Case(active, "family", [_split(problem, active, point)])
    return Case(active, "family", excluding=contradiction(limits, rows, size))


def minors(rows: Matrix, size: int) -> Vector:
    """They are all zero just where the rows are dependent."""
    return [determinant(part(rows, range(len(rows)), each)) for each in itertools.combinations(range(size), len(rows))]


def _dependence(problem: Standard, active: Sequence[int]) -> Vector:
    """The equations, in the variables alone, of the points where the active gradients and that of f are dependent."""
    normals = [problem.gradients[k + 1] for k in active]
    if all(problem.flat[k] for k in active):
        along = [dot(each, problem.gradients[0]) for each in null_space(normals, problem.size)]
    else:
        along = minors([problem.gradients[0], *normals], problem.size)
    return [*(problem.gs[k] for k in active), *along]


def critical_points(problem: Standard, active: list[int]) -> Critical | None:
    """None if they cannot all be accounted for."""
    equations, unknowns = _dependence(problem, active), problem.unknowns
    if found := real_solutions(equations, unknowns):
        return Critical(found.points, [], [])
    values = levels(problem.f, equations, unknowns)
    if not values or not all(isinstance(each, Fraction) for each in values):
        return None
    on_curves = list(itertools.islice(_on_curves(problem, equations), _MOST_ON_CURVES))
    if len(active) < problem.size and all(sum(each.LM) == 1 for each in groebner_basis(equations, unknowns)[1]):
        values = []  # a line of critical points matters only where it meets another constraint
    return Critical([], values, on_curves) if not values else _off_levels(problem, equations, values, on_curves)


def _off_levels(problem: Standard, equations: Vector, values: Vector, on_curves: Rows) -> Critical | None:
    """The levels that have curves on them, and the points at the others."""
    extra = symbol(sym("inverse"))
    curved = [each for each in values if not real_solutions([*equations, problem.f - each], problem.unknowns)]
    off = extra.value() * product(problem.f - each for each in curved) - 1
    found = real_solutions([*equations, off], (*problem.unknowns, extra))
    return Critical([each[:-1] for each in found.points], curved, on_curves) if found else None


def _on_curves(problem: Standard, equations: Vector) -> Iterator[Vector]:
    """Feasible solutions, found by giving some variables simple values."""
    unknowns: Unknowns = problem.unknowns
    cuts = (
        [each.value() - value for each, value in zip(chosen, values, strict=True)]
        for count in range(1, problem.size + 1)
        for values in itertools.product(_CUTS, repeat=count)
        for chosen in itertools.combinations(unknowns, count)
    )
    seen: Rows = []
    for cut in itertools.islice(cuts, _MOST_CUTS):
        found = real_solutions([*equations, *cut], unknowns)
        for point in found.points if found else ():
            if problem.is_feasible(point) and not any(same(point, each) for each in seen):
                seen.append(point)
                yield point


def irregular_points(problem: Standard, case: Case) -> Rows | None:
    """The points of the case at which the active gradients are dependent; None if they are not isolated."""
    if case.kind != "polynomial" or all(problem.flat[k] for k in case.active):
        return []
    dependent = minors([problem.gradients[k + 1] for k in case.active], problem.size)
    found = real_solutions([*(problem.gs[k] for k in case.active), *dependent], problem.unknowns)
    return found.points if found else None


def _searched(problem: Standard, active: list[int]) -> Iterator[Found]:
    from stepsolve.methods.optimization.kkt.search import searched

    domain, seen = Prover(map(fact_of, problem.smooth)), Rows()
    for point in searched(_dependence(problem, active), problem.unknowns, domain, problem.rows(problem.inequalities)):
        with suppress(Undecided, Undefined):
            if not problem.is_smooth(point) or any(problem.at(problem.gs[k], point) for k in active):
                continue
            own, *normals = problem.gradients_at(point)
            found = solved(transposed([*(normals[k] for k in active), own]), len(active))
            if found and not any(same(point, each) for each in seen):
                seen.append(point)
                yield judged(problem, point, problem.spread(active, found[0]))
