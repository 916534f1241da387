"""Both sides of Jensen's inequality."""

from collections.abc import Sequence
from dataclasses import replace

from stepsolve.exact.decide import ascending, is_real
from stepsolve.exact.domains import domain_of
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, Scalar, symbols, total
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.inputs.matrices import Given
from stepsolve.inputs.posed.program import Statement
from stepsolve.messages.errors import InputError
from stepsolve.methods.arithmetic import Rows, dot, transposed
from stepsolve.methods.optimization.convexity.convex import find_proof, write_domain
from stepsolve.methods.optimization.convexity.explain import write_shape
from stepsolve.methods.optimization.pictures import chord_figure
from stepsolve.methods.optimization.tools.points import is_inside, value_at
from stepsolve.methods.optimization.tools.simplex import Vector, side
from stepsolve.methods.optimization.writing import COMPARED, evaluation
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.certificates import Convexity, Program
from stepsolve.model.claims import Chain, Sign, System, chain, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Apply, Sym, Term
from stepsolve.model.theorems.convexity import Box, ConvexCombination
from stepsolve.questions.convexity import BothSides, Jensen


def _points(given: Given, size: int) -> Rows:
    """A point a row; for one variable, a row or a column of them."""
    if size == 1 and min(given.shape) == 1:
        return [[each] for each in given.entries]
    if given.shape[1] != size:
        raise InputError("jensen.columns", columns=given.shape[1], variables=size)
    return given.rows


def _weights(given: Given | None, count: int) -> Vector:
    weights: Vector = list(given.entries) if given else [ONE / count] * count
    if len(weights) != count:
        raise InputError("jensen.counts", weights=len(weights), points=count)
    if negative := [k + 1 for k, each in enumerate(weights) if side(each) < 0]:
        raise InputError("jensen.negative", number=negative[0])
    if total(weights) - 1:
        raise InputError("jensen.sum", sum=str(total(weights)))
    return weights


def _weighted_sum(sheet: Worksheet, weights: Vector, terms: Sequence[Term]) -> Term:
    return b.plus(*(b.times(sheet.term(weight), term) for weight, term in zip(weights, terms, strict=True)))


def weighted_points(statement: Statement, given: Given, given_weights: Given | None) -> tuple[Rows, Vector]:
    """The points and their weights, once they are seen to make a convex combination within the domain."""
    program = statement.program
    if not all(map(is_real, (*given.entries, *(given_weights.entries if given_weights else ())))):
        raise InputError("opt.no-value", why=say("value.not-real"))
    points = _points(given, len(program.variables))
    weights = _weights(given_weights, len(points))
    mean = [dot(weights, column) for column in transposed(points)]
    for number, point in enumerate([*points, mean], 1):
        if not is_inside(domain_of(program.objective), program.variables, point):
            raise InputError("jensen.outside" if number <= len(points) else "jensen.mean-outside", number=number)
    return points, weights


def jensen(sheet: Worksheet, goal: Jensen, points: Rows, weights: Vector) -> Work:
    program, name, mean = goal.program, goal.name, [dot(weights, column) for column in transposed(points)]

    def applied(point: Vector) -> Term:
        return Apply(name, tuple(map(sheet.term, point)))

    write_domain(sheet, program.objective)
    sheet.step(ConvexCombination(), *([chain(b.plus(*map(sheet.term, weights)), 1)] if weights[1:] else []))
    places = [dict(zip(program.variables, each, strict=True)) for each in (*points, mean)]
    *values, middle = (value_at(program.objective, each) for each in places)
    means = [
        chain(_weighted_sum(sheet, weights, list(map(sheet.term, own))), sheet.term(at))
        for own, at in zip(transposed(points), mean, strict=True)
    ]
    sheet.step("jensen.mean" if len(mean) == 1 else "jensen.mean-coordinates", *means)
    sheet.note(
        "jensen.left", sheet.with_decimal(evaluation(sheet, program.objective, places[-1], applied(mean)), middle)
    )
    lines = (evaluation(sheet, program.objective, at, applied(each)) for at, each in zip(places, points, strict=False))
    sheet.step("jensen.values", *dict.fromkeys(lines))
    average = dot(weights, values)
    right = chain(_weighted_sum(sheet, weights, list(map(sheet.term, values))), sheet.term(average))
    sheet.note("jensen.right", sheet.with_decimal(right, average))
    proof, box = _write_kind(sheet, program, points, name)
    sign = _comparison(middle - average, proof.shapes[0].kind if proof else None)
    sheet.answer(BothSides(tuple(map(sheet.term, mean)), sheet.term(middle), sign, sheet.term(average), proof, box))
    if len(mean) == 1 and symbols(scalar_of(program.objective)) <= {symbol(program.variables[0])}:
        sheet.figures += chord_figure(program, [point[0] for point in points], mean[0], average)
    return sheet.work("jensen.title")


def _write_kind(
    sheet: Worksheet, program: Program, points: Rows, name: Sym
) -> tuple[Convexity | None, tuple[Chain, ...]]:
    """Show the function convex or concave on its domain, or else on the box that holds the points."""
    box = []
    for variable, own in zip(program.variables, transposed(points), strict=True):
        box += [
            relation(variable, ">=", written(min(own, key=ascending))),
            relation(variable, "<=", written(max(own, key=ascending))),
        ]
    for conditions in ((), tuple(box)):
        if proof := find_proof(replace(program, constraints=conditions)):
            with sheet.inside(Box(System(conditions)) if conditions else "jensen.kind"):
                write_shape(sheet, proof, proof.certificate.shapes[0], Apply(name, program.variables))
            return proof.certificate, conditions
    return None, ()


def _comparison(gap: Scalar, kind: str | None) -> Sign | None:
    if not symbols(gap):
        return COMPARED[side(gap)]
    return "<=" if kind == "convex" else ">=" if kind == "concave" else None
