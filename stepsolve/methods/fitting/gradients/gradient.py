"""The gradient and the Hessian of a function of scalars, in general and at a point."""

from fractions import Fraction

from stepsolve.exact.decide import evident_sign, is_real
from stepsolve.exact.expressions import expr_of
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.meaning.letters import put
from stepsolve.messages.errors import InputError, Undecided, Undefined
from stepsolve.methods.fitting.gradients.derivatives import Derivative, inside_domains, kinks, smoothed
from stepsolve.methods.fitting.notation import partial
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, assumed, chain, relation
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Add, Call, Matrix, Pow, Sym, Term, names_in, walk
from stepsolve.questions.gradients import Derivatives, ScalarGradient

_BY_RULES = 3  # the most variables whose second derivatives are worked rule by rule


def grad(sheet: Worksheet, goal: ScalarGradient) -> Work:
    try:
        return _scalar_gradient(sheet, goal)
    except (Undecided, Undefined) as error:
        raise InputError("grad.unusable", why=error.message) from None


def _scalar_gradient(sheet: Worksheet, goal: ScalarGradient) -> Work:
    name, function, variables, first = goal.name, smoothed(goal.function), list(goal.variables), list[Term]()
    if function != goal.function:
        sheet.note("grad.written-out", chain(name, function))
    provided = _away_from_kinks(sheet, function, variables)
    with sheet.inside("grad.first"):
        for variable in variables:
            found = Derivative(function, variable)
            words = say("grad.by", name=variable, rules=[say(f"grad.rule-{each}") for each in found.rules])
            sheet.note(words, worked(partial(name, variable), *found.lines))
            first.append(found.result)
    second = _second(sheet, name, variables, first)
    results = [b.column(first), b.matrix(second)]
    lines = list(map(_line, goal.heads, results))
    if goal.point:
        sheet.step("grad.collect", *lines)
        lines = _at_point(sheet, function, dict(goal.point), goal.heads, results)
    sheet.answer(Derivatives(tuple(lines), provided))
    return sheet.work("grad.title")


def _plain(term: Term) -> Term:
    """With one variable, there is no need for brackets."""
    return term.rows[0][0] if isinstance(term, Matrix) and len(term.rows) == 1 else term


def _line(*terms: Term) -> Chain:
    return worked(*map(_plain, terms))


def _away_from_kinks(sheet: Worksheet, function: Term, variables: list[Sym]) -> tuple[Chain, ...]:
    apart = [relation(u, "!=", v) for u, v in kinks(function) if set(names_in(u, v)) & set(variables)]
    inside = inside_domains(Add(tuple(side for pair in apart for side in pair.terms))) if apart else []
    for words, conditions in (("grad.domain", inside), ("grad.kinks", apart)):
        if conditions:
            sheet.note(words, assumed(*conditions))
    return (*inside, *apart)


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
) -> list[Chain]:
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
    lines = []
    for head, matrix in zip(heads, general, strict=True):
        rows = [[value(each, "grad.no-derivative") for each in row] for row in matrix.rows]
        lines.append(_line(head, put(matrix, point), sheet.matrix(rows)))
        entries = [each for row in rows for each in row]
        if not symbols(*entries) and not all(isinstance(each, Fraction) for each in entries):
            lines[-1] = lines[-1].then("approx", _plain(sheet.decimals(rows)))
    return lines
