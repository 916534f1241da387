"""The gradient and the Hessian of a function of scalars, in general and at a point."""

from fractions import Fraction

from stepsolve.exact.decide import evident_sign, is_real
from stepsolve.exact.expressions import expr_of
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.inputs.posed.gradient import Gradient
from stepsolve.meaning.letters import put
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.derivatives import Derivative, inside_domains, kinks, smoothed
from stepsolve.methods.fitting.notation import assumed, partial
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Quoted, define, relation
from stepsolve.model.steps import Vector, Work, say
from stepsolve.model.terms import Add, Call, Deriv, Matrix, Pow, Sym, Term, names_in, walk

_BY_RULES = 3  # the most variables whose second derivatives are worked rule by rule


def grad(sheet: Worksheet, posed: Gradient) -> Work:
    sheet.reserve(posed.function, *posed.variables, *posed.point.values())
    try:
        return _scalar_gradient(sheet, posed)
    except (Undecided, Undefined) as error:
        raise InputError("grad.unusable", why=error.message) from None


def _scalar_gradient(sheet: Worksheet, posed: Gradient) -> Work:
    function, variables, point = posed.function, list(posed.variables), dict(posed.point)
    name = sheet.fresh("f", "F", "g")
    _state(sheet, name, posed)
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


def _state(sheet: Worksheet, name: Sym, posed: Gradient) -> None:
    function, variables, point, notes = posed.function, list(posed.variables), posed.point, list(posed.notes)
    if any(isinstance(each, Call) and each.name == "abs" for each in walk(function)):
        notes.append(say("grad.bars"))
    if constants := [each for each in names_in(function) if each not in variables]:
        notes.append(say("grad.constants", names=constants))
    where = b.side_by_side(*(point[each] for each in variables)) if point else None
    words = say("grad.problem-at" if point else "grad.problem", name=name, names=variables, point=where)
    sheet.problem(words, define(name, function, smoothed(function)), notes=notes)
    if posed.bounds:
        sheet.problem(say("facts.assumed", conditions=assumed(*posed.bounds)))
    if apart := [relation(u, "!=", v) for u, v in kinks(smoothed(function)) if set(names_in(u, v)) & set(variables)]:
        if inside := inside_domains(Add(tuple(side for pair in apart for side in pair.terms))):
            sheet.note("grad.domain", assumed(*inside))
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
    def value(term: Term, failure: str) -> Scalar:
        try:
            found = scalar_of(put(term, point))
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
        lines.append(_line(head, put(matrix, point), results[-1]))
        entries = [each for row in rows for each in row]
        if not symbols(*entries) and not all(isinstance(each, Fraction) for each in entries):
            lines[-1] = lines[-1].then("approx", _plain(sheet.decimals(rows)))
    put_in = assumed(*(relation(name, "=", each) for name, each in point.items()))
    sheet.answer(say("grad.put-in", point=put_in), *lines)
    return results
