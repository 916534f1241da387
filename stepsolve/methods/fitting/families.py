"""The named families. The normal and the uniform have two parameters each, and an argument of their own."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from stepsolve.inputs.posed.likelihood import Sampling
from stepsolve.methods.fitting import densities
from stepsolve.methods.fitting.mle import Estimation, name_sample, state_sample
from stepsolve.methods.fitting.notation import INDEX, assumed, entry_of, hat, iff, over_product, over_rows, partial
from stepsolve.methods.fitting.samples import TERM_BY_TERM, Column, Numbers, moment
from stepsolve.methods.worksheet import Worksheet, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Define, System, chain, define, relation
from stepsolve.model.steps import Formula, Message, Work, say
from stepsolve.model.terms import Apply, Const, Sym, Term, substitute

X, N, MU, SIGMA, F, L, LOG = map(Sym, "xnμσfLℓ")
X_I, MEAN, VARIANCE = entry_of(X), b.sym("x", accent="bar"), b.power(SIGMA, 2)


def mle(sheet: Worksheet, posed: Sampling) -> Work:
    if posed.density:
        return Estimation(sheet, densities.density_of(posed.density, posed.family), posed.sample).work(posed.notes)
    return (normal if posed.family == "normal" else uniform)(sheet, posed.sample, posed.notes)


def bell(deviation: Term) -> Term:
    """The normal density at a deviation from its mean."""
    scale = b.frac(1, b.mul(b.sqrt(b.mul(2, Const("pi"))), SIGMA))
    return b.mul(scale, b.call("exp", b.neg(b.frac(b.power(deviation, 2), b.mul(2, VARIANCE)))))


def bell_product(squares: Term, count: Sym) -> tuple[Term, Term]:
    """The product of normal densities with this sum of squared deviations, and its logarithm."""
    exponent, half, turn = b.neg(b.mul(b.frac(1, b.mul(2, VARIANCE)), squares)), b.frac(count, 2), b.mul(2, Const("pi"))
    product = b.mul(b.power(b.mul(turn, VARIANCE), b.neg(half)), b.call("exp", exponent))
    return product, b.add(*(b.neg(b.mul(half, b.call("ln", each))) for each in (turn, VARIANCE)), exponent)


def normal(sheet: Worksheet, sample: Column | None, notes: Sequence[Message]) -> Work:
    sheet.problem("mle.problem-normal", define(Apply(F, (X,)), bell(b.sub(X, MU))))
    sheet.problem("mle.where", assumed(relation(SIGMA, ">", 0)))
    given = {"sample": state_sample(sheet, X, N, sample, notes)}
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
    sheet.note("mle.normal-split", chain(squares, b.add(about_mean, b.mul(N, b.power(b.sub(MEAN, MU), 2)))))
    factored = b.mul(b.frac(N, fourth), b.sub(spread, VARIANCE))
    sheet.note("mle.normal-variance", chain(partial(LOG, VARIANCE), factored), relation(b.frac(N, fourth), ">", 0))
    variance = substitute(spread, {MU: MEAN})
    if sample:
        return sheet.work("fitting_likelihood.normal", "mle.title", given, _normal_data(sheet, sample, variance))
    sheet.answer("mle.answer-normal", define(hat(MU), MEAN, mean), _variance_is(variance))
    return sheet.work("fitting_likelihood.normal", "mle.title", given, {"estimates": {"mu": mean, "sigma2": variance}})


def _variance_is(value: Term) -> System:
    """A square cannot be defined, so this line is only stated. It shows the answer's own term."""
    return System((chain(b.power(hat(SIGMA), 2), value),))


def _normal_data(sheet: Worksheet, sample: Column, variance_term: Term) -> dict[str, Any]:
    numbers, n = Numbers(sheet, [sample]), len(sample)
    mean = moment(sample) / n
    variance = moment(sample, sample) / n - mean**2
    totals = [numbers(mean * n), numbers(variance * n)]
    if n <= TERM_BY_TERM:
        totals = [b.plus(*map(numbers, sample.values)), b.plus(*(b.power(numbers(v - mean), 2) for v in sample.values))]
    lines = zip((MEAN, variance_term), totals, (mean, variance), strict=True)
    name_sample(sheet, X, N, sample)
    sheet.note(
        "mle.put-in",
        *(numbers.ending(worked(name, b.frac(top, n), numbers(value)), value) for name, top, value in lines),
    )
    centre = Define(numbers.ending(chain(hat(MU), MEAN), mean))
    if variance:
        sheet.answer("mle.answer", centre, _variance_is(numbers(variance)))
    else:
        sheet.answer("mle.normal-degenerate", centre)
    return {"estimates": {"mu": sheet.term(mean), "sigma2": sheet.term(variance) if variance else None}}


def uniform(sheet: Worksheet, sample: Column | None, notes: Sequence[Message]) -> Work:
    low, high = Sym("a"), Sym("b")
    width = b.sub(high, low)
    sheet.problem("mle.problem-uniform", define(Apply(F, (X,)), b.frac(1, width)))
    sheet.problem("mle.where", assumed(relation(low, "<", high)))
    given = {"sample": state_sample(sheet, X, N, sample, notes)}
    least, greatest = (b.call(each, INDEX, X_I) for each in ("minover", "maxover"))
    line = define(L, over_product(Apply(F, (X_I,)), N), b.frac(1, b.power(width, N)))
    sheet.step(say("mle.uniform-likelihood", least=least, greatest=greatest), line)
    sheet.step("mle.logarithm", define(LOG, b.call("ln", L), b.neg(b.mul(N, b.call("ln", width)))))
    rising, falling = chain(partial(LOG, low), b.frac(N, width)), chain(partial(LOG, high), b.neg(b.frac(N, width)))
    sheet.step("mle.differentiate-both", rising.then(">", 0), falling.then("<", 0))
    sheet.note("mle.uniform-monotone")
    estimates: dict[str, Term | Formula | None] = {"a": None, "b": None}
    if not sample:
        sheet.answer("mle.answer-normal", define(hat(low), least), define(hat(high), greatest))
        estimates = {"a": Formula(least), "b": Formula(greatest)}
    elif min(sample.values) == max(sample.values):
        sheet.answer("mle.uniform-degenerate")
    else:
        numbers = Numbers(sheet, [sample])
        ends: list[tuple[Sym, str, Fraction]] = [(low, "min", min(sample.values)), (high, "max", max(sample.values))]
        listed = list(map(numbers, sample.values)) if len(sample) <= TERM_BY_TERM else []
        lines = (
            define(hat(name), *[b.call(pick, *listed)] * bool(listed), numbers(value)) for name, pick, value in ends
        )
        sheet.answer("mle.answer", *lines)
        estimates = {name.key: sheet.term(value) for name, _, value in ends}
    return sheet.work("fitting_likelihood.uniform", "mle.title", given, {"estimates": estimates})
