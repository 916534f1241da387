"""The gradient by a vector or a matrix, read off from the differential."""

from typing import Any

import sympy as sp

from stepsolve.exact.bridge import from_sympy, to_sympy
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.inputs.posed.gradient import MatrixGradient
from stepsolve.inputs.posed.values import Named, as_term
from stepsolve.meaning.arrays import SCALAR, Shaped
from stepsolve.meaning.letters import letters_of, put
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.matrix_calculus import Calculus, Product
from stepsolve.methods.fitting.notation import assumed, d, partial, shaped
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
    walk,
)


def matrix_gradient(sheet: Worksheet, posed: MatrixGradient) -> Work:
    shapes, function, variables, point = posed.shaped, posed.shaped.term, list(posed.variables), posed.point
    sheet.reserve(function, *variables, *(size for sizes in shapes.sizes.values() for size in sizes))
    name = sheet.fresh("f", "F", "g")
    sheet.problem(say("grad.problem-matrix", name=name, names=variables), *_declared(shapes, variables))
    sheet.problem("grad.function", define(name, function), notes=[*posed.notes, *_readings(shapes, variables)])
    if posed.bounds:
        sheet.problem(say("facts.assumed", conditions=assumed(*posed.bounds)))
    symmetric = () if _inverts_a_variable(function, variables) else posed.symmetric
    heads, results, simplified = list[Term](), list[Term](), list[Term]()
    try:
        for variable in variables:
            calculus = Calculus(shapes, variable)
            gradient = calculus.gradient(calculus.scalar(function))
            results.append(_read_off(sheet, calculus, name, function, gradient))
            simplified.append(calculus.shown(calculus.symmetrized(gradient, symmetric), shapes.of(variable) == SCALAR))
            heads.append(
                partial(name, variable) if shapes.of(variable) == SCALAR else Deriv(name, (variable,), "nabla")
            )
        if len(variables) == 1 and shapes.of(variable)[1] == 1:
            results.append(_hessian(sheet, calculus, gradient, results[0]))
            simplified.append(_symmetric_hessian(calculus, gradient, symmetric) or results[-1])
            heads.append(Deriv(name, (variable,), "hessian"))
    except (Undecided, Undefined) as error:
        raise InputError("grad.unusable", why=error.message) from None
    words, lines = say("grad.so"), list(map(chain, heads, results))
    if simplified != results:
        sheet.step(words, *lines)
        symmetry = assumed(*(relation(b.transpose(matrix), "=", matrix) for matrix in symmetric))
        words, lines = say("grad.by-symmetry", symmetry=symmetry), list(map(chain, heads, results, simplified))
    (sheet.step if point else sheet.answer)(words, *lines)
    values: list[Any] = (
        _at_point(sheet, function, point, heads, simplified) if point else list(map(Formula, simplified))
    )
    given = {
        "function": Quoted(function),
        "wrt": list(map(Quoted, variables)),
        "point": [[Quoted(each), as_term(value)] for each, value in point.items()],
    }
    answer = {
        "gradient": values if len(variables) > 1 else values[0],
        "hessian": values[1] if len(values) > len(variables) else None,
        "variables": [each.spelling for each in variables],
    }
    return sheet.work("fitting.matrix_gradient", "grad.title-matrix", given, answer)


def _inverts_a_variable(function: Term, variables: list[Sym]) -> bool:
    """Symmetry is checked by trials, which are too slow for the derivative of an inverse or a determinant."""
    inverses = (part.base for part in walk(function) if isinstance(part, Pow) and part.exponent == b.MINUS_ONE)
    determinants = (part.args[0] for part in walk(function) if isinstance(part, Call) and part.name == "det")
    return bool(set(letters_of(*inverses, *determinants)) & set(variables))


def _declared(shapes: Shaped, variables: list[Sym]) -> list[Any]:
    arrays = [name for name in dict.fromkeys((*variables, *letters_of(shapes.term))) if shapes.of(name) != SCALAR]
    sizes = {name: shapes.sizes[name.key] for name in arrays}
    lines = [shaped(name, rows, *[columns] * (columns != b.ONE)) for name, (rows, columns) in sizes.items()]
    return [assumed(*lines)] if lines else []


def _readings(shapes: Shaped, variables: list[Sym]) -> list[Message]:
    function, notes = shapes.term, []
    if scalars := [each for each in letters_of(function) if shapes.of(each) == SCALAR]:
        notes.append(say("grad.scalars", names=scalars))
    if constants := [each for each in letters_of(function) if each not in variables]:
        notes.append(say("grad.constants", names=constants))
    if any(isinstance(each, Call) and each.name == "norm" and each.args[1:] == (b.ONE,) for each in walk(function)):
        notes.append(say("grad.one-norm"))
    return notes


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


def _hessian(sheet: Worksheet, calculus: Calculus, gradient: list[Product], shown: Term) -> Term:
    variable = calculus.variable
    if calculus.shapes.of(variable) == SCALAR:
        return calculus.shown((each for g in gradient for each in calculus.gradient(g.scale)), is_scalar=True)
    found = calculus.shown(calculus.hessian(gradient))
    if found == b.ZERO:
        return b.ZERO_MATRIX
    sheet.step(say("grad.differential-again", name=variable), chain(d(shown), b.mul(found, d(variable))))
    return found


def _symmetric_hessian(calculus: Calculus, gradient: list[Product], symmetric: tuple[Sym, ...]) -> Term | None:
    if not symmetric or calculus.shapes.of(calculus.variable) == SCALAR:
        return None
    found = calculus.shown(calculus.symmetrized(calculus.hessian(gradient), symmetric))
    return b.ZERO_MATRIX if found == b.ZERO else found


def _at_point(sheet: Worksheet, function: Term, point: Named, heads: list[Term], results: list[Term]) -> list[Any]:
    known = {name: sp.Matrix([list(map(to_sympy, row)) for row in value.rows]) for name, value in point.items()}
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
        put_in = put(result, {name: as_term(each) for name, each in point.items()})
        lines.append(worked(head, *[put_in] * (head.style != "hessian" or b.IDENTITY not in walk(result)), shown))
        found.append(Vector(shown) if columns == 1 < rows else shown)
    sheet.answer("grad.put-in-matrices", assumed(*(relation(name, "=", as_term(each)) for name, each in point.items())))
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
