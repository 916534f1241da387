"""A formula in vectors and matrices that have no entries, as a SymPy matrix expression.

A function of a vector is applied to each entry. Undecided is raised for a sum that has no form in whole matrices.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.export import Spellings
from stepsolve.exact.scalars import scalar_of
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import is_ones, shapes_of
from stepsolve.meaning.stacking import Stacking
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.operators import written_out
from stepsolve.model.steps import MatrixFormula
from stepsolve.model.terms import Sym, Term

_ENTRY, _ARGUMENT = Sym("t"), sp.Dummy("t", real=True)


def matrix_expression(formula: MatrixFormula, spellings: Spellings) -> Any:
    assert isinstance(formula.shown, t.Term)
    reader = _Reader(formula, spellings)
    return reader(formula.shown, reader.sizes(formula.shape))


def _number(value: Any) -> Any:
    """A row times a column is its own trace."""
    return sp.Trace(value) if value.is_Matrix and value.shape == SCALAR else value


class _Reader:
    def __init__(self, formula: MatrixFormula, spellings: Spellings) -> None:
        self.spellings, self.declared = spellings, dict(formula.sizes)

    def sizes(self, shape: Iterable[Term]) -> tuple[Any, ...]:
        return tuple(map(self._scalar, shape))

    def _scalar(self, term: Term) -> Any:
        return to_sympy(scalar_of(term), self.spellings)

    def __call__(self, term: Term, shape: tuple[Any, ...] | None = None) -> Any:
        """An identity or a zero takes the ``shape``. Where none is known, the identity is the number 1."""
        match term:
            case Sym():
                return self._name(term)
            case t.Const("identity"):
                return sp.Identity(shape[0]) if shape else sp.S.One
            case b.ZERO_MATRIX | b.ZERO:
                return sp.ZeroMatrix(*shape) if shape and shape != SCALAR else sp.S.Zero
            case t.Add(parts):
                return self._sum(parts, shape)
            case t.Mul(factors):
                return self._product(factors, shape)
            case t.Neg(body) | t.Group(body):
                return -self(body, shape) if isinstance(term, t.Neg) else self(body, shape)
            case t.Frac(top, bottom):
                above, below = _number(self(top, shape)), _each(lambda entry: 1 / entry, self(bottom))
                return sp.hadamard_product(above, below) if above.is_Matrix and below.is_Matrix else above * below
            case t.Pow(t.Const("e"), exponent):
                return _each(sp.exp, self(exponent))
            case t.Pow(base, exponent):
                value, times = _number(self(base, shape)), _number(self(exponent))
                return _each(lambda entry: entry**times, value) if 1 in getattr(value, "shape", ()) else value**times
            case t.Big(body=body):
                stacking = Stacking(term, shapes_of(self.declared.items()))
                whole = stacking.summed(body)
                self.declared |= stacking.sizes
                return self(whole, shape)
            case t.Matrix(rows):
                return sp.Matrix([[_number(self(entry)) for entry in row] for row in rows])
            case t.Apply(Sym("σ"), (operand,)):
                return self(b.call("sigmoid", operand))
            case t.Apply(head, (operand,)):
                function, order = sp.Function(replace(head, accent="").spelling), head.accent.count("prime")
                entry = self._scalar(_ENTRY)
                return _each(lambda own: function(entry).diff(entry, order).subs(entry, own), self(operand))
            case t.Call():
                return self._call(term)
        return self._scalar(term)

    def _name(self, name: Sym) -> Any:
        if is_ones(name):
            return sp.OneMatrix(self._scalar(name.sub[0]), 1)
        if not (size := self.declared.get(name)):
            return self._scalar(name)
        return sp.MatrixSymbol(self.spellings.get(name.key, name.key), *self.sizes(size))

    def _sum(self, parts: Sequence[Term], shape: tuple[Any, ...] | None) -> Any:
        """A number is added to each entry, unless it stands for a multiple of the identity."""
        values = [self(part) for part in parts]
        if all(value.is_Matrix and value.shape == values[0].shape for value in values):
            return reduce(add, values)
        values = list(map(_number, values))
        if not (shape := next((value.shape for value in values if value.is_Matrix), shape)) or shape == SCALAR:
            return sp.Add(*values)
        units = (sp.Identity(shape[0]) if b.IDENTITY in t.walk(part) else sp.OneMatrix(*shape) for part in parts)
        return reduce(
            add, (value if value.is_Matrix else value * unit for value, unit in zip(values, units, strict=True))
        )

    def _product(self, factors: Sequence[Term], shape: tuple[Any, ...] | None) -> Any:
        values = [_number(self(factor)) for factor in factors]
        scale, product = sp.Mul(*(value for value in values if not value.is_Matrix)), None
        for matrix in (value for value in values if value.is_Matrix):
            if product is not None and product.shape == SCALAR and matrix.rows != 1:
                scale, product = scale * _number(product), None
            product = matrix if product is None else product * matrix
        if product is None:
            return scale * sp.Identity(shape[0]) if shape and b.IDENTITY in factors else scale
        return scale * product

    def _call(self, call: t.Call) -> Any:
        value, *others = map(self, call.args[: 1 if call.name == "norm" else None])
        match call.name, call.args[1:]:
            case "transpose", ():
                return value.T if value.is_Matrix else value
            case "tr" | "det", ():
                return (sp.Trace if call.name == "tr" else sp.Determinant)(value)
            case "diag", ():
                return sp.DiagMatrix(value)
            case "hadamard", _:
                size = next(own.shape for own in (value, *others) if own.is_Matrix)
                return sp.hadamard_product(
                    *(own if own.is_Matrix else own * sp.Identity(size[0]) for own in (value, *others))
                )
            case "norm", (b.ONE,):
                return _total(_each(sp.Abs, value))
            case "norm", _:
                return sp.sqrt(sp.Trace(value.T * value))
            case "softmax", ():
                return _each(sp.exp, value) / _total(_each(sp.exp, value))
            case "max" | "min", (second,):
                gap = b.call("absolute", b.minus(call.args[0], second))
                return self(b.plus(*call.args, gap if call.name == "max" else t.Neg(gap))) / 2
            case "relu" | "sigmoid", ():
                return self(written_out(call))
        name = "abs" if call.name == "absolute" else call.name
        function = self._scalar(b.call(name, _ENTRY))
        return _each(lambda entry: function.subs(self._scalar(_ENTRY), entry), value)


def _each(function: Callable[[Any], Any], value: Any) -> Any:
    value = _number(value)
    return value.applyfunc(sp.Lambda(_ARGUMENT, function(_ARGUMENT))) if value.is_Matrix else function(value)


def _total(vector: Any) -> Any:
    return sp.Trace(sp.OneMatrix(vector.cols, vector.rows) * vector)
