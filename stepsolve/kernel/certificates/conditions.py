"""Conditions as signs of values. The methods have their own standard form, so no slip of sign confirms itself."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from stepsolve.exact.decide import sign
from stepsolve.exact.domains import domain_of
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import ALLOWED, Fact, Known
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain, Sign, relation


def as_gap(condition: Chain) -> tuple[t.Term, Sign]:
    """A term, and the sign (=, ≠, < or ≤) with which the condition compares it with zero."""
    ((left, link, right),) = condition.relations()
    match link.sign:
        case ">":
            return b.sub(right, left), "<"
        case ">=":
            return b.sub(right, left), "<="
    return b.sub(left, right), link.sign


def put_in(conditions: Iterable[Chain], values: Mapping[t.Sym, t.Term]) -> set[Chain]:
    changes = dict[t.Term, t.Term](values.items())
    pairs = (own for condition in conditions for own in condition.relations())
    return {
        relation(t.substitute(left, changes), link.sign, t.substitute(right, changes)) for left, link, right in pairs
    }


def fact_of(condition: Chain) -> Fact:
    term, sign = as_gap(condition)
    return scalar_of(term), ALLOWED[sign]


def is_so(value: Scalar, link: str) -> bool:
    """Whether the value is so related to zero, whatever its parameters."""
    if link == "=":
        return not value
    return (Known().signs(value) if symbols(value) else {sign(value)}) <= ALLOWED[link]


def value_at(term: t.Term, point: Mapping[t.Sym, Scalar]) -> Scalar:
    return scalar_of(term, lambda name: point[name] if name in point else scalar_of(name))


def holds_at(conditions: Iterable[Chain], point: Mapping[t.Sym, Scalar]) -> bool:
    """The conditions are tried in order, so those of a domain must come before what needs them."""
    return all(is_so(value_at(term, point), link) for term, link in map(as_gap, conditions))


def breaks(condition: Chain, point: Mapping[t.Sym, Scalar]) -> bool:
    """Whether the condition fails at the point, whatever its parameters."""
    term, link = as_gap(condition)
    return is_so(value_at(term, point), {"=": "!=", "!=": "=", "<=": ">", "<": ">="}[link])


def with_domain(conditions: Iterable[Chain], *terms: t.Term) -> list[Chain]:
    """The conditions, after those under which they and the terms are defined."""
    stated = list(conditions)
    return [*domain_of(*terms, *(side for each in stated for side in each.terms)), *stated]
