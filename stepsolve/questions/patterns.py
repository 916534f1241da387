"""A determinant written with ellipses."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from stepsolve.model import build as b
from stepsolve.model.claims import chain, relation
from stepsolve.model.patterns import ClosedForm, Order, lettered_divisors, picture
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Message, Step, say, strung
from stepsolve.model.terms import Matrix, Sym, Term
from stepsolve.model.theorems.patterns import nonzero, stated
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks


@dataclass(frozen=True, slots=True)
class FromCount:
    """A formula, and the least count from which it holds. For a fixed order, its value and its count."""

    formula: Term
    least: int


@dataclass(frozen=True, slots=True)
class Member:
    """The one determinant that is asked for, if the order is a number: its count, and how it is shown."""

    count: int
    matrix: Matrix


@dataclass(frozen=True)
class PatternDeterminant(Goal[FromCount]):
    letter: str
    order: Order
    matrix: Matrix
    member: Member | None = None
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    def name(self, steps_back: int = 0) -> Sym:
        return b.sym(self.letter, self.order.less(steps_back * self.order.times).term)

    def name_at(self, count: int) -> Sym:
        return b.sym(self.letter, self.order.at(count))

    @property
    def asked(self) -> Sym:
        return self.name_at(self.member.count) if self.member else self.name()

    def statement(self) -> Iterator[Step]:
        shown = picture(self.member.matrix if self.member else self.matrix)
        yield line(say("pattern.problem", order=self.asked.sub[0]), stated(chain(self.asked, shown)))
        yield from remarks(self.notes)

    def answer_steps(self, answer: FromCount, pen: Pen) -> Iterator[Step]:
        count = self.order.count
        counts = [] if self.member else [stated(relation(count, ">=", answer.least))]
        conditions = [*counts, *nonzero(answer.formula, count)]
        words = say("pattern.answer", conditions=strung(conditions, "pattern.and")) if conditions else None
        yield line(words, stated(chain(self.asked, answer.formula)))

    def keys(self, answer: FromCount) -> Keys:
        count = self.order.count
        divisors = [ClosedForm(divisor, count) for divisor in lettered_divisors(answer.formula, count)]
        return {"det": ClosedForm(answer.formula, count), "least": answer.least, "nonzero": divisors}
