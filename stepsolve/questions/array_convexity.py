"""Convexity of a function of vectors and matrices of any size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import System, define, relation
from stepsolve.model.steps import Step, say
from stepsolve.model.terms import Term
from stepsolve.model.theorems.array_convexity import Composed, SecondOrder
from stepsolve.questions.array_programs import AboutArrays
from stepsolve.questions.goal import Keys, Pen, line, remarks


@dataclass(frozen=True, slots=True)
class Pieces:
    """The function is the sum of the ``parts`` and the ``smooth`` rest, wherever each term of ``positive`` is so."""

    kind: Literal["affine", "convex", "concave"]
    parts: tuple[Composed, ...]
    smooth: SecondOrder | None
    positive: tuple[Term, ...]
    strictly: bool = False


@dataclass(frozen=True)
class KindOfArrays(AboutArrays[Pieces]):
    def statement(self) -> Iterator[Step]:
        program = self.arrays.program
        yield from self.setting()
        where = say("arrays.under", conditions=System(program.constraints)) if program.constraints else ""
        words = say("arrays.decide", name=self.name, variables=list(program.variables), where=where)
        yield line(words, define(self.name, program.objective))
        yield from remarks(self.notes)

    def answer_steps(self, answer: Pieces, pen: Pen) -> Iterator[Step]:
        conditions = System(tuple(relation(term, ">", 0) for term in answer.positive))
        where = say("arrays.on-domain", conditions=conditions) if answer.positive else ""
        if any(own.part.outer == "log-det" for own in answer.parts):
            inners = [own.part.inner for own in answer.parts if own.part.outer == "log-det"]
            where = say("arrays.on-definite", matrices=inners, more=where)
        is_sum = len(answer.parts) + bool(answer.smooth) > 1
        kind = say(f"arrays.{'strictly-' * answer.strictly}{answer.kind}")
        yield line(say("arrays.kind-of-sum" if is_sum else "arrays.kind", name=self.name, kind=kind, where=where))

    def keys(self, answer: Pieces) -> Keys:
        return {"kind": answer.kind, "witness": None}
