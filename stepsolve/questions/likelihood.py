"""Estimates of maximum likelihood, from a sample that is given or from one of any size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Generic, TypeVar

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, assumed, chain, define, relation
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Formula, Message, Step, say
from stepsolve.model.terms import Apply, Call, Const, Sym, Term, names_in, walk
from stepsolve.model.theorems.likelihood import Peak, Trend
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks

_Answer = TypeVar("_Answer")
X, N, MU, SIGMA, F, LOW, HIGH = map(Sym, "xnμσfab")
VARIANCE = b.power(SIGMA, 2)
Pair = tuple[Chain | None, Chain | None]  # a line from each estimate's name to its value, unless it does not exist


def bell(deviation: Term) -> Term:
    """The normal density at a deviation from its mean."""
    scale = b.frac(1, b.mul(b.sqrt(b.mul(2, Const("pi"))), SIGMA))
    return b.mul(scale, b.call("exp", b.neg(b.frac(b.power(deviation, 2), b.mul(2, VARIANCE)))))


@dataclass(frozen=True)
class Sampled(Goal[_Answer], Generic[_Answer]):
    """``count`` observations of the ``variable``. ``sample`` is their column, or None if they may be any."""

    variable: Sym
    count: Sym
    sample: Term | None
    notes: tuple[Message, ...] = field(metadata=UNPRINTED)

    @property
    def entry(self) -> Sym:
        return b.entry_of(self.variable)

    @property
    def extremes(self) -> list[Term]:
        return [b.call(name, Sym("i"), self.entry) for name in ("minover", "maxover")]

    def domain(self) -> Iterable[Chain]:
        return ()  # the conditions on the density say it

    def _observations(self) -> Iterator[Step]:
        words = say("mle.sample" if self.sample else "mle.sample-general", entry=self.entry, count=self.count)
        yield line(words, chain(self.sample)) if self.sample else line(words)
        yield from remarks(self.notes)


@dataclass(frozen=True, slots=True)
class Estimate:
    """``line`` goes from the estimate's name to its value; it is None if the likelihood has no maximum."""

    line: Chain | None
    reason: Peak | Trend
    provided: tuple[Chain, ...] = ()


@dataclass(frozen=True, kw_only=True)
class OfDensity(Sampled[_Answer], Generic[_Answer]):
    """``conditions`` are on an observation and the parameter, with the ends of its range left aside if ``is_opened``.

    ``inferred`` narrows the range to where the density is positive, and ``limits`` are the range with its ends.
    If the problem gives the ``cdf`` instead, the working must show that the density is its derivative.
    """

    function: Sym
    density: Term
    conditions: tuple[Chain, ...]
    is_opened: bool
    inferred: tuple[Chain, ...]
    limits: tuple[Chain, ...]
    cdf: Define | None = None

    @property
    def formula(self) -> Define:
        return self.cdf or define(Apply(self.function, (self.variable,)), self.density)


@dataclass(frozen=True)
class Estimation(OfDensity[Estimate]):
    parameter: Sym
    key: str
    family: str | None

    def statement(self) -> Iterator[Step]:
        words = say(f"mle.problem-{self.family or ('cdf' if self.cdf else 'typed')}", name=self.parameter)
        yield line(words, self.formula)
        if self.conditions:
            yield line("mle.where-inside" if self.is_opened else "mle.where", assumed(*self.conditions))
        if self.inferred:
            yield line(say("mle.inferred", name=self.parameter), assumed(*self.inferred))
        yield from self._observations()

    def provisos(self, answer: Estimate) -> Iterable[Chain]:
        return answer.provided

    def answer_steps(self, answer: Estimate, pen: Pen) -> Iterator[Step]:
        if answer.line is None:
            yield line("mle.none")
            return
        if isinstance(answer.reason, Trend):
            words = "mle.answer-many" if answer.reason.course == "flat" else "mle.answer"
        else:
            words = "mle.answer" if self.sample else f"mle.answer-{self.family or 'inside'}"
        yield line(words, Define(answer.line))
        if isinstance(answer.reason, Trend) and not self.sample and (open_ends := self._open_ends):
            yield line(say("mle.must-meet", when=System(open_ends)))
        if answer.provided and not (self.sample or self.family):
            yield line(say("mle.holds-where", when=System(answer.provided)))

    @property
    def _open_ends(self) -> tuple[Chain, ...]:
        """The strict bounds on the parameter that the user set, and that no observation moves."""
        inferred = {pair for own in self.inferred for pair in own.relations()}
        pairs = (pair for own in self.limits for pair in own.relations() if pair not in inferred)
        strict = (relation(left, link.sign, right) for left, link, right in pairs if link.sign in ("<", ">"))
        return tuple(bound for bound in strict if self.entry not in names_in(*bound.terms))

    def keys(self, answer: Estimate) -> Keys:
        return {"estimates": {self.key: _value(answer.line)}}


@dataclass(frozen=True)
class NormalEstimation(Sampled[Pair]):
    def statement(self) -> Iterator[Step]:
        yield line("mle.problem-normal", define(Apply(F, (X,)), bell(b.sub(X, MU))))
        yield line("mle.where", assumed(relation(SIGMA, ">", 0)))
        yield from self._observations()

    def answer_steps(self, answer: Pair, pen: Pen) -> Iterator[Step]:
        """A square cannot be defined, so the line of the variance is only stated. The answer's check covers it."""
        mean, variance = answer
        words = "mle.normal-degenerate" if not variance else "mle.answer" if self.sample else "mle.answer-normal"
        yield line(words, *([Define(mean)] if mean else []), *([System((variance,))] if variance else []))

    def keys(self, answer: Pair) -> Keys:
        return {"estimates": dict(zip(("mu", "sigma2"), map(_value, answer), strict=True))}


@dataclass(frozen=True)
class UniformEstimation(Sampled[Pair]):
    def statement(self) -> Iterator[Step]:
        yield line("mle.problem-uniform", define(Apply(F, (X,)), b.frac(1, b.sub(HIGH, LOW))))
        yield line("mle.where", assumed(relation(LOW, "<", HIGH)))
        yield from self._observations()

    def answer_steps(self, answer: Pair, pen: Pen) -> Iterator[Step]:
        words = "mle.uniform-degenerate" if not any(answer) else "mle.answer" if self.sample else "mle.answer-normal"
        yield line(words, *map(Define, filter(None, answer)))

    def keys(self, answer: Pair) -> Keys:
        return {"estimates": dict(zip("ab", map(_value, answer), strict=True))}


def root(value: Term, power: Fraction) -> Term:
    """θ, where θ to that power is the value."""
    return b.sqrt(value) if power == 2 else b.call("root", value, power) if power > 2 else b.power(value, 1 / power)


def _value(estimate: Chain | None) -> Term | Formula | None:
    if estimate is None:
        return None
    value = estimate.exact_end
    is_extreme = any(isinstance(part, Call) and part.name in ("minover", "maxover") for part in walk(value))
    return Formula(value) if is_extreme else value
