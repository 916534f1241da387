"""A formula in matrices that have no entries, as a SymPy matrix expression."""

from functools import reduce
from operator import add, mul
from typing import Any

import sympy as sp

from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.export import Spellings
from stepsolve.exact.scalars import scalar_of
from stepsolve.model import terms as t
from stepsolve.model.steps import MatrixFormula

_MEASURES = {"det": sp.Determinant, "tr": sp.Trace}


def matrix_expression(formula: MatrixFormula, spellings: Spellings) -> Any:
    def size(shape: tuple[t.Term, t.Term]) -> list[Any]:
        return list(map(read, shape))

    def read(term: t.Term) -> Any:
        match term:
            case t.Sym() if term in formula.sizes:
                return sp.MatrixSymbol(spellings.get(term.key, term.key), *size(formula.sizes[term]))
            case t.Const("identity"):
                return sp.Identity(size(formula.shape)[0])
            case t.Const("zero"):
                return sp.ZeroMatrix(*size(formula.shape))
            case t.Add(parts) | t.Mul(parts):
                return reduce(add if isinstance(term, t.Add) else mul, map(read, parts))
            case t.Neg(body):
                return -read(body)
            case t.Group(body):
                return read(body)
            case t.Frac(top, bottom):
                return read(top) / read(bottom)
            case t.Pow(base, exponent):
                return read(base) ** read(exponent)
            case t.Call("transpose", (body,)):
                return read(body).T
            case t.Call(name, (body,)) if name in _MEASURES:
                return _MEASURES[name](read(body))
        return to_sympy(scalar_of(term), spellings)

    assert isinstance(formula.shown, t.Term)
    return read(formula.shown)
