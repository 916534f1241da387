"""Claims: the only things that can show a relation, and the things that the kernel decides."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from stepsolve.model.build import Like, call, term
from stepsolve.model.terms import Sym, Term

if TYPE_CHECKING:
    from stepsolve.model.steps import Message

Axis = Literal["row", "column"]
Sign = Literal["=", "!=", "<", "<=", ">", ">=", "approx", "to", "sim", "in", "gets", ":="]


@dataclass(frozen=True, slots=True)
class Swap:
    """Exchange two rows or columns, counted from 0."""

    first: int
    second: int
    axis: Axis = "row"


@dataclass(frozen=True, slots=True)
class Combine:
    """Replace the ``target`` row or column with the sum of factor × line over ``parts``."""

    target: int
    parts: tuple[tuple[Term, int], ...]
    axis: Axis = "row"


Operation = Swap | Combine


@dataclass(frozen=True, slots=True)
class Link:
    """A relation sign. ``operations`` label it and apply in order; ``at`` is its offset in the source."""

    sign: Sign
    operations: tuple[Operation, ...] = ()
    at: int = field(default=-1, compare=False)
    by_rows: bool = field(default=False, compare=False)  # its label says that only rows are operated on


@dataclass(frozen=True, slots=True)
class Chain:
    """t₀ R t₁ R t₂ …, where each link is claimed."""

    terms: tuple[Term, ...]
    links: tuple[Link, ...]

    @property
    def exact_end(self) -> Term:
        """The last term before any decimal that is only near."""
        return self.terms[next((k for k, link in enumerate(self.links) if link.sign != "="), -1)]

    @property
    def is_worked_out(self) -> bool:
        """Whether the chain equates its first term with another, and then at most approximates it."""
        return self.exact_end != self.terms[0] and all(link.sign in ("=", "approx") for link in self.links)

    def then(self, sign: Sign | Link, item: Like) -> Chain:
        """Go on to another term. An ``=`` to the term that is already there is left out."""
        if sign == "=" and term(item) == self.terms[-1]:
            return self
        return Chain((*self.terms, term(item)), (*self.links, sign if isinstance(sign, Link) else Link(sign)))

    def relations(self) -> Iterator[tuple[Term, Link, Term]]:
        return zip(self.terms, self.links, self.terms[1:], strict=False)


@dataclass(frozen=True, slots=True)
class Define:
    """A chain whose first link names something: A = …, p(λ) = …, ŷᵢ = …. Its other links are claimed.

    Only an abbreviation is taken as given: a fresh name for a formula in known names. A name for bare numbers, or a
    value for a letter of the problem, is a result, which its step must check. A name already defined keeps its meaning.
    """

    chain: Chain

    @property
    def name(self) -> Term:
        return self.chain.terms[0]


@dataclass(frozen=True, slots=True)
class System:
    """Conditions that are only stated: equations to solve, constraints. ``labels`` name its lines."""

    chains: tuple[Chain, ...]
    braced: bool = False
    labels: tuple[Message | None, ...] = ()


@dataclass(frozen=True, slots=True)
class Assume:
    """Conditions that hold from here to the end of the case. ``name = value`` binds the name."""

    system: System


@dataclass(frozen=True, slots=True)
class Arrow:
    sign: Literal["implies", "iff"]
    at: int = field(default=-1, compare=False)


@dataclass(frozen=True, slots=True)
class Implication:
    """S₀ ⇒ S₁ ⇔ S₂ …, where each arrow is claimed. With ``binds``, the last system is then assumed."""

    systems: tuple[System, ...]
    arrows: tuple[Arrow, ...]
    binds: bool = False


@dataclass(frozen=True, slots=True)
class Roots:
    """p = 0 ⇔ λ₁ = λ₂ = 1, λ₃ ≈ 0.3004: every root of a polynomial, with a name for each time that it occurs.

    A name given by ``approx`` stands from then on for the exact root that rounds to that decimal.
    """

    equation: Chain
    unknown: Sym
    roots: tuple[Chain, ...]


@dataclass(frozen=True, slots=True)
class Optimize:
    """min … s.t. …: a problem, which is only stated. An ``objective`` with a link gives the function a name.

    With ``counted``, an index and its last value, a constraint that has the index stands for one at each value.
    """

    maximize: bool
    variables: tuple[Sym, ...]
    objective: Chain
    constraints: tuple[Chain, ...] = ()
    counted: tuple[Sym, Term] | None = None


class Theorem:
    """A record of ``model.theorems``. Among a step's words it is read out; among its claims it prints nothing."""

    def words(self) -> Message | None:
        return None


Claim = Chain | Define | System | Assume | Implication | Roots | Optimize | Theorem


def chain(first: Like, *rest: Like) -> Chain:
    """first = … = last, with any term that repeats the one before it left out."""
    result = Chain((term(first),), ())
    for each in rest:
        result = result.then("=", each)
    return result


def relation(left: Like, sign: Sign, right: Like) -> Chain:
    return Chain((term(left), term(right)), (Link(sign),))


def define(name: Term, *values: Like) -> Define:
    return Define(chain(name, *values))


def assumed(*chains: Chain) -> Assume:
    return Assume(System(chains))


def shaped(name: Sym, *sizes: Term) -> Chain:
    """X ∈ ℝ^{m×n}."""
    return relation(name, "in", call("reals", *sizes))


def iff(*sides: Chain | list[Chain]) -> Implication:
    return Implication(tuple(map(_system, sides)), (Arrow("iff"),) * (len(sides) - 1))


def implies(*sides: Chain | list[Chain]) -> Implication:
    return Implication(tuple(map(_system, sides)), (Arrow("implies"),) * (len(sides) - 1))


def _system(side: Chain | list[Chain]) -> System:
    return System(tuple(side), len(side) > 1) if isinstance(side, list) else System((side,))


def scale(target: int, factor: Term, axis: Axis = "row") -> Combine:
    return Combine(target, ((factor, target),), axis)
