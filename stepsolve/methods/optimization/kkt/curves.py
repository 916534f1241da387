"""Find a feasible ray or curve along which the objective falls without bound."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from stepsolve.exact.generators import Symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, coefficients, denominator, numerator, reciprocal, symbols
from stepsolve.exact.polynomials import affine_row, has_degree, monomials
from stepsolve.exact.written import written
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.arithmetic import Rows, applied, primitive, product, transposed
from stepsolve.methods.optimization.convexity.curvature import hessian
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.floats import floats
from stepsolve.methods.optimization.tools.points import samples, some_point, value_at
from stepsolve.methods.optimization.tools.signs import SIGNS
from stepsolve.methods.optimization.tools.simplex import (
    Vector,
    moved,
    negated,
    negative_direction,
    null_space,
    satisfying,
    side,
)
from stepsolve.model.claims import Chain

_MOST_DIRECTIONS, _MOST_STARTS, _MOST_CURVES = 120, 5, 250


def growth(value: Scalar, t: Symbol) -> tuple[int, int] | None:
    """For a rational function, its sign for large t and the power of t that it behaves as."""
    if not value:
        return 0, 0
    if any(monomials(part(value), (t,)) is None for part in (numerator, denominator)):
        return None
    top, bottom = coefficients(numerator(value), t), coefficients(denominator(value), t)
    return side(top[-1] / bottom[-1]), len(top) - len(bottom)


def _seems_to_fall(problem: Standard, curve: Vector, t: Symbol) -> bool:
    """A test in floats, to spare most limits. Overflow counts as falling."""
    columns = {
        name: floats(written(each), {t.name: [10.0, 100.0, 600.0]}, 3) for name, each in problem.named(curve).items()
    }
    near, far, farthest = floats(problem.objective, columns, 3)
    return far < near and not farthest > far - 1e-3


def falls(value: Scalar, t: Symbol) -> bool:
    from stepsolve.exact.expressions import at_infinity

    if found := growth(value, t):
        return found[0] < 0 < found[1]
    return bool((limit := at_infinity(value, t)).is_infinite and limit.is_extended_negative)


def stays(conditions: Sequence[Chain], problem: Standard, curve: Vector, t: Symbol) -> bool:
    from stepsolve.exact.expressions import at_infinity

    for term, sign in map(standard, conditions):
        found = growth(value := value_at(term, problem.named(curve)), t)
        if not (found[0] in SIGNS[sign] if found else sign != "=" and at_infinity(value, t).is_extended_negative):
            return False
    return True


def straight_ray(problem: Standard, t: Symbol) -> Vector | None:
    """A ray on which a quadratic is linear, under affine constraints. A convex one falls on no other kind."""
    rows = hessian(problem.f, problem.unknowns)
    if not null_space(rows, problem.size):
        return None
    slope = [problem.at(each, [ZERO] * problem.size) for each in problem.gradients[0]]
    limits, equations = (
        [[*row[:-1], ZERO] for row in problem.rows(each)] for each in (problem.inequalities, problem.equations)
    )
    direction = satisfying([[*slope, ONE], *limits], [*equations, *([*row, ZERO] for row in rows)], problem.size)
    start = direction and satisfying(problem.rows(problem.inequalities), problem.rows(problem.equations), problem.size)
    if start and not problem.is_feasible(start):  # it is on the edge of a strict inequality
        start = some_point(problem.conditions, problem.variables)
    return moved(start, t.value(), primitive(direction)) if start and direction else None


def _directions(problem: Standard) -> Iterator[Vector]:
    """Edges of the cone that the affine constraints leave, directions of negative curvature, and simple ones."""
    size, equations, limits = problem.size, problem.rows(problem.equations), problem.rows(problem.inequalities)
    faces = (each for count in reversed(range(size)) for each in itertools.combinations(limits, count))
    edges: Rows = []
    for face in itertools.islice(faces, _MOST_DIRECTIONS):
        basis = null_space([*equations, *face], size)
        edges += [each for own in basis for each in (primitive(own), negated(primitive(own))) if each not in edges]
        if has_degree(2, problem.f, problem.unknowns) and basis[1:]:
            edges += _curved_down(problem, basis)
    simple: Iterator[Vector] = (
        list(each)
        for each in itertools.product((ZERO, ONE, -ONE, 2 * ONE, -2 * ONE)[: 5 if size < 4 else 3], repeat=size)
    )
    sums = (moved(u, ONE, v) for u, v in itertools.combinations(edges[:20], 2))
    for each in itertools.chain(edges, itertools.islice(simple, 800), sums):
        slopes = [side(sum((a * d for a, d in zip(row, each, strict=False)), ZERO)) for row in (*limits, *equations)]
        if any(each) and max(slopes, default=0) <= 0 and not any(slopes[len(limits) :]):
            yield each


def _curved_down(problem: Standard, basis: Rows) -> Rows:
    columns = transposed(basis)
    found = negative_direction(product(product(basis, hessian(problem.f, problem.unknowns)), columns))
    return [primitive(own := applied(columns, found)), negated(primitive(own))] if found else []


def _bent(problem: Standard, t: Symbol) -> Iterator[Vector]:
    """Powers of t, with one variable taken from a constraint that is linear in it, or from none."""
    x = t.value()
    powers: Vector = [x, ONE, -x, ZERO, x * x, 1 / x]
    powers += [-x * x, -1 / x, -ONE, x**3, -(x**3)] if problem.size < 3 else []
    solvable = [
        (g, j)
        for g in problem.gs
        for j, each in enumerate(problem.unknowns)
        if each in symbols(g) and has_degree(1, g, (each,))
    ]
    for g, j in solvable:
        slope, rest = affine_row(g, (problem.unknowns[j],))
        for chosen in itertools.islice(itertools.product(powers, repeat=problem.size - 1), _MOST_CURVES // 5):
            curve = [*chosen[:j], ZERO, *chosen[j:]]
            with suppress(Undefined, Undecided):
                if growth(value := -problem.at(rest, curve) * reciprocal(problem.at(slope, curve)), t):
                    yield [*chosen[:j], value, *chosen[j:]]
    yield from map(list, itertools.islice(itertools.product(powers, repeat=problem.size), _MOST_CURVES))


def find_curve(problem: Standard, t: Symbol, wanted: Callable[[Vector], bool], feasible: bool = True) -> Vector | None:
    """The first curve that is wanted and, for all large t, is feasible, or else is in the functions' domain."""
    conditions = problem.conditions if feasible else problem.domain
    starts = samples(conditions, problem.variables)[:_MOST_STARTS] or [[ZERO] * problem.size]
    free = problem if feasible else Standard(replace(problem.program, constraints=()), problem.sheet)
    directions = list(itertools.islice(map(list, dict.fromkeys(map(tuple, _directions(free)))), _MOST_DIRECTIONS))
    rays = (moved(start, t.value(), each) for start in starts for each in directions)
    for curve in itertools.chain(rays, _bent(free, t)):
        with suppress(Undecided, Undefined):
            likely = problem.is_polynomial or _seems_to_fall(problem, curve, t)
            if likely and stays(conditions, problem, curve, t) and wanted(curve):
                return curve
    return None
