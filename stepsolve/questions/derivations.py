"""The standard derivations, for m samples and n features: what each starts from, and what it must arrive at."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from stepsolve.model import build as b
from stepsolve.model.build import entry_of
from stepsolve.model.build import transpose as T
from stepsolve.model.claims import Chain, Implication, Theorem, assumed, define, iff, implies, relation, shaped
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Formula, Message, Step, say
from stepsolve.model.terms import Big, Const, Deriv, Sym, Term
from stepsolve.model.theorems import derivations as why
from stepsolve.questions.goal import Goal, Keys, Pen, line
from stepsolve.questions.likelihood import bell

M, N, K, B, X, Y, W, H, DESIGN, J, L, LAMBDA, SIGMA, LOG, S, V = map(Sym, "mnkbxywhXJLλσℓSV")
SSE, X_BAR, Y_BAR = Sym("SSE"), Sym("x", accent="bar"), Sym("y", accent="bar")
X_I, Y_I = entry_of(X), entry_of(Y)


@dataclass(frozen=True)
class Derivation(Goal[Chain | Implication]):
    """The ``result`` may use names that the working brings in, with these ``meanings``. Its sentence rests on the
    ``theorems``, and states the ``conditions``."""

    setting: tuple[Step, ...]
    result: Chain | Implication = field(metadata=UNPRINTED)
    sentence: Message = field(metadata=UNPRINTED)
    theorems: tuple[Theorem, ...] = field(metadata=UNPRINTED)
    meanings: tuple[Chain, ...] = field(default=(), metadata=UNPRINTED)
    conditions: tuple[Chain, ...] = field(default=(), metadata=UNPRINTED)

    def statement(self) -> Iterable[Step]:
        return self.setting

    def domain(self) -> Iterable[Chain]:
        return ()

    def provisos(self, answer: Chain | Implication) -> Iterable[Chain]:
        return self.conditions

    def answer_steps(self, answer: Chain | Implication, pen: Pen) -> Iterator[Step]:
        yield line(self.sentence, answer, *self.theorems)

    def keys(self, answer: Chain | Implication) -> Keys:
        return {"result": Formula(answer)}


def total(*factors: Term) -> Term:
    return Big("sum", Sym("i"), b.ONE, M, b.mul(*factors))


def zero(term: Term) -> Chain:
    return relation(term, "=", 0)


def nabla(name: Term) -> Term:
    return Deriv(name, (W,), "nabla")


ERROR, U_I, V_I = b.add(Y_I, b.neg(b.mul(K, X_I)), b.neg(B)), b.sub(X_I, X_BAR), b.sub(Y_I, Y_BAR)
CROSS, SPREAD, SQUARED_ERRORS = total(U_I, V_I), total(b.power(U_I, 2)), total(b.power(ERROR, 2))
MEANS = tuple(relation(bar, "=", b.mul(b.frac(1, M), total(entry))) for bar, entry in ((X_BAR, X_I), (Y_BAR, Y_I)))
SLOPE, INTERCEPT = relation(K, "=", b.frac(CROSS, SPREAD)), relation(B, "=", b.sub(Y_BAR, b.mul(K, X_BAR)))
LINE_IS_LEAST = why.CompletedSquares(
    SSE,
    (K, B),
    (why.Square(SPREAD, b.sub(*SLOPE.terms), False), why.Square(M, b.add(B, b.neg(Y_BAR), b.mul(K, X_BAR)), False)),
    b.sub(total(b.power(V_I, 2)), b.frac(b.power(CROSS, 2), SPREAD)),
    (SLOPE, INTERCEPT),
)


def _line() -> Derivation:
    setting = line("derive.line-problem", define(SSE, SQUARED_ERRORS))
    result = iff([zero(Deriv(SSE, (K,))), zero(Deriv(SSE, (B,)))], [SLOPE, INTERCEPT])
    return Derivation(
        (setting,), result, say("derive.line-answer"), (LINE_IS_LEAST,), MEANS, (relation(SPREAD, ">", 0),)
    )


@dataclass(frozen=True)
class Regression:
    """‖y − Xw‖², with or without λ‖w‖²."""

    ridge: bool

    def penalty(self, *factors: b.Like) -> Term:
        return b.mul(*factors) if self.ridge else b.ZERO

    def objective(self, w: Term) -> Term:
        return b.add(why.Square(b.ONE, b.sub(Y, b.mul(DESIGN, w))).term, self.penalty(why.Square(LAMBDA, w).term))

    @property
    def matrix(self) -> Term:
        return b.add(b.mul(T(DESIGN), DESIGN), self.penalty(LAMBDA, b.IDENTITY))

    @property
    def equations(self) -> Chain:
        return relation(b.mul(self.matrix, W), "=", b.mul(T(DESIGN), Y))

    @property
    def gain(self) -> tuple[why.Square, ...]:
        return why.Square(b.ONE, b.mul(DESIGN, H)), *([why.Square(LAMBDA, H)] if self.ridge else [])

    @property
    def goal(self) -> Derivation:
        key = "ridge" if self.ridge else "normal"
        sizes = [shaped(DESIGN, M, N), shaped(Y, M), shaped(W, N), *([relation(LAMBDA, ">", 0)] if self.ridge else [])]
        setting = (
            line("derive.regression-data", assumed(*sizes)),
            line(f"derive.{key}-problem", define(J, self.objective(W))),
        )
        result = iff(zero(nabla(J)), self.equations, relation(W, "=", b.mul(b.inverse(self.matrix), T(DESIGN), Y)))
        theorems = why.LeastWhereStationary(J, W, H, self.gain), why.PositiveDefinite(self.matrix, H, self.gain)
        conditions = shaped(H, N), *([] if self.ridge else [INDEPENDENT])
        return Derivation(setting, result, say(f"derive.{key}-answer"), theorems, conditions=conditions)


INDEPENDENT = relation(b.call("rank", DESIGN), "=", N)
NOISE, VARIANCE = entry_of(Sym("ε")), b.power(SIGMA, 2)
_NORMALIZER = b.neg(b.mul(b.frac(M, 2), b.call("ln", b.mul(2, Const("pi"), VARIANCE))))
LIKELIHOOD_FALLS = why.FallsWith(LOG, SSE, (K, B), _NORMALIZER, b.frac(1, b.mul(2, VARIANCE)))


def _gaussian_noise() -> Derivation:
    setting = line(say("derive.noise-problem", spread=assumed(relation(SIGMA, ">", 0))), define(NOISE, ERROR))
    result = relation(LOG, "=", b.call("ln", L)).then("=", b.sub(_NORMALIZER, b.mul(LIKELIHOOD_FALLS.weight, SSE)))
    meanings = relation(L, "=", Big("prod", Sym("i"), b.ONE, M, bell(ERROR))), relation(SSE, "=", SQUARED_ERRORS)
    return Derivation((setting,), result, say("derive.noise-answer"), (LIKELIHOOD_FALLS,), meanings)


SHARE, FORM, LENGTH = b.frac(1, b.sub(M, 1)), b.mul(T(W), S, W), b.mul(T(W), W)
COVARIANCE = relation(S, "=", b.mul(SHARE, T(DESIGN), DESIGN))
SPHERE_LAGRANGIAN = relation(L, "=", b.add(FORM, b.mul(LAMBDA, b.sub(1, LENGTH))))
EIGENVECTOR = relation(b.mul(S, W), "=", b.mul(LAMBDA, W))


def _greatest_variance() -> Derivation:
    setting = line("derive.pca-problem", assumed(shaped(DESIGN, M, N), shaped(W, N)))
    result = implies([zero(nabla(L)), relation(LENGTH, "=", 1)], [EIGENVECTOR, relation(V, "=", LAMBDA)])
    meanings = COVARIANCE, SPHERE_LAGRANGIAN
    return Derivation((setting,), result, say("derive.pca-answer"), (why.Rayleigh(V, S, W),), meanings)


DERIVATIONS: dict[str, Callable[[], Derivation]] = {
    "ols": _line,
    "normal-equations": lambda: Regression(ridge=False).goal,
    "ridge": lambda: Regression(ridge=True).goal,
    "mle-ols": _gaussian_noise,
    "pca": _greatest_variance,
}
