"""Estimates of several parameters, of a median, or under a prior."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, assumed, chain, relation
from stepsolve.model.steps import Formula, Step, say
from stepsolve.model.terms import Apply, Call, Const, Sym, Term, names_in, substitute, walk
from stepsolve.model.theorems.joint import AtMedian, Crest, Stage
from stepsolve.questions.goal import Keys, Pen, line
from stepsolve.questions.likelihood import OfDensity, root


@dataclass(frozen=True, slots=True)
class Parameter:
    """``key`` names its estimate, or that of its square."""

    name: Sym
    key: str
    squared: bool = False


@dataclass(frozen=True, slots=True)
class Found:
    """``line`` goes from an estimate's name to its value; it is None if there is no maximum.

    ``ties`` are the ends of an interval whose values are all as good.
    """

    reason: Stage
    line: Chain | None
    ties: tuple[Term, Term] | None = None


Estimates = tuple[Found, ...]  # in the order in which they are settled


@dataclass(frozen=True)
class JointEstimation(OfDensity[Estimates]):
    """``prior`` defines a function that is proportional to the prior density."""

    parameters: tuple[Parameter, ...]
    prior: Define | None

    @property
    def names(self) -> list[Sym]:
        return [own.name for own in self.parameters]

    @property
    def hats(self) -> dict[Term, Term]:
        return {name: b.hat(name) for name in self.names}

    @property
    def prior_density(self) -> Term:
        return self.prior.chain.terms[1] if self.prior else b.ONE

    def put_in(self, term: Term, settled: Mapping[Term, Term]) -> Term:
        """With a value for each estimate that is settled."""
        return substitute(term, {self.hats[name]: value for name, value in settled.items()})

    def general(self, reason: Stage) -> Term | None:
        """The estimate for any sample, in terms of those before it."""
        if isinstance(reason, AtMedian):
            first, last = (Sym(self.variable.name, (*self.variable.sub, end)) for end in (b.ONE, self.count))
            return Apply(Sym("med"), (first, Const("dots"), last))
        value = root(reason.value, reason.power) if isinstance(reason, Crest) else reason.value
        return value and substitute(value, self.hats)

    def domain(self) -> Iterable[Chain]:
        return [relation(self.count, ">", 0)]

    def statement(self) -> Iterator[Step]:
        asked = [b.power(own.name, 2 if own.squared else 1) for own in self.parameters]
        kind = "cdf" if self.cdf else "typed"
        yield line(say(f"joint.problem-{kind}" if self.prior else f"mle.problem-{kind}", name=asked), self.formula)
        if self.prior:
            yield line("joint.prior", self.prior)
        letters = names_in(self.density, self.prior_density)
        if constants := [name for name in letters if name not in (*self.names, self.variable)]:
            yield line(say("joint.known", names=constants))
        if self.conditions:
            yield line("mle.where-inside" if self.is_opened else "mle.where", assumed(*self.conditions))
        if self.inferred:
            yield line("joint.inferred", assumed(*self.inferred))
        yield from self._observations()

    def provisos(self, answer: Estimates) -> Iterable[Chain]:
        return [own for found in answer if isinstance(found.reason, Crest) for own in found.reason.provided]

    def answer_steps(self, answer: Estimates, pen: Pen) -> Iterator[Step]:
        kind, lines = "map" if self.prior else "mle", [Define(found.line) for found in answer if found.line]
        if len(lines) < len(answer):
            yield line(f"joint.{kind}-none")
            yield from [line("joint.best-so-far", *lines)] if lines else ()
            return
        yield line(
            f"joint.{kind}-answer" if self.sample else f"joint.{kind}-inside", *lines, *self._squares(answer, pen)
        )
        for found in answer:
            name = found.reason.parameter
            if found.ties:
                yield line(say("joint.ties", name=name, low=found.ties[0], high=found.ties[1]))
            elif isinstance(found.reason, AtMedian) and not self.sample:
                yield line(say("joint.ties-general", name=name, count=self.count))
        if not self.sample and (provided := self.provisos(answer)):
            at_estimates = (
                Chain(tuple(substitute(side, self.hats) for side in own.terms), own.links) for own in provided
            )
            yield line(say("mle.holds-where", when=System(tuple(at_estimates))))
        if not self.sample and any(len(set(self.names) & set(names_in(*own.terms))) > 1 for own in self.inferred):
            yield line("joint.not-all-equal")

    def _squares(self, answer: Estimates, pen: Pen) -> Iterator[Chain]:
        for found in answer:
            if found.line and self._asked(found).squared:
                square, end = b.power(found.line.terms[0], 2), found.line.exact_end
                is_root = isinstance(end, Call) and end.name == "sqrt"
                yield chain(square, end.args[0] if isinstance(end, Call) and is_root else pen.written(square))

    def _asked(self, found: Found) -> Parameter:
        return self.parameters[self.names.index(found.reason.parameter)]

    def keys(self, answer: Estimates) -> Keys:
        estimates: dict[str, Term | Formula | None] = dict.fromkeys(own.key for own in self.parameters)
        only_shown: set[Term] = set()  # the estimates that have no value to work with
        for found in (own for own in answer if own.line):
            assert found.line
            asked, end = self._asked(found), found.line.exact_end
            value = b.power(end, 2 if asked.squared else 1)
            if any(part in only_shown or part in self.extremes or isinstance(part, Apply) for part in walk(end)):
                only_shown.add(b.hat(asked.name))
                estimates[asked.key] = Formula(value)
            else:
                estimates[asked.key] = b.power(b.hat(asked.name), 2) if asked.squared else value
        intervals = {self._asked(found).key: list(found.ties) for found in answer if found.ties}
        return {"estimates": estimates, **({"intervals": intervals} if intervals else {})}
