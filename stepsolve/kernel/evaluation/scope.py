"""What is known at a point of a derivation: definitions, assumptions and shapes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from stepsolve.exact.numbers import Generator
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value
from stepsolve.model.claims import Sign, System
from stepsolve.model.facts import Fact
from stepsolve.model.terms import Big, Matrix, Sym, Term, walk

Relation = tuple[Term, Sign, Term]
_Key = TypeVar("_Key")
_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class Definition:
    """``value`` is kept when the term had no free names; it stands unless a name in ``uses`` is varied."""

    term: Term
    parameters: tuple[Sym, ...] = ()
    value: Value | None = None
    uses: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Scope:
    """A scope never changes: what learns something returns a new one."""

    names: Mapping[str, Definition] = field(default_factory=dict)  # by Sym.key
    functions: Mapping[str, Definition] = field(default_factory=dict)  # p(λ), by the head's key
    families: Mapping[tuple[str, int], Definition] = field(default_factory=dict)  # ŷᵢ, by stem and number of indices
    entries: Mapping[str, Sym] = field(default_factory=dict)  # a stem whose subscripts pick from a matrix: a → A
    shapes: Mapping[str, tuple[Term, Term]] = field(default_factory=dict)  # of free names, by key or by stem
    assumptions: tuple[Relation, ...] = ()
    positive: frozenset[str] = frozenset()
    counts: frozenset[str] = frozenset()  # names that are whole numbers from 1: sizes, bounds of sums
    linear: frozenset[str] = frozenset()  # matrices that occur only linearly, so can be written out at any size
    root_names: Mapping[Generator, Term] = field(default_factory=dict)
    reached: Mapping[Mat, Mat] = field(default_factory=dict)  # where checked row operations have taken a matrix
    facts: tuple[Fact, ...] = ()  # given, or concluded by a theorem
    entrywise: bool = False  # whether terms are in the notation of ``meaning.broadcasting``
    has_choices: bool = False  # whether one solution was picked, so that others may be lost
    cases: tuple[tuple[System, Scope], ...] = ()  # those that were worked from here, where a check is shown them

    def plus(
        self,
        *,
        names: Mapping[str, Definition] | None = None,
        functions: Mapping[str, Definition] | None = None,
        families: Mapping[tuple[str, int], Definition] | None = None,
        shapes: Mapping[str, tuple[Term, Term]] | None = None,
        assumptions: Iterable[Relation] = (),
        positive: Iterable[str] = (),
        counts: Iterable[str] = (),
    ) -> Scope:
        return replace(
            self,
            names=_merged(self.names, names),
            functions=_merged(self.functions, functions),
            families=_merged(self.families, families),
            shapes=_merged(self.shapes, shapes),
            assumptions=(*self.assumptions, *assumptions),
            positive=self.positive.union(positive),
            counts=self.counts.union(counts),
        )

    def counting(self, *terms: Term) -> Scope:
        """A letter that is the upper bound of a sum or a product is a whole number from 1."""
        bounds = (
            part.upper for term in terms if not isinstance(term, Matrix) for part in walk(term) if isinstance(part, Big)
        )
        counts = {bound.key for bound in bounds if isinstance(bound, Sym)}
        return self if counts <= self.counts else self.plus(counts=counts)


def sides(relations: Iterable[Relation]) -> list[Term]:
    return [side for left, _, right in relations for side in (left, right)]


def without(table: Mapping[_Key, _Item], *keys: _Key) -> Mapping[_Key, _Item]:
    return {key: item for key, item in table.items() if key not in keys}


def _merged(table: Mapping[_Key, _Item], more: Mapping[_Key, _Item] | None) -> Mapping[_Key, _Item]:
    return {**table, **more} if more else table
