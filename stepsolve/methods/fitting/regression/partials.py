"""Least squares by setting each partial derivative to zero."""

from fractions import Fraction

from stepsolve.exact.numbers import Scalar
from stepsolve.methods.fitting.regression.normal import A, C, Fit, normal_system, solve_system
from stepsolve.methods.fitting.regression.regression import Regression
from stepsolve.methods.fitting.samples import IN_FULL, TERM_BY_TERM, Column, Numbers, moment
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.build import entry_of, hat
from stepsolve.model.claims import Chain, Define, chain, define, iff, relation
from stepsolve.model.terms import Deriv, Group, Mul, Sym, Term
from stepsolve.model.theorems.samples import NormalEquations, SumOfSquares
from stepsolve.questions.regression import Y
from stepsolve.syntax.latex import latex

Q, X = Sym("Q"), Sym("x")
X_I, Y_I = entry_of(X), entry_of(Y)


def by_partials(sheet: Worksheet, problem: Regression, numbers: Numbers) -> Fit:
    _differentiate(sheet, problem, numbers)
    _sums(sheet, problem, numbers)
    rows = zip(problem.left, problem.right, strict=True)
    lines = (
        relation(b.add(*map(b.mul, map(numbers, row), problem.model.unknowns)), "=", numbers(c)) for row, c in rows
    )
    zeros = (relation(Deriv(Q, (each,)), "=", 0) for each in problem.model.unknowns)
    sheet.step(SumOfSquares(Q), iff(list(zeros), list(lines)))
    if problem.model.is_line and not problem.intercept and problem.left[0][0]:
        slope = problem.right[0] / problem.left[0][0]
        below = b.add(problem.sum(b.power(X_I, 2)), numbers(problem.ridge))
        line = chain(b.sym("k", accent="hat"), b.frac(problem.sum(b.mul(X_I, Y_I)), below))
        line = line.then("=", b.frac(numbers(problem.right[0]), numbers(problem.left[0][0])))
        sheet.step("ols.slope-alone", Define(_reduced(line, numbers, slope)))
        return Fit([slope])
    if problem.model.is_line and problem.intercept and not problem.ridge and len(set(problem.features[0].whole[0])) > 1:
        return _line(sheet, problem, numbers)
    matrices = define(A, numbers.matrix(problem.left)), define(C, b.column(map(numbers, problem.right)))
    sheet.note("ols.matrices", *matrices, NormalEquations(normal_system(problem)))
    return solve_system(sheet, problem, numbers)


def _differentiate(sheet: Worksheet, problem: Regression, numbers: Numbers) -> None:
    error, weight, unknowns = problem.error(problem.model.unknowns), numbers(problem.ridge), problem.model.unknowns
    penalty = b.mul(weight, b.add(*(b.power(each, 2) for each in unknowns[problem.intercept :])))
    objective = b.add(problem.sum(b.power(error, 2)), *[penalty] * bool(problem.ridge))
    sheet.step("ols.objective-ridge" if problem.ridge else "ols.objective", define(Q, objective))
    lines = []
    for name, term, penalized in zip(unknowns, problem.model.terms(indexed=True), problem.penalized, strict=True):
        pull = b.mul(numbers(2 * problem.ridge * penalized), name)
        lines.append(chain(Deriv(Q, (name,)), b.add(b.mul(-2, problem.sum(b.mul(term, error))), pull)))
    sheet.note("ols.differentiate", *lines)


def _sums(sheet: Worksheet, problem: Regression, numbers: Numbers) -> None:
    """Every sum that the equations need, once."""
    y, names = problem.target, list(map(entry_of, problem.model.names))
    wanted: list[tuple[Term, list[Column]]] = []
    if len(names) == 1:
        x, top = problem.features[0], problem.degree
        wanted += [(b.power(X_I, k), [x] * k) for k in range(2 - problem.intercept, 2 * top + 1)]
        wanted += [(Y_I, [y])] * problem.intercept
        wanted += [(b.mul(b.power(X_I, k), Y_I), [x] * k + [y]) for k in range(1, top + 1)]
    else:
        pairs = [*zip(names, problem.features, strict=True), (Y_I, y)]
        wanted += [(name, [column]) for name, column in pairs] * problem.intercept
        for k, (u, first) in enumerate(pairs[:-1]):
            wanted += [(b.power(u, 2) if u == v else b.mul(u, v), [first, second]) for v, second in pairs[k:]]
    lines = [_sum(problem, numbers, term, columns) for term, columns in wanted]
    if problem.model.is_line and problem.count <= IN_FULL:
        x = problem.features[0]
        heads = b.side_by_side(X, Y, b.call("hadamard", X, X), b.call("hadamard", X, Y))
        table = numbers.matrix((u, v, u * u, u * v) for u, v in zip(x.values, y.values, strict=True))
        sheet.step("ols.table", chain(heads, table))
        sheet.note("ols.add-columns", *lines)
    else:
        sheet.step("ols.sums", *lines)


def _sum(problem: Regression, numbers: Numbers, term: Term, columns: list[Column]) -> Chain:
    line = chain(problem.sum(term))
    if problem.count <= TERM_BY_TERM:
        each = (moment(*(Column([column.values[k]]) for column in columns)) for k in range(problem.count))
        line = line.then("=", b.plus(*map(numbers, each)))
    return line.then("=", numbers(moment(*columns)))


def _reduced(line: Chain, numbers: Numbers, value: Scalar) -> Chain:
    """The line ends in a quotient: go on to its value, or write it as that value if it is in lowest terms."""
    is_reduced = latex(line.terms[-1]) == latex(numbers(value)) and not numbers.rounds
    return chain(*line.terms[:-1], numbers(value)) if is_reduced else numbers.result(line, value)


def _line(sheet: Worksheet, problem: Regression, numbers: Numbers) -> Fit:
    """The slope from the raw sums, the intercept from the means, and the slope again from the deviations."""
    n, (sx, sxx), (sy, sxy) = Fraction(problem.count), problem.gram[1], problem.right
    above, below = n * sxy - sx * sy, n * sxx - sx * sx
    slope, (intercept_name, slope_name), total = above / below, map(hat, problem.model.unknowns), problem.sum
    general = b.frac(
        b.sub(b.mul(n, total(b.mul(X_I, Y_I))), Mul((Group(total(X_I)), Group(total(Y_I))))),
        b.sub(b.mul(n, total(b.power(X_I, 2))), b.power(total(X_I), 2)),
    )
    put_in = b.frac(
        b.minus(b.times(n, numbers(sxy)), b.times(numbers(sx), numbers(sy))),
        b.minus(b.times(n, numbers(sxx)), b.power(numbers(sx), 2)),
    )
    line = chain(slope_name, general, put_in, b.frac(numbers(above), numbers(below)))
    sheet.step("ols.slope", Define(_reduced(line, numbers, slope)))
    quotient = numbers(slope) if numbers.is_short(slope) else line.terms[-1]
    bars, means = [Sym(each.name, accent="bar") for each in (X, Y)], (sx / n, sy / n)
    averages = (
        Define(numbers.result(chain(bar, b.mul(b.frac(1, n), total(entry))), mean))
        for bar, entry, mean in zip(bars, (X_I, Y_I), means, strict=True)
    )
    intercept = means[1] - slope * means[0]
    x_mean, y_mean = (numbers(own / n) if numbers.is_short(own / n) else b.frac(numbers(own), n) for own in (sx, sy))
    line = chain(intercept_name, b.sub(bars[1], b.mul(slope_name, bars[0])), b.minus(y_mean, b.times(quotient, x_mean)))
    sheet.note("ols.intercept", *averages, Define(numbers.result(line, intercept)))
    if not numbers.is_short(*means):
        return Fit([intercept, slope], has_means=True)
    u, v = b.sub(X_I, bars[0]), b.sub(Y_I, bars[1])
    sums = total(b.mul(u, v)), total(b.power(u, 2))
    written_out = []
    if problem.count <= TERM_BY_TERM:
        stages = zip(sums, _deviations(problem, numbers, *means), (above / n, below / n), strict=True)
        written_out = [chain(name, terms, numbers(value)) for name, terms, value in stages]
    line = chain(slope_name, b.frac(*sums), b.frac(numbers(above / n), numbers(below / n)))
    sheet.note("ols.slope-centred", *written_out, _reduced(line, numbers, slope), detail="normal")
    return Fit([intercept, slope], has_means=True)


def _deviations(problem: Regression, numbers: Numbers, x_mean: Scalar, y_mean: Scalar) -> tuple[Term, Term]:
    us = [numbers(each - x_mean) for each in problem.features[0].values]
    vs = [numbers(each - y_mean) for each in problem.target.values]
    return b.plus(*map(b.times, us, vs)), b.plus(*(b.power(each, 2) for each in us))
