"""The named families. The normal and the uniform have two parameters each, and an argument of their own."""

from fractions import Fraction

from stepsolve.methods.fitting.likelihood.mle import name_sample
from stepsolve.methods.fitting.notation import over_product, over_rows, partial
from stepsolve.methods.fitting.samples import TERM_BY_TERM, Column, Numbers, moment
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.build import entry_of, hat
from stepsolve.model.claims import Chain, chain, define, iff, relation
from stepsolve.model.steps import Work
from stepsolve.model.terms import Apply, Const, Sym, Term, substitute
from stepsolve.model.theorems.likelihood import Covering, LeastAtMean, Shortest, VarianceTurns
from stepsolve.questions.likelihood import (
    HIGH,
    LOW,
    MU,
    SIGMA,
    VARIANCE,
    F,
    N,
    NormalEstimation,
    Pair,
    UniformEstimation,
    X,
)

L, LOG = Sym("L"), Sym("ℓ")
X_I, MEAN = entry_of(X), b.sym("x", accent="bar")
_ESTIMATED_VARIANCE = b.power(hat(SIGMA), 2)


def bell_product(squares: Term, count: Sym) -> tuple[Term, Term]:
    """The product of normal densities with this sum of squared deviations, and its logarithm."""
    exponent, half, turn = b.neg(b.mul(b.frac(1, b.mul(2, VARIANCE)), squares)), b.frac(count, 2), b.mul(2, Const("pi"))
    product = b.mul(b.power(b.mul(turn, VARIANCE), b.neg(half)), b.call("exp", exponent))
    return product, b.add(*(b.neg(b.mul(half, b.call("ln", each))) for each in (turn, VARIANCE)), exponent)


def normal(sheet: Worksheet, goal: NormalEstimation, sample: Column | None) -> Work:
    squares, about_mean = (over_rows(b.power(b.sub(X_I, each), 2), N) for each in (MU, MEAN))
    product, logarithm = bell_product(squares, N)
    sheet.step("mle.likelihood", define(L, over_product(Apply(F, (X_I,)), N), product))
    sheet.step("mle.logarithm", define(LOG, b.call("ln", L), logarithm))
    by_mean = b.mul(b.frac(1, VARIANCE), over_rows(b.sub(X_I, MU), N))
    fourth = b.mul(2, b.power(SIGMA, 4))
    by_variance = b.add(b.neg(b.frac(N, b.mul(2, VARIANCE))), b.mul(b.frac(1, fourth), squares))
    sheet.step("mle.differentiate-both", chain(partial(LOG, MU), by_mean), chain(partial(LOG, VARIANCE), by_variance))
    mean, spread = (b.mul(b.frac(1, N), each) for each in (over_rows(X_I, N), squares))
    roots = ((MU, mean), (VARIANCE, spread))
    sheet.step("mle.solve-both", *(iff(relation(partial(LOG, u), "=", 0), relation(u, "=", v)) for u, v in roots))
    sheet.step("mle.normal-mean", define(MEAN, mean))
    sheet.note(LeastAtMean(MEAN), chain(squares, b.add(about_mean, b.mul(N, b.power(b.sub(MEAN, MU), 2)))))
    factored = b.mul(b.frac(N, fourth), b.sub(spread, VARIANCE))
    sheet.note(VarianceTurns(spread), chain(partial(LOG, VARIANCE), factored), relation(b.frac(N, fourth), ">", 0))
    variance = substitute(spread, {MU: MEAN})
    general = chain(hat(MU), MEAN, mean), chain(_ESTIMATED_VARIANCE, variance)
    sheet.answer(_normal_data(sheet, goal, sample, variance) if sample else general)
    return sheet.work("mle.title")


def _normal_data(sheet: Worksheet, goal: NormalEstimation, sample: Column, variance_term: Term) -> Pair:
    numbers, n = Numbers(sheet, [sample]), len(sample)
    mean = moment(sample) / n
    variance = moment(sample, sample) / n - mean**2
    totals = [numbers(mean * n), numbers(variance * n)]
    if n <= TERM_BY_TERM:
        totals = [b.plus(*map(numbers, sample.values)), b.plus(*(b.power(numbers(v - mean), 2) for v in sample.values))]
    lines = zip((MEAN, variance_term), totals, (mean, variance), strict=True)
    name_sample(sheet, goal, sample)
    sheet.note(
        "mle.put-in",
        *(numbers.ending(worked(name, b.frac(top, n), numbers(value)), value) for name, top, value in lines),
    )
    spread = chain(_ESTIMATED_VARIANCE, numbers(variance)) if variance else None
    return numbers.ending(chain(hat(MU), MEAN), mean), spread


def uniform(sheet: Worksheet, goal: UniformEstimation, sample: Column | None) -> Work:
    width, (least, greatest) = b.sub(HIGH, LOW), goal.extremes
    sheet.step(Covering(least, greatest), define(L, over_product(Apply(F, (X_I,)), N), b.frac(1, b.power(width, N))))
    sheet.step("mle.logarithm", define(LOG, b.call("ln", L), b.neg(b.mul(N, b.call("ln", width)))))
    rising, falling = chain(partial(LOG, LOW), b.frac(N, width)), chain(partial(LOG, HIGH), b.neg(b.frac(N, width)))
    sheet.step("mle.differentiate-both", rising.then(">", 0), falling.then("<", 0))
    sheet.note(Shortest())
    sheet.answer(_uniform_data(sheet, sample) if sample else (chain(hat(LOW), least), chain(hat(HIGH), greatest)))
    return sheet.work("mle.title")


def _uniform_data(sheet: Worksheet, sample: Column) -> Pair:
    numbers, least, greatest = Numbers(sheet, [sample]), min(sample.values), max(sample.values)
    listed = list(map(numbers, sample.values)) if len(sample) <= TERM_BY_TERM else []

    def line(name: Sym, pick: str, value: Fraction) -> Chain:
        return chain(hat(name), *[b.call(pick, *listed)] * bool(listed), numbers(value))

    return (None, None) if least == greatest else (line(LOW, "min", least), line(HIGH, "max", greatest))
