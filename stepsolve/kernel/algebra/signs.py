"""The kernel's one engine for signs: what a value with symbols can be, given the signs of others."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import prod

from stepsolve.exact.calculus import beyond, derivative, substitute
from stepsolve.exact.decide import ascending, conjugate, discs, evident_sign, is_real, sign
from stepsolve.exact.domains import as_power
from stepsolve.exact.generators import IMAGINARY, Opaque, Symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, denominator, generators, numerator, symbols, total
from stepsolve.exact.pieces import dividing_roots, over_root, real_and_imaginary, squares, varying_roots
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.scalars import constant, scalar_of
from stepsolve.exact.trigonometry import angles
from stepsolve.exact.written import written
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import terms as t

Signs = frozenset[int]  # a value that is not real counts as either sign
ALLOWED: dict[str, frozenset[int]] = {
    "=": frozenset([0]),
    "!=": frozenset([-1, 1]),
    "<": frozenset([-1]),
    "<=": frozenset([-1, 0]),
    ">": frozenset([1]),
    ">=": frozenset([0, 1]),
}
ANY, POSITIVE = frozenset((-1, 0, 1)), ALLOWED[">"]
Fact = tuple[Scalar, Signs]
Valuation = Callable[[t.Term], Scalar]

_plain_value = lru_cache(maxsize=1024)(scalar_of)


@dataclass(frozen=True)
class Known:
    """``lemmas`` are values rewritten so that their signs are plain. ``counts`` name whole numbers from 1."""

    facts: tuple[Fact, ...] = ()
    lemmas: tuple[t.Term, ...] = ()
    counts: frozenset[str] = frozenset()

    def given(self, *facts: Fact) -> Known:
        return replace(self, facts=(*self.facts, *facts))

    def is_nonzero(self, value: Scalar) -> bool:
        if not symbols(value):
            return bool(value)
        top = numerator(value) * dividing_roots(value)
        with suppress(Undecided):
            if 0 not in self.signs(numerator(value)):
                return True
        return self._is_nonzero_by_pieces(top)

    def are_never_all_zero(self, values: Iterable[Scalar]) -> bool:
        """One of them is not zero, or the sum of the squares of their sizes is not."""
        seen = []
        for value in values:
            if self.is_nonzero(value):
                return True
            seen += [] if varying_roots(value) else [numerator(value)]
        with suppress(Undecided):
            return self.is_nonzero(total(value * conjugate(value) for value in seen))
        return False

    def _is_nonzero_by_pieces(self, value: Scalar) -> bool:
        """For a polynomial in symbols, their square roots, sines and cosines, and i."""
        from stepsolve.exact.factoring import factorise

        if not symbols(value):
            return bool(value)
        factors = factorise(value)[1]
        if [count for _, count in factors] != [1]:
            return all(self.is_nonzero(factor) for factor, _ in factors)
        if split := over_root(value):
            return self.is_nonzero(split.norm)
        for angle in angles(value)[:1]:
            places = (
                (self._with(partial(substitute, values=chart)), substitute(value, chart)) for chart in angle.charts
            )
            return all(known._is_void or known.is_nonzero(there) for known, there in places)
        if not all(own.always_real or own is IMAGINARY for own in generators(value)):
            return False
        with suppress(Undecided):
            if len(symbols(value)) == 1:
                (name,) = symbols(value)
                zeros = (root for root, _ in roots_of(value, name) if is_real(root))
                return all(self._with(partial(substitute, values={name: zero}))._is_void for zero in zeros)
        if not is_real(value):
            return any(map(self.is_nonzero, real_and_imaginary(value)))
        if not (completed := squares(value)):
            return False
        is_excluded = self._with(completed.where_zero)._is_void
        return completed.has_constant or is_excluded or any(map(self.is_nonzero, completed.bases.values()))

    def _with(self, change: Callable[[Scalar], Scalar]) -> Known:
        """The inequalities at other values of the symbols. Equations are left to those who solve them."""
        facts: list[Fact] = []
        for fact, allowed in self.facts:
            with suppress(Undefined):
                facts += [(change(fact), allowed)] if allowed != {0} else []
        return replace(self, facts=tuple(facts))

    @property
    def _is_void(self) -> bool:
        """Whether a fact about a number is false."""
        return any(not self.signs(fact) & allowed for fact, allowed in self.facts if not symbols(fact))

    def sign_of(self, value: Scalar) -> int:
        """The one sign of a value that is real everywhere. That of u + v√q follows from the sign of u² − v²q."""
        from stepsolve.exact.factoring import factorise

        if not all(own.always_real for own in generators(value)) and not is_real(value):
            raise Undecided("value.not-real")
        signs = self.signs(value) - ({0} if self.is_nonzero(value) else set())
        if len(signs) == 1:
            return min(signs)
        number, factors = factorise(value)
        if [count for _, count in factors] != [1]:
            sides = (self._sign_of_power(factor, count) for factor, count in factors)
            return sign(number) * prod(sides)
        if (completed := squares(value)) and self.is_nonzero(value):
            return completed.side
        if not (split := over_root(value)) or not split.root.always_real:
            raise Undecided("kernel.needs-trials")
        if (larger := self.sign_of(split.norm)) < 0:
            return self.sign_of(split.weight)
        side = self.sign_of(split.rest)
        return side if larger or not side or side == self.sign_of(split.weight) else 0

    def _sign_of_power(self, base: Scalar, exponent: int) -> int:
        is_even_power = exponent % 2 == 0 and is_real(base) and self.is_nonzero(base)
        return 1 if is_even_power else self.sign_of(base) ** abs(exponent)

    def is_zero(self, value: Scalar) -> bool:
        return not value or self.signs(value) == {0}

    def is_defined(self, value: Scalar) -> bool:
        return self.is_nonzero(denominator(value) * dividing_roots(value))

    def signs(self, value: Scalar) -> Signs:
        """A superset of the signs that the value takes where it is defined; exact for one symbol."""
        if len(whole := self._of_whole(value)) <= 1 or not symbols(value):
            return whole
        from stepsolve.exact.factoring import factorise

        number, factors = factorise(value)
        if not all(is_real(factor) for factor, _ in factors):
            return whole  # the square of such a factor need not be positive
        result = frozenset([sign(number)])
        for factor, count in factors:
            own = self._of_whole(factor) - ({0} if count < 0 else set())
            result = _product(result, frozenset(side ** abs(count) for side in own))
        return result & whole

    def shows(self, value: Scalar, allowed: Signs) -> bool:
        """Whether the value has such a sign: by a lemma that equals it or its opposite, or as it is written."""
        if not symbols(value):
            return sign(value) in allowed
        for lemma in self.lemmas:
            side = 1 if _plain_value(lemma) == value else -1 if _plain_value(lemma) == -value else 0
            if side and _product(frozenset([side]), self.as_written(lemma)) <= allowed:
                return True
        return self.as_written(written(value)) <= allowed

    def as_written(self, term: t.Term, value_of: Valuation = _plain_value) -> Signs:
        """The signs of a term, from those of its parts as well as from its value."""
        value = value_of(term)
        if not symbols(value) or not is_real(value):
            return self.signs(value)
        by_form = self._by_form(term, value_of)
        if len(by_form) == 1:
            return by_form
        own = generators(value)  # a fact about some other function would stop the test between roots
        facts = [fact for fact in self.facts if all(g in own or not g.symbols - {g} for g in generators(fact[0]))]
        return by_form & replace(self, facts=(*facts, *self._bounds(value))).signs(value)

    def _of_whole(self, value: Scalar) -> Signs:
        free = symbols(value)
        if not free:
            return frozenset([sign(value)]) if is_real(value) else ALLOWED["!="]
        if not is_real(value):
            re, im = value + conjugate(value), (value - conjugate(value)) * IMAGINARY.value()
            return ANY if 0 in self._of_whole(re * re + im * im) else ALLOWED["!="]
        if any(isinstance(name, Symbol) and name.name.key in self.counts and name.value() == value for name in free):
            return POSITIVE
        result = ANY
        if (side := evident_sign(value, weak=True)) is not None:
            result = frozenset([side] if evident_sign(value) else [side, 0])
        for fact, allowed in self.facts:
            if fact == 0 or not symbols(fact) >= free:
                continue
            if not symbols(ratio := fact / value) and is_real(ratio):
                result &= {side * sign(ratio) for side in allowed}
            elif 0 not in allowed and generators(value) == free and not symbols(denominator(numerator(fact) / value)):
                result -= {0}  # a factor of what is not zero
        if len(free) > 1 and len(result) > 1 and (side := _sign_within_bounds(value, self.facts)):
            result &= {side}
        own = [(fact, allowed) for fact, allowed in self.facts if symbols(fact) == free]
        if len(free) == 1 and (len(result) > 1 or result and len(own) > 1):
            (unknown,) = free
            with suppress(Undecided):
                points = sample_points([value, *(fact for fact, _ in own)], unknown)
                inside = [at for at in points if all(sign_at(fact, unknown, at) in allowed for fact, allowed in own)]
                result &= {sign_at(value, unknown, at) for at in inside}
        return result

    def _by_form(self, term: t.Term, value_of: Valuation) -> Signs:
        def of(part: t.Term) -> Signs:
            return self.as_written(part, value_of)

        if not all(is_real(value_of(part)) for part in t.children(term) if not isinstance(term, _OPAQUE)):
            return ANY
        if power := as_power(term):
            base, exponent = of(power[0]), power[1]
            if exponent < 0 and 0 in base or exponent.denominator > 1 and -1 in base:
                return ANY
            return frozenset(side ** abs(exponent.numerator) for side in base)
        match term:
            case t.Add(terms):
                parts = list(map(of, terms))
                seen = frozenset[int]().union(*parts)
                return ANY if {-1, 1} <= seen else seen if all(0 in part for part in parts) else seen - {0}
            case t.Mul(factors):
                return reduce(_product, map(of, factors))
            case t.Frac(top, bottom) if 0 not in (below := of(bottom)):
                return _product(of(top), below)
            case t.Neg(body):
                return _product(ALLOWED["<"], of(body))
            case t.Group(body):
                return of(body)
            case t.Pow(body, _) if of(body) <= POSITIVE:
                return POSITIVE
            case t.Call("ln", (body,)) if of(body) <= POSITIVE:
                return self.signs(value_of(body) - 1)
        return ANY

    def _bounds(self, value: Scalar) -> Iterator[Fact]:
        """eᵘ − 1 has the sign of u; a sine or cosine is between −1 and 1, and keeps its sign for half a turn."""
        for own in (part.value() for part in generators(value) if isinstance(part, Opaque) and part.symbols):
            match written(own):
                case t.Pow(t.Const("e"), exponent):
                    yield own - 1, self.as_written(exponent)
                case t.Call("sin" | "cos" as name, (angle,)):
                    yield from ((1 + side * own, ALLOWED[">="]) for side in (1, -1))
                    pi = constant("pi")
                    turns = _plain_value(angle) + (pi / 2 if name == "cos" else 0)
                    for k in range(-2, 3):
                        if all(self.signs(end) <= ALLOWED[">="] for end in (turns - k * pi, (k + 1) * pi - turns)):
                            yield own, ALLOWED["<=" if k % 2 else ">="]


_OPAQUE = t.Sym | t.Apply | t.Big | t.Deriv  # their parts are not operands


def _product(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def _sign_within_bounds(value: Scalar, facts: tuple[Fact, ...]) -> int | None:
    """The sign, if it is plain once each symbol is written as its bound plus or minus something positive."""
    bounds: dict[Generator, tuple[Scalar, int]] = {}
    for fact, allowed in facts:
        if allowed in ({1}, {-1}) and len(symbols(fact)) == 1 and symbols(fact) <= symbols(value) & generators(value):
            (unknown,) = symbols(fact)
            if isinstance(slope := derivative(fact, unknown), Fraction) and slope:
                bounds.setdefault(unknown, (unknown.value() - fact / slope, sign(slope) * min(allowed)))
    polynomial = generators(value) == symbols(value) and not symbols(denominator(value))
    return evident_sign(beyond(value, bounds)) if bounds and polynomial else None


def sign_at(value: Scalar, unknown: Generator, at: Scalar) -> int | None:
    try:
        return sign(substitute(value, {unknown: at}))
    except Undefined:
        return None


def sample_points(values: list[Scalar], unknown: Generator) -> list[Scalar]:
    """Every real zero and pole of these rational functions of one symbol, and a point in each gap."""
    if any(each.symbols and each is not unknown for value in values for each in generators(value)):
        raise Undecided("value.not-polynomial")
    polynomials = [part(value) for value in values for part in (numerator, denominator)]
    marks = {each for polynomial in polynomials for each, _ in roots_of(polynomial, unknown) if is_real(each)}
    ordered = sorted(marks | {ZERO}, key=ascending)
    gaps = itertools.pairwise([ordered[0] - 2, *ordered, ordered[-1] + 2])
    return [*ordered, *(_between(low, high) for low, high in gaps if sign(high - low))]


def _between(low: Scalar, high: Scalar) -> Scalar:
    middle = (low + high) / 2
    if isinstance(middle, Fraction):
        return middle
    near = (Fraction(ball.re, 1 << ball.bits) for ball in discs(middle))
    return next((each for each in near if sign(each - low) > 0 < sign(high - each)), middle)
