"""The working of the standard derivations, in the notation of ``questions.derivations``."""

from collections.abc import Callable
from functools import partial

from stepsolve.methods.fitting.likelihood.families import bell_product
from stepsolve.methods.fitting.notation import d, over_product
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.build import transpose as T
from stepsolve.model.claims import Define, assumed, chain, define, iff, implies, relation, shaped
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Deriv, Group, Mul, Sym, substitute
from stepsolve.model.theorems import derivations as why
from stepsolve.questions import derivations as q
from stepsolve.questions.derivations import DESIGN, LAMBDA, SSE, X_I, Y_I, B, H, J, K, L, M, W, Y, nabla, total, zero
from stepsolve.questions.likelihood import bell


def _line(sheet: Worksheet) -> None:
    by_b, by_k, u, v = Deriv(SSE, (B,)), Deriv(SSE, (K,)), q.U_I, q.V_I
    slopes = chain(by_b, b.mul(-2, total(q.ERROR))), chain(by_k, b.mul(-2, total(X_I, q.ERROR)))
    sheet.step("derive.line-partials", *slopes)
    sheet.step("derive.line-means", *map(Define, q.MEANS))
    opened = zero(b.add(total(Y_I), b.neg(b.mul(K, total(X_I))), b.neg(b.mul(M, B))))
    sheet.note("derive.line-intercept", iff(zero(by_b), opened, q.INTERCEPT))
    put_in = total(X_I, substitute(q.ERROR, {B: Group(q.INTERCEPT.terms[1])}))
    centred = b.sub(total(X_I, v), b.mul(K, total(X_I, u)))
    sheet.step("derive.line-put-in", chain(put_in, total(X_I, b.sub(v, b.mul(K, u))), centred))
    deviations = (u, X_I, q.X_BAR), (v, Y_I, q.Y_BAR)
    sheet.step(
        "derive.line-deviations", *(chain(total(own), b.sub(total(x), b.mul(M, bar)), 0) for own, x, bar in deviations)
    )
    sums = (v, q.CROSS), (u, q.SPREAD)
    lines = (chain(total(X_I, own), b.sub(total(X_I, own), b.mul(q.X_BAR, total(own))), whole) for own, whole in sums)
    sheet.note("derive.line-centre", *lines)
    words = say("derive.line-solve", spread=assumed(relation(q.SPREAD, ">", 0)))
    sheet.step(words, iff(zero(b.sub(q.CROSS, b.mul(K, q.SPREAD))), q.SLOPE))
    above = b.sub(b.mul(M, total(X_I, Y_I)), Mul((Group(total(X_I)), Group(total(Y_I)))))
    below = b.sub(b.mul(M, total(b.power(X_I, 2))), b.power(total(X_I), 2))
    sheet.note("derive.line-raw", chain(q.SLOPE.terms[1], b.frac(above, below)))
    slope, intercept = q.LINE_IS_LEAST.squares
    squares = b.add(b.mul(b.power(slope.base, 2), slope.weight), intercept.term, q.LINE_IS_LEAST.rest)
    sheet.step(q.LINE_IS_LEAST, chain(SSE, squares))


def _regression(sheet: Worksheet, problem: q.Regression) -> None:
    key, residual, matrix = "ridge" if problem.ridge else "normal", b.sub(Y, b.mul(DESIGN, W)), problem.matrix
    right, length = b.mul(T(DESIGN), Y), problem.penalty(LAMBDA, T(W), W)
    square, linear = b.mul(T(Y), Y), b.mul(T(Y), DESIGN, W)
    four = b.add(square, b.neg(linear), b.neg(b.mul(T(W), right)), b.mul(T(W), T(DESIGN), DESIGN, W), length)
    three = b.add(square, b.mul(-2, linear), b.mul(T(W), matrix, W))
    sheet.step("derive.expand", chain(J, b.add(b.mul(T(residual), residual), length), four, three))
    gradient, first = b.sub(b.mul(2, matrix, W), b.mul(2, right)), b.mul(-2, T(Y), DESIGN, d(W))
    moved = b.add(first, b.mul(T(d(W)), matrix, W), b.mul(T(W), matrix, d(W)))
    gathered = b.add(first, b.mul(2, T(W), matrix, d(W)))
    sheet.step(why.SymmetricForm(matrix), chain(d(J), moved, gathered, b.mul(T(gradient), d(W))))
    sheet.note("derive.read-off", chain(nabla(J), gradient))
    sheet.step(f"derive.{key}-equations", iff(zero(nabla(J)), problem.equations))
    gain = b.add(*(own.term for own in problem.gain))
    shifted = chain(problem.objective(b.add(W, H)), b.add(J, b.mul(T(H), gradient), gain))
    sheet.step(say("derive.shift", step=assumed(shaped(H, q.N))), shifted)
    sheet.note(why.LeastWhereStationary(J, W, H, problem.gain))
    definite, form = why.PositiveDefinite(matrix, H, problem.gain), chain(b.mul(T(H), matrix, H), gain)
    sheet.step(definite if problem.ridge else say("derive.independent", rank=assumed(q.INDEPENDENT), so=definite), form)


def _gaussian_noise(sheet: Worksheet) -> None:
    density, log, variance = Sym("f"), q.LOG, q.VARIANCE
    sheet.step("derive.noise-density", define(b.applied(density, Sym("t")), bell(Sym("t"))))
    product, logarithm = bell_product(q.SQUARED_ERRORS, M)
    products = over_product(b.applied(density, q.NOISE), M), over_product(bell(q.ERROR), M)
    sheet.step("derive.noise-likelihood", define(L, *products, product))
    sheet.step("mle.logarithm", define(log, b.call("ln", L), logarithm))
    sheet.step("derive.noise-sse", define(SSE, q.SQUARED_ERRORS))
    falls = q.LIKELIHOOD_FALLS
    line = chain(log, b.call("ln", L), b.sub(falls.rest, b.mul(falls.weight, SSE)))
    sheet.note(falls, line, relation(falls.weight, ">", 0))
    sheet.note("derive.noise-same", iff(*([zero(Deriv(own, (K,))), zero(Deriv(own, (B,)))] for own in (log, SSE))))
    slope = b.add(b.neg(b.frac(M, b.mul(2, variance))), b.frac(SSE, b.mul(2, b.power(q.SIGMA, 4))))
    solved = iff(zero(Deriv(log, (variance,))), relation(variance, "=", b.frac(SSE, M)))
    sheet.step("derive.noise-variance", chain(Deriv(log, (variance,)), slope), solved)


def _greatest_variance(sheet: Worksheet) -> None:
    scores, covariance = Sym("z"), q.S
    sheet.step("derive.pca-scores", define(scores, b.mul(DESIGN, W)), Define(q.COVARIANCE))
    opened = b.mul(q.SHARE, T(W), T(DESIGN), DESIGN, W)
    sheet.note("derive.pca-variance", define(q.V, b.mul(q.SHARE, T(scores), scores), opened, q.FORM))
    sheet.step("derive.pca-lagrangian", Define(q.SPHERE_LAGRANGIAN), why.Rayleigh(q.V, covariance, W))
    moved = b.add(b.mul(T(d(W)), covariance, W), b.mul(T(W), covariance, d(W)), b.mul(-2, LAMBDA, T(W), d(W)))
    gradient = b.sub(b.mul(2, covariance, W), b.mul(2, LAMBDA, W))
    differential = chain(d(L), moved, b.mul(T(gradient), d(W)))
    sheet.step(why.SymmetricForm(covariance), chain(T(covariance), covariance), differential)
    sheet.note("derive.read-off", chain(nabla(L), gradient))
    sheet.step("derive.pca-eigen", iff(zero(nabla(L)), q.EIGENVECTOR))
    sheet.step("derive.pca-value", implies(q.EIGENVECTOR, relation(q.FORM, "=", b.mul(LAMBDA, q.LENGTH))))


_WORKINGS: dict[str, Callable[[Worksheet], None]] = {
    "ols": _line,
    "normal-equations": partial(_regression, problem=q.Regression(ridge=False)),
    "ridge": partial(_regression, problem=q.Regression(ridge=True)),
    "mle-ols": _gaussian_noise,
    "pca": _greatest_variance,
}


def derive(sheet: Worksheet, goal: q.Derivation, topic: str) -> Work:
    _WORKINGS[topic](sheet)
    sheet.answer(goal.result)
    return sheet.work(f"derive.title-{topic}")
