"""The gradient by a vector or a matrix, read off from the differential."""

from typing import Any

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.inputs.posed import gradient as reading
from stepsolve.inputs.posed.values import Named, as_term
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.letters import letters_of, put
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.gradients.matrix_calculus import Calculus, Product
from stepsolve.methods.fitting.notation import d, is_short
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, assumed, chain
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import (
    Add,
    Call,
    Deriv,
    Frac,
    Group,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    rebuild,
    walk,
)
from stepsolve.questions.gradients import Derivatives, MatrixGradient


def matrix_gradient(sheet: Worksheet, goal: MatrixGradient, posed: reading.MatrixGradient, hessian: bool) -> Work:
    name, shapes, function, variables = goal.name, posed.shaped, goal.function, list(goal.variables)
    symmetric = () if _inverts_a_variable(function, variables) else goal.symmetric
    results, simplified = list[Term](), list[Term]()
    try:
        for variable in variables:
            calculus = Calculus(shapes, variable)
            gradient = calculus.gradient(calculus.scalar(function))
            results.append(_read_off(sheet, calculus, name, function, gradient))
            simplified.append(calculus.shown(calculus.symmetrized(gradient, symmetric), shapes.of(variable) == SCALAR))
        if len(variables) == 1 and shapes.of(variable)[1] == 1:
            results.append(_hessian(calculus, gradient))
            simplified.append(_symmetric_hessian(calculus, gradient, symmetric) or results[-1])
            if variable in goal.sizes and results[1] != b.ZERO_MATRIX and (hessian or is_short(simplified[1:])):
                moved = chain(d(results[0]), b.mul(results[1], d(variable)))
                sheet.step(say("grad.differential-again", name=variable), moved)
    except (Undecided, Undefined) as error:
        raise InputError("grad.unusable", why=error.message) from None
    if hessian and len(results) == len(variables):
        raise InputError("grad.no-hessian")
    count = len(results) if hessian or is_short(simplified[len(variables) :]) else len(variables)
    lines, provided = list(map(chain, goal.heads, results)), goal.symmetry if simplified != results else ()
    if provided or goal.point:
        sheet.step("grad.so", *lines[:count])
    if provided:
        lines = list(map(chain, goal.heads, results, simplified))
    if provided and goal.point:
        sheet.step(say("grad.by-symmetry", symmetry=assumed(*provided)), *lines[:count])
    if goal.point:
        lines = _at_point(sheet, function, posed.point, goal.heads, simplified)
    sheet.answer(Derivatives(tuple(lines[:count]), provided, *lines[count:]))
    return sheet.work("grad.title-matrix")


def _inverts_a_variable(function: Term, variables: list[Sym]) -> bool:
    """Symmetry is checked by trials, which are too slow for the derivative of an inverse or a determinant."""
    inverses = (part.base for part in walk(function) if isinstance(part, Pow) and part.exponent == b.MINUS_ONE)
    determinants = (part.args[0] for part in walk(function) if isinstance(part, Call) and part.name == "det")
    return bool(set(letters_of(*inverses, *determinants)) & set(variables))


def _read_off(sheet: Worksheet, calculus: Calculus, name: Sym, function: Term, gradient: list[Product]) -> Term:
    variable, shape = calculus.variable, calculus.shapes.of(calculus.variable)
    kind = "scalar" if shape == SCALAR else "vector" if shape[1] == 1 else "matrix"

    def standard(products: list[Product]) -> Term:
        found = calculus.shown(products, shape == SCALAR)
        if shape == SCALAR or found == b.ZERO:
            return b.mul(found, d(variable))
        inner = b.mul(
            found.args[0] if isinstance(found, Call) and found.name == "transpose" else b.transpose(found), d(variable)
        )
        return b.call("tr", inner) if kind == "matrix" else inner

    summands = [b.neg(each) if b.is_negative(each) else each for each in getattr(function, "terms", ())]
    summands = [each for each in summands if variable in letters_of(each) and each != variable]
    words = say(f"grad.differential-{kind}", name=variable)
    if len(summands) > 1 or summands and variable in getattr(function, "terms", ()):
        with sheet.inside(words):
            for each in summands:
                own = standard(calculus.gradient(calculus.scalar(each)))
                sheet.note(None, worked(d(each), calculus.differential(each), own))
            sheet.note("grad.add-up", chain(d(name), standard(gradient)))
    elif gradient:
        sheet.step(words, worked(d(name), calculus.differential(function), standard(gradient)))
    return calculus.shown(gradient, shape == SCALAR)


def _hessian(calculus: Calculus, gradient: list[Product]) -> Term:
    variable = calculus.variable
    if calculus.shapes.of(variable) == SCALAR:
        return calculus.shown((each for g in gradient for each in calculus.gradient(g.scale)), is_scalar=True)
    found = calculus.shown(calculus.hessian(gradient))
    return b.ZERO_MATRIX if found == b.ZERO else found


def _symmetric_hessian(calculus: Calculus, gradient: list[Product], symmetric: tuple[Sym, ...]) -> Term | None:
    if not symmetric or calculus.shapes.of(calculus.variable) == SCALAR:
        return None
    found = calculus.shown(calculus.symmetrized(calculus.hessian(gradient), symmetric))
    return b.ZERO_MATRIX if found == b.ZERO else found


def _at_point(sheet: Worksheet, function: Term, point: Named, heads: list[Term], results: list[Term]) -> list[Chain]:
    known = {name: sp.Matrix([list(map(to_sympy, row)) for row in value.rows]) for name, value in point.items()}
    lines = []
    for head, result in zip(heads, results, strict=True):
        assert isinstance(head, Deriv)
        rows, columns = known[head.wrt[0]].shape  # type: ignore[index]
        columns = rows if head.style == "hessian" else columns
        try:
            _value(function, known)
            value = sp.zeros(rows, columns) if result in (b.ZERO, b.ZERO_MATRIX) else _value(result, known)
            value = value[0] * sp.eye(rows) if value.shape != (rows, columns) else value
            shown: Term = sheet.matrix(map(from_sympy, row) for row in value.tolist())
        except (Undefined, ValueError):
            raise InputError("grad.no-derivative", why=say("value.no-number")) from None
        shown = sheet.term(from_sympy(value[0])) if rows == columns == 1 else shown
        put_in = put(result, {name: as_term(each) for name, each in point.items()})
        lines.append(worked(head, *[put_in] * (head.style != "hessian" or b.IDENTITY not in walk(result)), shown))
    return lines


def _value(term: Term, known: dict[Sym, Any]) -> Any:
    """As a SymPy matrix. A scalar, and a multiple of the identity, is 1×1."""
    match term:
        case Sym():
            return known[term]
        case Add(terms):
            parts = [_value(each, known) for each in terms]
            like = max(parts, key=len)
            return sum((each if each.shape == like.shape else each[0] * sp.eye(like.rows) for each in parts), 0 * like)
        case Neg(body) | Group(body):
            return _value(body, known) * (-1 if isinstance(term, Neg) else 1)
        case Mul(factors):
            result = sp.eye(1)
            for each in (_value(factor, known) for factor in factors):
                result = result[0] * each if len(result) == 1 else result * (each[0] if len(each) == 1 else each)
            return result
        case Frac(top, bottom):
            return _value(top, known) / _value(bottom, known)[0]
        case Pow(base, Num(exponent)) if len(value := _value(base, known)) > 1:
            return value ** int(exponent)
        case Call("transpose" | "tr" | "det" | "norm" | "sign" as name, (body, *order)):
            value = _value(body, known)
            if name == "sign" and any(each == 0 for each in value):
                raise InputError("grad.at-kink")
            if name in ("transpose", "sign"):
                return value.T if name == "transpose" else value.applyfunc(sp.sign)
            return sp.Matrix(
                [
                    value.trace()
                    if name == "tr"
                    else value.det()
                    if name == "det"
                    else value.norm(*[1] * (order == [b.ONE]))
                ]
            )
    if term == b.IDENTITY:
        return sp.eye(1)
    return sp.Matrix([expr_of(rebuild(term, lambda part: term_of(_value(part, known)[0])))])
