"""What is known at a point of a derivation: definitions, assumptions and shapes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from stepsolve.exact.numbers import Generator
from stepsolve.kernel.matrices import Mat
from stepsolve.kernel.values import Value
from stepsolve.model.claims import Sign
from stepsolve.model.terms import Sym, Term

Relation = tuple[Term, Sign, Term]


@dataclass(frozen=True, slots=True)
class Definition:
    """``value`` is kept when the term had no free names; it stands unless a name in ``uses`` is varied."""

    term: Term
    parameters: tuple[Sym, ...] = ()
    value: Value | None = None
    uses: frozenset[str] = frozenset()


@dataclass(slots=True)
class Scope:
    names: dict[str, Definition] = field(default_factory=dict)  # by Sym.key
    functions: dict[str, Definition] = field(default_factory=dict)  # p(λ), by the head's key
    families: dict[tuple[str, int], Definition] = field(default_factory=dict)  # ŷᵢ, by stem and number of indices
    stated: dict[Term, Term] = field(default_factory=dict)  # compound terms taken at a writer's value, such as A*
    entries: dict[str, Sym] = field(default_factory=dict)  # a stem whose subscripts pick from a matrix: a → A
    shapes: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # of free names, by key or by stem
    assumptions: list[Relation] = field(default_factory=list)
    positive: set[str] = field(default_factory=set)
    counts: set[str] = field(default_factory=set)  # names that are whole numbers from 1: sizes, bounds of sums
    root_names: dict[Generator, Term] = field(default_factory=dict)
    reached: dict[Mat, Mat] = field(default_factory=dict)  # where checked row operations have taken a matrix

    def copy(self) -> Scope:
        return replace(self, **{name: getattr(self, name).copy() for name in self.__slots__})
