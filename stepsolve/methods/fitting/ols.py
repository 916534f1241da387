"""Least squares: the problem, one of two ways to the coefficients, then the residuals and how good the fit is."""

from contextlib import suppress
from fractions import Fraction

from stepsolve.exact.numbers import Scalar
from stepsolve.methods.arithmetic import applied, dot
from stepsolve.methods.fitting.normal import Fit, by_normal_equations
from stepsolve.methods.fitting.notation import entry_of, hat
from stepsolve.methods.fitting.partials import by_partials
from stepsolve.methods.fitting.picture import picture
from stepsolve.methods.fitting.regression import Regression, Y
from stepsolve.methods.fitting.samples import IN_FULL, TERM_BY_TERM, Numbers, moment
from stepsolve.methods.worksheet import Worksheet, because
from stepsolve.model import build as b
from stepsolve.model.claims import Define, Quoted, chain, define
from stepsolve.model.steps import Message, Vector, Work, say
from stepsolve.model.terms import Sym, Term

RESIDUALS, SSE, SST = Sym("e"), Sym("SSE"), Sym("SST")
_PLAIN = 10**6  # the greatest denominator of a coefficient that is written into the model exactly


def ols(sheet: Worksheet, problem: Regression, method: str | None) -> Work:
    method = method or ("partials" if problem.is_line and not problem.ridge else "normal")
    numbers = Numbers(sheet, [*problem.features, problem.target])
    features = [numbers.vector(each) for each in problem.features]
    target = numbers.vector(problem.target)
    data = [*map(define, problem.names, features), define(Y, target)]
    sheet.problem(_task(problem, numbers), *data, notes=[*_headings(problem), *problem.notes])
    fit = (by_partials if method == "partials" else by_normal_equations)(sheet, problem, numbers)
    sse = _residuals(sheet, problem, numbers, fit)
    r2 = _quality(sheet, problem, numbers, fit, sse)
    _answer(sheet, problem, numbers, fit)
    if problem.count <= IN_FULL:
        _check(sheet, problem, numbers, fit)
    with suppress(OverflowError):
        sheet.figures.append(picture(problem, fit.weights))
    given = {
        "features": list(map(Vector, features)),
        "target": Vector(target),
        "intercept": problem.intercept,
        "degree": problem.degree,
        "ridge": b.term(problem.ridge),
    }
    answer = {
        "coefficients": Vector(sheet.column(fit.weights)),
        "sse": sheet.term(sse),
        "r2": None if r2 is None else sheet.term(r2),
        "unique": fit.unique,
    }
    return sheet.work("fitting.least_squares", f"ols.title-{method}", given, answer, method)


def _task(problem: Regression, numbers: Numbers) -> Message:
    model = problem.model(problem.unknowns)
    if not problem.ridge:
        return say("ols.problem", model=model, count=problem.count)
    key = "ols.problem-ridge" if problem.intercept else "ols.problem-ridge-all"
    return say(key, model=model, count=problem.count, weight=numbers(problem.ridge))


def _headings(problem: Regression) -> list[Message]:
    pairs = zip((*problem.names, Y), (*problem.features, problem.target), strict=True)
    named = [say("fitting.heading", name=name, heading=each.heading) for name, each in pairs if each.heading]
    return [say("fitting.headings", columns=named)] if named else []


def _estimates(problem: Regression) -> list[Sym]:
    return list(map(hat, problem.unknowns))


def _residuals(sheet: Worksheet, problem: Regression, numbers: Numbers, fit: Fit) -> Scalar:
    """Write the residuals if they are few, and their sum of squares."""
    weights = fit.weights
    sse = moment(problem.target, problem.target) - 2 * dot(weights, problem.right)
    sse += dot(weights, applied(problem.gram, weights))
    line = chain(SSE, problem.sum(b.power(problem.error(_estimates(problem)), 2)))
    if problem.count > IN_FULL:
        sheet.step("ols.sse", Define(numbers.ending(line, sse)))
        return sse
    rows = list(zip(*(each.values for each in problem.design), strict=True))
    fitted = applied(rows, weights)
    errors = [y - each for y, each in zip(problem.target.values, fitted, strict=True)]
    put_in = fit.product or b.column(_fitted(problem, numbers, weights, row) for row in rows)
    difference = b.sub(numbers.table([problem.target]), b.column(map(numbers, fitted)))
    sheet.step("ols.residuals", define(RESIDUALS, b.sub(Y, put_in), difference, b.column(map(numbers, errors))))
    if problem.count <= TERM_BY_TERM and sse:
        line = line.then("=", b.plus(*(b.power(numbers(each), 2) for each in errors)))
    sheet.note("ols.sse", Define(numbers.ending(line, sse)))
    return sse


def _fitted(problem: Regression, numbers: Numbers, weights: list[Scalar], row: tuple[Fraction, ...]) -> Term:
    parts = [b.times(numbers(weight), numbers(each)) for weight, each in zip(weights, row, strict=True)]
    parts[: problem.intercept] = map(numbers, weights[: problem.intercept])
    return b.plus(*(reversed(parts) if problem.is_line else parts))


def _quality(sheet: Worksheet, problem: Regression, numbers: Numbers, fit: Fit, sse: Scalar) -> Scalar | None:
    y, mean = problem.target, moment(problem.target) / problem.count
    sst = moment(y, y) - problem.count * mean**2
    centre = b.sym("y", accent="bar")
    average = define(centre, b.mul(b.frac(1, problem.count), problem.sum(entry_of(Y))), numbers(mean))
    line = chain(SST, problem.sum(b.power(b.sub(entry_of(Y), centre), 2)))
    if problem.count <= TERM_BY_TERM and sst:
        line = line.then("=", b.plus(*(b.power(numbers(each - mean), 2) for each in y.values)))
    sheet.step("ols.sst", *[average] * (not fit.has_means), Define(line.then("=", numbers(sst))))
    if not sst:
        sheet.note("ols.no-r2")
        return None
    ratio = chain(b.sub(1, b.frac(SSE, SST)), b.sub(1, b.frac(numbers(sse), numbers(sst))))
    sheet.note("ols.r2", numbers.ending(ratio, 1 - sse / sst))
    return 1 - sse / sst


def _answer(sheet: Worksheet, problem: Regression, numbers: Numbers, fit: Fit) -> None:
    estimates = _estimates(problem)
    lines = [numbers.ending(chain(name), value) for name, value in zip(estimates, fit.weights, strict=True)]
    sheet.answer("ols.answer" if fit.unique else "ols.answer-least", *(reversed(lines) if problem.is_line else lines))
    if any(each.denominator > _PLAIN for each in fit.weights if isinstance(each, Fraction)):
        sheet.answer(say("ols.model-rounded", model=problem.model([line.terms[-1] for line in lines])))
        return
    model, names = problem.model(list(map(numbers, fit.weights))), list(map(Quoted, problem.names))
    same = because("fitting.same_model", shown=Quoted(model), model=Quoted(problem.model(estimates)), names=names)
    sheet.answer("ols.model", define(hat(Y), model), same)


def _check(sheet: Worksheet, problem: Regression, numbers: Numbers, fit: Fit) -> None:
    lines = []
    each = zip(problem.terms(indexed=True), _estimates(problem), fit.weights, problem.penalized, strict=True)
    for term, name, weight, penalized in each:
        pull = [b.mul(numbers(problem.ridge), name)] if problem.ridge and penalized else []
        inner = problem.sum(b.mul(term, entry_of(RESIDUALS)))
        lines.append(chain(inner, *pull, numbers(problem.ridge * penalized * weight)))
    sheet.check("ols.check-ridge" if problem.ridge else "ols.check", *lines)
