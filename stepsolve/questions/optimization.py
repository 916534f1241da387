"""Constrained optima, and their duals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from stepsolve.model import build as b
from stepsolve.model.certificates import Attained, Certificate, Curve, Minimizer, Numbers, Primal, Program
from stepsolve.model.claims import Chain, Define, Optimize, chain, relation
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Formula, Message, Step, Vector, say
from stepsolve.model.terms import Apply, Sym, Term
from stepsolve.model.theorems.programs import optimum_word
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks

Status = Literal["optimal", "unbounded", "infeasible", "undecided"]
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class AboutProgram(Goal[_Answer]):
    """``name`` is that of the objective."""

    program: Program
    name: Sym
    notes: tuple[Message, ...] = field(metadata=UNPRINTED)

    def domain(self) -> Iterable[Chain]:
        return ()  # it is among the program's conditions, which points may break

    def shared_keys(self) -> Keys:
        return {"variables": [variable.spelling for variable in self.program.variables]}

    def posing(self, task: str = "opt.problem") -> Iterator[Step]:
        program, objective = self.program, relation(self.name, "=", self.program.objective)
        yield line(task, Optimize(program.maximize, program.variables, objective, program.constraints))
        yield from remarks(self.notes)


def starred(name: Sym) -> Sym:
    return replace(name, accent="star")


@dataclass(frozen=True, slots=True)
class OptimalPoint:
    """With no ``multipliers``, a direction of ``descent`` shows that there are none."""

    point: tuple[Term, ...]
    multipliers: tuple[Term, ...] | None
    descent: Numbers = ()


@dataclass(frozen=True, slots=True)
class Optima:
    """``value`` works the objective out at the first point. ``unique`` is None where that was not decided.

    ``convex`` says that the objective is convex and the constraints affine.
    """

    points: tuple[OptimalPoint, ...]
    value: Define
    unique: bool | None
    multipliers: tuple[Sym, ...]
    certificate: Certificate
    convex: bool


@dataclass(frozen=True, slots=True)
class NoOptimum:
    status: Literal["unbounded", "infeasible"]
    certificate: Certificate


@dataclass(frozen=True, slots=True)
class Candidates:
    """Feasible points, and why nothing more was shown."""

    points: tuple[tuple[Term, ...], ...]
    doubt: str


@dataclass(frozen=True)
class Optimum(AboutProgram[Optima | NoOptimum | Candidates]):
    def statement(self) -> Iterable[Step]:
        return self.posing()

    def is_decided(self, answer: Optima | NoOptimum | Candidates) -> bool:
        return not isinstance(answer, Candidates)

    def answer_steps(self, answer: Optima | NoOptimum | Candidates, pen: Pen) -> Iterator[Step]:
        word = optimum_word(self.program.maximize)
        if isinstance(answer, Candidates):
            yield line(say("kkt.undecided", why=say(f"kkt.doubt-{answer.doubt}", optimum=word)))
        elif isinstance(answer, NoOptimum):
            yield line(say(f"kkt.answer-{answer.status}", optimum=word))
        elif len(answer.points) == 1:
            (only,), names = answer.points, (*self.program.variables, *answer.multipliers)
            values = zip(names, (*only.point, *(only.multipliers or ())), strict=False)
            lines = [Define(pen.with_decimal(chain(starred(name), value))) for name, value in values]
            yield line(None if answer.unique else say("kkt.maybe-others", optimum=word), *lines, answer.value)
        else:
            yield line(
                say("kkt.answer-several", optimum=word, variables=b.tuple_of(self.program.variables)), answer.value
            )
            yield from (line(_one_of_several(own, answer.multipliers, pen)) for own in answer.points)
            if answer.convex:
                yield line("kkt.segment")

    def keys(self, answer: Optima | NoOptimum | Candidates) -> Keys:
        def named(point: tuple[Term, ...]) -> dict[str, Term]:
            return {name.spelling: value for name, value in zip(self.program.variables, point, strict=True)}

        if isinstance(answer, Optima):
            multipliers: list[Any] = [
                Vector(b.column(own.multipliers)) if own.multipliers else None if own.multipliers is None else []
                for own in answer.points
            ]
            points = [named(own.point) for own in answer.points]
            return {
                "status": "optimal",
                "value": answer.value.name,
                "points": points,
                "multipliers": multipliers,
                "unique": answer.unique,
            }
        nothing: Keys = {"value": None, "points": [], "multipliers": [], "unique": None}
        if isinstance(answer, NoOptimum):
            return {"status": answer.status, **nothing}
        return {"status": "undecided", **nothing, "candidates": list(map(named, answer.points))}


def _one_of_several(optimum: OptimalPoint, names: tuple[Sym, ...], pen: Pen) -> Message:
    exact = b.tuple_of(optimum.point)
    point = stated if (stated := pen.stated(exact)).links and stated.links[0].sign == "approx" else exact
    if not optimum.multipliers:
        return say("kkt.optimum", point=point)
    return say("kkt.optimum-with", point=point, names=b.tuple_of(names), values=b.tuple_of(optimum.multipliers))


@dataclass(frozen=True, slots=True)
class DualFunction:
    """As the problem was asked: for a maximum, the ``formula`` is minus that of the working's function."""

    formula: Term
    domain: tuple[Chain, ...]
    minimizer: Minimizer


@dataclass(frozen=True, slots=True)
class Gap:
    """The dual value is ``reached``, or approached, from below, and a ``mixture`` of points bounds it from above.

    With no dual value, either the Lagrangian can ``escape`` along a curve, or the primal's status ``settled`` it.
    """

    status: Status
    primal: Primal
    primal_value: Term | None
    name: Apply
    function: DualFunction | None
    dual_value: Term | None
    gap: Term | None
    reached: Attained | Curve | None
    mixture: tuple[Numbers, ...]
    escape: Curve | None
    settled: bool
    multipliers: tuple[Term, ...]  # that reach the dual value, if any do


@dataclass(frozen=True)
class Dual(AboutProgram[Gap]):
    def statement(self) -> Iterable[Step]:
        return self.posing("dual.task")

    def is_decided(self, answer: Gap) -> bool:
        has_function = bool(answer.function or answer.escape) or answer.status == "unbounded"
        return answer.settled and answer.status != "undecided" and has_function

    def answer_steps(self, answer: Gap, pen: Pen) -> Iterator[Step]:
        dual, primal = (starred(pen.fresh(letter, letter.upper())) for letter in "dp")
        values = (dual, answer.dual_value), (primal, answer.primal_value)
        lines = [Define(pen.with_decimal(chain(name, value))) for name, value in values if value is not None]
        if self.program.maximize:
            yield line(say("dual.answer-flipped", function=b.neg(answer.name)))
        names = tuple(name for name in answer.name.args if isinstance(name, Sym))
        if function := answer.function:
            problem = Optimize(not self.program.maximize, names, chain(function.formula), function.domain)
            yield line("dual.answer-problem", problem)
        if answer.multipliers:
            best = (
                pen.with_decimal(chain(starred(name), own)) for name, own in zip(names, answer.multipliers, strict=True)
            )
            yield line("dual.answer-multipliers", *map(Define, best))
        if answer.gap is None:
            is_shown = answer.settled and answer.dual_value is None
            key = "escape" if answer.escape else answer.status if is_shown else "undecided"
            yield line(say(f"dual.answer-{key}", primal=primal, dual=dual), *lines)
            return
        difference = b.sub(dual, primal) if self.program.maximize else b.sub(primal, dual)
        words = say("dual.answer-strong" if answer.gap == b.ZERO else "dual.answer-gap", dual=dual, primal=primal)
        yield line(words, *lines, pen.with_decimal(chain(difference, answer.gap)))

    def keys(self, answer: Gap) -> Keys:
        return {
            "status": answer.status,
            "dual_function": answer.function and answer.function.formula,
            "dual_domain": answer.function and list(map(Formula, answer.function.domain)),
            "dual_value": answer.dual_value,
            "multipliers": Vector(b.column(answer.multipliers)) if answer.multipliers else None,
            "primal_value": answer.primal_value,
            "gap": answer.gap,
        }
