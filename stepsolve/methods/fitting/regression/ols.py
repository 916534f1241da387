"""Least squares: the problem, one of two ways to the coefficients, then the residuals and how good the fit is."""

from contextlib import suppress

from stepsolve.exact.numbers import Scalar
from stepsolve.methods.arithmetic import applied, dot
from stepsolve.methods.fitting.regression.normal import Fit, by_normal_equations
from stepsolve.methods.fitting.regression.partials import by_partials
from stepsolve.methods.fitting.regression.picture import picture
from stepsolve.methods.fitting.regression.regression import Regression
from stepsolve.methods.fitting.samples import IN_FULL, TERM_BY_TERM, Numbers, moment
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.build import entry_of
from stepsolve.model.claims import Define, chain, define
from stepsolve.model.steps import Message, Work, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.samples import ConstantTarget
from stepsolve.questions.regression import Fitted, LeastSquares, Y

FITTED = Sym("z")
RESIDUALS, SSE, SST = Sym("e"), Sym("SSE"), Sym("SST")


def least_squares(sheet: Worksheet, problem: Regression) -> LeastSquares:
    """The problem as it is stated, with its numbers written as they were typed."""
    numbers, model = Numbers(sheet, [*problem.features, problem.target]), problem.model
    features, notes = tuple(map(numbers.vector, problem.features)), (*_headings(problem), *problem.notes)
    return LeastSquares(
        model, features, numbers.vector(problem.target), problem.count, numbers.rational(problem.ridge), notes
    )


def ols(sheet: Worksheet, problem: Regression, method: str | None, exact: bool) -> Work:
    method = method or ("partials" if problem.model.is_line and not problem.ridge else "normal")
    numbers = Numbers(sheet, [*problem.features, problem.target], exact)
    fit = (by_partials if method == "partials" else by_normal_equations)(sheet, problem, numbers)
    sse = _residuals(sheet, problem, numbers, fit)
    r2 = _quality(sheet, problem, numbers, fit, sse)
    lines = (
        numbers.final(chain(name), value) for name, value in zip(problem.model.estimates, fit.weights, strict=True)
    )
    sheet.answer(
        Fitted(
            tuple(lines),
            tuple(map(sheet.term, fit.weights)),
            sheet.term(sse),
            None if r2 is None else sheet.term(r2),
            fit.unique,
        )
    )
    if problem.count <= IN_FULL:
        _check(sheet, problem, numbers, fit)
    with suppress(OverflowError):
        sheet.figures.append(picture(problem, fit.weights))
    return sheet.work(f"ols.title-{method}", method)


def _headings(problem: Regression) -> list[Message]:
    pairs = zip((*problem.model.names, Y), (*problem.features, problem.target), strict=True)
    named = [say("fitting.heading", name=name, heading=each.heading) for name, each in pairs if each.heading]
    return [say("fitting.headings", columns=named)] if named else []


def _residuals(sheet: Worksheet, problem: Regression, numbers: Numbers, fit: Fit) -> Scalar:
    """Write the residuals if they are few, and their sum of squares."""
    weights = fit.weights
    sse = moment(problem.target, problem.target) - 2 * dot(weights, problem.right)
    sse += dot(weights, applied(problem.gram, weights))
    line = chain(SSE, problem.sum(b.power(problem.error(problem.model.estimates), 2)))
    if problem.count > IN_FULL:
        sheet.step("ols.sse", Define(numbers.final(line, sse)))
        return sse
    rows = list(zip(*(each.values for each in problem.design), strict=True))
    fitted = applied(rows, weights)
    errors = [y - each for y, each in zip(problem.target.values, fitted, strict=True)]
    if numbers.rounds:
        formula = fit.product or b.column(
            _fitted(problem, list(problem.model.estimates), list(map(numbers, row))) for row in rows
        )
        values = Define(numbers.results(chain(FITTED, formula), fitted))
        sheet.step(
            say("ols.fitted", name=FITTED), values, Define(numbers.results(chain(RESIDUALS, b.sub(Y, FITTED)), errors))
        )
        sheet.note("ols.sse", Define(numbers.final(line, sse)))
        return sse
    put_in = fit.product or b.column(
        _fitted(problem, list(map(numbers, weights)), list(map(numbers, row))) for row in rows
    )
    difference = b.sub(numbers.table([problem.target]), b.column(map(numbers, fitted)))
    sheet.step("ols.residuals", define(RESIDUALS, b.sub(Y, put_in), difference, b.column(map(numbers, errors))))
    if problem.count <= TERM_BY_TERM and sse:
        line = line.then("=", b.plus(*(b.power(numbers(each), 2) for each in errors)))
    sheet.note("ols.sse", Define(numbers.ending(line, sse)))
    return sse


def _fitted(problem: Regression, weights: list[Term], row: list[Term]) -> Term:
    pairs = zip(weights, row, strict=True)
    parts = [b.mul(each, weight) if isinstance(weight, Sym) else b.times(weight, each) for weight, each in pairs]
    parts[: problem.intercept] = weights[: problem.intercept]
    return b.plus(*(reversed(parts) if problem.model.is_line else parts))


def _quality(sheet: Worksheet, problem: Regression, numbers: Numbers, fit: Fit, sse: Scalar) -> Scalar | None:
    y, mean = problem.target, moment(problem.target) / problem.count
    sst = moment(y, y) - problem.count * mean**2
    centre = b.sym("y", accent="bar")
    average = Define(numbers.result(chain(centre, b.mul(b.frac(1, problem.count), problem.sum(entry_of(Y)))), mean))
    line = chain(SST, problem.sum(b.power(b.sub(entry_of(Y), centre), 2)))
    if problem.count <= TERM_BY_TERM and sst and numbers.is_short(mean):
        line = line.then("=", b.plus(*(b.power(numbers(each - mean), 2) for each in y.values)))
    sheet.step("ols.sst", *[average] * (not fit.has_means), Define(numbers.result(line, sst)))
    if not sst:
        sheet.note(ConstantTarget())
        return None
    ratio = chain(b.sub(1, b.frac(SSE, SST)))
    if numbers.is_short(sse, sst):
        ratio = ratio.then("=", b.sub(1, b.frac(numbers(sse), numbers(sst))))
    sheet.note("ols.r2", numbers.final(ratio, 1 - sse / sst))
    return 1 - sse / sst


def _check(sheet: Worksheet, problem: Regression, numbers: Numbers, fit: Fit) -> None:
    lines = []
    each = zip(problem.model.terms(indexed=True), problem.model.estimates, fit.weights, problem.penalized, strict=True)
    for term, name, weight, penalized in each:
        pull = [b.mul(numbers(problem.ridge), name)] if problem.ridge and penalized else []
        inner = problem.sum(b.mul(term, entry_of(RESIDUALS)))
        lines.append(numbers.result(chain(inner, *pull), problem.ridge * penalized * weight))
    sheet.check("ols.check-ridge" if problem.ridge else "ols.check", *lines)
