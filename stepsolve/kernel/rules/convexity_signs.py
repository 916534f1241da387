"""What is known of signs on a set. A sign is accepted only where the way a value is written makes it plain."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from stepsolve.exact.decide import sign
from stepsolve.exact.domains import domain_of, standard
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, Fact, Known
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain


def fact_of(condition: Chain) -> Fact:
    term, relation = standard(condition)
    return scalar_of(term), ALLOWED[relation]


def is_so(value: Scalar, relation: str) -> bool:
    """Whether the value is so related to zero, whatever its parameters."""
    if relation == "=":
        return not value
    return (Known().signs(value) if symbols(value) else {sign(value)}) <= ALLOWED[relation]


def value_at(term: t.Term, point: Mapping[t.Sym, Scalar]) -> Scalar:
    return scalar_of(term, lambda name: point[name] if name in point else scalar_of(name))


def holds_at(conditions: Iterable[Chain], point: Mapping[t.Sym, Scalar]) -> bool:
    """The conditions are tried in order, so those of a domain must come before what needs them."""
    return all(is_so(value_at(term, point), relation) for term, relation in map(standard, conditions))


def with_domain(conditions: Iterable[Chain], *terms: t.Term) -> list[Chain]:
    """The conditions, after those under which they and the terms are defined."""
    stated = list(conditions)
    return [*domain_of(*terms, *(side for each in stated for side in each.terms)), *stated]
