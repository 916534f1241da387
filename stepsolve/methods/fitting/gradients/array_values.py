"""A formula in arrays at a point, entry by entry, as SymPy numbers."""

from functools import cache
from math import prod
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import FUNCTIONS, kept_whole, to_sympy
from stepsolve.exact.scalars import function, scalar_of
from stepsolve.inputs.posed.array_gradient import ArrayGradient
from stepsolve.inputs.posed.learning import data_name
from stepsolve.meaning.arrays import SCALAR
from stepsolve.meaning.broadcasting import index_of, is_ones
from stepsolve.meaning.shapes import Size
from stepsolve.messages.errors import InputError, Undefined
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.terms import Sym, Term

Samples = tuple[tuple[Sym, int], ...]  # where each open sum has got to


class Values:
    def __init__(self, posed: ArrayGradient) -> None:
        self.posed, self.shape = posed, cache(posed.shaped.of)
        self.entry, self._square = cache(self._entry), cache(self._as_sympy)

    def _range(self, size: Size) -> range:
        return range(size if isinstance(size, int) else self.posed.lengths[size])

    def rows(self, term: Term, shape: tuple[Size, Size], samples: Samples = ()) -> list[list[Any]]:
        return [[self.entry(term, i, j, samples) for j in self._range(shape[1])] for i in self._range(shape[0])]

    def _as_sympy(self, term: Term, samples: Samples) -> sp.Matrix:
        return sp.Matrix(self.rows(term, self.shape(term), samples))

    def _entry(self, term: Term, i: int, j: int, samples: Samples) -> Any:
        if (i or j) and self.shape(term) == SCALAR:
            return self.entry(term, 0, 0, samples)

        def own(part: Term) -> Any:
            return self.entry(part, i, j, samples)

        match term:
            case Sym():
                return self._named(term, i, j, samples)
            case t.Const("identity" | "zero" as name):
                return sp.S.One if name == "identity" and i == j else sp.S.Zero
            case t.Add(terms):
                return sum(map(own, terms))
            case t.Neg(body) | t.Group(body):
                return -own(body) if isinstance(term, t.Neg) else own(body)
            case t.Mul(factors):
                return self._product(factors, i, j, samples)
            case t.Frac(top, bottom):
                return _real(own(top) / own(bottom))
            case t.Pow(base, t.Num(count)) if 1 not in self.shape(base):
                if count < 0 and own(b.det(base)) == 0:
                    raise Undefined("value.no-number")
                return (self._square(base, samples) ** int(count))[i, j]
            case t.Pow(base, exponent):
                return _real(own(base) ** own(exponent))
            case t.Big(_, index, _, Sym() | t.Num() as upper, body):
                rows = self._range(upper.key if isinstance(upper, Sym) else int(upper.value))
                return sum(self.entry(body, i, j, (*samples, (index, k))) for k in rows)
            case t.Call():
                return self._call(term, i, j, samples)
        return to_sympy(scalar_of(term))

    def _named(self, name: Sym, i: int, j: int, samples: Samples) -> Any:
        if is_ones(name):
            return sp.S.One
        if data_name(name) not in self.posed.point:
            return sp.Integer(self.posed.lengths[name.key])
        rows, index = self.posed.point[data_name(name)].rows, index_of(name)
        return to_sympy(rows[dict(samples)[index]][i] if index else rows[i][j])

    def _product(self, factors: tuple[Term, ...], i: int, j: int, samples: Samples) -> Any:
        scalars = [self.entry(each, 0, 0, samples) for each in factors if self.shape(each) == SCALAR]
        arrays = [each for each in factors if self.shape(each) != SCALAR and each != b.IDENTITY]
        if len(arrays) < 2:
            last = arrays or [b.IDENTITY] * (b.IDENTITY in factors)
            return prod([*scalars, *(self.entry(each, i, j, samples) for each in last)])
        front, back = b.mul(*arrays[:-1]), arrays[-1]
        if self.shape(front) == SCALAR:
            return prod([*scalars, self.entry(front, 0, 0, samples), self.entry(back, i, j, samples)])
        inner = self._range(self.shape(back)[0])
        return prod(scalars) * sum(self.entry(front, i, k, samples) * self.entry(back, k, j, samples) for k in inner)

    def _call(self, term: t.Call, i: int, j: int, samples: Samples) -> Any:
        body = term.args[0]

        def entries(part: Term) -> list[Any]:
            return [each for row in self.rows(part, self.shape(body), samples) for each in row]

        match term.name:
            case "transpose":
                return self.entry(body, j, i, samples)
            case "diag":
                return self.entry(body, i, 0, samples) if i == j else sp.S.Zero
            case "tr":
                return sum(self.entry(body, k, k, samples) for k in self._range(self.shape(body)[0]))
            case "det":
                return self._square(body, samples).det()
            case "norm" if term.args[1:] == (b.ONE,):
                return sum(entries(b.call("absolute", body)))
            case "norm":
                return sp.sqrt(sum(each * each for each in entries(body)))
            case "softmax":
                return self.entry(b.call("exp", body), i, j, samples) / sum(entries(b.call("exp", body)))
        return _real(_applied(term.name, [self.entry(each, i, j, samples) for each in term.args]))


def _real(value: Any) -> Any:
    if value.has(sp.zoo, sp.nan, sp.oo):
        raise Undefined("value.no-number")
    if not value.is_Rational and not value.evalf().is_real:
        raise Undefined("value.not-real")
    return value


def _applied(name: str, operands: list[Any]) -> Any:
    first = operands[0]
    match name:
        case "hadamard":
            return sp.Mul(*operands)
        case "sigmoid":
            return 1 / (1 + sp.exp(-first))
        case "sign":
            if not (value := kept_whole(first)):
                raise InputError("grad.at-kink")
            return to_sympy(function("sign", [value]))
        case "relu" | "max" | "min":
            return (min if name == "min" else max)([*operands, sp.S.Zero][:2], key=sp.N)
        case "sqrt" | "lg" | "absolute":
            return sp.sqrt(first) if name == "sqrt" else sp.log(first, 10) if name == "lg" else abs(first)
    return FUNCTIONS[name](first)
