"""Maximum likelihood from a table of probabilities, or from a density in pieces."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, chain
from stepsolve.model.steps import Step, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.pieces import CountedPeak, CountedTrend
from stepsolve.questions.goal import Keys, Pen, line
from stepsolve.questions.likelihood import Sampled


@dataclass(frozen=True, slots=True)
class Piece:
    """Where the conditions hold, the ``term`` is the density, the probability or the distribution function."""

    term: Term
    conditions: tuple[Chain, ...]

    @property
    def value(self) -> Term | None:
        """The one value of the variable that it is for, if it is an entry of a table."""
        return next((own.terms[1] for own in self.conditions if own.links[0].sign == "="), None)

    @property
    def where(self) -> System:
        """The conditions, with 0 < x and x < 1 run together."""
        match self.conditions:
            case (first, second) if (
                first.terms[1] == second.terms[0] and first.links[0].sign[0] == second.links[0].sign[0]
            ):
                return System((first.then(second.links[0], second.terms[1]),))
        return System(self.conditions)


@dataclass(frozen=True, slots=True)
class CountedEstimate:
    """``line`` goes from the estimate's name to its value; it is None if the likelihood has no maximum.

    The working keeps to the ``inside`` of the parameter's range.
    """

    line: Chain | None
    reason: CountedPeak | CountedTrend
    inside: tuple[Chain, ...]


@dataclass(frozen=True)
class PiecewiseEstimation(Sampled[CountedEstimate]):
    """``counts`` name how many observations lie in each piece. ``conditions`` are on the parameter."""

    pieces: tuple[Piece, ...]
    is_cdf: bool
    parameter: Sym
    key: str
    conditions: tuple[Chain, ...]
    counts: tuple[Sym, ...]

    @property
    def is_table(self) -> bool:
        return all(piece.value for piece in self.pieces)

    @property
    def each_seen(self) -> tuple[Chain, ...]:
        """What is supposed of a sample of any size."""
        return () if self.sample else tuple(chain(name).then(">", 0) for name in self.counts)

    def statement(self) -> Iterator[Step]:
        if self.is_table:
            table = b.matrix([[piece.value or b.ZERO for piece in self.pieces], [piece.term for piece in self.pieces]])
            yield line(say("mle.problem-table", name=self.parameter), chain(table))
        else:
            kind = "cdf" if self.is_cdf else "density"
            yield line(say(f"mle.problem-pieces-{kind}", name=self.parameter))
            yield from (line(say("mle.piece", where=piece.where, formula=piece.term)) for piece in self.pieces)
            yield line(f"mle.elsewhere-{kind}")
        if self.conditions:
            yield line(say("mle.parameter-given", conditions=Piece(self.parameter, self.conditions).where))
        yield from self._observations()

    def provisos(self, answer: CountedEstimate) -> Iterable[Chain]:
        return *answer.inside, *self.each_seen

    def answer_steps(self, answer: CountedEstimate, pen: Pen) -> Iterator[Step]:
        if answer.line is None:
            yield line("mle.none")
        else:
            yield line("mle.answer" if self.sample else "mle.answer-counts", Define(answer.line))

    def keys(self, answer: CountedEstimate) -> Keys:
        return {"estimates": {self.key: answer.line and answer.line.exact_end}}
