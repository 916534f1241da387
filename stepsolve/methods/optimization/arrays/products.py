"""Sums of products of matrices, multiplied out."""

from collections.abc import Iterable
from functools import reduce

from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import written
from stepsolve.meaning.arrays import SCALAR, Shaped
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.array_programs import ArrayProgram
from stepsolve.syntax.latex import latex

Word = tuple[Term, ...]
Sum = dict[Word, Scalar]  # the empty word is 1, or the identity


def added(*parts: Sum) -> Sum:
    found: Sum = {}
    for part in parts:
        for word, factor in part.items():
            found[word] = found.get(word, ZERO) + factor
    return {word: factor for word, factor in found.items() if factor}


def scaled(factor: Scalar, value: Sum) -> Sum:
    return added({word: factor * own for word, own in value.items()})


def times(*factors: Sum) -> Sum:
    def pair(left: Sum, right: Sum) -> Sum:
        return added(*({u + v: p * q} for u, p in left.items() for v, q in right.items()))

    return reduce(pair, factors)


def term_of(value: Sum, unit: Term = b.ONE) -> Term:
    """``unit`` stands for the empty word. A sum starts with a plus sign if it can."""
    terms = [b.mul(written(factor), *(word or [unit])) for word, factor in value.items()]
    first = next((k for k, each in enumerate(terms) if not b.is_negative(each)), 0)
    return b.add(*terms[first : first + 1], *terms[:first], *terms[first + 1 :])


class Products:
    """Every inverse among the factors is that of a positive definite matrix."""

    def __init__(self, arrays: ArrayProgram) -> None:
        self.arrays, self.signs = arrays, Prover(map(fact_of, arrays.bounds))
        self.sizes = {name.key: size for name, size in arrays.sizes}

    def is_scalar(self, term: Term) -> bool:
        return Shaped(term, self.sizes).of(term) == SCALAR

    def _turned(self, factor: Term) -> Term:
        if isinstance(factor, t.Call):
            return factor.args[0]
        is_symmetric = isinstance(factor, t.Pow) or self.arrays.has(factor, "symmetric", "positive-definite")
        return factor if is_symmetric else b.transpose(factor)

    def flipped(self, word: Word) -> Word:
        return tuple(map(self._turned, reversed(word)))

    def transposed(self, value: Sum) -> Sum:
        return {self.flipped(word): factor for word, factor in value.items()}

    def gathered(self, value: Sum) -> Sum:
        """A scalar, in which each product and its transpose are one term, with the variable last."""
        x = self.arrays.variable

        def order(word: Word) -> tuple[bool, str]:
            return word[-1:] != (x,), "".join(map(latex, word))

        return added(*({min(word, self.flipped(word), key=order): factor} for word, factor in value.items()))

    def __call__(self, term: Term) -> Sum:
        if all(self.is_scalar(name) for name in t.names_in(term)) and b.IDENTITY not in t.walk(term):
            return {} if term == b.ZERO_MATRIX else added({(): scalar_of(term)})
        match term:
            case Sym():
                return {(term,): ONE}
            case t.Const("identity"):
                return {(): ONE}
            case t.Add(terms):
                return added(*map(self, terms))
            case t.Neg(body):
                return scaled(-ONE, self(body))
            case t.Group(body):
                return self(body)
            case t.Mul(factors) if self.is_scalar(term) or not self._has_inner_product(factors):
                return times(*map(self, factors))
            case t.Frac(top, bottom) if list(below := self(bottom)) == [()] and self._is_nonzero(below[()]):
                return scaled(1 / below[()], self(top))
            case t.Call("transpose", (body,)):
                return self.transposed(self(body))
            case t.Pow(base, b.MINUS_ONE) if not self.is_scalar(base):
                return self.inverse(self(base))
            case t.Pow(t.Call("norm", (body, *order)), t.Num(2)) if order in ([], [b.term(2)]):
                return times(self.transposed(self(body)), self(body))
            case t.Pow(base, t.Num(2)) if self.is_scalar(base):
                return times(self.transposed(self.gathered(self(base))), self.gathered(self(base)))
        raise InputError("arrays.not-quadratic")

    def _is_nonzero(self, value: Scalar) -> bool:
        return self.signs.shows((value, "!="))

    def _has_inner_product(self, factors: Iterable[Term]) -> bool:
        return any(self.is_scalar(each) and any(self(each)) for each in factors)

    def is_semidefinite(self, matrix: Sum) -> bool:
        return all(self._is_square(word) and self.signs.prove(factor) for word, factor in matrix.items())

    def is_definite(self, matrix: Sum) -> bool:
        strict = (word for word, factor in matrix.items() if self.signs.positive(factor))
        return self.is_semidefinite(matrix) and any(
            all(map(self._is_one_to_one, word[(len(word) + 1) // 2 :])) for word in strict
        )

    def _is_square(self, word: Word) -> bool:
        """Whether it is BᵀB, or BᵀWB with W positive definite."""
        return word == self.flipped(word) and (len(word) % 2 == 0 or self._is_weight(word[len(word) // 2]))

    def _is_weight(self, factor: Term) -> bool:
        return isinstance(factor, t.Pow) or self.arrays.has(factor, "positive-definite")

    def _is_one_to_one(self, factor: Term) -> bool:
        if isinstance(factor, t.Call):
            return self.arrays.has(factor.args[0], "full-row-rank", "invertible")
        return self._is_weight(factor) or self.arrays.has(factor, "full-column-rank", "invertible")

    def require_definite(self, matrix: Sum) -> None:
        if not self.is_definite(matrix):
            raise InputError("arrays.needs-facts")

    def inverse(self, matrix: Sum) -> Sum:
        """With a common factor taken outside."""
        self.require_definite(matrix)
        (word, lead), *others = matrix.items()
        factor = ONE if others and symbols(lead) else lead
        if not others and not word:
            return {(): 1 / factor}
        if not others and len(word) == 1 and isinstance(word[0], t.Pow):
            return scaled(1 / factor, self(word[0].base))
        return {(b.inverse(term_of(scaled(1 / factor, matrix), b.IDENTITY)),): 1 / factor}
