"""The mean and the covariance of a normal distribution in d dimensions, from a table or from any sample."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from stepsolve.model import build as b
from stepsolve.model.build import transpose as T
from stepsolve.model.claims import Chain, Define, System, assumed, chain, define, relation, shaped
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Formula, Message, Step, Vector
from stepsolve.model.terms import Big, Const, Sym, Term
from stepsolve.model.theorems.gaussian import GreatestAtMoments
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks

X, N, D, MU, COVARIANCE, SCATTER, LOG = map(Sym, "xndμΣSℓ")
X_I, MEAN, TURN = b.entry_of(X), Sym("x", accent="bar"), b.mul(2, Const("pi"))
PRECISION = b.inverse(COVARIANCE)


def total(body: Term) -> Term:
    return Big("sum", Sym("i"), b.ONE, N, body)


def outer(vector: Term) -> Term:
    return b.mul(vector, T(vector))


def distance(point: Term) -> Term:
    """The square of its Mahalanobis distance from μ."""
    return b.mul(T(b.sub(point, MU)), PRECISION, b.sub(point, MU))


def density(point: Term) -> Term:
    scale = b.mul(b.power(TURN, b.frac(D, 2)), b.sqrt(b.det(COVARIANCE)))
    return b.mul(b.frac(1, scale), b.call("exp", b.neg(b.mul(b.frac(1, 2), distance(point)))))


LOG_LIKELIHOOD = total(b.call("ln", density(X_I)))
MOMENTS = {MEAN: b.mul(b.frac(1, N), total(X_I)), SCATTER: b.mul(b.frac(1, N), total(outer(b.sub(X_I, MEAN))))}
SPREAD = b.call("tr", b.mul(PRECISION, SCATTER))
MISFIT = b.add(b.call("ln", b.det(COVARIANCE)), SPREAD, distance(MEAN))
GENERAL = chain(b.hat(MU), MOMENTS[MEAN]), chain(b.hat(COVARIANCE), MOMENTS[SCATTER])


@dataclass(frozen=True, slots=True)
class Fitted:
    """A line from each estimate's name to its value. With a singular scatter matrix, the covariance has none."""

    mean: Chain
    covariance: Chain | None
    reason: GreatestAtMoments


@dataclass(frozen=True)
class GaussianEstimation(Goal[Fitted]):
    """``table`` has a row for each observation, or is None if they may be any."""

    table: Term | None
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    def domain(self) -> Iterable[Chain]:
        return ()

    def statement(self) -> Iterator[Step]:
        sizes = assumed(
            shaped(X_I, D), shaped(MU, D), shaped(COVARIANCE, D, D), relation(T(COVARIANCE), "=", COVARIANCE)
        )
        yield line("gaussian.problem", sizes)
        yield line("gaussian.log-likelihood", define(LOG, LOG_LIKELIHOOD))
        if self.table:
            yield line("gaussian.table", chain(self.table))
        yield from remarks(self.notes)

    def answer_steps(self, answer: Fitted, pen: Pen) -> Iterator[Step]:
        if answer.covariance is None:
            yield line("gaussian.singular", Define(answer.mean))
        else:
            yield line(
                "mle.answer" if self.table else "gaussian.answer", Define(answer.mean), Define(answer.covariance)
            )

    def keys(self, answer: Fitted) -> Keys:
        mean, covariance = answer.mean.exact_end, answer.covariance and answer.covariance.exact_end
        return {"estimates": {"mu": Vector(mean), "Sigma": covariance}}


@dataclass(frozen=True)
class GaussianDerivation(GaussianEstimation):
    """For any sample."""

    def keys(self, answer: Fitted) -> Keys:
        return {"result": Formula(System(tuple(filter(None, (answer.mean, answer.covariance)))))}
