"""Both sides of Jensen's inequality."""

from collections.abc import Sequence
from dataclasses import replace

from stepsolve.exact.decide import ascending, is_real
from stepsolve.exact.domains import domain_of
from stepsolve.exact.numbers import ONE, Scalar, symbols, total
from stepsolve.exact.written import written
from stepsolve.inputs.matrices import Given
from stepsolve.messages.errors import InputError
from stepsolve.methods.arithmetic import Rows, dot, transposed
from stepsolve.methods.optimization.convex import find_proof, write_domain
from stepsolve.methods.optimization.explain import kind_word, stated, write_shape
from stepsolve.methods.optimization.pictures import chord_figure
from stepsolve.methods.optimization.points import is_inside, value_at
from stepsolve.methods.optimization.simplex import Vector, side
from stepsolve.methods.optimization.statement import Statement
from stepsolve.methods.optimization.writing import COMPARED, evaluation, point_term
from stepsolve.methods.worksheet import Worksheet, because
from stepsolve.model import build as b
from stepsolve.model import steps
from stepsolve.model.certificates import Program
from stepsolve.model.claims import chain, define, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Apply, Sym, Term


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


def jensen(sheet: Worksheet, statement: Statement, given: Given, given_weights: Given | None) -> Work:
    program, name = statement.program, sheet.fresh("f", "F", "φ")
    if not all(map(is_real, (*given.entries, *(given_weights.entries if given_weights else ())))):
        raise InputError("opt.no-value", why=say("value.not-real"))
    points = _points(given, len(program.variables))
    weights = _weights(given_weights, len(points))
    mean = [dot(weights, column) for column in transposed(points)]
    for number, point in enumerate([*points, mean], 1):
        if not is_inside(domain_of(program.objective), program.variables, point):
            raise InputError("jensen.outside" if number <= len(points) else "jensen.mean-outside", number=number)

    def applied(point: Vector) -> Term:
        return Apply(name, tuple(map(sheet.term, point)))

    function = define(Apply(name, program.variables), program.objective)
    shown = [point_term(sheet, each) for each in points]
    words = say("jensen.problem", function=function, points=shown, weights=list(map(sheet.term, weights)))
    sheet.problem(words, notes=statement.notes)
    write_domain(sheet, program.objective)
    sheet.step("jensen.weights", *([chain(b.plus(*map(sheet.term, weights)), 1)] if weights[1:] else []))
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
    kind = _write_kind(sheet, program, points, name)
    _write_answer(sheet, applied(mean), middle, average, kind)
    if len(mean) == 1 and not statement.parameters:
        sheet.figures += chord_figure(program, [each[0] for each in points], mean[0], average)
    given_data = {
        "points": [steps.Vector(sheet.column(each)) for each in points],
        "weights": steps.Vector(sheet.column(weights)),
    }
    answer = {"f_of_mean": sheet.term(middle), "mean_of_f": sheet.term(average)}
    return sheet.work("convexity.jensen", "jensen.title", statement.given | given_data, answer | statement.listed)


def _write_kind(sheet: Worksheet, program: Program, points: Rows, name: Sym) -> str | None:
    """Show the function convex or concave on its domain, or else on the box that holds the points."""
    box = []
    for variable, own in zip(program.variables, transposed(points), strict=True):
        box += [
            relation(variable, ">=", written(min(own, key=ascending))),
            relation(variable, "<=", written(max(own, key=ascending))),
        ]
    for each in (program, replace(program, constraints=tuple(box))):
        if proof := find_proof(each):
            with sheet.inside(say("jensen.on-box", conditions=stated(*box)) if each.constraints else "jensen.kind"):
                certificate = proof.certificate
                write_shape(sheet, proof, certificate.shapes[0], Apply(name, program.variables))
                sheet.note(
                    None,
                    because(
                        "convexity.function",
                        program=each,
                        proof=certificate,
                        kind=certificate.shapes[0].kind,
                        witness=None,
                    ),
                )
            return proof.certificate.shapes[0].kind
    return None


def _write_answer(sheet: Worksheet, left: Term, middle: Scalar, average: Scalar, kind: str | None) -> None:
    line = chain(left, sheet.term(middle))
    if not symbols(middle - average):
        line = line.then(COMPARED[side(middle - average)], sheet.term(average))
    elif kind in ("convex", "concave"):
        line = line.then("<=" if kind == "convex" else ">=", sheet.term(average))
    sheet.answer(say(f"jensen.answer-{kind}", kind=kind_word(kind)) if kind else "jensen.answer-unknown", line)
