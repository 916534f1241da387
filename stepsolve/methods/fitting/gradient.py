"""The gradient and the Hessian of a function of scalars, in general and at a point."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from stepsolve.exact.decide import evident_sign, is_real
from stepsolve.exact.expressions import expr_of
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.formulas import read_definitions, read_expression, read_unknowns
from stepsolve.inputs.matrices import Given, read_matrix, read_vector
from stepsolve.limits import within
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.derivatives import Derivative, kinks, smoothed
from stepsolve.methods.fitting.matrix_gradient import matrix_gradient
from stepsolve.methods.fitting.notation import assumed, partial
from stepsolve.methods.fitting.shapes import has_matrices
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Quoted, define, relation
from stepsolve.model.steps import Vector, Work, say
from stepsolve.model.terms import Call, Const, Deriv, Matrix, Pow, Sym, Term, names_in, substitute, walk
from stepsolve.syntax.tokens import narrow

_NEXT_NAME = re.compile(r"[,;\s]+(?=\\?[^\W\d][\w{}]*\s*=)")
_BY_RULES = 3  # the most variables whose second derivatives are worked rule by rule


def grad(sheet: Worksheet, source: Any, wrt: Sequence[Any], at: Any) -> Work:
    function = read_expression(source)
    variables = [name for each in wrt for name in read_unknowns(each if isinstance(each, str) else [each], [])]
    if len(set(variables)) < len(variables):
        raise InputError("input.bad-variables", names=", ".join(each.spelling for each in variables))
    sheet.reserve(function, *variables)
    if has_matrices(function):
        if not variables and len(names_in(function)) > 1:
            raise InputError("grad.which-variable")
        variables = variables or names_in(function)
        return matrix_gradient(sheet, function, variables, _read_point(at, variables, matrices=True))
    if not (variables := variables or names_in(function)):
        raise InputError("grad.which-variable")
    within("variables", len(variables))
    point = {name: _scalar(name, given) for name, given in _read_point(at, variables, matrices=False).items()}
    if set(names_in(*point.values())) & {*variables, *point}:
        raise InputError("grad.point-has-variables")
    sheet.reserve(*point.values())
    try:
        return _scalar_gradient(sheet, function, variables, point)
    except (Undecided, Undefined) as error:
        raise InputError("grad.unusable", why=error.message) from None


def _read_point(at: Any, variables: list[Sym], matrices: bool) -> dict[Sym, Given]:
    """From values in the order of the variables, or from NAME=VALUE."""
    if isinstance(at, Mapping) or at and all(isinstance(each, str) and "=" in narrow(each) for each in at):
        point = read_definitions(
            at if isinstance(at, Mapping) else [p for each in at for p in _NEXT_NAME.split(narrow(each))]
        )
        if missing := [each.spelling for each in variables if each not in point]:
            raise InputError("grad.point-missing", names=missing)
        return point
    if not at:
        return {}
    source = at[0] if len(at) == 1 else at
    if matrices and len(variables) == 1:
        return {variables[0]: read_matrix(source)}
    values = read_vector(source)
    if len(values.rows) != len(variables):
        raise InputError("grad.point-length", length=len(values.rows), names=[each.spelling for each in variables])
    rows = zip(variables, values.term.rows, values.rows, strict=True)
    return {name: Given(Matrix((term,)), [value]) for name, term, value in rows}


def _scalar(name: Sym, given: Given) -> Term:
    if given.shape != (1, 1) or not is_real(given.rows[0][0]):
        raise InputError("grad.point-not-scalar", name=name.spelling)
    return given.term.rows[0][0]


def _scalar_gradient(sheet: Worksheet, function: Term, variables: list[Sym], point: dict[Sym, Term]) -> Work:
    name = sheet.fresh("f", "F", "g")
    _state(sheet, name, function, variables, point)
    first, function = [], smoothed(function)
    with sheet.inside("grad.first"):
        for variable in variables:
            found = Derivative(function, variable)
            words = say("grad.by", name=variable, rules=[say(f"grad.rule-{each}") for each in found.rules])
            sheet.note(words, worked(partial(name, variable), *found.lines))
            first.append(found.result)
    second = _second(sheet, name, variables, first)
    if len(variables) > 1 and variables == names_in(function):
        heads: list[Term] = [Deriv(name, (), "nabla"), Deriv(name, (), "hessian")]
    else:
        heads = [
            b.column(partial(name, u) for u in variables),
            b.matrix((partial(name, u, v) for v in variables) for u in variables),
        ]
    results = [b.column(first), b.matrix(second)]
    (sheet.step if point else sheet.answer)("grad.collect", *map(_line, heads, results))
    if point:
        results = _at_point(sheet, function, point, heads, results)
    given = {
        "function": Quoted(function),
        "wrt": list(map(Quoted, variables)),
        "point": [[Quoted(each), value] for each, value in point.items()],
    }
    answer = {"gradient": Vector(results[0]), "hessian": results[1], "variables": [each.spelling for each in variables]}
    return sheet.work("fitting.gradient", "grad.title", given, answer)


def _plain(term: Term) -> Term:
    """With one variable, there is no need for brackets."""
    return term.rows[0][0] if isinstance(term, Matrix) and len(term.rows) == 1 else term


def _line(*terms: Term) -> Chain:
    return worked(*map(_plain, terms))


def _state(sheet: Worksheet, name: Sym, function: Term, variables: list[Sym], point: dict[Sym, Term]) -> None:
    notes = [say("input.reads-euler")] * (Const("e") in walk(function))
    if any(isinstance(each, Call) and each.name == "abs" for each in walk(function)):
        notes.append(say("grad.bars"))
    if constants := [each for each in names_in(function) if each not in variables]:
        notes.append(say("grad.constants", names=constants))
    where = b.side_by_side(*(point[each] for each in variables)) if point else None
    words = say("grad.problem-at" if point else "grad.problem", name=name, names=variables, point=where)
    sheet.problem(words, define(name, function, smoothed(function)), notes=notes)
    if apart := [relation(u, "!=", v) for u, v in kinks(smoothed(function)) if set(names_in(u, v)) & set(variables)]:
        sheet.note("grad.kinks", assumed(*apart))


def _second(sheet: Worksheet, name: Sym, variables: list[Sym], first: list[Term]) -> list[list[Term]]:
    found: dict[tuple[int, int], Term] = {}
    lines = []
    for i, u in enumerate(variables):
        for j, v in list(enumerate(variables))[i:]:
            own = Derivative(first[i], v)
            opened = len(variables) <= _BY_RULES and not expr_of(first[i]).is_polynomial()
            start = [partial(first[i], v)] * (v in names_in(first[i]) and first[i] != v)
            lines.append(worked(partial(name, u, v), *start, *(own.lines if opened else [own.result])))
            found[i, j] = found[j, i] = own.result
    sheet.step("grad.second" if len(variables) > 1 else "grad.second-one", *lines)
    return [[found[i, j] for j in range(len(variables))] for i in range(len(variables))]


def _at_point(
    sheet: Worksheet, function: Term, point: dict[Sym, Term], heads: list[Term], general: list[Matrix]
) -> list[Matrix]:
    values: dict[Term, Term] = dict(point.items())

    def value(term: Term, failure: str) -> Scalar:
        try:
            found = scalar_of(substitute(term, values))
        except Undefined as error:
            raise InputError(failure, why=error.message) from None
        if not is_real(found):
            raise InputError(failure, why=say("value.not-real"))
        return found

    value(function, "grad.undefined")
    bases = [each.base for each in walk(function) if isinstance(each, Pow) and not expr_of(each.exponent).is_integer]
    bases += [each.args[0] for each in walk(function) if isinstance(each, Call) and each.name == "root"]
    if any(evident_sign(value(each, "grad.undefined")) == -1 and names_in(each) for each in bases):
        raise InputError("grad.negative-base")
    if any(value(b.sub(u, v), "grad.undefined") == 0 for u, v in kinks(function)):
        raise InputError("grad.at-kink")
    lines, results = [], []
    for head, matrix in zip(heads, general, strict=True):
        rows = [[value(each, "grad.no-derivative") for each in row] for row in matrix.rows]
        results.append(sheet.matrix(rows))
        lines.append(_line(head, substitute(matrix, values), results[-1]))
        entries = [each for row in rows for each in row]
        if not symbols(*entries) and not all(isinstance(each, Fraction) for each in entries):
            lines[-1] = lines[-1].then("approx", _plain(sheet.decimals(rows)))
    put_in = assumed(*(relation(name, "=", each) for name, each in point.items()))
    sheet.answer(say("grad.put-in", point=put_in), *lines)
    return results
