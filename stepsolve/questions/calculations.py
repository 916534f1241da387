"""The value of an expression in named matrices, and a linear equation in an unknown one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, System, assumed, chain, define, relation
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Message, Step, Vector, say
from stepsolve.model.terms import Matrix, Sym, Term
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks


@dataclass(frozen=True, slots=True)
class Evaluated:
    """``name`` is the expression as the working wrote it, or None if the working stretched a summand to a matrix.

    It has a value only if ``provided`` holds.
    """

    name: Term | None
    value: Term
    provided: tuple[Chain, ...] = ()


@dataclass(frozen=True)
class Evaluation(Goal[Evaluated]):
    """In a sum, a scalar stands for itself in every entry, and a vector for itself in every row."""

    expression: Term
    definitions: tuple[Define, ...]
    bounds: tuple[Chain, ...] = ()
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    def statement(self) -> Iterator[Step]:
        words = say("calc.problem-with" if self.definitions else "calc.problem", expression=self.expression)
        yield line(words, *self.definitions)
        yield from remarks(self.notes)
        if self.bounds:
            yield line(say("facts.assumed", conditions=assumed(*self.bounds)))

    def provisos(self, answer: Evaluated) -> Iterable[Chain]:
        return answer.provided

    def answer_steps(self, answer: Evaluated, pen: Pen) -> Iterator[Step]:
        words = say("step.provided", when=System(answer.provided)) if answer.provided else None
        if answer.name is None:  # no claim can add a scalar to a matrix; the answer's check covers this value
            yield line(say("calc.value-is", provided=words or "", expression=self.expression), chain(answer.value))
        else:
            result = relation(answer.name, "=", answer.value)
            yield line(words, result if isinstance(answer.value, Matrix) else pen.with_decimal(result))

    def keys(self, answer: Evaluated) -> Keys:
        value = answer.value
        is_column = isinstance(value, Matrix) and len(value.rows[0]) == 1 < len(value.rows)
        return {"value": Vector(value) if is_column else value}


@dataclass(frozen=True, slots=True)
class Family:
    """The solutions are the ``value`` for all values of the ``weights``."""

    value: Matrix
    weights: tuple[Sym, ...]


@dataclass(frozen=True)
class MatrixEquation(Goal[Family | None]):
    """The answer is None if there is no solution."""

    equation: Chain
    unknown: Sym
    shape: tuple[int, int]
    definitions: tuple[Define, ...]
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    def statement(self) -> Iterator[Step]:
        yield line(say("equation.problem", equation=System((self.equation,))), *self.definitions)
        yield from remarks(self.notes)
        yield line(say("equation.shape", shape=assumed(relation(self.unknown, "in", b.call("reals", *self.shape)))))

    def linear_unknowns(self) -> Iterable[Sym]:
        return [self.unknown]

    def answer_steps(self, answer: Family | None, pen: Pen) -> Iterator[Step]:
        if answer is None:
            yield line("equation.none")
        else:
            words = say("equation.general", weights=answer.weights) if answer.weights else None
            yield line(words, define(self.unknown, answer.value))

    def keys(self, answer: Family | None) -> Keys:
        status = "none" if answer is None else "infinite" if answer.weights else "unique"
        return {"value": answer and answer.value, "status": status}
