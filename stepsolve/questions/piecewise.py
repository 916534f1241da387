"""The optimum of a function of one free variable, with kinks or with parameters of stated signs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, relation
from stepsolve.model.steps import Step, Vector, When, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.array_programs import ArrayProgram
from stepsolve.model.theorems.piecewise import LeastWhen, Monotone
from stepsolve.model.theorems.programs import optimum_word
from stepsolve.questions.array_programs import OptimumOfArrays
from stepsolve.questions.goal import Keys, Pen, line
from stepsolve.questions.optimization import AboutProgram, starred

_Answer = TypeVar("_Answer")


@dataclass(frozen=True, slots=True)
class TurningPoint:
    """The ``pieces`` cover the line in order. There is no ``multiplier`` without a constraint, nor with a kink."""

    pieces: tuple[Monotone, ...]
    point: tuple[Term, ...]
    value: Term
    multiplier: tuple[Sym, Term] | None


@dataclass(frozen=True)
class AboutPieces(AboutProgram[_Answer]):
    bounds: tuple[Chain, ...]


@dataclass(frozen=True)
class PiecewiseOptimum(AboutPieces[TurningPoint]):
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


@dataclass(frozen=True)
class Threshold(AboutPieces[tuple[LeastWhen, ...]]):
    """The least point depends on where a parameter lies. With ``whole``, the program is that of one entry of it."""

    whole: ArrayProgram | None = None

    def statement(self) -> Iterable[Step]:
        if not self.whole:
            return self.posing()
        return OptimumOfArrays(self.whole, Sym(self.name.name), self.notes).statement()

    def answer_steps(self, answer: tuple[LeastWhen, ...], pen: Pen) -> Iterator[Step]:
        (x,) = self.program.variables
        for case in answer:
            values = (relation(starred(x), "=", case.point), relation(starred(self.name), "=", case.value))
            yield line(say("piecewise.case", when=System((case.when,)), values=System(values)))

    def keys(self, answer: tuple[LeastWhen, ...]) -> Keys:
        def solved(case: LeastWhen) -> Keys:
            points = [{self.program.variables[0].spelling: case.point}]
            return {"status": "optimal", "value": case.value, "points": points, "multipliers": [[]], "unique": True}

        return {"cases": [{"when": When((System((case.when,)),)), "answer": solved(case)} for case in answer]}
