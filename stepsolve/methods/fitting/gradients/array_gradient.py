"""A gradient, a Hessian or a Jacobian in the notation of machine learning, in general or at a point."""

from fractions import Fraction

from stepsolve.exact.bridge import kept_whole
from stepsolve.inputs.posed import array_gradient as reading
from stepsolve.inputs.posed.values import as_term
from stepsolve.meaning.broadcasting import is_ones
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.gradients.array_values import Values
from stepsolve.methods.fitting.gradients.backpropagation import Backpropagation
from stepsolve.methods.fitting.notation import is_short
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, assumed, chain, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Add, Call, Deriv, Group, Mul, Neg, Sym, Term, rebuild, walk
from stepsolve.questions.gradients import ArrayDerivatives, ArrayGradient


def goal_of(sheet: Worksheet, posed: reading.ArrayGradient, letter: str = "f") -> ArrayGradient:
    function, sizes = posed.shaped.term, (size for own in posed.sizes.values() for size in own)
    sheet.reserve(function, *posed.variables, *posed.heads, *sizes)
    point = {name: as_term(value) for name, value in posed.point.items()}
    stated = posed.bounds, posed.readings, posed.sizes, posed.symmetric, posed.totals, posed.length
    return ArrayGradient(sheet.claim(letter, "F", "g"), function, posed.variables, point, *stated)


def array_gradient(sheet: Worksheet, goal: ArrayGradient, posed: reading.ArrayGradient, hessian: bool) -> Work:
    working = Backpropagation(sheet, goal.name, posed.shaped, goal.variables, goal.symmetric)
    try:
        first = _jacobians(sheet, goal, working) if goal.is_vector else working.gradients()
    except (Undecided, Undefined) as error:
        raise InputError("grad.unusable", why=error.message) from None
    first = _with_totals(sheet, goal, first)
    second = _second(goal, working, first)
    if hessian and not second:
        raise InputError("grad.no-hessian")
    count = len(first) + len(second) * (hessian or is_short(second))
    values = [*first, *second]
    lines = list(map(chain, goal.heads, values))
    if lines[len(first) : count]:
        sheet.step("grad.again", *lines[len(first) : count])
    if goal.point:
        lines = _at_point(sheet, goal, posed, values)
    sheet.answer(ArrayDerivatives(tuple(lines[:count]), tuple(values)))
    return sheet.work("grad.title-jacobian" if goal.is_vector else "grad.title-chain")


def _jacobians(sheet: Worksheet, goal: ArrayGradient, working: Backpropagation) -> list[Term]:
    working.local_rules()
    found = [working.second(working.top, variable) for variable in goal.variables]
    sheet.step("grad.jacobian", *map(chain, goal.heads, found))
    return found


def _second(goal: ArrayGradient, working: Backpropagation, first: list[Term]) -> list[Term]:
    """Empty if it cannot be written with matrices."""
    gradients = dict[Term, Term](zip(goal.variables, first, strict=True))
    heads = [head.wrt for head in goal.heads[len(first) :] if isinstance(head, Deriv)]
    try:
        return [working.second(gradients[wrt[0]], wrt[-1]) for wrt in heads if isinstance(wrt[-1], Sym)]
    except Undecided:
        return []


def with_unit_total(term: Term, total: Term) -> Term:
    """The term where the scalar ``total`` is 1."""
    match term := b.ONE if term in (total, Group(total)) else rebuild(term, lambda own: with_unit_total(own, total)):
        case Mul(factors, ""):
            return b.mul(*factors)
        case Neg(body):
            return b.neg(body)
        case Add(terms):
            return b.add(*terms)
    return term


def _with_totals(sheet: Worksheet, goal: ArrayGradient, results: list[Term]) -> list[Term]:
    """Labels that add up to 1 shorten the gradient of a cross-entropy. Unless that is given, it is only a remark."""
    parts = [part for each in results for part in walk(each)]
    if not any(isinstance(part, Call) and part.name == "softmax" for part in parts):
        return results
    for part in dict.fromkeys(parts):
        match part:
            case Mul((Call("transpose", (row,)), Sym() as labels)) if is_ones(row) and labels not in goal.variables:
                shorter, fact = [with_unit_total(each, part) for each in results], relation(part, "=", 1)
                lines = [chain(old, new) for old, new in zip(results, shorter, strict=True) if old != new]
                if fact in goal.totals:
                    sheet.step(say("grad.total-given", name=labels), *lines)
                    results = shorter
                else:
                    with sheet.supposing():
                        sheet.note(say("grad.total-if", name=labels, fact=assumed(fact)), *lines)
    return results


def _at_point(sheet: Worksheet, goal: ArrayGradient, posed: reading.ArrayGradient, general: list[Term]) -> list[Chain]:
    """In decimals, unless the values are rational."""
    values, lines = Values(posed), list[Chain]()
    shapes = posed.shaped.with_name(goal.name, goal.function)
    try:
        values.rows(goal.function, shapes.of(goal.name))
    except Undefined as error:
        raise InputError("grad.undefined", why=error.message) from None
    for head, formula in zip(goal.heads, general, strict=False):
        try:
            rows = [list(map(kept_whole, row)) for row in values.rows(formula, shapes.of(head))]
        except Undefined as error:
            raise InputError("grad.no-derivative", why=error.message) from None
        is_exact = all(isinstance(each, Fraction) for row in rows for each in row)
        shown = sheet.matrix(rows) if is_exact else sheet.decimals(rows)
        lines.append(
            relation(head, "=" if is_exact else "approx", shown if rows[1:] or rows[0][1:] else shown.rows[0][0])
        )
    return lines
