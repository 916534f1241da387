"""What is known of signs on a set. A sign is accepted only where the way a value is written makes it plain."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from stepsolve.exact.decide import sign
from stepsolve.exact.domains import as_power, domain_of, standard
from stepsolve.exact.generators import Opaque
from stepsolve.exact.numbers import Scalar, generators, symbols
from stepsolve.exact.scalars import constant, scalar_of
from stepsolve.exact.written import written
from stepsolve.kernel.scope import Scope
from stepsolve.kernel.signs import ALLOWED, ANY, Fact, possible_signs
from stepsolve.model import terms as t
from stepsolve.model.claims import Chain

Signs = frozenset[int]
POSITIVE = ALLOWED[">"]


def fact_of(condition: Chain) -> Fact:
    term, relation = standard(condition)
    return scalar_of(term), ALLOWED[relation]


def is_so(value: Scalar, relation: str) -> bool:
    """Whether the value is so related to zero, whatever its parameters."""
    if relation == "=":
        return not value
    return (possible_signs(value, Scope()) if symbols(value) else {sign(value)}) <= ALLOWED[relation]


def value_at(term: t.Term, point: Mapping[t.Sym, Scalar]) -> Scalar:
    return scalar_of(term, lambda name: point[name] if name in point else scalar_of(name))


def holds_at(conditions: Iterable[Chain], point: Mapping[t.Sym, Scalar]) -> bool:
    """The conditions are tried in order, so those of a domain must come before what needs them."""
    return all(is_so(value_at(term, point), relation) for term, relation in map(standard, conditions))


def with_domain(conditions: Iterable[Chain], *terms: t.Term) -> list[Chain]:
    """The conditions, after those under which they and the terms are defined."""
    stated = list(conditions)
    return [*domain_of(*terms, *(side for each in stated for side in each.terms)), *stated]


@dataclass(frozen=True)
class Known:
    facts: tuple[Fact, ...]
    lemmas: tuple[t.Term, ...]

    def given(self, *facts: Fact) -> Known:
        return replace(self, facts=(*self.facts, *facts))

    def shows(self, value: Scalar, allowed: Signs) -> bool:
        """By a lemma that equals the value or its opposite, or as the value stands."""
        if not symbols(value):
            return sign(value) in allowed
        for lemma in self.lemmas:
            side = 1 if _value(lemma) == value else -1 if _value(lemma) == -value else 0
            if side and {side * each for each in self._signs(lemma)} <= allowed:
                return True
        return self._signs(written(value)) <= allowed

    def _signs(self, term: t.Term) -> Signs:
        if not symbols(value := _value(term)):
            return frozenset([sign(value)])
        found = self._by_form(term)
        if len(found) == 1:
            return found
        own = generators(value)  # a fact about some other function would stop the test between roots
        facts = [fact for fact in self.facts if all(g in own or not g.symbols - {g} for g in generators(fact[0]))]
        return found & possible_signs(value, Scope(), [*facts, *self._bounds(value)])

    def _bounds(self, value: Scalar) -> Iterator[Fact]:
        """eᵘ − 1 has the sign of u; a sine or cosine is between −1 and 1, and keeps its sign for half a turn."""
        for each in generators(value):
            match written(own := each.value()) if isinstance(each, Opaque) and each.symbols else None:
                case t.Pow(t.Const("e"), exponent):
                    yield own - 1, self._signs(exponent)
                case t.Call("sin" | "cos" as name, (angle,)):
                    yield from ((1 + side * own, ALLOWED[">="]) for side in (1, -1))
                    pi = constant("pi")
                    turns = _value(angle) + (pi / 2 if name == "cos" else 0)
                    for k in range(-2, 3):
                        ends = (turns - k * pi, (k + 1) * pi - turns)
                        if all(possible_signs(end, Scope(), self.facts) <= ALLOWED[">="] for end in ends):
                            yield own, ALLOWED["<=" if k % 2 else ">="]

    def _by_form(self, term: t.Term) -> Signs:
        if power := as_power(term):
            base, exponent = self._signs(power[0]), power[1]
            if exponent < 0 and 0 in base or exponent.denominator > 1 and -1 in base:
                return ANY
            return frozenset(each ** abs(exponent.numerator) for each in base)
        match term:
            case t.Add(terms):
                parts = list(map(self._signs, terms))
                seen = frozenset[int]().union(*parts)
                return ANY if {-1, 1} <= seen else seen if all(0 in each for each in parts) else seen - {0}
            case t.Mul(factors):
                return reduce(_product, map(self._signs, factors))
            case t.Frac(top, bottom) if 0 not in (below := self._signs(bottom)):
                return _product(self._signs(top), below)
            case t.Neg(body):
                return _product(ALLOWED["<"], self._signs(body))
            case t.Group(body):
                return self._signs(body)
            case t.Pow(body, _) if self._signs(body) <= POSITIVE:
                return POSITIVE
            case t.Call("ln", (body,)) if self._signs(body) <= POSITIVE:
                return possible_signs(_value(body) - 1, Scope(), self.facts)
        return ANY


_value = lru_cache(maxsize=1024)(scalar_of)


def _product(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)
