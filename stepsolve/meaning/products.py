"""The bracketing of sums and products, which changes no value: what a line is, apart from how it was put together."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from stepsolve.meaning.setting import Setting, Shape
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Call, Const, Frac, Group, Mul, Neg, Num, Pow, Sym, Term, rebuild

HIGHEST_POWER = 12  # that is written out as a product


def unit(order: Term) -> Sym:
    """Iₙ, for where nothing beside the identity shows its order."""
    return Sym("I", (order,))


def whole_number(term: Term) -> int | None:
    return int(term.value) if isinstance(term, Num) and term.value.denominator == 1 else None


def summands(term: Term) -> tuple[Term, ...]:
    return term.terms if isinstance(term, Add) else (term,)


class Products(Setting):
    def __init__(self, sizes: Mapping[Sym, Shape]) -> None:
        self.units = {unit(size): (size, size) for shape in sizes.values() for size in shape if size != b.ONE}
        super().__init__({**sizes, **self.units}, {})

    def settled(self, term: Term) -> Term:
        """With bars as a determinant or a length, inner products with a transpose, and exp as a power of e."""
        match term := term if isinstance(term, Sym) else rebuild(term, self.settled):
            case Call("abs", (body,)) if shape := self.shape(body):
                return b.call("norm", body) if b.ONE in shape else b.det(body)
            case Call("norm", (body, order)) if b.ONE in (self.shape(body) or ()) and order in (b.term(2), Sym("F")):
                return b.call("norm", body)
            case Call("inner", (left, right)) | Mul((left, right), "cdot") if self.is_column(left) and self.is_column(
                right
            ):
                return Mul((b.transpose(left), right))
            case Call("exp", (body,)) if not self.shape(body):
                return Pow(Const("e"), body)
            case Call("absolute", (body,)) if not self.shape(body):
                return b.call("abs", body)
        return term

    def tidy(self, term: Term) -> Term:
        """With no bracket that associativity makes idle, no factor 1, and the signs of a product in front."""
        if isinstance(term, Sym):
            return term
        match term := rebuild(term, self.tidy):
            case Group(body):
                return body
            case Add(terms):
                return b.add(*terms)
            case Neg(body):
                return b.neg(body)
            case Mul(factors):
                return self._joined(factors)
        return term

    def _joined(self, factors: Sequence[Term]) -> Term:
        """A product that is a number, such as xᵀy, keeps its brackets among other arrays."""
        is_crowded = sum(bool(self.shape(factor) or self._is_inner(factor)) for factor in factors) > 1
        sign = -1 if sum(map(b.is_negative, factors)) % 2 else 1
        sizes = [b.neg(factor) if b.is_negative(factor) else factor for factor in factors]
        kept = [Group(size) if is_crowded and self._is_inner(size) else size for size in sizes]
        product = b.mul(sign, *kept)
        return b.ZERO_MATRIX if product == b.ZERO and any(map(self.shape, factors)) else product

    def _is_inner(self, term: Term) -> bool:
        if isinstance(term, Neg):
            return self._is_inner(term.body)
        return isinstance(term, Mul) and not self.shape(term) and any(map(self.shape, term.factors))

    def split(self, term: Term) -> tuple[list[Term], list[Term]]:
        """The factors that are numbers, and those that are arrays in their order, with small powers written out."""
        match term:
            case Neg(body):
                numbers, arrays = self.split(body)
                return [b.MINUS_ONE, *numbers], arrays
            case Frac(top, bottom) if self.shape(top):
                numbers, arrays = self.split(top)
                return [Frac(b.ONE, bottom), *numbers], arrays
            case Mul(factors):
                parts = [self.split(factor) if self.shape(factor) else ([factor], []) for factor in factors]
                return [own for part in parts for own in part[0]], [own for part in parts for own in part[1]]
            case Pow(base, exponent) if self.shape(base) and abs(times := whole_number(exponent) or 0) > 1:
                if abs(times) <= HIGHEST_POWER:
                    return self.split(Mul((base if times > 0 else b.inverse(base),) * abs(times)))
        return ([], [term]) if self.shape(term) else ([term], [])

    def inner_run(self, arrays: Sequence[Term]) -> tuple[int, int] | None:
        """The first stretch from a row to a column, which is a number."""
        start = None
        for place, array in enumerate(arrays):
            rows, columns = self.shape(array) or (b.ONE, b.ONE)
            start = place if rows == b.ONE else start
            if columns == b.ONE and start is not None:
                return start, place + 1
        return None


def word(arrays: Iterable[Term]) -> Term:
    """The product, with a power for a name that repeats."""
    factors: list[Term] = []
    for array, run in groupby(arrays):
        times = len(list(run))
        factors += [b.power(array, times)] if isinstance(array, Sym) else [array] * times
    return Mul(tuple(factors)) if factors[1:] else factors[0] if factors else b.IDENTITY


def replaced(term: Term, parts: Mapping[Term, Term]) -> Term:
    """The outermost occurrences of the parts are replaced. A subscript is part of its name."""
    if term in parts:
        return parts[term]
    return term if isinstance(term, Sym) else rebuild(term, lambda inner: replaced(inner, parts))
