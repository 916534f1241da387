"""Show that a value is not negative on a set, by rewriting it so that this is plain."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import approximate, ascending, is_real, sign
from stepsolve.exact.generators import Opaque, Root, Surd, Symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, by_powers, generators, parts, quotient, symbols
from stepsolve.exact.numbers import denominator as below
from stepsolve.exact.numbers import numerator as above
from stepsolve.exact.polynomials import has_degree, is_rational_polynomial
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.scalars import constant, scalar_of
from stepsolve.exact.written import factored, written
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.methods.optimization.forms import standard
from stepsolve.methods.optimization.tools.simplex import combination
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Sign
from stepsolve.model.terms import Add, Call, Const, Group, Pow, Term

Fact = tuple[Scalar, Sign]  # the value is <, <=, = or != 0
SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}}
_MOST_PRODUCTS = 8


@dataclass(frozen=True, slots=True)
class Lemma:
    """A term that is plainly not negative, or plainly positive if ``strict``."""

    term: Term
    strict: bool


def fact_of(condition: Chain) -> Fact:
    term, relation = standard(condition)
    return scalar_of(term), relation


def is_rational_function(value: Scalar, unknown: Generator) -> bool:
    if has_degree(1, value, (unknown,)):
        return symbols(value) <= {unknown}
    return all(is_rational_polynomial(part(value), (unknown,)) for part in (above, below))


def line_points(values: Iterable[Scalar], unknown: Generator) -> list[Scalar]:
    """In order, the points at which rational functions may change sign, and a point before, between and after."""
    roots = {root for value in values for part in (above, below) for root, _ in roots_of(part(value), unknown)}
    marks = sorted(filter(is_real, roots), key=ascending) or [ZERO]
    near = [each if isinstance(each, Fraction) else Fraction(approximate(each).real) for each in marks]
    found: list[Scalar] = [Fraction(near[0] // 1 - 1)]
    for mark, low, high in zip(marks, near, [*near[1:], near[-1] + 2], strict=True):
        simple = (((low + high) / 2).limit_denominator(10**k) for k in itertools.count())
        found += [mark, next(each for each in simple if low < each < high or low == high)]
    return found


def sign_at(value: Scalar, unknown: Generator, at: Scalar) -> int | None:
    with suppress(Undefined):
        return sign(substitute(value, {unknown: at}))
    return None


def meets(facts: Iterable[Fact], unknown: Generator, at: Scalar) -> bool:
    return all(sign_at(value, unknown, at) in SIGNS[relation] for value, relation in facts)


def squares(value: Scalar) -> tuple[list[tuple[Scalar, Scalar]], Scalar]:
    """The value as positive multiples of squares, by completing them one symbol after another, and the rest."""
    found = []
    for unknown in sorted((each for each in generators(value) if isinstance(each, Symbol)), key=lambda s: s.name.order):
        powers = by_powers(value, unknown)
        if max(powers, default=0) == 2 and not symbols(lead := powers[2]) and sign(lead) > 0:
            base = unknown.value() + powers.get(1, ZERO) / (2 * lead)
            found.append((lead, base))
            value = value - lead * base * base
    return found, value


class Prover:
    """Every lemma that it finds is added to ``lemmas``, which those made by ``given`` share."""

    def __init__(self, facts: Iterable[Fact] = (), lemmas: list[Term] | None = None) -> None:
        self.facts, self.lemmas = tuple(facts), [] if lemmas is None else lemmas
        self._found: dict[tuple[Scalar, bool], Lemma | None] = {}

    def given(self, *facts: Fact) -> Prover:
        return Prover((*self.facts, *facts), self.lemmas)

    def shows(self, fact: Fact) -> bool:
        value, relation = fact
        if relation == "=":
            return not value
        if relation == "!=":
            return self._is_nonzero(value) or bool(self.positive(value) or self.positive(-value))
        return self.prove(-value, relation == "<") is not None

    def positive(self, value: Scalar) -> Lemma | None:
        return self.prove(value, True)

    def prove(self, value: Scalar, strict: bool = False) -> Lemma | None:
        """A lemma that equals the value."""
        if not symbols(value):
            return Lemma(written(value), sign(value) > 0) if sign(value) >= strict else None
        if any(isinstance(each, Root) for each in generators(value)):
            return None
        if (value, strict) not in self._found:
            found = None
            with suppress(Undecided):
                found = next((each for each in self._ways(value, strict) if each and each.strict >= strict), None)
            self._found[value, strict] = found
            self.lemmas += [found.term] if found else []
        return self._found[value, strict]

    def prove_sum(self, values: Iterable[Scalar]) -> Lemma | None:
        """A lemma for a sum whose terms are each not negative."""
        found = [self.prove(each) for each in values]
        kept = [each for each in found if each]
        if len(kept) < len(found):
            return None
        self.lemmas.append(term := _sum(each.term for each in kept))
        return Lemma(term, any(each.strict for each in kept))

    def _ways(self, value: Scalar, strict: bool) -> Iterator[Lemma | None]:
        yield self._plain(value)
        yield self._by_factors(value, strict)
        yield self._by_squares(value, strict) if _is_whole(value) else None
        yield self._on_line(value)
        yield self._by_combination(value, strict) if _is_whole(value) else None

    def _is_nonzero(self, value: Scalar) -> bool:
        return any(relation in ("!=", "<") and _ratio(own, value) for own, relation in self.facts)

    def _plain(self, value: Scalar) -> Lemma | None:
        """A multiple of a fact, or a sum of terms that are each not negative."""
        if not symbols(value):
            return self.prove(value)
        found = [self._by_terms(value)]
        for own, relation in self.facts:
            if relation != "!=" and (ratio := _ratio(own, value)):
                found.append(Lemma(written(value), relation == "<") if sign(ratio) < 0 or relation == "=" else None)
        return max(filter(None, found), key=lambda each: each.strict, default=None)

    def _by_terms(self, value: Scalar) -> Lemma | None:
        top, bottom = parts(value)
        if list(bottom) != [()]:
            return None
        strict = False
        for monomial, coefficient in top.items():
            factors = [self._power_sign(each, exponent) for each, exponent in monomial]
            if not all(side for side, _ in factors) or (coefficient < 0) != sum(s < 0 for s, _ in factors) % 2:
                return None
            strict = strict or all(nonzero for _, nonzero in factors)
        return Lemma(written(value), strict)

    def _power_sign(self, generator: Generator, exponent: int) -> tuple[int, bool]:
        """The side of zero on which a power of the generator lies (0 if unknown), and whether it is never zero."""
        side, strict = self._generator_sign(generator)
        if exponent < 0 and not strict:
            return 0, False
        return side if exponent % 2 else 1, strict

    def _generator_sign(self, generator: Generator) -> tuple[int, bool]:
        from stepsolve.exact.bridge import from_sympy

        if not generator.symbols:
            return sign(generator.value()), True
        if isinstance(generator, Surd):
            return 1, self._base_sign(generator.radicand) == (1, True)
        if not isinstance(generator, Opaque):
            side, strict = self._base_sign(generator.value())
            return side, strict or self._is_nonzero(generator.value())
        expr = generator.expr
        if expr.is_nonnegative:
            return 1, bool(expr.is_positive)
        if expr.is_Pow and (found := self._base_sign(from_sympy(expr.base)))[0] > 0:
            return found if found[1] or expr.exp.is_Rational else (0, False)
        if type(expr).__name__ == "log" and self._base_sign(inside := from_sympy(expr.args[0])) == (1, True):
            return self._base_sign(inside - 1, by_terms=False)
        return 0, False

    def _base_sign(self, value: Scalar, by_terms: bool = True) -> tuple[int, bool]:
        alone = len(symbols(value)) == 1 and is_rational_function(value, next(iter(symbols(value))))
        for side in (1, -1):
            if found := self._on_line(side * value) if alone else by_terms and self._plain(side * value):
                return side, found.strict
        return 0, False

    def _on_line(self, value: Scalar) -> Lemma | None:
        """A rational function of one symbol, by its sign between its roots."""
        unknown, *others = symbols(value)
        if others or not is_rational_function(value, unknown):
            return None
        own = [each for each in self.facts if symbols(each[0]) == {unknown} and is_rational_function(each[0], unknown)]
        points = line_points([value, *(fact for fact, _ in own)], unknown)
        seen = {sign_at(value, unknown, at) for at in points if meets(own, unknown, at)}
        return Lemma(factored(value), 0 not in seen) if seen <= {0, 1} else None

    def _by_factors(self, value: Scalar, strict: bool) -> Lemma | None:
        from stepsolve.exact.factoring import factorise

        number, factors = factorise(value)
        if len(factors) == 1 and factors[0][1] == 1:
            return None
        top: list[Term] = []
        bottom: list[Term] = []
        nonzero = True
        for factor, count in factors:
            needed = strict or count < 0
            if count % 2 == 0 and (not needed or self._is_nonzero(factor)):
                found: Lemma | None = Lemma(written(factor), self._is_nonzero(factor))
            elif not (found := self.prove(factor, needed)):
                found, number = self.prove(-factor, needed), number * (-1) ** abs(count)
            if found is None:
                return None
            nonzero = nonzero and found.strict
            (top if count > 0 else bottom).append(b.power(found.term, abs(count)))
        term = b.frac(b.mul(number.numerator, *top), b.mul(number.denominator, *bottom))
        return Lemma(term, nonzero) if number > 0 else None

    def _by_squares(self, value: Scalar, strict: bool) -> Lemma | None:
        found, rest = squares(value)
        if not found or not (last := self.prove(rest, strict)):
            return None
        terms = [b.mul(written(weight), b.power(written(base), 2)) for weight, base in found]
        return Lemma(_sum([*terms, last.term]), last.strict)

    def _by_combination(self, value: Scalar, strict: bool) -> Lemma | None:
        """A sum of facts, their products and simple squares, with weights found by the simplex method."""
        known = self._building_blocks(value)
        keys = list({monomial for each in (value, *known) for monomial in parts(each)[0]})

        def vector(item: Scalar, last: bool) -> list[Scalar]:
            top, bottom = parts(item)
            return [*(Fraction(top.get(key, 0), bottom[()]) for key in keys), ONE * last]

        columns = [vector(each, strict and lemma.strict) for each, lemma in known.items()]
        weights = combination(vector(ZERO, True), [*columns, vector(-value, not strict)])
        if weights is None or not weights[-1]:
            return None
        used = [(w / weights[-1], lemma) for w, lemma in zip(weights, known.values(), strict=False) if w]
        return Lemma(_sum(b.mul(written(w), each.term) for w, each in used), any(each.strict for _, each in used))

    def _bounds(self, generator: Generator) -> Iterator[Scalar]:
        """Values that are not negative because of what an exponential, a sine or a cosine is."""
        own = generator.value()
        match written(own) if isinstance(generator, Opaque) and generator.symbols else None:
            case Pow(Const("e"), exponent):
                yield from [side * (own - 1)] if (side := self._base_sign(scalar_of(exponent))[0]) else []
            case Call("sin" | "cos" as name, (angle,)):
                yield from (1 + own, 1 - own)
                pi = constant("pi")
                start = scalar_of(angle) + (pi / 2 if name == "cos" else 0)
                halves = (
                    k for k in range(-2, 3) if self._on_line(start - k * pi) and self._on_line((k + 1) * pi - start)
                )
                yield from (-own if k % 2 else own for k in halves)

    def _building_blocks(self, value: Scalar) -> dict[Scalar, Lemma]:
        facts = [(-own, relation == "<") for own, relation in self.facts if relation != "!="]
        facts += [(own, False) for own, relation in self.facts if relation == "="]
        facts += [(own, False) for each in generators(value) for own in self._bounds(each)]
        known = {own: Lemma(written(own), strict) for own, strict in facts if symbols(own) and _is_whole(own)}
        if any(sum(e for _, e in monomial) > 1 for monomial in parts(value)[0]):
            for (u, p), (v, q) in itertools.combinations_with_replacement(list(known.items())[:_MOST_PRODUCTS], 2):
                known.setdefault(
                    u * v, Lemma(b.power(p.term, 2) if u == v else b.mul(p.term, q.term), p.strict and q.strict)
                )
        halves: list[Scalar] = []
        for monomial in parts(value)[0]:
            if found := self._by_terms(own := quotient({monomial: 1}, {(): 1})):
                known.setdefault(own, found)
            if all(e % 2 == 0 for _, e in monomial):
                halves.append(quotient({tuple((each, e // 2) for each, e in monomial): 1}, {(): 1}))
        for (u, v), side in itertools.product(itertools.combinations(halves[:_MOST_PRODUCTS], 2), (1, -1)):
            known.setdefault((u + side * v) ** 2, Lemma(b.power(written(u + side * v), 2), False))
        return {each: lemma for each, lemma in known.items() if _is_whole(each)} | {ONE: Lemma(b.ONE, True)}


def _ratio(first: Scalar, second: Scalar) -> Scalar | None:
    """Their quotient, if it is a number. Dividing can be slow, so they must first be made of the same things."""
    own, other = ({each for each in generators(value) if each.symbols} for value in (first, second))
    return ratio if own and own == other and not symbols(ratio := first / second) else None


def _is_whole(value: Scalar) -> bool:
    """Whether only a number stands in the denominator."""
    return list(parts(value)[1]) == [()]


def _sum(terms: Iterable[Term]) -> Term:
    """A sum that keeps each term's brackets, since its sign is known only as a whole."""
    kept = [each for each in terms if each != b.ZERO]
    return b.add(*(Group(each) if isinstance(each, Add) and len(kept) > 1 else each for each in kept))
