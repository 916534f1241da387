"""The greatest and the least value of a quotient of two quadratic forms, at any size."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, Theorem, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Deriv, Group, Sym, Term

Stage = Literal["scaling", "lagrangian", "eigen", "value"]


@dataclass(frozen=True)
class Quotient(Theorem):
    """The program's function is xᵀAx/xᵀBx, or it is xᵀAx under xᵀBx = 1. A is symmetric, and B positive definite.

    Then its extremes are the greatest and the least λ for which Ax = λBx has a solution other than zero.
    The ``wording`` is the part of the argument that a step gives.
    """

    name: Sym
    lagrangian: Sym
    multiplier: Sym
    variable: Sym
    top: Term
    bottom: Term
    wording: Stage = "lagrangian"

    def form(self, matrix: Term) -> Term:
        return b.mul(b.transpose(self.variable), self.applied(matrix))

    def applied(self, matrix: Term) -> Term:
        return self.variable if matrix == b.IDENTITY else b.mul(matrix, self.variable)

    @property
    def normalized(self) -> Chain:
        return relation(self.form(self.bottom), "=", 1)

    @property
    def eigenvector(self) -> Chain:
        return relation(self.applied(self.top), "=", b.mul(self.multiplier, self.applied(self.bottom)))

    @property
    def matrix(self) -> Term:
        """The one whose eigenvalues are the λ."""
        return self.top if self.bottom == b.IDENTITY else b.mul(b.inverse(self.bottom), self.top)

    @property
    def lines(self) -> tuple[Chain, ...]:
        top, weight = self.form(self.top), self.multiplier
        lagrangian = b.sub(top, b.mul(weight, b.sub(self.form(self.bottom), 1)))
        gradient = b.sub(*(b.mul(2, side) for side in self.eigenvector.terms))
        return {
            "scaling": (self.normalized,),
            "lagrangian": (
                relation(self.lagrangian, "=", lagrangian),
                relation(Deriv(self.lagrangian, (self.variable,), "nabla"), "=", gradient),
            ),
            "eigen": (self.eigenvector,),
            "value": (relation(top, "=", b.mul(weight, self.form(self.bottom))),),
        }[self.wording]

    def words(self) -> Message:
        return say(f"rayleigh.{self.wording}", x=self.variable, value=self.multiplier, matrix=self.matrix, f=self.name)


@dataclass(frozen=True)
class Cited(Theorem):
    """The ``lines`` are those of the quotient's wording."""

    quotient: Quotient
    lines: tuple[Chain, ...]

    def words(self) -> Message:
        return self.quotient.words()


@dataclass(frozen=True)
class RankOne(Theorem):
    """If A = ddᵀ, then Ax is a multiple of d. So the one λ other than 0 is dᵀB⁻¹d, with x along B⁻¹d."""

    quotient: Quotient
    column: Term

    @property
    def direction(self) -> Term:
        bottom = self.quotient.bottom
        return self.column if bottom == b.IDENTITY else b.mul(b.inverse(bottom), self.column)

    @property
    def value(self) -> Term:
        return b.mul(b.transpose(self.column), self.direction)

    def words(self) -> Message:
        quotient, x = self.quotient, self.quotient.variable
        along = b.mul(Group(b.mul(b.transpose(self.column), x)), self.column)
        line = System((relation(quotient.applied(quotient.top), "=", along),))
        return say("rayleigh.rank-one", line=line, x=x, value=quotient.multiplier, direction=self.direction)
