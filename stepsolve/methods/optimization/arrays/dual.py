"""The dual of a program at any size: the Lagrangian's least value, one variable at a time."""

from collections.abc import Iterator
from dataclasses import replace

from stepsolve.exact.numbers import ONE
from stepsolve.exact.written import written
from stepsolve.meaning.products import summands
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.arrays.lagrangian import HALF, Lagrangian, Quadratic
from stepsolve.methods.optimization.arrays.products import positive_first, scaled
from stepsolve.methods.optimization.forms import opposite
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, chain, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Add, Big, Mul, Sym, Term, names_in, substitute
from stepsolve.model.theorems import array_programs as said
from stepsolve.questions.array_programs import ArrayDual


def dual(lagrangian: Lagrangian) -> Work:
    if not lagrangian.constraints:
        raise InputError("dual.no-constraints")
    sheet, form = lagrangian.sheet, lagrangian.form
    lagrangian.write()
    with sheet.inside(say("arrays.minimize", name=form.name)):
        parts = [lagrangian.write_least(own) if own.hessian else _bounded(lagrangian, own) for own in lagrangian.parts]
    losses = [_least(lagrangian, part) for part in lagrangian.parts if part.hessian]
    short, opened = (_difference(form.rest, [own[k] for own in losses]) for k in (0, -1))
    least = said.LeastValue(tuple(parts), chain(sheet.claim("g", "q", "θ"), short, opened))
    sheet.step(least, System((least.line,)))
    equations = [part for part in parts if isinstance(part, said.BoundedIf)]
    pairs = zip(form.weights, lagrangian.constraints, strict=True)
    signed = [name for name, (_, sign) in pairs if sign != "="]
    slacks = list(_slacks(equations, signed, opened))
    for slack in slacks:
        sheet.note(slack, System((slack.condition,)))
    domain = (*(part.line for part in equations), *(relation(name, ">=", 0) for name in signed))
    function, compact = (
        positive_first(opposite(own)) if lagrangian.program.maximize else own for own in (opened, short)
    )
    sheet.answer(ArrayDual(least, function, compact, domain, tuple(slacks)))
    return sheet.work("arrays.title-dual")


def _difference(rest: Term, losses: list[Term]) -> Term:
    return positive_first(b.add(rest, *map(b.neg, losses)))


def _bounded(lagrangian: Lagrangian, part: Quadratic) -> said.BoundedIf:
    gradient = part.block.gradient
    is_negative = all(map(b.is_negative, summands(gradient)))
    bounded = said.BoundedIf(
        lagrangian.form, part.block, relation(opposite(gradient) if is_negative else gradient, "=", 0)
    )
    lagrangian.sheet.note(bounded, System((bounded.line,)))
    return bounded


def _least(lagrangian: Lagrangian, part: Quadratic) -> list[Term]:
    """½⟨v, H⁻¹v⟩; and then as a double sum, if v is a sum over the samples."""
    products, arrays, x = lagrangian.products, lagrangian.arrays, part.block.variable
    inverse = scaled(HALF, products.inverse(part.hessian))
    slope = part.block.slope
    slope = opposite(slope) if all(map(b.is_negative, summands(slope))) else slope
    if slope == b.ZERO:
        return [b.ZERO]
    ((word, factor),) = inverse.items() if len(inverse) == 1 else [((products.matrix(inverse),), ONE)]
    if products.is_scalar(x):
        square = b.power(slope, 2)
        return [b.mul(written(factor), arrays.over_samples(square) if arrays.is_for_each(x) else square)]
    if word:
        return [b.mul(written(factor), lagrangian.paired(slope, b.mul(*word, slope)))]
    order = [Sym("F")] * (products.shapes.of(x)[1] != 1)
    squares: list[Term] = [b.power(b.call("norm", slope, *order), 2)]
    if isinstance(slope, Big) and not isinstance(slope.body, Add):
        squares.append(_pairs(slope, lagrangian))
    return [b.mul(written(factor), square) for square in squares]


def _pairs(total: Big, lagrangian: Lagrangian) -> Term:
    """‖Σ cᵢxᵢ‖² as ΣΣ cᵢcⱼxᵢᵀxⱼ."""
    other = lagrangian.sheet.claim("j", "k", "l")
    *numbers, column = total.body.factors if isinstance(total.body, Mul) else (total.body,)
    twins = (own for number in numbers for own in (number, substitute(number, {total.index: other})))
    body = b.mul(*twins, b.transpose(column), substitute(column, {total.index: other}))
    return replace(total, body=replace(total, index=other, body=body))


def _slacks(equations: list[said.BoundedIf], signed: list[Sym], function: Term) -> Iterator[said.Slack]:
    for equation in equations:
        elsewhere = names_in(function, *(other.line.terms[0] for other in equations if other != equation))
        terms = summands(equation.line.terms[0])
        for name in (name for name in signed if name not in elsewhere):
            rest = [term for term in terms if term not in (name, b.neg(name))]
            if rest and len(rest) < len(terms) and name not in names_in(*rest):
                yield said.Slack(equation, name, _not_negative([b.neg(own) for own in rest] if name in terms else rest))
                break


def _not_negative(terms: list[Term]) -> Chain:
    """The sum is not negative: with the subtracted terms on the left, if there are both kinds."""
    above = b.add(*(term for term in terms if not b.is_negative(term)))
    below = b.add(*(b.neg(term) for term in terms if b.is_negative(term)))
    return relation(above, ">=", 0) if below == b.ZERO else relation(below, "<=", above)
