"""The optimum of a function of one free variable, with kinks or with parameters of stated signs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, relation
from stepsolve.model.steps import Step, Vector, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.piecewise import Monotone
from stepsolve.model.theorems.programs import optimum_word
from stepsolve.questions.goal import Keys, Pen, line
from stepsolve.questions.optimization import AboutProgram, starred


@dataclass(frozen=True, slots=True)
class TurningPoint:
    """The ``pieces`` cover the line in order. There is no ``multiplier`` without a constraint, nor with a kink."""

    pieces: tuple[Monotone, ...]
    point: tuple[Term, ...]
    value: Term
    multiplier: tuple[Sym, Term] | None


@dataclass(frozen=True)
class PiecewiseOptimum(AboutProgram[TurningPoint]):
    bounds: tuple[Chain, ...]

    def statement(self) -> Iterable[Step]:
        return self.posing()

    def answer_steps(self, answer: TurningPoint, pen: Pen) -> Iterator[Step]:
        values = [*zip(self.program.variables, answer.point, strict=True), *filter(None, [answer.multiplier])]
        lines = (System((relation(starred(name), "=", own),)) for name, own in (*values, (self.name, answer.value)))
        yield line(say("piecewise.answer", name=self.name, optimum=optimum_word(self.program.maximize)), *lines)

    def keys(self, answer: TurningPoint) -> Keys:
        point = {name.spelling: own for name, own in zip(self.program.variables, answer.point, strict=True)}
        multipliers = [Vector(b.column(answer.multiplier[1:]))] if answer.multiplier else [None]
        return {
            "status": "optimal",
            "value": answer.value,
            "points": [point],
            "multipliers": multipliers if self.program.constraints else [[]],
            "unique": True,
        }
