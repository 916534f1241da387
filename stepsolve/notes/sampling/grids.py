"""Values in floating point: numbers, small matrices, and multiples of the identity."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add as plus
from operator import mul
from typing import Any

from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided

Number = Any  # a float, or a complex number
_SMALL = 25  # entries, below which the work is counted with the formula's


class NoValue(ArithmeticError):
    """The term has no value at this point. It may have one at another."""


@dataclass(slots=True)
class Unit:
    """A multiple of the identity of whatever size fits. The zero multiple is the zero matrix of any shape."""

    factor: Number


@dataclass(slots=True)
class Grid:
    """A matrix with more than one entry, by rows."""

    height: int
    width: int
    cells: list[Number]

    @property
    def rows(self) -> list[list[Number]]:
        return [self.cells[k : k + self.width] for k in range(0, len(self.cells), self.width)]

    @property
    def columns(self) -> list[list[Number]]:
        return [self.cells[k :: self.width] for k in range(self.width)]

    @property
    def is_vector(self) -> bool:
        return self.height == 1 or self.width == 1

    @property
    def order(self) -> int:
        if self.height != self.width:
            raise NoValue
        return self.height

    def map(self, function: Callable[[Number], Number]) -> Grid:
        return Grid(self.height, self.width, list(map(function, self.cells)))


Value = Any  # a Number, a Grid or a Unit


def grid(height: int, width: int, cells: list[Number]) -> Value:
    return cells[0] if len(cells) == 1 else Grid(height, width, cells)


def of_rows(rows: Sequence[Sequence[Number]]) -> Value:
    if len(set(map(len, rows))) != 1:
        raise NoValue
    return grid(len(rows), len(rows[0]), [cell for row in rows for cell in row])


def diagonal(entries: Sequence[Number]) -> Value:
    return of_rows([[entry * (i == j) for j in range(len(entries))] for i, entry in enumerate(entries)])


def cells(value: Value) -> list[Number]:
    return value.cells if type(value) is Grid else [value.factor if type(value) is Unit else value]


def size(value: Value) -> float:
    return abs(value) if type(value) is float else float(max(map(abs, cells(value))))


def number(value: Value) -> Number:
    if type(value) is Grid:
        raise NoValue
    if type(value) is Unit:
        raise Undecided("value.size-unknown")
    return value


def _like(value: Value, model: Grid) -> list[Number]:
    """The entries of a value that is added to the model. A bare 0 is the zero matrix."""
    if type(value) is Grid and (value.height, value.width) == (model.height, model.width):
        return value.cells
    if cells(value) == [0]:
        return [0.0] * len(model.cells)
    if type(value) is Unit:
        return cells(diagonal([value.factor] * model.order))
    raise NoValue


def add(left: Value, right: Value) -> Value:
    if type(left) is float and (type(right) is float or not left):
        return right + left if left else right
    if type(left) is Grid or type(right) is Grid:
        model = left if type(left) is Grid else right
        return Grid(model.height, model.width, list(map(plus, _like(left, model), _like(right, model))))
    if type(left) is Unit or type(right) is Unit:
        if any(type(side) is not Unit and side for side in (left, right)):
            raise NoValue
        return Unit(cells(left)[0] + cells(right)[0])
    return left + right


def subtract(left: Value, right: Value) -> Value:
    return add(left, -right if type(right) is float else multiply(-1.0, right))


def multiply(left: Value, right: Value) -> Value:
    if type(left) is Grid and type(right) is Grid:
        if left.width != right.height:
            raise NoValue
        if left.height == 1 == right.width:
            return sum(map(mul, left.cells, right.cells))
        if len(left.cells) > _SMALL:
            spend(len(left.cells) * right.width // 16)
        columns = right.columns if right.width > 1 else [right.cells]
        return Grid(left.height, right.width, [sum(map(mul, row, column)) for row in left.rows for column in columns])
    if type(left) is Grid or type(right) is Grid:
        matrix, factor = (left, cells(right)[0]) if type(left) is Grid else (right, cells(left)[0])
        return Grid(matrix.height, matrix.width, [factor * cell for cell in matrix.cells])
    if type(left) is Unit or type(right) is Unit:
        return Unit(cells(left)[0] * cells(right)[0])
    return left * right


def total(values: Iterable[Value]) -> Value:
    return reduce(add, values, 0.0)


def transposed(value: Value) -> Value:
    if type(value) is not Grid:
        return value
    return Grid(value.width, value.height, value.cells) if value.is_vector else of_rows(value.columns)


def dot(left: Value, right: Value) -> Number:
    if len(cells(left)) != len(cells(right)):
        raise NoValue
    return sum(a.conjugate() * b for a, b in zip(cells(left), cells(right), strict=True))


def eliminate(rows: list[list[Number]]) -> Number:
    """Reduce the leading square block to the identity, in place. Gives its determinant, and stops if that is zero."""
    spend(len(rows) ** 2 * len(rows[0]) // 16)
    determinant: Number = 1.0
    for k in range(len(rows)):
        best = max(range(k, len(rows)), key=lambda i: abs(rows[i][k]))
        rows[k], rows[best] = rows[best], rows[k]
        pivot = rows[k][k]
        determinant *= pivot if best == k else -pivot
        if not pivot:
            return 0.0
        rows[k] = [cell / pivot for cell in rows[k]]
        for i, row in enumerate(rows):
            if i != k and (factor := row[k]):
                rows[i] = [a - factor * b for a, b in zip(row, rows[k], strict=True)]
    return determinant


def determinant(value: Value) -> Number:
    if type(value) is Unit and value.factor == 1:
        return 1.0
    return eliminate(value.rows) if type(value) is Grid and value.order else number(value)


def inverse(matrix: Grid) -> Grid:
    """A matrix that is nearly singular has none: its inverse would be noise."""
    order = matrix.order
    rows = [[*row, *(float(i == j) for j in range(order))] for i, row in enumerate(matrix.rows)]
    if not eliminate(rows):
        raise NoValue
    result = Grid(order, order, [cell for row in rows for cell in row[order:]])
    if size(result) * size(matrix) > 1e4:
        raise NoValue
    return result


def adjugate(matrix: Grid) -> Value:
    rows, places = matrix.rows, range(matrix.order)

    def cofactor(i: int, j: int) -> Number:
        return (-1) ** (i + j) * eliminate([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])

    return of_rows([[cofactor(j, i) for j in places] for i in places])


def blocks(rows: list[list[Value]]) -> Value:
    """A matrix of numbers, or of blocks. A zero or an identity takes its size from its neighbours."""
    if not any(type(cell) in (Grid, Unit) for row in rows for cell in row):
        return of_rows(rows)
    widths = [next((cell.width for cell in line if type(cell) is Grid), 0) for line in zip(*rows, strict=True)]
    lines: list[list[Number]] = []
    for row in rows:
        height = next((cell.height for cell in row if type(cell) is Grid), 0)
        parts = [_block(cell, height, width) for cell, width in zip(row, widths, strict=True)]
        if len(set(map(len, parts))) != 1:
            raise NoValue
        lines += [[cell for piece in pieces for cell in piece] for pieces in zip(*parts, strict=True)]
    return of_rows(lines)


def _block(cell: Value, height: int, width: int) -> list[list[Number]]:
    if type(cell) is Grid:
        return cell.rows
    if cells(cell) == [0]:
        return [[0.0] * (width or 1)] * (height or 1)
    if type(cell) is not Unit:
        return [[cell]]
    if not (order := height or width):
        raise Undecided("value.size-unknown")
    return [[cell.factor * (i == j) for j in range(order)] for i in range(order)]
