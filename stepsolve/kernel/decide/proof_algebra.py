"""The algebra of words, with what proofs need besides: norms, adjugates, inverses of sums, and sums to n."""

from collections.abc import Callable
from dataclasses import replace

from stepsolve.exact.numbers import ONE, Scalar, denominator, reciprocal, symbols
from stepsolve.exact.pieces import dividing_roots
from stepsolve.exact.radicals import sqrt
from stepsolve.exact.scalars import power
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.meaning import words as w
from stepsolve.meaning.algebra import Algebra, _key
from stepsolve.meaning.premises import Premises
from stepsolve.meaning.products import whole_number, word
from stepsolve.meaning.words import Sum
from stepsolve.model import build as b
from stepsolve.model import facts as f
from stepsolve.model import terms as t
from stepsolve.model.claims import relation
from stepsolve.model.operators import written_out
from stepsolve.model.terms import Big, Call, Mul, Sym, Term, mentions
from stepsolve.syntax.latex import latex

_IDENTITY: Sum = {(): ONE}


class Identities(Algebra):
    """A derivative of arrays is an atom here."""

    def __init__(self, premises: Premises, is_invertible: Callable[[Term], bool], with_facts: bool) -> None:
        self.premises, self._is_invertible = premises, is_invertible
        self._evaluator = Evaluator(Scope().plus(counts=(count.key for count in premises.wholes)))
        self._inverses: dict[str, Sum] = {}
        facts: list[f.Fact] = []
        for left, right in premises.equations if with_facts else ():
            is_symmetry = isinstance(right, Sym) and left == b.transpose(right)
            facts.append(f.Property(right, "symmetric") if is_symmetry else f.Relation(relation(left, "=", right)))
        super().__init__(premises, self._of_numbers, facts)

    def _of_numbers(self, term: Term) -> Scalar | None:
        is_plain = not self.premises.arrays_in(term) and not {b.IDENTITY, b.ZERO_MATRIX} & set(t.walk(term))
        is_product = isinstance(term, Big) and term.op == "prod"
        is_whole = isinstance(term, Sym | t.Num | t.Deriv | Big) and not is_product
        return self._evaluator.scalar(term) if is_plain and is_whole else None

    def gap(self, left: Term, right: Term) -> Sum:
        return self.settled(w.less(self(left), self(right)))

    def divides(self, term: Term, other: Term) -> bool:
        """Whether the other matrix is the term times a polynomial."""
        ratio = w.ratio(self(other), self(term))
        return ratio is not None and not symbols(denominator(ratio), dividing_roots(ratio))

    def _sum(self, term: Term) -> Sum:
        if (value := self._of_numbers(term)) is not None:
            return {(): value}
        match term:
            case Sym() if term in self.premises.units:
                return _IDENTITY
            case Big("sum"):
                return self._summed(term)
            case Big(index=index, upper=count, body=body) if count and not mentions(body, index):
                return {(): power(self.scalar(body), self.scalar(count))}
            case Big():
                return {(): self._atom(f"product {term.index} {term.upper} {self.scalar(term.body)!r}", term)}
            case t.Deriv():
                return self._opaque(term)
            case t.Pow(base, exponent) if self.premises.shape(base) and whole_number(exponent) is None:
                return {(replace(self._letter(term), key=f"power {_key(self(base))} {latex(exponent)}"),): ONE}
            case Call("norm", (body, *order)):
                is_vector = b.ONE in (self.premises.shape(body) or ())
                if order != [Sym("F")] and (order or not is_vector):
                    return self._opaque(term)
                sides = (b.transpose(body), body)[:: 1 if self.premises.is_column(body) or not is_vector else -1]
                return {(): sqrt(self.scalar(Mul(sides) if is_vector else b.call("tr", Mul(sides))))}
            case Call("transpose", (Big("sum") as total,)):
                return self(replace(total, body=b.transpose(total.body)))
            case Call("transpose", (t.Pow(base, Sym() as exponent),)):
                return self(t.Pow(b.transpose(base), exponent))
            case Call() if written_out(term) is not term:
                return self(written_out(term))
        return super()._sum(term)

    def _opaque(self, term: Term) -> Sum:
        return {(self._letter(term),): ONE} if self.premises.shape(term) else {(): self._atom(latex(term), term)}

    def _summed(self, total: Big) -> Sum:
        """A sum is linear, and the factors at its ends that have no index come out."""
        body, index = total.body, total.index
        if not mentions(body, index):
            return self(Mul((total.upper or b.ONE, body)))
        if isinstance(body, t.Add):
            return w.added(self(replace(total, body=part)) for part in body.terms)
        if isinstance(body, t.Group):
            return self(replace(total, body=body.body))
        if isinstance(body, t.Frac) and not mentions(body.bottom, index):
            return self(t.Frac(replace(total, body=body.top), body.bottom))
        numbers, arrays = self.premises.split(body)
        varying = [number for number in numbers if mentions(number, index)]
        fixed = [number for number in numbers if not mentions(number, index)]
        start = next((place for place, array in enumerate(arrays) if mentions(array, index)), len(arrays))
        end = max((place + 1 for place, array in enumerate(arrays) if mentions(array, index)), default=start)
        if not (fixed or arrays[:start] or arrays[end:]):
            return self._opaque(total)
        inside = self.premises.tidy(Mul((b.ONE, *varying, *([word(arrays[start:end])] if start < end else []))))
        return self(Mul((b.ONE, *fixed, *arrays[:start], replace(total, body=inside), *arrays[end:])))

    def _inverse(self, base: Term) -> Sum:
        """The inverse of a sum is a letter, the same for each multiple of the sum, and flipped for its transpose."""
        match base:
            case t.Pow(inner, b.MINUS_ONE):
                return self(inner)
            case Call("transpose", (inner,)):
                return w.transposed(self._inverse(inner))
        numbers, arrays = self.premises.split(base)
        if numbers:
            return w.scaled(reciprocal(self.scalar(Mul((b.ONE, *numbers)))), self._inverse(word(arrays)))
        if arrays[1:] and self._are_square(arrays):
            return self(Mul(tuple(map(b.inverse, reversed(arrays)))))
        words = self(base)
        if not words or self._monomial(words) or isinstance(base, Call):
            return super()._inverse(base)
        turned = self.settled(w.transposed(words))
        if _key(words) not in self._inverses:
            letter = replace(self._letter(base), form="inverse", key=_key(words), is_symmetric=turned == words)
            for matrix, own in ((turned, letter.T), (words, letter)):
                inverse: Sum = {(own,): ONE}
                self._inverses[_key(matrix)] = inverse
                self.rules.learn(w.less(self.rules.times(matrix, inverse), _IDENTITY))
                self.rules.learn(w.less(self.rules.times(inverse, matrix), _IDENTITY))
        return self._inverses[_key(words)]

    def _adjugate(self, base: Term) -> Sum:
        """(AB)* = B*A*, (kA)* = kⁿ⁻¹A* and (Aᵀ)* = (A*)ᵀ hold of singular matrices too."""
        if self._is_invertible(base):
            return w.scaled(self._determinant(base), self._inverse(base))
        if isinstance(base, Call) and base.name == "transpose":
            return w.transposed(self._adjugate(base.args[0]))
        numbers, arrays = self.premises.split(base)
        if numbers and (order := self.premises.order(base)):
            factor = power(self.scalar(Mul((b.ONE, *numbers))), self.scalar(order) - 1)
            return w.scaled(factor, self._adjugate(word(arrays)))
        if arrays[1:] and self._are_square(arrays):
            return self(Mul(tuple(b.call("adj", array) for array in reversed(arrays))))
        return {(replace(self._letter(base), form="adj"),): ONE}

    def _determinant(self, body: Term) -> Scalar:
        numbers, arrays = self.premises.split(body)
        if numbers and arrays and self.premises.arrays_in(*arrays) and (order := self.premises.order(body)):
            return power(self.scalar(Mul((b.ONE, *numbers))), self.scalar(order)) * self._determinant(word(arrays))
        return ONE if body in self.premises.units else super()._determinant(body)
