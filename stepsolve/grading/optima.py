"""Optimal points, multipliers and fits, of which there may be many."""

from collections.abc import Sequence

from stepsolve.exact.calculus import derivative
from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ONE, Scalar
from stepsolve.grading.marking import Paper, Wrong, as_near, judges, need, need_equal
from stepsolve.grading.near import Near
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.rules.optimization_posed import Posed
from stepsolve.messages.errors import Undefined


def _column(entries: Sequence[Scalar]) -> Near:
    return Near.exact(Mat.of([entries]).T)


def _at(program: Posed, function: Scalar, point: Near) -> Near:
    """The function at a rounded point, with the slack that the rounding gives it to first order, doubled."""
    place = list(point.value)
    value = Mat(((program.at(function, place),),))
    if point.slack.is_zero:
        return Near.exact(value)
    slopes = _column([program.at(derivative(function, each), place) for each in program.unknowns])
    return Near(value, (slopes.T @ point).slack.scaled(2 * ONE))


def _is_optimal(paper: Paper, program: Posed, point: Near) -> bool:
    """Feasible, and as good as the optimum."""
    try:
        gaps = [_at(program, each, point) for each in program.gs]
        value = _at(program, program.f * program.side, point)
    except Undefined:
        return False
    inside = (
        not gap.stray() or not equal and sign(*gap.value) < 0 for gap, equal in zip(gaps, program.equal, strict=True)
    )
    return all(inside) and value.matches(paper.our("value"))


def _their_points(paper: Paper, names: list[str]) -> list[Near]:
    if "points" in paper.theirs:
        found = paper.vectors("points", len(names))[0]
        return [found.columns([j]) for j in range(found.shape[1])]
    return [paper.point()] if paper.theirs.keys() & names else []


@judges("kkt", "points", "multipliers", variables=True)
def kkt(paper: Paper) -> None:
    need(paper.ours["status"] == "optimal", "grade.does-not-exist", name="points")
    program, names = Posed(paper.given["program"]), paper.ours["variables"]
    ours = [_column([each[name].rows[0][0] for name in names]) for each in paper.ours["points"]]
    points = _their_points(paper, names)
    for number, point in enumerate(points, 1):
        listed = any(map(point.matches, ours))
        need(
            listed or not paper.ours["unique"] and _is_optimal(paper, program, point),
            "grade.not-optimal",
            number=number,
        )
    if "multipliers" in paper.theirs:
        need(any(paper.ours["multipliers"]), "grade.does-not-exist", name="multipliers")
        weights = paper.their("multipliers", (len(program.gs), 1))
        places = [each for each in ours if any(map(each.matches, points))] or ours
        if not any(_are_multipliers(program, list(each.value), weights) for each in places):
            raise Wrong("grade.multipliers")


def _are_multipliers(program: Posed, point: list[Scalar], weights: Near) -> bool:
    """Dual feasibility, complementary slackness and stationarity."""
    for k, (gap, equal) in enumerate(zip(program.gs, program.equal, strict=True)):
        weight = weights.part([k], [0])
        if not equal and weight.stray() and (sign(*weight.value) < 0 or program.at(gap, point)):
            return False
    objective, *normals = ([program.at(each, point) for each in row] for row in program.gradients)
    return (Near.exact(Mat.of(normals).T) @ weights).matches(-_column(objective))


@judges("ols", "coefficients")
def least_squares(paper: Paper) -> None:
    """With collinear data, any coefficients that give the same fitted values are right."""
    ours, given = as_near(paper.ours["coefficients"]), paper.given
    theirs = paper.their("coefficients", ours.shape)
    if paper.ours["unique"]:
        need_equal(theirs, ours, "coefficients")
        return
    exponents = range(1, given["degree"] + 1)
    columns = [[x**k for x in each] for each in given["features"] for k in exponents]
    design = Near.exact(Mat.of([[ONE] * len(columns[0])] * given["intercept"] + columns).T)
    need_equal(design @ theirs, design @ ours, "Xw")
