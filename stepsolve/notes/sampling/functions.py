"""The built-in operations, on values in floating point. One that is missing here is left to the kernel."""

import cmath
import math
from collections.abc import Callable

from stepsolve.messages.errors import Undecided
from stepsolve.notes.sampling import grids
from stepsolve.notes.sampling.grids import Grid, NoValue, Number, Unit, Value, cells, number

_HIGHEST_POWER = 200


def _analytic(name: str) -> Callable[[Number], Number]:
    real, imaginary = getattr(math, name), getattr(cmath, name)
    return lambda x: imaginary(x) if type(x) is complex else real(x)


_ln, _exp = _analytic("log"), _analytic("exp")
_ENTRYWISE: dict[str, Callable[[Number], Number]] = {
    **{name: _analytic(name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "sqrt", "exp")},
    **{f"arc{name}": _analytic(f"a{name}") for name in ("sin", "cos", "tan")},
    "cot": lambda x: 1 / math.tan(x),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    "ln": _ln,
    "lg": math.log10,
    "absolute": abs,
    "sign": lambda x: float((x > 0) - (x < 0)),
    "relu": lambda x: max(x, 0.0),
    "sigmoid": lambda x: 1 / (1 + _exp(-x)),
    "factorial": lambda x: math.gamma(x + 1),
    "conj": lambda x: x.conjugate(),
}


def _entrywise(function: Callable[[Number], Number]) -> Callable[[Value], Value]:
    return lambda value: value.map(function) if type(value) is Grid else function(number(value))


def power(base: Value, exponent: Value) -> Value:
    if type(base) is float and type(exponent) is float:
        return math.pow(base, exponent)
    exponent = number(exponent)
    if type(base) is Unit:
        return Unit(power(base.factor, exponent))
    if type(base) is not Grid:
        return base**exponent if complex in (type(base), type(exponent)) else math.pow(base, exponent)
    if type(exponent) is complex or exponent % 1 or abs(exponent) > _HIGHEST_POWER:
        raise Undecided("value.matrix-power")
    factor = grids.inverse(base) if exponent < 0 else base
    result: Value = factor if exponent and base.order else grids.diagonal([1.0] * base.order)
    for _ in range(int(abs(exponent)) - 1):
        result = grids.multiply(result, factor)
    return result


def _root(value: Value, degree: Value) -> Number:
    """An odd root of a negative number is real."""
    is_odd = number(value) < 0 and number(degree) % 2 == 1
    return -math.pow(-value, 1 / degree) if is_odd else math.pow(value, 1 / degree)


def _binomial(top: Value, bottom: Value) -> Number:
    if number(bottom) % 1:
        return math.gamma(top + 1) / math.gamma(bottom + 1) / math.gamma(top - bottom + 1)
    if bottom > _HIGHEST_POWER:
        raise NoValue
    return math.prod((number(top) - k) / (k + 1) for k in range(int(bottom))) * float(bottom >= 0)


def _bars(value: Value) -> Number:
    if type(value) is Grid and value.is_vector:
        return norm(value)
    return grids.determinant(value) if type(value) in (Grid, Unit) else abs(value)


def norm(value: Value, order: Number | None = None) -> Number:
    """With no order, it is the Euclidean or Frobenius norm."""
    if type(value) is Unit or order is not None and (type(value) is Grid and not value.is_vector or not order):
        raise Undecided("value.matrix-norm")
    sizes = map(abs, cells(value))
    return max(sizes) if order == math.inf else sum(size ** (order or 2) for size in sizes) ** (1 / (order or 2))


def _trace(value: Value) -> Number:
    return sum(value.cells[:: value.order + 1]) if type(value) is Grid else number(value)


def _adjugate(value: Value) -> Value:
    if type(value) is not Grid:
        raise Undecided("value.star")
    return grids.adjugate(value)


def _hadamard(left: Value, right: Value) -> Value:
    if type(left) is not Grid or type(right) is not Grid:
        return number(left) * number(right)
    return Grid(left.height, left.width, [a * b for a, b in zip(left.cells, right.cells, strict=True)])


def _diagonal(*values: Value) -> Value:
    if len(values) == 1 and not (type(values[0]) is Grid and values[0].is_vector):
        raise Undecided("value.unknown-function", name="diag")
    return grids.diagonal(cells(values[0]) if len(values) == 1 else list(map(number, values)))


def entry(value: Value, *indices: Value) -> Number:
    if type(value) is not Grid or len(indices) != 2 - value.is_vector:
        raise NoValue
    places = [int(number(index)) - 1 for index in indices]
    bounds = (len(value.cells),) if value.is_vector else (value.height, value.width)
    if not all(0 <= place < bound for place, bound in zip(places, bounds, strict=True)):
        raise NoValue
    return value.cells[places[0]] if value.is_vector else value.rows[places[0]][places[1]]


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _entrywise(function) for name, function in _ENTRYWISE.items()},
    "log": lambda value, base=math.e: _ln(number(value)) / _ln(number(base)),
    "root": _root,
    "binom": _binomial,
    "max": lambda *values: max(cell for value in values for cell in cells(value)),
    "min": lambda *values: min(cell for value in values for cell in cells(value)),
    "abs": _bars,
    "norm": norm,
    "det": grids.determinant,
    "tr": _trace,
    "adj": _adjugate,
    "diag": _diagonal,
    "transpose": grids.transposed,
    "hermitian": lambda value: grids.transposed(_entrywise(_ENTRYWISE["conj"])(value)),
    "inner": grids.dot,
    "hadamard": _hadamard,
    "entry": entry,
}
