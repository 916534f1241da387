"""SymPy's matrix expressions, as the formula and the facts about sizes that a user would have typed."""

from collections.abc import Collection, Iterator
from functools import reduce
from typing import Any

import sympy as sp
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from stepsolve.exact.expressions import term_of
from stepsolve.messages.errors import InputError, Undecided
from stepsolve.model import build as b
from stepsolve.model.terms import Pow, Sym, Term, substitute
from stepsolve.syntax.latex import latex

_CALLS = {sp.Transpose: "transpose", sp.Adjoint: "hermitian", sp.Trace: "tr", sp.Determinant: "det"}
_MEASURES = (sp.Trace, sp.Determinant, MatrixElement)
_SIGNS = {"==": "=", "!=": r"\ne "}


def formula_text(expr: Any) -> str:
    if isinstance(expr, sp.Rel):
        return formula_text(expr.lhs) + _SIGNS.get(expr.rel_op, expr.rel_op) + formula_text(expr.rhs)
    try:
        return latex(_term(expr))
    except (Undecided, AttributeError):
        raise InputError("input.sympy-matrix", part=str(expr)[:60]) from None


def size_facts(expr: Any, valued: Collection[str]) -> Iterator[str]:
    """Every plain symbol is a scalar. A size in letters says nothing of a name that has a value."""
    for name in sorted(expr.free_symbols, key=str):
        is_matrix = isinstance(name, sp.MatrixSymbol)
        if str(name) in valued and not (is_matrix and all(size.is_Integer for size in name.shape)):
            continue
        if is_matrix:
            yield f"{formula_text(name)} is {name.rows} by {name.cols}"
        else:
            yield f"{formula_text(name)} is a scalar"


def _term(expr: Any) -> Term:
    match expr:
        case sp.MatrixSymbol():
            if expr.name in ("E", "I", "O"):
                raise InputError("input.sympy-matrix-name", name=expr.name)
            return term_of(sp.Symbol(expr.name))
        case sp.Identity():
            return b.IDENTITY
        case sp.ZeroMatrix():
            return b.ZERO_MATRIX
        case sp.MatrixBase():
            return b.matrix(map(_term, row) for row in expr.tolist())
        case sp.MatAdd():
            return b.add(*map(_term, expr.args))
        case sp.MatMul():
            return b.mul(*map(_term, expr.args))
        case sp.HadamardProduct():
            return reduce(lambda left, right: b.call("hadamard", left, right), map(_term, expr.args))
        case sp.MatPow():
            return Pow(_term(expr.base), _term(expr.exp))
        case ElementwiseApplyFunction():
            entry = sp.Dummy()
            if not isinstance(value := expr.function(entry), sp.Function) or value.args != (entry,) or expr.is_square:
                raise InputError("input.sympy-matrix", part=str(expr)[:60])
            return substitute(term_of(value.subs(entry, sp.Symbol("x"))), {Sym("x"): _term(expr.expr)})
        case MatrixElement() if expr.parent.shape == (1, 1):
            return _term(expr.parent)
    if type(expr) in _CALLS:
        return b.call(_CALLS[type(expr)], _term(expr.args[0]))
    if isinstance(expr, sp.MatrixExpr | MatrixElement):
        raise InputError("input.sympy-matrix", part=str(expr)[:60])
    stand_ins = {part: sp.Symbol(f"Ω_{900 + k}") for k, part in enumerate(sp.ordered(_outer_measures(expr)))}
    return substitute(term_of(expr.xreplace(stand_ins)), {term_of(name): _term(own) for own, name in stand_ins.items()})


def _outer_measures(expr: Any) -> set[Any]:
    """The traces, determinants and entries that a formula in numbers is made of."""
    return {expr} if isinstance(expr, _MEASURES) else set().union(*map(_outer_measures, expr.args))
