"""Optima, duals and convexity in a vector of any size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, relation, shaped
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Formula, MatrixFormula, Message, Step, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.array_programs import ArrayProgram, Curved, QuadraticLagrangian
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks
from stepsolve.questions.optimization import starred

_Answer = TypeVar("_Answer")
_KINDS = {"zero": "affine", "definite": "convex", "semidefinite": "convex", "negative": "concave"}


def _displayed(objective: Term, constraints: tuple[Chain, ...], maximize: bool) -> Message:
    key = "arrays.program" if constraints else "arrays.program-free"
    return say(key, goal="max" if maximize else "min", function=objective, constraints=System(constraints))


@dataclass(frozen=True)
class AboutArrays(Goal[_Answer]):
    arrays: ArrayProgram
    name: Sym
    notes: tuple[Message, ...] = field(metadata=UNPRINTED)

    def domain(self) -> Iterable[Chain]:
        return ()

    def shared_keys(self) -> Keys:
        return {"variables": [self.arrays.variable.spelling]}

    def posing(self, task: Message) -> Iterator[Step]:
        yield line(task)
        sizes = [(name, size[:1] if size[1] == b.ONE else size) for name, size in self.arrays.sizes]
        shapes = System(tuple(shaped(name, *size) for name, size in sizes if size != (b.ONE,)))
        yield line(say("arrays.sizes", shapes=shapes, variable=self.arrays.variable))
        if any(each.links[0].sign != "=" for each in self.arrays.program.constraints):
            yield line("arrays.entrywise")
        yield from remarks(self.notes)

    @property
    def displayed(self) -> Message:
        program = self.arrays.program
        return _displayed(program.objective, program.constraints, program.maximize)

    def exported(self, term: Term, rows: Term = b.ONE) -> MatrixFormula:
        sizes = {name: size for name, size in self.arrays.sizes if size != (b.ONE, b.ONE)}
        return MatrixFormula(term, (rows, b.ONE), sizes)


@dataclass(frozen=True, slots=True)
class ArrayOptimum:
    form: QuadraticLagrangian
    point: Term
    multipliers: tuple[Term, ...]
    value: Term


@dataclass(frozen=True)
class OptimumOfArrays(AboutArrays[ArrayOptimum]):
    def statement(self) -> Iterable[Step]:
        return self.posing(say("arrays.solve", program=self.displayed, variable=self.arrays.variable))

    def answer_steps(self, answer: ArrayOptimum, pen: Pen) -> Iterator[Step]:
        names = self.arrays.variable, *answer.form.multipliers, self.name
        values = zip(names, (answer.point, *answer.multipliers, answer.value), strict=True)
        yield line("arrays.optimum", *(System((relation(starred(name), "=", value),)) for name, value in values))

    def keys(self, answer: ArrayOptimum) -> Keys:
        x = self.arrays.variable
        return {
            "status": "optimal",
            "value": self.exported(answer.value),
            "points": [{x.spelling: self.exported(answer.point, dict(self.arrays.sizes)[x][0])}],
            "multipliers": [list(map(Formula, answer.multipliers))],
            "unique": True,
        }


@dataclass(frozen=True, slots=True)
class ArrayDual:
    """``point`` minimizes the Lagrangian, unless that is affine. For a maximum, ``function`` is minus its least."""

    form: QuadraticLagrangian
    point: Term | None
    function: Term
    domain: tuple[Chain, ...]


@dataclass(frozen=True)
class DualOfArrays(AboutArrays[ArrayDual]):
    def statement(self) -> Iterable[Step]:
        return self.posing(say("arrays.find-dual", program=self.displayed))

    def answer_steps(self, answer: ArrayDual, pen: Pen) -> Iterator[Step]:
        program = _displayed(answer.function, answer.domain, not self.arrays.program.maximize)
        key = "arrays.dual-affine" if answer.point is None else "arrays.dual"
        yield line(say(key, program=program, multipliers=list(answer.form.multipliers), name=answer.form.name))

    def keys(self, answer: ArrayDual) -> Keys:
        unknown = dict.fromkeys(("status", "dual_value", "primal_value", "gap"))
        return {"dual_function": Formula(answer.function), "dual_domain": list(map(Formula, answer.domain)), **unknown}


@dataclass(frozen=True)
class KindOfArrays(AboutArrays[Curved]):
    def statement(self) -> Iterable[Step]:
        function = System((relation(self.name, "=", self.arrays.program.objective),))
        return self.posing(say("arrays.decide", function=function))

    def answer_steps(self, answer: Curved, pen: Pen) -> Iterator[Step]:
        yield line(say(f"arrays.answer-{answer.curvature}", name=self.name))

    def keys(self, answer: Curved) -> Keys:
        return {"kind": _KINDS[answer.curvature], "witness": None}
