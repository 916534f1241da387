"""Terms in floating point, at many points at once. Floats only suggest points and draw pictures."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from stepsolve.model import terms as t

Column = list[float]
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "sqrt", "sin", "cos", "sinh", "cosh", "tanh")},
    "ln": math.log,
    "arctan": math.atan,
    "root": lambda base, degree: math.pow(base, 1 / degree),
    "abs": abs,
    "max": max,
    "min": min,
}


def _each(function: Callable[..., float], *columns: list[Any]) -> Column:
    """The function entry by entry; NaN where it has no value."""

    def safely(*args: float) -> float:
        try:
            return function(*args)
        except (ArithmeticError, ValueError):
            return math.nan

    try:
        return list(map(function, *columns))
    except (ArithmeticError, ValueError):
        return list(map(safely, *columns))


def floats(term: t.Term, columns: Mapping[t.Sym, Column], size: int) -> Column:
    """The term at ``size`` points, given by a column for each variable. A parameter counts as 1."""
    parts = [] if isinstance(term, t.Sym) else [floats(each, columns, size) for each in t.children(term)]
    match term:
        case t.Num(value):
            return _each(float, [value]) * size
        case t.Const(name):
            return [math.pi if name == "pi" else math.e] * size
        case t.Sym():
            return columns.get(term) or [1.0] * size
        case t.Add() | t.Mul():
            combine = operator.add if isinstance(term, t.Add) else operator.mul
            return reduce(lambda left, right: list(map(combine, left, right)), parts)
        case t.Neg():
            return list(map(operator.neg, parts[0]))
        case t.Frac() | t.Pow():
            return _each(operator.truediv if isinstance(term, t.Frac) else math.pow, *parts)
        case t.Call(name):
            return _each(_FUNCTIONS[name], *parts)
    return parts[0]
