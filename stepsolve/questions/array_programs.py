"""Optima and duals in vectors and matrices of any size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Claim, Optimize, System, assumed, chain, relation, shaped
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Formula, MatrixFormula, Message, Step, say
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.model.theorems.array_programs import ArrayProgram, LeastValue, QuadraticLagrangian, Slack
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks
from stepsolve.questions.optimization import starred

_Answer = TypeVar("_Answer")
NO_OPTIMUM: Keys = {"value": None, "points": [], "multipliers": [], "unique": None}


@dataclass(frozen=True)
class AboutArrays(Goal[_Answer]):
    """``model`` is the key of words that say where the problem comes from, if it is a topic of ``derive``."""

    arrays: ArrayProgram
    name: Sym
    notes: tuple[Message, ...] = field(metadata=UNPRINTED)
    model: str = ""

    def domain(self) -> Iterable[Chain]:
        return ()

    def shared_keys(self) -> Keys:
        return {"variables": [variable.spelling for variable in self.arrays.program.variables]}

    def setting(self) -> Iterator[Step]:
        sizes = [(name, size[:1] if size[1] == b.ONE else size) for name, size in self.arrays.sizes]
        shapes = [shaped(name, *size) for name, size in sizes if size != (b.ONE,) and name.name != "1"]
        symmetric = (name for name, _ in sizes if self.arrays.has(name, "symmetric", "positive-definite"))
        shapes += [relation(b.transpose(name), "=", name) for name in symmetric]
        shapes += self.arrays.totals
        yield from [line(self.model)] * bool(self.model)
        yield from [line(say("arrays.sizes", shapes=assumed(*shapes)))] * bool(shapes)

    def posing(self, task: str) -> Iterator[Step]:
        program, counted = self.arrays.program, self.arrays.counted
        objective = relation(self.name, "=", program.objective)
        yield from self.setting()
        yield line(task, Optimize(program.maximize, program.variables, objective, program.constraints, counted))
        if not counted and any(own.links[0].sign != "=" for own in program.constraints):
            yield line("arrays.entrywise")
        yield from remarks(self.notes)

    def exported(self, term: Term, *more: tuple[Sym, tuple[Term, Term]], like: Sym | None = None) -> MatrixFormula:
        sizes = {name: size for name, size in (*self.arrays.sizes, *more) if size != (b.ONE, b.ONE)}
        return MatrixFormula(term, sizes.get(like or self.name, (b.ONE, b.ONE)), sizes)

    def with_result(self, keys: Keys, result: Term | Claim) -> Keys:
        return {"result": Formula(result), **keys} if self.model else keys


@dataclass(frozen=True, slots=True)
class ArrayOptimum:
    form: QuadraticLagrangian
    point: Term
    multipliers: tuple[Term, ...]
    value: Term


@dataclass(frozen=True, slots=True)
class Conditions:
    """The KKT conditions of a convex program, by their kinds. They have no solution in closed form."""

    form: QuadraticLagrangian
    feasibility: tuple[Chain, ...]
    signs: tuple[Chain, ...]
    slackness: tuple[Chain, ...]

    @property
    def system(self) -> System:
        stationarity = tuple(block.stationary for block in self.form.blocks)
        kinds = {"stationarity": stationarity, "primal": self.feasibility, "dual": self.signs}
        kinds["slackness"] = self.slackness
        labels = (None if k else say(f"kkt.{kind}") for kind, own in kinds.items() for k in range(len(own)))
        lines = tuple(chain for own in kinds.values() for chain in own)
        return System(lines, True, tuple(labels)) if lines[1:] else System(lines)


@dataclass(frozen=True)
class OptimumOfArrays(AboutArrays[ArrayOptimum | Conditions]):
    def statement(self) -> Iterable[Step]:
        return self.posing("opt.problem")

    def is_decided(self, answer: ArrayOptimum | Conditions) -> bool:
        return isinstance(answer, ArrayOptimum)

    def answer_steps(self, answer: ArrayOptimum | Conditions, pen: Pen) -> Iterator[Step]:
        if isinstance(answer, Conditions):
            yield line("arrays.conditions" if answer.feasibility else "arrays.conditions-free", answer.system)
            yield line("arrays.no-closed-form")
            return
        names = *self.arrays.program.variables, *answer.form.weights, self.name
        values = zip(names, (answer.point, *answer.multipliers, answer.value), strict=True)
        yield line("arrays.optimum", *(System((relation(starred(name), "=", value),)) for name, value in values))

    def keys(self, answer: ArrayOptimum | Conditions) -> Keys:
        if isinstance(answer, Conditions):
            conditions = list(map(Formula, answer.system.chains))
            return {"status": "undecided", **NO_OPTIMUM, "candidates": [], "conditions": conditions}
        (x,), form = self.arrays.program.variables, answer.form
        weights = zip(form.weights, answer.multipliers, strict=True)
        return {
            "status": "optimal",
            "value": self.exported(answer.value),
            "points": [{x.spelling: self.exported(answer.point, like=x)}],
            "multipliers": [[self.exported(value, *form.multipliers, like=name) for name, value in weights]],
            "unique": True,
        }


@dataclass(frozen=True, slots=True)
class ArrayDual:
    """For a maximum, ``function`` is minus the least value of the Lagrangian. It is finite on the ``domain``."""

    least: LeastValue
    function: Term
    compact: Term  # the same, with a norm in place of a double sum
    domain: tuple[Chain, ...]
    slacks: tuple[Slack, ...]

    @property
    def form(self) -> QuadraticLagrangian:
        return self.least.parts[0].form

    @property
    def constraints(self) -> tuple[Chain, ...]:
        """The domain without the slack multipliers. α ≥ 0 and α ≤ C are put together."""
        dropped = {slack.multiplier for slack in self.slacks}
        kept = [own for own in self.domain if dropped.isdisjoint(names_in(*own.terms))]
        for condition in (slack.condition for slack in self.slacks):
            lower = relation(condition.terms[0], ">=", 0)
            if lower in kept and condition.links[0].sign == "<=":
                kept[kept.index(lower)] = relation(0, "<=", lower.terms[0]).then("<=", condition.terms[1])
            else:
                kept.append(condition)
        return tuple(kept)


@dataclass(frozen=True)
class DualOfArrays(AboutArrays[ArrayDual]):
    def statement(self) -> Iterable[Step]:
        return self.posing("arrays.find-dual")

    def _dual(self, answer: ArrayDual) -> Optimize:
        dropped = {slack.multiplier for slack in answer.slacks}
        variables = tuple(name for name in answer.form.weights if name not in dropped)
        maximize = not self.arrays.program.maximize
        return Optimize(maximize, variables, chain(answer.function), answer.constraints, self.arrays.counted)

    def answer_steps(self, answer: ArrayDual, pen: Pen) -> Iterator[Step]:
        yield line("arrays.dual-of-maximum" if self.arrays.program.maximize else "arrays.dual", self._dual(answer))

    def keys(self, answer: ArrayDual) -> Keys:
        keys = {
            "dual_function": self.exported(answer.compact, *answer.form.multipliers),
            "dual_domain": list(map(Formula, answer.domain)),
            **dict.fromkeys(("status", "dual_value", "primal_value", "gap")),
        }
        return self.with_result(keys, self._dual(answer))
