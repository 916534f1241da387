"""Identities under facts, at every size: the parts that one step of a proof rewrites."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product

from stepsolve.kernel.algebra import logarithms
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.decide.equations import proof_of
from stepsolve.kernel.decide.proof_algebra import Identities
from stepsolve.kernel.evaluation.scope import Relation, Scope
from stepsolve.meaning.letters import EULER
from stepsolve.meaning.premises import Premises, inverse_rests_on
from stepsolve.meaning.products import word
from stepsolve.meaning.setting import inverted
from stepsolve.meaning.shapes import Misfit
from stepsolve.messages.errors import Undecided, Undefined
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Big, Call, Mul, Pow, Term


class Judge:
    def __init__(self, premises: Premises) -> None:
        self.premises = premises
        self._invertible: dict[Term, bool] = {}

    def are_equal(self, left: Term, right: Term) -> bool:
        """Wherever the facts hold and both have values."""
        left, right = self.premises.opened(left), self.premises.opened(right)
        if not (_runs_from_one(left) and _runs_from_one(right)):
            return False
        procedures: tuple[Callable[[Term, Term], bool], ...] = (
            lambda first, second: self._in(self._algebra(False), first, second),
            lambda first, second: self._in(self._algebra(True), first, second),
            self._by_a_law,
            self._by_calculus,
            self._by_parts,
        )
        for procedure in procedures:
            with suppress(Undecided, Undefined, Misfit):
                if left == right or procedure(left, right):
                    return True
        return False

    def _algebra(self, with_facts: bool) -> Identities:
        return Identities(self.premises, self.is_invertible, with_facts)

    def _known(self, algebra: Identities) -> Known:
        bounds: list[Relation] = [*self.premises.bounds]
        bounds += [(b.det(matrix), "!=", b.ZERO) for matrix in self.premises.invertible]
        bounds += [(left, "=", right) for left, right in self.premises.equations if not self.premises.shape(left)]
        facts = []
        for left, sign, right in bounds:
            with suppress(Undecided, Undefined):
                facts.append((algebra.scalar(b.sub(left, right)), ALLOWED[sign]))
        return Known(tuple(facts), counts=frozenset(count.key for count in self.premises.wholes))

    def _in(self, algebra: Identities, left: Term, right: Term) -> bool:
        gap = algebra.gap(left, right)
        if not any(gap.values()):
            return True
        if self.premises.shape(left) or self.premises.shape(right):
            return False
        return logarithms.are_equal(algebra.scalar(left), algebra.scalar(right), self._known(algebra))

    @cached_property
    def _scope(self) -> Scope:
        premises = self.premises
        relations: list[Relation] = [*premises.bounds, *((left, "=", right) for left, right in premises.equations)]
        of_numbers = [own for own in relations if not premises.arrays_in(own[0], own[2])]
        shapes = {name.key: shape for name, shape in premises.sizes.items()}
        return Scope().plus(shapes=shapes, assumptions=of_numbers, counts=(count.key for count in premises.wholes))

    def _by_calculus(self, left: Term, right: Term) -> bool:
        return proof_of([], [(left, "=", right)], self._scope) is not None

    def _by_parts(self, left: Term, right: Term) -> bool:
        """One operation on equal operands; or products that differ in one stretch."""
        if any(self.are_equal(*pair) for pair in self._stretches(left, right)):
            return True
        first, second = t.children(left), t.children(right)
        if isinstance(left, t.Sym) or t.rebuild(left, lambda _: b.ONE) != t.rebuild(right, lambda _: b.ONE):
            return False
        return bool(first) and all(map(self._have_one_shape, first, second)) and all(map(self.are_equal, first, second))

    def _stretches(self, left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
        """What is left of two products without some of the factors that they share at their ends."""
        (numbers, first), (others, second) = self.premises.split(left), self.premises.split(right)
        if numbers != others[: len(numbers)] or not second:
            return
        most = min(len(first) - 1, len(second))
        for start in (place for place in range(most + 1) if first[:place] == second[:place]):
            shared = max(
                size for size in range(most - start + 1) if first[len(first) - size :] == second[len(second) - size :]
            )
            old, new = first[start : len(first) - shared], second[start : len(second) - shared]
            if start + shared and (new or self.premises.order(word(old))):
                yield word(old), Mul((b.ONE, *others[len(numbers) :], word(new)))

    def _have_one_shape(self, left: Term, right: Term) -> bool:
        shapes = [self.premises.shape(side) for side in (left, right)]
        is_fitted = not (self.premises.arrays_in(left) and self.premises.arrays_in(right))
        return shapes[0] == shapes[1] or is_fitted and None not in shapes

    def _by_a_law(self, left: Term, right: Term) -> bool:
        algebra = self._algebra(False)
        return any(not any(algebra.gap(own, right).values()) for own in self._equals(left))

    def _equals(self, term: Term) -> Iterator[Term]:
        """What the term equals by a fact as it is stated, or by a law that the algebra does not have."""
        premises = self.premises
        yield from (right for left, right in premises.equations if left == term)
        match term:
            case Call("sinh" | "cosh" | "tanh" as name, (body,)):
                rising = Pow(EULER, body)
                sine, cosine = (b.frac(b.add(rising, b.frac(sign, rising)), 2) for sign in (-1, 1))
                yield sine if name == "sinh" else cosine if name == "cosh" else b.frac(sine, cosine)
            case Call("det", (t.Add((first, second)),)):
                yield from self._exchanged(first, second)
                yield from self._exchanged(second, first)
                for pivot, other in ((first, second), (second, first)):
                    if self.is_invertible(pivot):
                        yield Mul((b.det(pivot), b.det(t.Add((b.IDENTITY, Mul((b.inverse(pivot), other)))))))
            case Call("norm", (body, *order)) if (factors := premises.split(body))[0]:
                yield Mul((b.call("abs", Mul((b.ONE, *factors[0]))), b.call("norm", word(factors[1]), *order)))
            case Call("abs" | "sqrt" as name, (body,)):
                inner = (
                    body
                    if name == "abs"
                    else body.base
                    if isinstance(body, Pow) and body.exponent == b.term(2)
                    else None
                )
                if inner:
                    yield b.call("abs", inner)
                    yield from [inner] * self.has_sign(inner, ">")
            case Pow(t.Add() as base, b.MINUS_ONE) if premises.shape(base):  # M⁻¹ = (AM)⁻¹A = A(MA)⁻¹
                for factor, whole in product(inverted([base]), premises.invertible):
                    if premises.shape(factor) == premises.shape(whole) == premises.shape(base):
                        if self._in(self._algebra(False), Mul((factor, base)), whole):
                            yield Mul((b.inverse(whole), factor))
                        if self._in(self._algebra(False), Mul((base, factor)), whole):
                            yield Mul((factor, b.inverse(whole)))
            case Pow(Pow(base, inner), outer) if not premises.shape(base):
                if premises.is_whole(inner) and premises.is_whole(outer) or self.has_sign(base, ">"):
                    yield Pow(base, Mul((inner, outer)))
            case Call("ln", (Big("prod") as big,)) if self.has_sign(big.body, ">"):
                yield replace(big, op="sum", body=b.call("ln", big.body))
            case Pow(base, t.Sym() as count) if count in premises.wholes and premises.shape(base):
                numbers, arrays = premises.split(base)
                if not numbers and arrays[2:] and self.are_equal(Mul((arrays[-1], arrays[0])), b.IDENTITY):
                    yield Mul((arrays[0], Pow(word(arrays[1:-1]), count), arrays[-1]))
            case Big("prod", _, _, _, Pow(t.Const("e"), exponent)):
                yield Pow(EULER, replace(term, op="sum", body=exponent))
            case Big("prod", _, _, _, Mul() | t.Frac() as body) if not any(map(premises.shape, t.children(body))):
                yield t.rebuild(body, lambda part: replace(term, body=part))
            case Big("sum", index, _, count, body) if count:
                for mean, total in premises.means.items():
                    if isinstance(total, Big) and total.upper == count:
                        member = t.substitute(total.body, {total.index: index})
                        if body in (member, b.transpose(member)):
                            yield Mul((count, mean if body == member else b.transpose(mean)))
            case Mul() if not premises.shape(term) and (arrays := premises.split(term)[1]):  # equal to its transpose
                turned = Mul(tuple(map(b.transpose, reversed(arrays))))
                if not any(self._algebra(True).gap(turned, b.neg(word(arrays))).values()):
                    yield b.ZERO
            case t.Deriv(Big("sum") as total):
                yield replace(total, body=replace(term, body=total.body))

    def _exchanged(self, shift: Term, other: Term) -> Iterator[Term]:
        """|I + UV| = |I + VU|; with square factors, for any multiple of I."""
        numbers, arrays = self.premises.split(other)
        is_square = all(map(self.premises.order, arrays))
        if shift == b.IDENTITY or is_square and self.premises.split(shift)[1] == [b.IDENTITY]:
            for place in range(1, len(arrays)):
                turned = Mul((b.ONE, *numbers, word(arrays[place:] + arrays[:place])))
                yield b.det(t.Add((shift, turned))) if self.premises.shape(turned) else t.Add((b.ONE, turned))

    # That what is written has a value

    def is_invertible(self, term: Term) -> bool:
        if not self.premises.shape(term):
            return self.has_sign(term, "!=")
        if term not in self._invertible:
            self._invertible[term] = False  # while it is being asked
            known, parts = self.premises.invertible, inverse_rests_on(term, self.premises)
            self._invertible[term] = (
                term in known
                or parts is not None
                and all(map(self.is_invertible, parts))
                or any(self._is_same_matrix(term, own) for own in (*known, *map(b.transpose, known)))
            )
        return self._invertible[term]

    def _is_same_matrix(self, term: Term, other: Term) -> bool:
        """Up to numerical factors, which an invertible matrix cannot have zero."""
        with suppress(Undecided, Undefined, Misfit):
            if self.premises.shape(term) == self.premises.shape(other):
                return any(self._algebra(with_facts).divides(term, other) for with_facts in (False, True))
        return False

    def has_sign(self, term: Term, sign: str) -> bool:
        match term:
            case t.Num(value):
                return (value > 0) - (value < 0) in ALLOWED[sign]
            case t.Const("e" | "pi") | Call("sigmoid" | "cosh"):
                return True
            case t.Add(parts) if all(self.has_sign(part, ">") for part in parts):
                return True
            case Call("det", (matrix,)) if sign == "!=" and self.is_invertible(matrix):
                return True
            case Pow(body) | t.Group(body) | Big("prod", body=body) if self.has_sign(body, sign):
                return True
            case Call("sqrt", (body,)) | Big("sum", body=body) if self.has_sign(body, ">"):
                return True
            case Mul() | t.Frac() if not any(map(self.premises.shape, t.children(term))):
                if all(self.has_sign(part, sign) for part in t.children(term)):
                    return True
        for with_facts in (False, True):
            with suppress(Undecided, Undefined):
                known = self._known(algebra := self._algebra(with_facts))
                if known.signs(algebra.scalar(term)) <= ALLOWED[sign]:
                    return True
        return False

    def is_defined(self, term: Term) -> bool:
        for part in t.walk(self.premises.opened(term)):
            match part:
                case t.Frac(_, divisor) if not self.is_invertible(divisor):
                    return False
                case Pow(base, exponent) if b.is_negative(exponent) and base != EULER and not self.is_invertible(base):
                    return False
                case Call("ln", (body,)) if not self.has_sign(body, ">"):
                    return False
        return True


def _runs_from_one(term: Term) -> bool:
    """The laws of sums here are for those from 1."""
    return all(part.lower == b.ONE and not part.condition for part in t.walk(term) if isinstance(part, Big))
