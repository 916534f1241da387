"""The general derivations, for m samples and n features. Each returns its last claim, which is the result."""

from collections.abc import Callable

from stepsolve.methods.fitting.families import SIGMA, VARIANCE, bell, bell_product
from stepsolve.methods.fitting.notation import (
    assumed,
    d,
    entry_of,
    iff,
    over_product,
    over_rows,
    partial,
    shaped,
    squared_norm,
)
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.build import transpose as T
from stepsolve.model.claims import Arrow, Chain, Implication, System, chain, define, relation
from stepsolve.model.steps import Formula, Work, say
from stepsolve.model.terms import Apply, Big, Const, Deriv, Group, Mul, Sym, Term, substitute

M, N, K, B, X, Y, W, H, DESIGN, J, L, LAMBDA = map(Sym, "mnkbxywhXJLλ")
X_I, Y_I, HALF = entry_of(X), entry_of(Y), b.frac(1, 2)
Result = Chain | Implication


def total(*factors: Term) -> Term:
    return over_rows(b.mul(*factors), M)


def implies(premises: list[Chain], *claims: Chain) -> Implication:
    sides = System(tuple(premises), len(premises) > 1), System(claims, len(claims) > 1)
    return Implication(sides, (Arrow("implies"),))


def zero(term: Term) -> Chain:
    return relation(term, "=", 0)


def nabla(name: Term, variable: Sym = W) -> Term:
    return Deriv(name, (variable,), "nabla")


def line(sheet: Worksheet) -> Result:
    sse, (x_bar, y_bar) = Sym("SSE"), (Sym(each.name, accent="bar") for each in (X, Y))
    error, u, v = b.add(Y_I, b.neg(b.mul(K, X_I)), b.neg(B)), b.sub(X_I, x_bar), b.sub(Y_I, y_bar)
    sheet.problem("derive.line-problem", define(sse, total(b.power(error, 2))))
    by_b, by_k = partial(sse, B), partial(sse, K)
    sheet.step("derive.line-partials", chain(by_b, b.mul(-2, total(error))), chain(by_k, b.mul(-2, total(X_I, error))))
    sheet.step(
        "derive.line-means",
        *(define(bar, b.mul(b.frac(1, M), total(each))) for bar, each in ((x_bar, X_I), (y_bar, Y_I))),
    )
    intercept = relation(B, "=", b.sub(y_bar, b.mul(K, x_bar)))
    opened = zero(b.add(total(Y_I), b.neg(b.mul(K, total(X_I))), b.neg(b.mul(M, B))))
    sheet.note("derive.line-intercept", iff(zero(by_b), opened, intercept))
    centred = b.sub(total(X_I, v), b.mul(K, total(X_I, u)))
    sheet.step(
        "derive.line-put-in",
        chain(
            total(X_I, substitute(error, {B: Group(intercept.terms[1])})), total(X_I, b.sub(v, b.mul(K, u))), centred
        ),
    )
    sheet.step(
        "derive.line-deviations",
        *(
            chain(total(each), b.sub(total(entry), b.mul(M, bar)), 0)
            for each, entry, bar in ((u, X_I, x_bar), (v, Y_I, y_bar))
        ),
    )
    cross, spread = total(u, v), total(b.power(u, 2))
    same = [
        chain(total(X_I, each), b.sub(total(X_I, each), b.mul(x_bar, total(each))), whole)
        for each, whole in ((v, cross), (u, spread))
    ]
    sheet.note("derive.line-centre", *same)
    slope = b.frac(cross, spread)
    result = iff([zero(by_k), zero(by_b)], [relation(K, "=", slope), intercept])
    sheet.step(
        say("derive.line-solve", spread=assumed(relation(spread, ">", 0))),
        iff(zero(b.sub(cross, b.mul(K, spread))), relation(K, "=", slope)),
    )
    raw = b.frac(
        b.sub(b.mul(M, total(X_I, Y_I)), Mul((Group(total(X_I)), Group(total(Y_I))))),
        b.sub(b.mul(M, total(b.power(X_I, 2))), b.power(total(X_I), 2)),
    )
    sheet.note("derive.line-raw", chain(slope, raw))
    rest = b.sub(total(b.power(v, 2)), b.frac(b.power(cross, 2), spread))
    squares = b.mul(b.power(b.sub(K, slope), 2), spread), b.mul(M, b.power(b.add(B, b.neg(y_bar), b.mul(K, x_bar)), 2))
    sheet.step("derive.line-least", chain(sse, b.add(*squares, rest)))
    sheet.answer("derive.line-answer", result)
    return result


def _regression(sheet: Worksheet, ridge: bool) -> Result:
    """‖y − Xw‖², with or without λ‖w‖²."""

    def penalty(*factors: b.Like) -> Term:
        return b.mul(*factors) if ridge else b.ZERO

    def objective(w: Term) -> Term:
        return b.add(squared_norm(b.sub(Y, b.mul(DESIGN, w))), penalty(LAMBDA, squared_norm(w)))

    key, residual = "ridge" if ridge else "normal", b.sub(Y, b.mul(DESIGN, W))
    sizes = [shaped(DESIGN, M, N), shaped(Y, M), shaped(W, N), *[relation(LAMBDA, ">", 0)] * ridge]
    sheet.problem("derive.regression-data", assumed(*sizes))
    sheet.problem(f"derive.{key}-problem", define(J, objective(W)))
    gram, right = b.mul(T(DESIGN), DESIGN), b.mul(T(DESIGN), Y)
    matrix, length = b.add(gram, penalty(LAMBDA, b.IDENTITY)), penalty(LAMBDA, T(W), W)
    square, linear = b.mul(T(Y), Y), b.mul(T(Y), DESIGN, W)
    four = b.add(square, b.neg(linear), b.neg(b.mul(T(W), right)), b.mul(T(W), gram, W), length)
    three = b.add(square, b.mul(-2, linear), b.mul(T(W), matrix, W))
    sheet.step("derive.expand", chain(J, b.add(b.mul(T(residual), residual), length), four, three))
    gradient, first = b.sub(b.mul(2, matrix, W), b.mul(2, right)), b.mul(-2, T(Y), DESIGN, d(W))
    moved = b.add(first, b.mul(T(d(W)), matrix, W), b.mul(T(W), matrix, d(W)))
    sheet.step(
        say("derive.differential", matrix=matrix),
        chain(d(J), moved, b.add(first, b.mul(2, T(W), matrix, d(W))), b.mul(T(gradient), d(W))),
    )
    sheet.note("derive.read-off", chain(nabla(J), gradient))
    equations = relation(b.mul(matrix, W), "=", right)
    sheet.step(f"derive.{key}-equations", iff(zero(nabla(J)), equations))
    gain = b.add(squared_norm(b.mul(DESIGN, H)), penalty(LAMBDA, squared_norm(H)))
    shifted = chain(objective(b.add(W, H)), b.add(J, b.mul(T(H), gradient), gain))
    sheet.step(say("derive.shift", step=assumed(shaped(H, N))), shifted)
    sheet.note("derive.least")
    sheet.step(
        f"derive.{key}-invertible", chain(b.mul(T(H), matrix, H), gain), assumed(relation(b.det(matrix), "!=", 0))
    )
    result = iff(zero(nabla(J)), equations, relation(W, "=", b.mul(b.inverse(matrix), right)))
    sheet.answer(f"derive.{key}-answer", result)
    return result


def gaussian_noise(sheet: Worksheet) -> Result:
    noise, density, log, sse = entry_of(Sym("ε")), Sym("f"), Sym("ℓ"), Sym("SSE")
    error = b.add(Y_I, b.neg(b.mul(K, X_I)), b.neg(B))
    sheet.problem(say("derive.noise-problem", spread=assumed(relation(SIGMA, ">", 0))), define(noise, error))
    sheet.step("derive.noise-density", define(Apply(density, (Sym("t"),)), bell(Sym("t"))))
    product, logarithm = bell_product(total(b.power(error, 2)), M)
    sheet.step(
        "derive.noise-likelihood",
        define(L, over_product(Apply(density, (noise,)), M), over_product(bell(error), M), product),
    )
    sheet.step("mle.logarithm", define(log, b.call("ln", L), logarithm))
    sheet.step("derive.noise-sse", define(sse, total(b.power(error, 2))))
    weight = b.frac(1, b.mul(2, VARIANCE))
    fixed = b.neg(b.mul(b.frac(M, 2), b.call("ln", b.mul(2, Const("pi"), VARIANCE))))
    result = chain(log, b.call("ln", L), b.sub(fixed, b.mul(weight, sse)))
    sheet.note("derive.noise-only", result, relation(weight, ">", 0))
    both = ([zero(partial(each, K)), zero(partial(each, B))] for each in (log, sse))
    sheet.note("derive.noise-same", iff(*both))
    slope = b.add(b.neg(b.frac(M, b.mul(2, VARIANCE))), b.frac(sse, b.mul(2, b.power(SIGMA, 4))))
    solved = iff(zero(partial(log, VARIANCE)), relation(VARIANCE, "=", b.frac(sse, M)))
    sheet.step("derive.noise-variance", chain(partial(log, VARIANCE), slope), solved)
    sheet.answer("derive.noise-answer", result)
    return result


def greatest_variance(sheet: Worksheet) -> Result:
    scores, covariance, variance, weight = Sym("z"), Sym("S"), Sym("V"), b.frac(1, b.sub(M, 1))
    sheet.problem("derive.pca-problem", assumed(shaped(DESIGN, M, N), shaped(W, N)))
    sheet.step(
        "derive.pca-scores", define(scores, b.mul(DESIGN, W)), define(covariance, b.mul(weight, T(DESIGN), DESIGN))
    )
    form, length = b.mul(T(W), covariance, W), b.mul(T(W), W)
    sheet.note(
        "derive.pca-variance",
        define(variance, b.mul(weight, T(scores), scores), b.mul(weight, T(W), T(DESIGN), DESIGN, W), form),
    )
    sheet.step("derive.pca-lagrangian", define(L, b.add(form, b.mul(LAMBDA, b.sub(1, length)))))
    moved = b.add(b.mul(T(d(W)), covariance, W), b.mul(T(W), covariance, d(W)), b.mul(-2, LAMBDA, T(W), d(W)))
    gradient = b.sub(b.mul(2, covariance, W), b.mul(2, LAMBDA, W))
    sheet.step(
        say("derive.differential", matrix=covariance),
        chain(T(covariance), covariance),
        chain(d(L), moved, b.mul(T(gradient), d(W))),
    )
    sheet.note("derive.read-off", chain(nabla(L), gradient))
    eigen, unit = relation(b.mul(covariance, W), "=", b.mul(LAMBDA, W)), relation(length, "=", 1)
    sheet.step("derive.pca-eigen", iff(zero(nabla(L)), eigen))
    sheet.step("derive.pca-value", implies([eigen], relation(form, "=", b.mul(LAMBDA, length))))
    result = implies([zero(nabla(L)), unit], eigen, relation(variance, "=", LAMBDA))
    sheet.answer("derive.pca-answer", result)
    return result


def svm_dual(sheet: Worksheet) -> Result:
    alpha, j = entry_of(Sym("α")), Sym("j")
    margin = b.mul(Y_I, b.add(b.mul(T(W), X_I), B))
    sheet.problem("derive.svm-data", assumed(shaped(X_I, N), shaped(W, N)))
    sheet.problem(say("derive.svm-problem", objective=b.mul(HALF, squared_norm(W)), margin=margin))
    sheet.step("derive.svm-lagrangian", define(L, b.add(b.mul(HALF, squared_norm(W)), total(alpha, b.sub(1, margin)))))
    pull, balance = total(alpha, Y_I, X_I), total(alpha, Y_I)
    rest = b.sub(total(alpha), b.mul(B, balance))
    sheet.step(
        "derive.svm-rest", chain(total(alpha, b.sub(1, b.mul(Y_I, B))), total(b.sub(alpha, b.mul(B, alpha, Y_I))), rest)
    )
    sheet.note("derive.svm-collect", chain(L, b.add(b.mul(HALF, T(W), W), b.neg(b.mul(T(W), pull)), rest)))
    sheet.step("derive.svm-differentiate", chain(nabla(L), b.sub(W, pull)), chain(partial(L, B), b.neg(balance)))
    stationary = [relation(W, "=", pull), zero(balance)]
    sheet.note("derive.svm-stationary", iff([zero(nabla(L)), zero(partial(L, B))], stationary))
    completed = b.add(b.mul(HALF, squared_norm(b.sub(W, pull))), b.neg(b.mul(HALF, squared_norm(pull))), rest)
    sheet.step("derive.svm-square", chain(L, completed))
    other = [b.sym(each, j) for each in "αyx"]
    pairs = total(Big("sum", j, b.ONE, M, b.mul(alpha, other[0], Y_I, other[1], T(X_I), other[2])))
    sheet.note("derive.svm-pairs", chain(squared_norm(pull), pairs))
    result = implies(stationary, relation(L, "=", b.sub(total(alpha), b.mul(HALF, pairs))))
    sheet.answer(say("derive.svm-answer", balance=balance), result)
    return result


TOPICS: dict[str, Callable[[Worksheet], Result]] = {
    "ols": line,
    "normal-equations": lambda sheet: _regression(sheet, ridge=False),
    "ridge": lambda sheet: _regression(sheet, ridge=True),
    "mle-ols": gaussian_noise,
    "pca": greatest_variance,
    "svm-dual": svm_dual,
}


def derive(sheet: Worksheet, topic: str) -> Work:
    result = TOPICS[topic](sheet)
    return sheet.work("fitting.general_result", f"derive.title-{topic}", {}, {"result": Formula(result)})
