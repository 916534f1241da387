"""Determinants, inverses, echelon forms and norms."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.model.steps import Message, Step, say
from stepsolve.model.terms import Matrix, Sym, Term, names_in
from stepsolve.questions.goal import Goal, Input, Keys, Pen, about, line

Order = Fraction | str  # of a norm: a number, "inf" or "fro"


@dataclass(frozen=True)
class Determinant(Goal[Term]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("det.problem", self.matrix)

    def answer_steps(self, answer: Term, pen: Pen) -> Iterator[Step]:
        yield line(None, pen.with_decimal(chain(b.det(self.matrix.name), answer)))

    def keys(self, answer: Term) -> Keys:
        return {"det": answer}


@dataclass(frozen=True)
class Adjugate(Goal[Matrix]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("adjugate.problem", self.matrix)

    def answer_steps(self, answer: Matrix, pen: Pen) -> Iterator[Step]:
        yield line(None, chain(b.call("adj", self.matrix.name), answer))

    def keys(self, answer: Matrix) -> Keys:
        return {"adjugate": answer}


@dataclass(frozen=True)
class Inverse(Goal[Matrix | None]):
    """The answer is None if there is no inverse."""

    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("inverse.problem", self.matrix)

    def answer_steps(self, answer: Matrix | None, pen: Pen) -> Iterator[Step]:
        name = self.matrix.name
        yield line(None, chain(b.inverse(name), answer)) if answer else line(say("inverse.none", matrix=name))

    def summary(self, answer: Matrix | None, pen: Pen) -> Message:
        return say("inverse.summary", inverse=answer) if answer else say("inverse.summary-none")

    def keys(self, answer: Matrix | None) -> Keys:
        return {"invertible": answer is not None, "inverse": answer}


@dataclass(frozen=True)
class RankOf(Goal[int]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("rank.problem", self.matrix)

    def answer_steps(self, answer: int, pen: Pen) -> Iterator[Step]:
        yield line(say("rank.count", count=answer), chain(b.call("rank", self.matrix.name), answer))

    def summary(self, answer: int, pen: Pen) -> Message:
        return say("rank.summary", count=answer)

    def keys(self, answer: int) -> Keys:
        return {"rank": answer}


@dataclass(frozen=True)
class ReducedForm(Goal[Matrix]):
    matrix: Input

    def statement(self) -> Iterable[Step]:
        return about("rref.problem", self.matrix)

    def answer_steps(self, answer: Matrix, pen: Pen) -> Iterator[Step]:
        name, rank = self.matrix.name, nonzero_rows(answer)
        reduction = [] if names_in(self.matrix.term) else [chain(name).then("to", answer)]
        yield line(say("rref.count", count=rank), *reduction, chain(b.call("rank", name), rank))

    def summary(self, answer: Matrix, pen: Pen) -> Message:
        return say("rref.summary", form=answer, count=nonzero_rows(answer))

    def keys(self, answer: Matrix) -> Keys:
        return {"rref": answer, "rank": nonzero_rows(answer)}


def nonzero_rows(matrix: Matrix) -> int:
    return sum(any(entry != b.ZERO for entry in row) for row in matrix.rows)


@dataclass(frozen=True)
class Norms(Goal[Mapping[str, Term]]):
    """The answer has a value for each key of ``orders``."""

    operand: Input
    orders: Mapping[str, Order]

    def statement(self) -> Iterable[Step]:
        return about("norm.problem-vector" if min(self.operand.shape) == 1 else "norm.problem-matrix", self.operand)

    def answer_steps(self, answer: Mapping[str, Term], pen: Pen) -> Iterator[Step]:
        norms = (chain(norm_term(self.operand.name, order), answer[key]) for key, order in self.orders.items())
        yield line(None, *map(pen.with_decimal, norms))

    def keys(self, answer: Mapping[str, Term]) -> Keys:
        return {key: answer[key] for key in self.orders}


def norm_term(operand: Term, order: Order) -> Term:
    return b.call("norm", operand, order if isinstance(order, Fraction) else b.INFINITY if order == "inf" else Sym("F"))
