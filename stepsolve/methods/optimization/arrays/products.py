"""Sums of products of matrices, multiplied out."""

from collections.abc import Callable, Collection, Sequence
from functools import reduce

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols
from stepsolve.exact.scalars import scalar_of
from stepsolve.exact.written import factored, written
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import shapes_of
from stepsolve.meaning.products import summands
from stepsolve.messages.errors import InputError
from stepsolve.methods.optimization.tools.signs import Prover, fact_of
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.array_programs import ArrayProgram
from stepsolve.syntax.latex import latex

Word = tuple[Term, ...]
Sum = dict[Word, Scalar]  # the empty word is 1, or the identity
SUMMED = symbol(Sym("summed"))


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


class Products:
    """Every inverse among the factors is that of a positive definite matrix.

    In a scalar, a word that is a matrix stands for its trace, and the factor ``SUMMED`` for the sum over the samples.
    """

    def __init__(self, arrays: ArrayProgram, *more: tuple[Sym, tuple[Term, Term]]) -> None:
        self.arrays, self.signs = arrays, Prover(map(fact_of, arrays.bounds))
        self.shapes, self._multipliers = shapes_of((*arrays.sizes, *more)), [name for name, _ in more]

    def is_scalar(self, term: Term) -> bool:
        return self.shapes.of(term) == SCALAR

    def _turned(self, factor: Term) -> Term:
        if isinstance(factor, t.Call):
            return factor.args[0]
        is_symmetric = isinstance(factor, t.Pow) or self.arrays.has(factor, "symmetric", "positive-definite")
        return factor if is_symmetric else b.transpose(factor)

    def flipped(self, word: Word) -> Word:
        return tuple(map(self._turned, reversed(word)))

    def transposed(self, value: Sum) -> Sum:
        return {self.flipped(word): factor for word, factor in value.items()}

    def gathered(self, value: Sum, unknowns: Collection[Term] = ()) -> Sum:
        """A scalar, with one term for each product however it is written: an unknown last, and its transpose first."""

        def order(word: Word) -> tuple[bool, bool, str]:
            is_last = bool(word) and word[-1] in unknowns
            return not is_last, not (is_last and self._turned(word[0]) == word[-1]), "".join(map(latex, word))

        def ways(word: Word) -> list[Word]:
            cuts = [0] if not word or self.is_scalar(t.Mul(word)) else range(len(word))
            return [own[cut:] + own[:cut] for own in (word, self.flipped(word)) for cut in cuts]

        return added(*({min(ways(word), key=order): factor} for word, factor in value.items()))

    def __call__(self, term: Term) -> Sum:
        if self._is_in_numbers(term):
            return {} if term == b.ZERO_MATRIX else added({(): scalar_of(term)})
        match term:
            case Sym():
                return {(term,): ONE}
            case t.Const("identity"):
                return {(): ONE}
            case t.Add(terms) if len({self.is_scalar(part) for part in terms if part != b.ZERO}) == 1:
                return added(*map(self, terms))
            case t.Neg(body):
                return scaled(-ONE, self(body))
            case t.Group(body):
                return self(body)
            case t.Big("sum", body=body) if not any(isinstance(part, t.Big) for part in t.walk(body)):
                return scaled(SUMMED.value(), self(body))
            case t.Mul(factors) if self._multiply_out(factors, self.is_scalar(term)):
                return times(*map(self, factors))
            case t.Frac(top, bottom) if self._is_in_numbers(bottom) and self.signs.shows((scalar_of(bottom), "!=")):
                return scaled(1 / scalar_of(bottom), self(top))
            case t.Call("transpose", (body,)):
                return self.transposed(self(body))
            case t.Call("tr", (body,)) if () not in (words := self(body)):
                return words
            case t.Pow(base, b.MINUS_ONE) if not self.is_scalar(base):
                return self.inverse(self(base))
            case t.Pow(t.Call("norm", (body, *order)), t.Num(2)) if order != [b.ONE] and not _adds_up(body):
                if () not in (square := times(self.transposed(self(body)), self(body))):
                    return square
            case t.Pow(base, t.Num(2)) if self.is_scalar(base) and not _adds_up(base):
                row = self.gathered(self(base), self.arrays.program.variables)
                return times(self.transposed(row), row)
        raise InputError("arrays.not-quadratic")

    def _is_in_numbers(self, term: Term) -> bool:
        is_plain = not any(isinstance(part, t.Big) or part == b.IDENTITY for part in t.walk(term))
        return is_plain and all(map(self.is_scalar, t.names_in(term)))

    def _multiply_out(self, factors: Sequence[Term], is_scalar: bool) -> bool:
        """Not if an inner product would run into the matrices beside it, or a trace or a sum into another factor."""
        arrays = [factor for factor in factors if not self._is_in_numbers(factor)]
        has_two_sums = sum(isinstance(part, t.Big) for factor in arrays for part in t.walk(factor)) > 1
        has_traces = any(_adds_up(factor) and self.is_scalar(factor) for factor in arrays)
        has_inner = not is_scalar and any(self.is_scalar(factor) for factor in arrays)
        return not (arrays[1:] and (has_two_sums or has_traces or has_inner))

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

    def inverse(self, matrix: Sum) -> Sum:
        """With a common factor taken outside."""
        if not self.is_definite(matrix):
            raise InputError("arrays.needs-facts")
        (word, lead), *others = matrix.items()
        factor = ONE if others and symbols(lead) else lead
        if not others and not word:
            return {(): 1 / factor}
        if not others and len(word) == 1 and isinstance(word[0], t.Pow):
            return scaled(1 / factor, self(word[0].base))
        return {(b.inverse(self.matrix(scaled(1 / factor, matrix))),): 1 / factor}

    # Back to terms

    def matrix(self, value: Sum) -> Term:
        return self.term(value, lambda word: b.mul(*word or [b.IDENTITY]))

    def scalar(self, value: Sum) -> Term:
        def traced(word: Word) -> Term:
            return b.mul(*word) if not word or self.is_scalar(t.Mul(word)) else b.call("tr", b.mul(*word))

        return self.term(value, traced)

    def term(self, value: Sum, product: Callable[[Word], Term] = lambda word: b.mul(*word)) -> Term:
        """A sum starts with a plus sign if it can."""
        outer, inner = apart(value)
        terms = [b.mul(written(factor), product(word)) for word, factor in outer.items()]
        if inner:
            factors = [b.mul(self._coefficient(factor), product(word)) for word, factor in inner.items()]
            sign = -1 if all(map(b.is_negative, factors)) else 1
            terms.append(b.mul(sign, self.arrays.over_samples(b.add(*(b.mul(sign, own) for own in factors)))))
        return positive_first(b.add(*terms))

    def _coefficient(self, value: Scalar) -> Term:
        """αᵢyᵢ: after its number, a multiplier comes first."""
        term = factored(value)
        sign, size = (-1, b.neg(term)) if b.is_negative(term) else (1, term)
        factors = size.factors if isinstance(size, t.Mul) else (size,)
        order = sorted(factors, key=lambda own: (not isinstance(own, t.Num), own not in self._multipliers))
        return b.mul(sign, *order)


def apart(value: Sum) -> tuple[Sum, Sum]:
    """What stands outside the sum over the samples, and what stands in it."""
    outer = {word: substitute(factor, {SUMMED: ZERO}) for word, factor in value.items()}
    return added(outer), added({word: derivative(factor, SUMMED) for word, factor in value.items()})


def positive_first(term: Term) -> Term:
    terms = summands(term)
    first = next((k for k, each in enumerate(terms) if not b.is_negative(each)), 0)
    return b.add(terms[first], *terms[:first], *terms[first + 1 :])


def _adds_up(term: Term) -> bool:
    """Whether it has a trace, a Frobenius norm or a sum over the samples."""
    return any(
        isinstance(part, t.Big) or part == Sym("F") or getattr(part, "name", "") == "tr" for part in t.walk(term)
    )
