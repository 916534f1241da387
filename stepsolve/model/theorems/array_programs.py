"""Quadratic functions of a vector of any size, and their least values."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, System, Theorem, relation
from stepsolve.model.facts import Quality
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Deriv, Sym, Term

Curvature = Literal["zero", "definite", "semidefinite", "negative"]


@dataclass(frozen=True, slots=True)
class ArrayProgram:
    """A program in one column. ``bounds`` are on scalar parameters. An inequality holds entry by entry."""

    program: Program
    sizes: tuple[tuple[Sym, tuple[Term, Term]], ...]
    qualities: tuple[tuple[Term, Quality], ...]
    bounds: tuple[Chain, ...]

    @property
    def variable(self) -> Sym:
        return self.program.variables[0]

    def has(self, name: Term, *qualities: Quality) -> bool:
        return any((name, each) in self.qualities for each in qualities)


@dataclass(frozen=True)
class QuadraticLagrangian(Theorem):
    """L is ½xᵀHx + vᵀx + r, with H symmetric and no x in H, v or r. With no constraint, L is what is minimized."""

    name: Sym
    multipliers: tuple[Sym, ...]
    written: Term
    expanded: Term
    gradient: Term
    hessian: Term
    slope: Term
    rest: Term
    lines: tuple[Chain, ...] = ()


def lines_of(form: QuadraticLagrangian, variable: Sym, name: Term) -> tuple[Chain, ...]:
    """The function, its gradient and its Hessian, as they are printed."""
    first = relation(name, "=", form.written)
    return (
        first if form.written == form.expanded else first.then("=", form.expanded),
        relation(Deriv(name, (variable,), "nabla"), "=", form.gradient),
        relation(Deriv(name, (variable,), "hessian"), "=", form.hessian),
    )


@dataclass(frozen=True)
class Curved(Theorem):
    """The Hessian is a sum of terms cBᵀWB, with c of one sign and W positive definite."""

    form: QuadraticLagrangian
    curvature: Curvature

    def words(self) -> Message:
        return say(f"arrays.{self.curvature}", hessian=self.form.hessian)


@dataclass(frozen=True)
class StationaryAt(Theorem):
    """The gradient of L is zero at the ``point``, whatever the multipliers."""

    form: QuadraticLagrangian
    point: Chain

    def words(self) -> Message:
        return say("arrays.stationary", equation=System((relation(self.form.gradient, "=", b.ZERO),)))


@dataclass(frozen=True)
class FeasibleFor(Theorem):
    """The ``equation`` is the constraint at the stationary point, and the ``multiplier`` solves it."""

    stationary: StationaryAt
    equation: Chain
    multiplier: Chain

    def words(self) -> Message:
        return say("arrays.feasible")
