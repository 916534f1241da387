"""Programs in vectors and matrices of any size, whose Lagrangian is quadratic."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.certificates import Program
from stepsolve.model.claims import Chain, Theorem, chain, relation
from stepsolve.model.facts import Quality
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Big, Deriv, Sym, Term, mentions

Curvature = Literal["zero", "definite", "semidefinite"]
Shape = tuple[Term, Term]


@dataclass(frozen=True, slots=True)
class ArrayProgram:
    """An inequality holds entry by entry. ``bounds`` are on scalar parameters, and ``nonzero`` are vectors.
    ``totals`` say that a vector's entries add up to 1.

    With ``counted``, an index and its last value, a name with that index is one for each sample. So is a constraint.
    """

    program: Program
    sizes: tuple[tuple[Sym, Shape], ...]
    qualities: tuple[tuple[Term, Quality], ...] = ()
    bounds: tuple[Chain, ...] = ()
    nonzero: tuple[Sym, ...] = ()
    totals: tuple[Chain, ...] = ()
    counted: tuple[Sym, Term] | None = None

    def has(self, name: Term, *qualities: Quality) -> bool:
        return any((name, each) in self.qualities for each in qualities)

    def shape(self, name: Sym) -> Shape:
        return dict(self.sizes)[name]

    def is_for_each(self, term: Term) -> bool:
        return bool(self.counted and mentions(term, self.counted[0]))

    def over_samples(self, body: Term) -> Term:
        assert self.counted
        return Big("sum", self.counted[0], b.ONE, self.counted[1], body)


@dataclass(frozen=True, slots=True)
class Block:
    """The terms ½⟨x, Hx⟩ + ⟨v, x⟩ of one variable. If it ``is_turned``, x is the variable's transpose."""

    variable: Sym
    hessian: Term
    slope: Term
    gradient: Term
    is_turned: bool = False

    @property
    def unknown(self) -> Term:
        return b.transpose(self.variable) if self.is_turned else self.variable

    @property
    def stationary(self) -> Chain:
        return relation(self.gradient, "=", b.ZERO)


@dataclass(frozen=True)
class QuadraticLagrangian(Theorem):
    """L is the sum of the blocks and the ``rest``. Each H is symmetric, and no H, v or rest has a variable in it.

    With no constraint, L is what is minimized. ``lines`` print it, and its derivative by each variable.
    """

    name: Term
    multipliers: tuple[tuple[Sym, Shape], ...]
    written: Term
    collected: Term
    blocks: tuple[Block, ...]
    rest: Term
    lines: tuple[Chain, ...] = ()

    @property
    def weights(self) -> list[Sym]:
        return [name for name, _ in self.multipliers]


def lines_of(form: QuadraticLagrangian, arrays: ArrayProgram) -> tuple[Chain, ...]:
    def head(variable: Sym) -> Deriv:
        return Deriv(form.name, (variable,), "partial" if arrays.shape(variable) == (b.ONE, b.ONE) else "nabla")

    derivatives = (relation(head(block.variable), "=", block.gradient) for block in form.blocks)
    return chain(form.name, form.written, form.collected), *derivatives


@dataclass(frozen=True)
class Curved(Theorem):
    """A sum of terms cBᵀWB, with c ≥ 0 and W positive definite, is positive semidefinite. It is definite if in one of
    them c > 0, and B has independent columns."""

    form: QuadraticLagrangian
    block: Block
    curvature: Curvature

    def words(self) -> Message:
        return say(f"arrays.{self.curvature}", hessian=self.block.hessian, variable=self.block.variable)


@dataclass(frozen=True)
class LeastAt(Theorem):
    """A block whose H is definite is least just at the point in the ``line``, where its gradient is zero."""

    form: QuadraticLagrangian
    block: Block
    line: Chain

    @property
    def point(self) -> Term:
        return self.line.terms[-1]

    def words(self) -> Message:
        return say("arrays.least-at", name=self.form.name, variable=self.block.variable)


@dataclass(frozen=True)
class BoundedIf(Theorem):
    """A block whose H is zero has a lower bound only if its gradient is zero, and then it vanishes."""

    form: QuadraticLagrangian
    block: Block
    line: Chain

    def words(self) -> Message:
        return say("arrays.bounded-if", name=self.form.name, variable=self.block.variable)


@dataclass(frozen=True)
class LeastValue(Theorem):
    """With each block at its least, L has the value in the ``line``: the dual function."""

    parts: tuple[LeastAt | BoundedIf, ...]
    line: Chain

    def words(self) -> Message:
        return say("arrays.put-back", name=self.parts[0].form.name)


@dataclass(frozen=True)
class Slack(Theorem):
    """A multiplier μ ≥ 0 that stands only in the equation u − μ = 0 can be dropped, for the ``condition`` u ≥ 0."""

    equation: BoundedIf
    multiplier: Sym
    condition: Chain

    def words(self) -> Message:
        return say("arrays.slack", multiplier=self.multiplier)


@dataclass(frozen=True)
class FeasibleFor(Theorem):
    """The ``equation`` is the constraint at the least point, and the ``multiplier`` solves it."""

    least: LeastAt
    equation: Chain
    multiplier: Chain

    def words(self) -> Message:
        return say("arrays.feasible")
