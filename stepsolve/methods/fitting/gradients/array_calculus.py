"""The chain rule through functions of each entry, ⊙, diag, softmax, and sums over samples."""

from dataclasses import replace
from typing import Any

import sympy as sp

from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import hadamard, is_ones
from stepsolve.meaning.exponentials import log_sum_exp_operand, softplus_operand
from stepsolve.messages.errors import Undecided
from stepsolve.methods.fitting.gradients.collecting import Collecting, diagonal_of
from stepsolve.methods.fitting.gradients.matrix_calculus import PROBE, Factors, Product, flipped
from stepsolve.methods.fitting.gradients.slopes import slopes
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Apply, Big, Call, Sym, Term, mentions, names_in, substitute, walk

_KEPT_WHOLE = ("sigmoid", "relu", "abs", "absolute", "sign", "max", "min", "lg")  # SymPy would write them otherwise


class ArrayCalculus(Collecting):
    def scalar(self, term: Term) -> Any:
        if isinstance(term, Sym):
            self._names[term.key] = term
        return self._atom(term) if _is_atom(term) else super().scalar(term)

    def _pulled(self, name: Any, atom: Term, slope: Any) -> list[Product]:
        if not _is_atom(atom):
            return super()._pulled(name, atom, slope)
        if operand := log_sum_exp_operand(atom):
            return self._through((operand,), Product(slope, (b.call("softmax", operand),)))
        if isinstance(atom, Big):
            return self._summed(atom, slope, self.gradient(self.scalar(atom.body)))
        return self._by_operands(atom, Product(slope))

    def _into(self, term: Term, weight: Product) -> list[Product]:
        if self.shapes.of(term) == SCALAR:
            scale = self._total(weight)
            return [Product(scale * own.scale, own.factors) for own in self.gradient(self.scalar(term))]
        match term:
            case Add(terms):
                return [own for part in terms if self._varies(part) for own in self._into(part, weight)]
            case Big():
                term = _apart(term, weight.factors)
                return self._summed(term, weight.scale, self._into(term.body, Product(1, weight.factors)))
            case Call("diag", (body,)):
                return self._into(body, self._diagonal_part(weight, self.shapes.of(body)[0]))
            case Call("ln", (Call("softmax", (body,)) as shares,)):
                row = b.transpose(self.ones(self.shapes.of(body)[0]))
                return self._into(body, weight) + self._into(body, self._after(-1, (shares, row), weight))
            case Call("softmax", (body,)):
                own = self._after(1, (b.call("diag", term),), weight)
                return self._into(body, own) + self._into(body, self._after(-1, (term, b.transpose(term)), weight))
        return self._by_operands(term, weight) if self._is_entrywise(term) else super()._into(term, weight)

    def _after(self, scale: Any, factors: Factors, weight: Product) -> Product:
        return self.product(scale * weight.scale, (*factors, *weight.factors))

    def _total(self, weight: Product) -> Any:
        """The sum of the entries: the weight of a scalar that was added to each."""
        rows, columns = self.shapes.of(b.mul(*weight.factors))
        left, right = [b.transpose(self.ones(rows))] * (rows != 1), [self.ones(columns)] * (columns != 1)
        return self.product(weight.scale, (*left, *weight.factors, *right)).scale

    def _by_operands(self, term: Term, weight: Product) -> list[Product]:
        moving = (pair for pair in slopes(term, self.shapes) if self._varies(pair[0]) and pair[1] != b.ZERO)
        return [own for operand, slope in moving for own in self._into(operand, self._entrywise(slope, weight))]

    def _entrywise(self, slope: Term, weight: Product) -> Product:
        """slope ⊙ weight. For vectors it is kept as a product, so that the weight stays a factor."""
        if b.is_negative(slope):
            return self._entrywise(b.neg(slope), Product(-weight.scale, weight.factors))
        match self.shapes.of(slope):
            case 1, 1:
                return Product(weight.scale * self.scalar(slope), weight.factors)
            case _, 1:
                return self._after(1, (b.call("diag", slope),), weight)
            case 1, _:
                return self.product(weight.scale, (*weight.factors, b.call("diag", *flipped([slope]))))
        if _has_probe(weight.factors) and (cut := self._cut(weight.factors)):  # M ⊙ uvᵀ is diag(u)·M·diag(v)
            left, right = (b.call("diag", b.mul(*own)) for own in (weight.factors[:cut], flipped(weight.factors[cut:])))
            return self.product(
                weight.scale, (own for own in (left, slope, right) if not is_ones(diagonal_of(own) or own))
            )
        return Product(weight.scale, (hadamard(slope, _as_matrix(weight.factors)),))

    def _diagonal_part(self, weight: Product, size: Any) -> Product:
        """The diagonal of the weight, as a column. That of uvᵀ is u ⊙ v."""
        cut = self._cut(weight.factors)
        for k, factor in enumerate(() if cut else weight.factors):
            if (column := diagonal_of(factor)) and _has_probe((column,)):  # that of A·diag(u)·B is (A ⊙ Bᵀ)u
                sides = map(_as_matrix, (weight.factors[:k], flipped(weight.factors[k + 1 :])))
                return self.product(weight.scale, (hadamard(*sides), column))
        if not cut:
            whole = [hadamard(_as_matrix(weight.factors), b.IDENTITY)] * bool(weight.factors)
            return Product(weight.scale, (*whole, self.ones(size)))
        left, right = sorted((weight.factors[:cut], flipped(weight.factors[cut:])), key=_has_probe)
        return self.product(weight.scale, (b.call("diag", b.mul(*left)), *right))

    def _without_probe(self, products: list[Product]) -> list[Product]:
        for own in products:
            if _has_probe(own.factors[:-1] if own.factors[-1:] == (PROBE,) else own.factors) and own.scale != 0:
                raise Undecided("kernel.tensor")
        return super()._without_probe(products)

    def _summed(self, over: Big, scale: Any, products: list[Product]) -> list[Product]:
        """The scale times the sum of the products over the samples. The probe stays outside the sum."""
        probed = self._without_probe(products)
        products = [Product(own.scale, flipped(own.factors)) for own in probed] or products
        if not products:
            return []
        shape = self.shapes.of(self.variable)
        shape = (self.shapes.of(PROBE)[0], shape[0]) if probed else shape
        inside = sum(own.scale for own in products) if shape == SCALAR else self.collected(products)
        sign = -1 if sp.S(scale).could_extract_minus_sign() else 1
        number, body = self.split(sign * inside, shape, over.index)
        assert over.upper
        if mentions(body, over.index):
            body = replace(over, body=body)
        else:
            number *= self.scalar(over.upper)
        return [self.product(sign * scale * number, [*flipped([body]), PROBE] if probed else [body])]


def _is_atom(term: Term) -> bool:
    is_kept = isinstance(term, Call) and term.name in _KEPT_WHOLE
    return bool(is_kept or isinstance(term, Big | Apply) or softplus_operand(term) or log_sum_exp_operand(term))


def _has_probe(factors: Factors) -> bool:
    return PROBE in names_in(*factors)


def _as_matrix(factors: Factors) -> Term:
    if _has_probe(factors):
        raise Undecided("kernel.tensor")
    return b.mul(*factors or [b.IDENTITY])


def _apart(over: Big, factors: Factors) -> Big:
    """The sum, by an index that the factors do not use."""
    if not any(mentions(each, over.index) for each in factors):
        return over
    taken = {part.name for each in (over, *factors) for part in walk(each) if isinstance(part, Sym)}
    index = b.first_free("jklt", taken)
    return replace(over, index=index, body=substitute(over.body, {over.index: index}))
