"""The gradient by a vector or a matrix, read off from the differential."""

from typing import Any

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.inputs.matrices import Given
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.matrix_calculus import Calculus, Product
from stepsolve.methods.fitting.notation import assumed, d, partial, shaped
from stepsolve.methods.fitting.shapes import SCALAR, Kind, Shapes, infer, letters_of
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Quoted, chain, define, relation
from stepsolve.model.steps import Formula, Message, Vector, Work, say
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
    substitute,
    walk,
)

_SIZES = "nmpqsltkuvjhzc"


def matrix_gradient(sheet: Worksheet, typed: Term, variables: list[Sym], point: dict[Sym, Given]) -> Work:
    units = [each for each in letters_of(typed) if each.key in ("I", "E") and each not in (*variables, *point)]
    kinds: dict[Sym, Kind] = {
        name: "scalar" if max(each.shape) == 1 else "vector" if min(each.shape) == 1 else "matrix"
        for name, each in point.items()
    }
    function, shapes = infer(substitute(typed, dict.fromkeys(units, b.IDENTITY)), variables, kinds)
    name = sheet.fresh("f", "F", "g")
    sheet.problem(
        say("grad.problem-matrix", name=name, names=variables), *_declared(sheet, shapes, function, variables)
    )
    sheet.problem("grad.function", define(name, function), notes=_readings(shapes, function, variables, units))
    heads, results = list[Term](), list[Term]()
    try:
        for variable in variables:
            calculus = Calculus(shapes, variable)
            gradient = calculus.gradient(calculus.scalar(function))
            results.append(_read_off(sheet, calculus, name, function, gradient))
            heads.append(
                partial(name, variable) if shapes.of(variable) == SCALAR else Deriv(name, (variable,), "nabla")
            )
        if len(variables) == 1 and not shapes.of(variable)[1]:
            results.append(_hessian(sheet, calculus, gradient, results[0]))
            heads.append(Deriv(name, (variable,), "hessian"))
    except (Undecided, Undefined) as error:
        raise InputError("grad.unusable", why=error.message) from None
    (sheet.step if point else sheet.answer)("grad.so", *map(chain, heads, results))
    values: list[Any] = (
        _at_point(sheet, shapes, function, point, heads, results) if point else list(map(Formula, results))
    )
    given = {
        "function": Quoted(function),
        "wrt": list(map(Quoted, variables)),
        "point": [[Quoted(each), _as_term(value)] for each, value in point.items()],
    }
    answer = {
        "gradient": values if len(variables) > 1 else values[0],
        "hessian": values[1] if len(values) > len(variables) else None,
        "variables": [each.spelling for each in variables],
    }
    return sheet.work("fitting.matrix_gradient", "grad.title-matrix", given, answer)


def _declared(sheet: Worksheet, shapes: Shapes, function: Term, variables: list[Sym]) -> list[Any]:
    letters = {name: shapes.of(name) for name in (*variables, *letters_of(function))}
    sizes = [size for shape in letters.values() for size in shape if size]
    order = dict.fromkeys([*reversed(list(filter(None, letters[variables[0]]))), *sizes])
    free = (Sym(each) for each in _SIZES if sheet.fresh(each) == Sym(each))
    named = {size: next(free, None) or b.sym("n", size) for size in order}
    lines = [shaped(name, *(named[k] for k in shape if k)) for name, shape in letters.items() if shape != SCALAR]
    return [assumed(*lines)] if lines else []


def _readings(shapes: Shapes, function: Term, variables: list[Sym], units: list[Sym]) -> list[Message]:
    notes = [say("grad.identity", letters=[each.key for each in units])] if units else []
    if scalars := [each for each in letters_of(function) if shapes.of(each) == SCALAR]:
        notes.append(say("grad.scalars", names=scalars))
    if constants := [each for each in letters_of(function) if each not in variables]:
        notes.append(say("grad.constants", names=constants))
    if any(isinstance(each, Call) and each.name == "norm" and each.args[1:] == (b.ONE,) for each in walk(function)):
        notes.append(say("grad.one-norm"))
    return notes


def _read_off(sheet: Worksheet, calculus: Calculus, name: Sym, function: Term, gradient: list[Product]) -> Term:
    variable, shape = calculus.variable, calculus.shapes.of(calculus.variable)
    kind = "scalar" if shape == SCALAR else "matrix" if all(shape) else "vector"

    def standard(products: list[Product]) -> Term:
        found = calculus.shown(products, shape == SCALAR)
        if shape == SCALAR or found == b.ZERO:
            return b.mul(found, d(variable))
        inner = b.mul(
            found.args[0] if isinstance(found, Call) and found.name == "transpose" else b.transpose(found), d(variable)
        )
        return b.call("tr", inner) if all(shape) else inner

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


def _hessian(sheet: Worksheet, calculus: Calculus, gradient: list[Product], shown: Term) -> Term:
    variable = calculus.variable
    if calculus.shapes.of(variable) == SCALAR:
        return calculus.shown((each for g in gradient for each in calculus.gradient(g.scale)), is_scalar=True)
    found = calculus.shown(calculus.hessian(gradient))
    if found == b.ZERO:
        return b.ZERO_MATRIX
    sheet.step(say("grad.differential-again", name=variable), chain(d(shown), b.mul(found, d(variable))))
    return found


def _as_term(given: Given) -> Term:
    if max(given.shape) == 1:
        return given.term.rows[0][0]
    return given.transposed.term if given.shape[0] == 1 else given.term


def _at_point(
    sheet: Worksheet, shapes: Shapes, function: Term, point: dict[Sym, Given], heads: list[Term], results: list[Term]
) -> list[Any]:
    if missing := [each.spelling for each in letters_of(function) if each not in point]:
        raise InputError("grad.point-missing", names=missing)
    if any(each.has_symbols for each in point.values()):
        raise InputError("grad.point-has-variables")
    known = {name: sp.Matrix([list(map(to_sympy, row)) for row in each.rows]) for name, each in point.items()}
    known = {name: each.T if each.rows == 1 else each for name, each in known.items()}
    sizes = {pair for name in letters_of(function) for pair in zip(shapes.of(name), known[name].shape, strict=True)}
    if len(dict(sizes)) < len(sizes):
        raise InputError("grad.point-shapes")
    lines, found = [], list[Any]()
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
        put_in = substitute(result, {name: _as_term(each) for name, each in point.items()})
        lines.append(worked(head, *[put_in] * (head.style != "hessian" or b.IDENTITY not in walk(result)), shown))
        found.append(Vector(shown) if columns == 1 < rows else shown)
    sheet.answer(
        "grad.put-in-matrices", assumed(*(relation(name, "=", _as_term(each)) for name, each in point.items()))
    )
    sheet.answer("grad.gives", *lines)
    return found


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
