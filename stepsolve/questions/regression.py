"""Least squares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, define, relation
from stepsolve.model.records import UNPRINTED
from stepsolve.model.steps import Message, Step, Vector, say
from stepsolve.model.terms import Num, Sym, Term
from stepsolve.questions.goal import Goal, Keys, Pen, line, remarks

Y = Sym("y")
_PLAIN = 10**6  # the greatest denominator of a coefficient that is written into the model exactly


@dataclass(frozen=True, slots=True)
class Model:
    """It has a term for the intercept, and one for each power of each feature."""

    features: int
    intercept: bool
    degree: int

    @property
    def is_line(self) -> bool:
        return self.features == self.degree == 1

    @property
    def names(self) -> list[Sym]:
        return [b.sym("x", k + 1) for k in range(self.features)] if self.features > 1 else [Sym("x")]

    @property
    def unknowns(self) -> list[Sym]:
        if self.is_line:
            return [Sym("b")] * self.intercept + [Sym("k")]
        return [b.sym("w", k + 1 - self.intercept) for k in range(len(self.terms()))]

    @property
    def estimates(self) -> list[Sym]:
        return list(map(b.hat, self.unknowns))

    def terms(self, indexed: bool = False) -> list[Term]:
        """1, x, x², … or, in row i, 1, xᵢ, xᵢ², …."""
        names = map(b.entry_of, self.names) if indexed else self.names
        return [b.ONE] * self.intercept + [b.power(name, k + 1) for name in names for k in range(self.degree)]

    def formula(self, weights: Sequence[Term], indexed: bool = False) -> Term:
        """kx + b for a line, and otherwise w₀ + w₁x + …."""
        parts = [b.mul(weight, term) for weight, term in zip(weights, self.terms(indexed), strict=True)]
        return b.add(*(reversed(parts) if self.is_line else parts))


@dataclass(frozen=True, slots=True)
class Fitted:
    """Each of the ``coefficients`` is a line from the name of an estimate to its exact or rounded value."""

    coefficients: tuple[Chain, ...]
    values: tuple[Term, ...]
    sse: Term
    r2: Term | None
    unique: bool


@dataclass(frozen=True, eq=False)
class LeastSquares(Goal[Fitted]):
    model: Model
    features: tuple[Term, ...]
    target: Term
    count: int
    ridge: Num
    notes: tuple[Message, ...] = field(default=(), metadata=UNPRINTED)

    def statement(self) -> Iterator[Step]:
        model = self.model
        key = (
            "ols.problem"
            if not self.ridge.value
            else "ols.problem-ridge"
            if model.intercept
            else "ols.problem-ridge-all"
        )
        words = say(key, model=model.formula(model.unknowns), count=self.count, weight=self.ridge)
        yield line(words, *map(define, model.names, self.features), define(Y, self.target))
        yield from remarks(self.notes)

    def answer_steps(self, answer: Fitted, pen: Pen) -> Iterator[Step]:
        lines = answer.coefficients
        yield line(
            "ols.answer" if answer.unique else "ols.answer-least", *(lines[::-1] if self.model.is_line else lines)
        )
        are_long = any(isinstance(value, Num) and value.value.denominator > _PLAIN for value in answer.values)
        if are_long or not all(own.is_worked_out for own in lines):
            rounded = self.model.formula([own.terms[-1] for own in lines])
            yield line("ols.model", System((relation(b.hat(Y), "approx", rounded),)))
        else:
            yield line("ols.model", define(b.hat(Y), self.model.formula([own.terms[1] for own in lines])))

    def keys(self, answer: Fitted) -> Keys:
        exact = (Num(value.value) if isinstance(value, Num) else value for value in answer.values)
        return {"coefficients": Vector(b.column(exact)), "sse": answer.sse, "r2": answer.r2, "unique": answer.unique}
