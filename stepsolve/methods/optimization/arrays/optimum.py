"""The optimum of a convex quadratic at any size: in closed form under one equation, and else its KKT conditions."""

from dataclasses import replace
from typing import NamedTuple

from stepsolve.exact.core.field import Scalar
from stepsolve.exact.numbers import ONE, denominator, numerator
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.meaning.broadcasting import is_ones
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.arrays.lagrangian import HALF, Lagrangian, Quadratic
from stepsolve.methods.optimization.arrays.products import Sum, added, positive_first, scaled, times
from stepsolve.methods.optimization.forms import opposite
from stepsolve.model import build as b
from stepsolve.model.claims import System, relation
from stepsolve.model.steps import Work
from stepsolve.model.terms import Frac, Term, names_in
from stepsolve.model.theorems import array_programs as said
from stepsolve.questions.array_programs import ArrayOptimum, Conditions


class Line(NamedTuple):
    """Under Ax + d = 0, the least point is ``start`` + ``pull``·ν, and ``coefficient``·ν = ``miss``."""

    start: Sum
    pull: Sum
    coefficient: Sum
    miss: Sum


def optimum(lagrangian: Lagrangian) -> Work:
    products, (part, *others) = lagrangian.products, lagrangian.parts
    if not all(products.is_semidefinite(own.hessian) for own in lagrangian.parts):
        raise InputError("arrays.needs-facts")
    lagrangian.write()
    is_plain = not others and not lagrangian.arrays.counted and products.is_definite(part.hessian)
    if is_plain and not lagrangian.constraints:
        answer: ArrayOptimum | Conditions = _free(lagrangian, part)
    elif is_plain and (line := _line(lagrangian, part)):
        answer = _on_a_plane(lagrangian, part, line)
    else:
        answer = _conditions(lagrangian)
    lagrangian.sheet.answer(answer)
    title = "kkt.title" if lagrangian.constraints else "kkt.title-free"
    return lagrangian.sheet.work(
        "kkt.title-maximum" if lagrangian.program.maximize and lagrangian.constraints else title
    )


def _free_value(lagrangian: Lagrangian) -> Sum:
    """The least value of the objective alone."""
    products, ((part,), rest) = lagrangian.products, lagrangian.split(lagrangian.objective)
    return added(rest, scaled(HALF, times(products.transposed(part.slope), lagrangian.least_point(part))))


def _as_asked(lagrangian: Lagrangian, value: Sum, more: Term = b.ZERO) -> Term:
    least = b.add(lagrangian.products.scalar(lagrangian.products.gathered(value)), more)
    return positive_first(opposite(least)) if lagrangian.program.maximize else least


def _free(lagrangian: Lagrangian, part: Quadratic) -> ArrayOptimum:
    point = lagrangian.write_least(part).point
    return ArrayOptimum(lagrangian.form, point, (), _as_asked(lagrangian, _free_value(lagrangian)))


def _line(lagrangian: Lagrangian, part: Quadratic) -> Line | None:
    """None unless there is just one equation, whose multiplier the facts let us solve for."""
    products, x, ((gap, sign), *others) = lagrangian.products, part.block.variable, lagrangian.constraints
    if others or sign != "=" or part.block.is_turned:
        return None
    value = products.gathered(products(gap), [x]) if products.is_scalar(gap) else products(gap)
    matrix = {word[:-1]: factor for word, factor in value.items() if word[-1:] == (x,)}
    shift = {word: factor for word, factor in value.items() if word[-1:] != (x,)}
    if any(x in names_in(*word) for word in shift):
        return None
    ((alone,), _), columns = lagrangian.split(lagrangian.objective), products.transposed(matrix)
    start, pull = lagrangian.least_point(alone), lagrangian.least_point(replace(alone, slope=columns))
    line = Line(start, pull, scaled(-ONE, times(matrix, pull)), added(times(matrix, start), shift))
    if not products.is_scalar(gap):
        return line if products.is_definite(line.coefficient) else None
    normals = [word for word, factor in columns.items() if products.signs.shows((factor, "!="))]
    is_nonzero = any(word[0] in lagrangian.arrays.nonzero or is_ones(word[0]) for word in normals if len(word) == 1)
    return line if is_nonzero and len(line.coefficient) == 1 and products.shapes.of(x)[1] == 1 else None


def _on_a_plane(lagrangian: Lagrangian, part: Quadratic, line: Line) -> ArrayOptimum:
    products, (name,), value = lagrangian.products, lagrangian.form.weights, _free_value(lagrangian)
    least = lagrangian.write_least(part)
    if products.is_scalar(name):
        ((word, factor),), miss = line.coefficient.items(), products.gathered(line.miss)
        divisor, gap = b.mul(*word), products.scalar(miss)
        left, multiplier = b.mul(products.scalar({(): factor}), name, divisor), _quotient(1 / factor, gap, divisor)
        ((column, scale),) = line.pull.items()
        point = b.add(products.term(line.start), b.mul(_quotient(scale / factor, gap, divisor), *column))
        size = opposite(gap) if b.is_negative(gap) else gap
        square = size if size in (b.ZERO, b.ONE) else b.power(size, 2)
        best = _as_asked(lagrangian, value, _quotient(HALF / factor, square, divisor))
    else:
        weights, gap = times(products.inverse(line.coefficient), line.miss), products.term(line.miss)
        left, multiplier = products.term(times(line.coefficient, products(name))), products.term(weights)
        point = products.term(added(line.start, times(line.pull, weights)))
        best = _as_asked(lagrangian, added(value, scaled(HALF, times(products.transposed(line.miss), weights))))
    equation, solved = relation(left, "=", gap), relation(name, "=", multiplier)
    lagrangian.sheet.step(said.FeasibleFor(least, equation, solved), System((equation,)), System((solved,)))
    return ArrayOptimum(lagrangian.form, point, (multiplier,), best)


def _quotient(factor: Scalar, top: Term, bottom: Term) -> Term:
    if top == b.ZERO:
        return top
    sign, top = (-1, opposite(top)) if b.is_negative(top) else (1, top)
    scale = written(sign * factor)
    size = b.neg(scale) if b.is_negative(scale) else scale
    above, below = (written(own) for own in (numerator(scalar_of(size)), denominator(scalar_of(size))))
    return b.mul(-1 if b.is_negative(scale) else 1, Frac(b.mul(above, top), b.mul(below, bottom)))


def _conditions(lagrangian: Lagrangian) -> Conditions:
    for part in lagrangian.parts:
        lagrangian.write_curvature(
            part, "definite" if lagrangian.products.is_definite(part.hessian) else "semidefinite"
        )
    pairs = zip(lagrangian.form.weights, lagrangian.constraints, strict=True)
    gaps = {name: positive_first(opposite(gap)) for name, (gap, sign) in pairs if sign != "="}
    signs = tuple(relation(name, ">=", 0) for name in gaps)
    slackness = tuple(relation(lagrangian.paired(name, room), "=", 0) for name, room in gaps.items())
    return Conditions(lagrangian.form, lagrangian.program.constraints, signs, slackness)
