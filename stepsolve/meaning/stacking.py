"""A sum over samples as a formula in whole matrices: the xᵢ are the rows of x, and Σcᵢxᵢ is xᵀc."""

from dataclasses import replace

from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import Broadcast, hadamard, ones
from stepsolve.meaning.products import summands
from stepsolve.meaning.shapes import size_as_term
from stepsolve.messages.errors import Undecided
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.build import transpose as T
from stepsolve.model.operators import operator_of
from stepsolve.model.terms import Sym, Term


class Stacking:
    """Undecided is raised for a sum that has no such form. ``sizes`` gains those of the stacked names."""

    def __init__(self, total: t.Big, shapes: Broadcast) -> None:
        assert total.upper
        self.index, self.count, self.shapes = total.index, total.upper, shapes
        self.ones, self.sizes = ones(total.upper), dict[Sym, tuple[Term, Term]]()

    def _varies(self, term: Term) -> bool:
        return t.mentions(term, self.index)

    def summed(self, body: Term) -> Term:
        rows, columns = self.shapes.of(body)
        if not self._varies(body):
            return t.Mul((self.count, body))
        if columns == 1 or rows == 1:
            column = t.Mul((T(self.stacked(body if columns == 1 else T(body))), self.ones))
            return column if columns == 1 else T(column)
        return t.Add(tuple(map(self._of_outer_products, summands(body))))

    def _of_outer_products(self, term: Term) -> Term:
        numbers, arrays = self._split(term)
        if not any(map(self._varies, arrays)):
            return t.Mul((self.summed(b.mul(*numbers)), *arrays))
        cut = next((k + 1 for k, array in enumerate(arrays) if self.shapes.of(array)[1] == 1), 0)
        if not cut:
            raise Undecided("kernel.tensor")
        return t.Mul((T(self.stacked(b.mul(*numbers, *arrays[:cut]))), self.stacked(T(b.mul(*arrays[cut:])))))

    def stacked(self, term: Term) -> Term:
        """A row for each sample, with the value that this scalar or column has there."""
        is_scalar = self.shapes.of(term) == SCALAR
        match term:
            case _ if not self._varies(term):
                return t.Mul((self.ones, term if is_scalar else T(term)))
            case Sym():
                self.sizes[name := replace(term, sub=())] = self.count, size_as_term(self.shapes.of(term)[0])
                return name
            case t.Call("transpose", (t.Call("transpose", (body,)),)):
                return self.stacked(body)
            case t.Call("transpose", (t.Mul(factors),)):
                turned = (own if self.shapes.of(own) == SCALAR else T(own) for own in reversed(factors))
                return self.stacked(t.Mul(tuple(turned)))
            case t.Mul():
                return self._of_product(term)
            case t.Call("norm", (body, *order)) if self.shapes.of(body)[1] == 1:
                if order == [b.ONE]:
                    return self._row_sums(b.call("absolute", self.stacked(body)), body)
                return b.sqrt(self._row_sums(hadamard(*[self.stacked(body)] * 2), body))
            case t.Pow(base, exponent) if is_scalar and not self._varies(exponent):
                return t.Pow(self.stacked(base), exponent)
            case t.Pow(t.Const("e"), exponent):
                return b.call("exp", self.stacked(exponent))
            case t.Add() | t.Neg() | t.Group() | t.Frac() | t.Apply():
                return t.rebuild(term, lambda part: self._like(part, term))
            case t.Call(name) if name in ("hadamard", "max", "min", "abs") or not operator_of(term).needs_matrices:
                return t.rebuild(term, lambda part: self._like(part, term))
        raise Undecided("kernel.tensor")

    def _like(self, part: Term, whole: Term) -> Term:
        """A number beside a column is repeated along each row."""
        rows = self.shapes.of(whole)[0]
        is_repeated = self.shapes.of(part) == SCALAR and rows != 1
        return t.Mul((self.stacked(part), T(ones(size_as_term(rows))))) if is_repeated else self.stacked(part)

    def _row_sums(self, rows: Term, like: Term) -> Term:
        return t.Mul((rows, ones(size_as_term(self.shapes.of(like)[0]))))

    def _split(self, term: Term) -> tuple[list[Term], list[Term]]:
        if b.is_negative(term):
            numbers, arrays = self._split(b.neg(term))
            return [b.MINUS_ONE, *numbers], arrays
        factors = term.factors if isinstance(term, t.Mul) else (term,)
        numbers = [own for own in factors if self.shapes.of(own) == SCALAR]
        return numbers, [own for own in factors if own not in numbers]

    def _of_product(self, term: t.Mul) -> Term:
        numbers, arrays = self._split(term)
        weights = [self.stacked(number) for number in numbers if self._varies(number)]
        scale = [number for number in numbers if not self._varies(number)]
        if arrays and self.shapes.of(term) != SCALAR:
            *front, last = arrays
            if any(map(self._varies, front)):
                raise Undecided("kernel.tensor")
            diagonal = [b.call("diag", hadamard(*weights))] if weights else []
            return t.Mul((*scale, *diagonal, self.stacked(last), *map(T, reversed(front))))
        if arrays:
            row, column = T(arrays[0]), b.mul(*arrays[1:])
            fixed, moving = sorted((row, column), key=self._varies)
            if self._varies(fixed):
                weights.append(self._row_sums(hadamard(self.stacked(row), self.stacked(column)), column))
            else:
                weights.append(t.Mul((self.stacked(moving), fixed)))
        return t.Mul((*scale, hadamard(*weights)))
