"""Optimal and stationary points, and multipliers, of which there may be many."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from stepsolve.exact.decide import approximate, sign
from stepsolve.exact.domains import has_kink
from stepsolve.exact.factoring import factorise
from stepsolve.exact.numbers import ONE, Scalar, numerator
from stepsolve.exact.polynomials import gradient, is_rational_polynomial
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.grading.marking import Paper, as_near, judges, need
from stepsolve.grading.near import Entry, Near
from stepsolve.grading.rounding import combined
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED
from stepsolve.kernel.certificates.conditions import as_gap
from stepsolve.kernel.certificates.minimum import Minimum
from stepsolve.messages.errors import InputError, Undefined
from stepsolve.model.terms import substitute
from stepsolve.questions.optimization import Optima

_MOST_CORNERS = _MOST_MINORS = 64
# The names under which points of a kind (or, for None, of any kind) are given, and those for the extreme values.
_POINT_NAMES = {
    "min": ("min", "极小值点"),
    "max": ("max", "极大值点"),
    "saddle": ("saddle", "鞍点"),
    None: ("points", "驻点"),
}
_VALUE_NAMES = {"min": ("minimum", "极小值"), "max": ("maximum", "极大值")}
_NO_POINT = ("none", "null", "无", "不存在", "[]")
_BETWEEN_POINTS = re.compile(r"(?<=\))\s*(?:[,;、]|and|和)?\s*(?=\()")


def _multiplier_names(paper: Paper) -> list[str]:
    return [name.key for name in paper.found.multipliers] if isinstance(paper.found, Optima) else []


def _their_multipliers(paper: Paper, count: int) -> Near:
    """As a list, or by name. One that is left out is taken from our answer."""
    if paper.theirs.keys().isdisjoint(names := _multiplier_names(paper)):
        return paper.their("multipliers", (count, 1))
    if len(paper.ours["points"]) > 1 and not paper.theirs.keys() >= set(names):
        raise InputError("grade.whole-point", names=names)
    ours = zip(names, as_near(paper.ours["multipliers"][0]), strict=True)
    return Near.column(next(iter(paper.scalar(name))) if name in paper.theirs else own for name, own in ours)


@judges("kkt", "points", "multipliers", variables=True, more=_multiplier_names)
def kkt(paper: Paper) -> None:
    need(paper.ours["status"] == "optimal", "grade.does-not-exist", name="points")
    problem, names = Minimum(paper.goal.program), paper.ours["variables"]
    ours = [Near.column(point[name].rows[0][0] for name in names) for point in paper.ours["points"]]
    points = _their_points(paper, names)
    for number, point in enumerate(points, 1):
        if not any(map(point.matches, ours)):
            need(not paper.ours["unique"], "grade.not-optimal", number=number)
            _need_optimal(paper, problem, point, problem.at(problem.f, list(ours[0].value)), number)
    if not paper.theirs.keys().isdisjoint(["multipliers", *_multiplier_names(paper)]):
        need(any(paper.ours["multipliers"]), "grade.does-not-exist", name="multipliers")
        weights = _their_multipliers(paper, len(problem.gs))
        regular = [own for own, found in zip(ours, paper.ours["multipliers"], strict=True) if found]
        places = [list(own.value) for own in [own for own in regular if any(map(own.matches, points))] or regular]
        gaps = min((_kkt_gaps(problem, place, weights) for place in places), key=lambda gaps: bool(gaps.stray()))
        paper.need_zero(gaps, "grade.multipliers")
        for weight, is_equation in zip(-weights, problem.equal, strict=True):
            if not is_equation:
                paper.need_not_positive(weight, "grade.multipliers")


@judges("dual", "multipliers")
def dual_optimum(paper: Paper) -> None:
    """Any feasible multipliers at which the dual function has the dual value."""
    ours, function, primal = paper.our("multipliers"), paper.found.function, paper.found.primal
    theirs = replace(paper, rounding=True).their("multipliers", ours.shape)
    if theirs.matches(ours):
        return
    if primal.multipliers is not None and paper.ours["gap"] is not None and not any(paper.our("gap").value):
        gaps_there = _kkt_gaps(Minimum(paper.goal.program), list(primal.points[0]), theirs)
        need(not gaps_there.stray(), "grade.not-optimal", number=1)  # with no gap, these are KKT multipliers
    if not function or not theirs.is_exact:
        raise InputError("grade.other-multipliers")
    at = dict(zip(paper.found.name.args, map(written, theirs.value), strict=True))
    gaps = [(scalar_of(substitute(term, at)), link) for term, link in map(as_gap, function.domain)]
    need(all(sign(gap) in ALLOWED[link] for gap, link in gaps), "grade.not-optimal", number=1)
    value = Near.column([scalar_of(substitute(function.formula, at))])
    need(value.matches(paper.our("dual_value")), "grade.not-optimal", number=1)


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


def _stationary_points(paper: Paper, name: str, kind: str | None) -> None:
    """All the points of the kind, in any order. With several variables, "min=-5" can only be the value."""
    names, listed = paper.ours["variables"], paper.ours["points"]
    if names[1:] and kind in _VALUE_NAMES and re.fullmatch(r"[^,;\s]+", str(paper.theirs[name]).strip()):
        _extreme_values(paper, name, kind)
        return
    ours = [(Near.column(own["point"][letter].rows[0][0] for letter in names), own["kind"]) for own in listed]
    seen = set()
    for number, point in enumerate(_listed(paper, name, len(names)), 1):
        matching = [k for k, (own, _) in enumerate(ours) if point.matches(own)]
        need(matching, "grade.no-such-point", name=name, number=number)
        fitting = [k for k in matching if kind in (None, ours[k][1])]
        need(fitting, "grade.other-kind", name=name, number=number)
        seen.add(next((k for k in fitting if k not in seen), fitting[0]))
    wanted = sum(kind in (None, own) for _, own in ours)
    need(len(seen) == wanted, "grade.some-missing", name=name, wanted=wanted)


def _extreme_values(paper: Paper, name: str, kind: str | None) -> None:
    """Every value that f has at a point of the kind. One that is taken twice need be given only once."""
    ours = list(dict.fromkeys(own["value"].rows[0][0] for own in paper.ours["points"] if own["kind"] == kind))
    theirs = _listed(paper, name, 1)
    need(ours or not theirs, "grade.does-not-exist", name=name)
    for number, value in enumerate(theirs, 1):
        need(any(value.matches(Near.column([own])) for own in ours), "grade.no-such-value", name=name, number=number)
    is_whole = all(any(value.matches(Near.column([own])) for value in theirs) for own in ours)
    need(is_whole, "grade.some-missing", name=name, wanted=len(ours))


def _listed(paper: Paper, name: str, length: int) -> list[Near]:
    """Points typed as (1, 0), (2, 3) or as rows; or numbers, if they have one coordinate."""
    source = paper.theirs[name]
    if str(source).strip().lower() in _NO_POINT:
        return []
    if isinstance(source, str) and length > 1 and source.strip().startswith("("):
        source = "; ".join(point.strip()[1:-1] for point in _BETWEEN_POINTS.split(source.strip()))
    reading = replace(paper, theirs={name: source})
    return list(map(Near.column, reading.vectors(name, length, either_way=False).T.rows))


for _test, _table in ((_stationary_points, _POINT_NAMES), (_extreme_values, _VALUE_NAMES)):
    for _kind, _names in _table.items():
        for _name in _names:
            judges("extrema", _name)(partial(_test, name=_name, kind=_kind))
