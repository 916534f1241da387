"""A sum of products of arrays in the form that a book prints: common factors outside, and diag(a)·v as a ⊙ v."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp

from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import Broadcast, is_ones, lifted, ones
from stepsolve.meaning.shapes import Size, size_as_term
from stepsolve.methods.fitting.gradients.matrix_calculus import Calculus, Factors, Product, flipped
from stepsolve.methods.fitting.gradients.slopes import is_entrywise
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Call, Frac, Group, Mul, Neg, Num, Pow, Sym, Term, mentions, names_in, rebuild
from stepsolve.syntax.latex import latex

_MOST_OPERATIONS = 80  # of a formula that is worth factoring


def diagonal_of(term: Term) -> Term | None:
    return term.args[0] if isinstance(term, Call) and term.name == "diag" else None


class Collecting(Calculus):
    """An array is a SymPy expression for its typical entry, in symbols for the arrays that are not made entrywise."""

    def __init__(self, shapes: Broadcast, variable: Sym, symmetric: Sequence[Sym] = ()) -> None:
        super().__init__(shapes, variable)
        self.symmetric = symmetric
        self._arrays: dict[Sym, Term] = {}
        self._names: dict[str, Sym] = {}  # SymPy forgets which subscripts are labels

    def _is_entrywise(self, term: Term) -> bool:
        return is_entrywise(term, self.shapes)

    def product(self, scale: Any, factors: Iterable[Term]) -> Product:
        (found,) = self.symmetrized([super().product(scale, factors)], self.symmetric)
        return found

    def ones(self, size: Size) -> Term:
        return ones(size_as_term(size))

    def _leaf(self, term: Term) -> Any:
        name = next((name for name, own in self._arrays.items() if own == term), b.sym("ϟ", len(self._arrays)))
        self._arrays[name] = term
        return expr_of(name)

    def entry(self, term: Term) -> Any:
        if self.shapes.of(term) == SCALAR:
            return self.scalar(term)
        match term:
            case Add(terms):
                found = sp.Add(*map(self.entry, terms))
                if found.is_Add and len(found.args) == len(terms):
                    self._typed.setdefault(term_of(found), term)
                return found
            case Call("hadamard", (left, right)):
                return self.entry(left) * self.entry(right)
            case Frac(top, bottom):
                return self.entry(top) / self.entry(bottom)
            case Pow(base, exponent) if 1 in self.shapes.of(base) and not names_in(exponent):
                return self.entry(base) ** expr_of(exponent)
            case Mul() | Neg() | Group():
                return self.collected([self.product(1, [term])])
        return sp.S.One if is_ones(term) else self._leaf(term)

    def collected(self, products: Iterable[Product]) -> Any:
        """The typical entry of their sum."""
        rest, found = [own for own in self.symmetrized(products, self.symmetric) if own.scale != 0], sp.S.Zero
        for end in (0, -1):
            groups: dict[Term, list[Product]] = {}
            for own in rest:
                if len(own.factors) > 1 and self._is_outer(own.factors[end], end):
                    groups.setdefault(own.factors[end], []).append(own)
            for factor, group in groups.items():
                if len(group) > 1:
                    found += self._around(factor, end, group)
                    rest = [own for own in rest if own not in group]
        diagonals = [own for own in rest if own.factors and all(map(diagonal_of, own.factors))]
        if diagonals:
            inside = sum(own.scale * self._along(own.factors) for own in diagonals)
            found += self._diagonal(inside, self.shapes.of(diagonals[0].factors[0])[0])
        return found + sum(own.scale * self._word(own.factors) for own in rest if own not in diagonals)

    def _is_outer(self, factor: Term, end: int) -> bool:
        """Whether the factor can stand outside a bracket, at the left or the right end."""
        rows, columns = self.shapes.of(factor)
        return not diagonal_of(factor) and (columns != 1 if end == 0 else rows == 1 or columns != 1)

    def _around(self, factor: Term, end: int, group: list[Product]) -> Any:
        inner = [Product(own.scale, own.factors[1:] if end == 0 else own.factors[:-1]) for own in group]
        scale, body = self.split(self.collected(inner), self.shapes.of(b.mul(*inner[0].factors)))
        return scale * self._leaf(b.mul(factor, body) if end == 0 else b.mul(body, factor))

    def _along(self, diagonals: Factors) -> Any:
        return sp.Mul(*(self.entry(diagonal_of(each) or each) for each in diagonals))

    def _diagonal(self, inside: Any, size: Size) -> Any:
        scale, body = self.split(inside, (size, 1))
        return scale * self._leaf(b.IDENTITY if is_ones(body) else b.call("diag", body))

    def _cut(self, factors: Factors) -> int:
        """The number of factors in the u of uvᵀ, or 0 if the product is not one."""
        return next((k + 1 for k, each in enumerate(factors) if self.shapes.of(each)[1] == 1), 0)

    def _word(self, factors: Factors) -> Any:
        if len(factors) < 2:
            return self.entry(factors[0]) if factors else self._leaf(b.IDENTITY)
        (first, *rest), shape = factors, self.shapes.of(Mul(factors))
        if shape[1] == 1 and diagonal_of(first):
            return self._along((first,)) * self._word(tuple(rest))
        if shape[1] == 1:
            scale, body = self.split(self._word(tuple(rest)), self.shapes.of(b.mul(*rest)))
            return scale * self._leaf(b.mul(first, body))
        if cut := self._cut(factors):
            left, column = self.split(self._word(factors[:cut]), (shape[0], 1))
            right, row = self.split(self._word(flipped(factors[cut:])), (shape[1], 1))
            return left * right * self._leaf(b.mul(column, *flipped([row])))
        for k in range(len(factors) - 1):
            if all(map(diagonal_of, factors[k : k + 2])):
                scale, body = self.split(self._along(factors[k : k + 2]), (self.shapes.of(factors[k])[0], 1))
                return scale * self._word((*factors[:k], b.call("diag", body), *factors[k + 2 :]))
        parts = [self._apart(each) for each in factors]
        return sp.Mul(*(scale for scale, _ in parts)) * self._leaf(b.mul(*(body for _, body in parts)))

    def _apart(self, factor: Term) -> tuple[Any, Term]:
        """A product of entries, with its scalars taken out."""
        is_product = isinstance(factor, Call) and factor.name == "hadamard"
        return self.split(self.entry(factor), self.shapes.of(factor)) if is_product else (1, factor)

    def _factors(self, expr: Any) -> list[Any]:
        """Those of the shortest form. A sum keeps the sign that it was typed with, or takes a minus from outside."""
        forms = [sp.factor_terms(expr), *([sp.factor(expr)] if sp.count_ops(expr) < _MOST_OPERATIONS else [])]
        number, rest = min(forms, key=lambda form: sp.count_ops(form.as_coeff_Mul()[1])).as_coeff_Mul()
        factors = list(sp.Mul.make_args(rest))
        sums = [k for k, each in enumerate(factors) if each.is_Add and term_of(each) not in self._typed]
        for k in sorted(sums, key=lambda k: term_of(-factors[k]) not in self._typed):
            signs = {each.could_extract_minus_sign() for each in factors[k].args}
            if term_of(-factors[k]) in self._typed or signs == {True} or number < 0 and True in signs:
                number, factors[k] = -number, -factors[k]
        return [number, *factors]

    def split(self, expr: Any, shape: tuple[Size, Size], index: Sym | None = None) -> tuple[Any, Term]:
        """A scalar, and the term that it multiplies. With an index, the scalar is free of it."""
        factors = self._factors(expr)

        def is_inside(factor: Any) -> bool:
            term = term_of(factor)
            return bool(set(names_in(term)) & set(self._arrays) or index and mentions(self._restored(term), index))

        inside = sp.Mul(*filter(is_inside, factors))
        body = self._restored(lifted(term_of(inside), self._arrays.__contains__))
        if shape != SCALAR and self.shapes.of(body) == SCALAR:
            sides = [self.ones(shape[0])] * (shape[0] != 1) + [b.transpose(self.ones(shape[1]))] * (shape[1] != 1)
            body = b.mul(body, *sides)
        return sp.Mul(*(each for each in factors if not is_inside(each))), body

    def tidy(self, products: Sequence[Product], shape: tuple[Size, Size]) -> Term:
        expr = sum((own.scale for own in products), sp.S.Zero) if shape == SCALAR else self.collected(products)
        termwise = b.add(*(self._written(each, shape) for each in sp.S(expr).as_ordered_terms()))
        return min(self._written(expr, shape), termwise, key=lambda form: len(latex(form)))

    def _written(self, expr: Any, shape: tuple[Size, Size]) -> Term:
        scale, body = self.split(expr, shape)
        if scale == 0:
            return b.ZERO
        number, *factors = self._factors(scale)
        return b.mul(term_of(number), self._restored(term_of(sp.Mul(*factors)), body != b.ONE), body)

    def _restored(self, term: Term, is_factor: bool = False) -> Term:
        match term:
            case Sym() if term in self._arrays:
                return self._arrays[term]
            case Sym() if term.key in self._names:
                return self._names[term.key]
            case Mul(factors):
                own = [self._restored(each, True) for each in factors]
                return b.mul(*sorted(own, key=lambda each: (self.shapes.of(each) != SCALAR, _is_late(each))))
            case Call("hadamard"):
                return rebuild(term, lambda part: _bracketed(self._restored(part)))
        return super()._restored(term, is_factor)


def _is_late(factor: Term) -> int:
    """σ(1 − σ): a number first, and a sum in brackets last."""
    return 0 if isinstance(factor, Num) else 2 if isinstance(factor, Add) else 1


def _bracketed(operand: Term) -> Term:
    return Group(operand) if isinstance(operand, Mul | Neg) else operand
