"""Optimal points and multipliers, of which there may be many."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction

from stepsolve.exact.decide import approximate
from stepsolve.exact.domains import has_kink
from stepsolve.exact.factoring import factorise
from stepsolve.exact.numbers import ONE, Scalar, numerator
from stepsolve.exact.polynomials import gradient, is_rational_polynomial
from stepsolve.exact.scalars import scalar_of
from stepsolve.grading.marking import Paper, judges, need
from stepsolve.grading.near import Entry, Near
from stepsolve.grading.rounding import combined
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.certificates.conditions import as_gap
from stepsolve.kernel.certificates.minimum import Minimum
from stepsolve.messages.errors import Undefined

_MOST_CORNERS = _MOST_MINORS = 64


@judges("kkt", "points", "multipliers", variables=True)
def kkt(paper: Paper) -> None:
    need(paper.ours["status"] == "optimal", "grade.does-not-exist", name="points")
    problem, names = Minimum(paper.goal.program), paper.ours["variables"]
    ours = [Near.column(point[name].rows[0][0] for name in names) for point in paper.ours["points"]]
    points = _their_points(paper, names)
    for number, point in enumerate(points, 1):
        if not any(map(point.matches, ours)):
            need(not paper.ours["unique"], "grade.not-optimal", number=number)
            _need_optimal(paper, problem, point, problem.at(problem.f, list(ours[0].value)), number)
    if "multipliers" in paper.theirs:
        need(any(paper.ours["multipliers"]), "grade.does-not-exist", name="multipliers")
        weights = paper.their("multipliers", (len(problem.gs), 1))
        regular = [own for own, found in zip(ours, paper.ours["multipliers"], strict=True) if found]
        places = [list(own.value) for own in [own for own in regular if any(map(own.matches, points))] or regular]
        gaps = min((_kkt_gaps(problem, place, weights) for place in places), key=lambda gaps: bool(gaps.stray()))
        paper.need_zero(gaps, "grade.multipliers")
        for weight, is_equation in zip(-weights, problem.equal, strict=True):
            if not is_equation:
                paper.need_not_positive(weight, "grade.multipliers")


def _their_points(paper: Paper, names: list[str]) -> list[Near]:
    if "points" in paper.theirs:
        return list(map(Near.column, paper.vectors("points", len(names), either_way=False).T.rows))
    return [paper.point()] if paper.theirs.keys() & names else []


def _kkt_gaps(problem: Minimum, point: list[Scalar], weights: Near) -> Near:
    """What stationarity and complementary slackness make zero."""
    objective, *normals = problem.gradients_at(point)
    stationarity = Near.exact(Mat.of(normals).T) @ weights - -Near.column(objective)
    inactive = (weight for weight, gap in zip(weights, problem.gs, strict=True) if problem.at(gap, point))
    return Near.column([*stationarity, *inactive])


def _need_optimal(paper: Paper, problem: Minimum, point: Near, least: Scalar, number: int) -> None:
    """Feasible, and as good as the optimum."""
    place = list(point.value)
    if point.is_exact:
        need(
            problem.is_feasible(place) and not problem.at(problem.f, place) - least, "grade.not-optimal", number=number
        )
        return
    active = []
    for term, link in map(as_gap, problem.conditions):
        gap = _at(problem, function := scalar_of(term), point)
        if gap and link == "=":
            paper.need_zero([gap], "grade.not-optimal", number=number)
        elif gap and link != "!=":
            paper.need_not_positive(gap, "grade.not-optimal", number=number)
        if link in ("=", "<=") and (gap is None or gap.may_be_zero):
            active.append(function)
    need(value := _at(problem, problem.f - least, point), "grade.not-optimal", number=number)
    minors = (_at(problem, minor, point) for minor in _dependence(problem, active))
    paper.need_zero(filter(None, [value, *minors]), "grade.not-optimal", number=number)


def _dependence(problem: Minimum, active: list[Scalar]) -> Iterator[Scalar]:
    """What vanishes where the gradients of f and of the active constraints are dependent, as at any smooth optimum.

    The value alone is flat near an optimum, so it would let a point pass that is several units off in its last place.
    """
    if any(map(has_kink, problem.terms)):
        return
    gradients = Mat.of([gradient(function, problem.unknowns) for function in (problem.f, *active)])
    height, width = gradients.shape
    for columns in itertools.islice(itertools.combinations(range(width), height), _MOST_MINORS):
        if minor := matrices.determinant(gradients.part(range(height), columns)):
            is_plain = is_rational_polynomial(top := numerator(minor), problem.unknowns)
            yield math.prod((factor for factor, _ in factorise(top)[1]), start=ONE) if is_plain else minor


def _at(problem: Minimum, function: Scalar, point: Near) -> Entry | None:
    """The function at a rounded point, or None if it is undefined there.

    Its slopes are secants across the rounding. The rest is twice the most that they miss by, at corners and faces.
    """
    centre, reaches = list(point.value), [Fraction(entry.blur.reach) for entry in point]
    size = len(centre)
    axes = [[side * (j == k) for j in range(size)] for k in range(size) for side in (1, -1)]
    moves = [*axes, *itertools.islice(itertools.product((1, -1), repeat=size), _MOST_CORNERS)]
    try:
        value = problem.at(function, centre)
    except Undefined:
        return None
    try:
        places = ([x + side * reach for x, side, reach in zip(centre, move, reaches, strict=True)] for move in moves)
        changes = [approximate(problem.at(function, place) - value) for place in places]
    except Undefined:
        return Entry(value, combined([], rest=abs(approximate(value))))  # at the edge of a domain, anything may happen
    rises = [(changes[2 * k] - changes[2 * k + 1]) / 2 for k in range(size)]
    misses = (change - sum(map(complex.__mul__, rises, move)) for change, move in zip(changes, moves, strict=True))
    slopes = (
        (rise / float(reach), entry.blur) for rise, reach, entry in zip(rises, reaches, point, strict=True) if reach
    )
    return Entry(value, combined(slopes, rest=2 * max(map(abs, misses))))
