"""The kernel's own matrix arithmetic. The methods do theirs apart, so that no bug can confirm itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import lcm, prod
from operator import mul
from typing import cast

from stepsolve.exact.numbers import ONE, ZERO, Scalar, symbols, total
from stepsolve.exact.trigonometry import shortest
from stepsolve.limits import spend
from stepsolve.messages.errors import Undecided, Undefined

Row = tuple[Scalar, ...]


@dataclass(frozen=True, slots=True)
class Mat:
    rows: tuple[Row, ...]

    @staticmethod
    def of(rows: Iterable[Iterable[Scalar]]) -> Mat:
        return Mat(tuple(map(tuple, rows)))

    @staticmethod
    def identity(size: int, diagonal: Scalar = ONE) -> Mat:
        return Mat.of((diagonal if i == j else ZERO for j in range(size)) for i in range(size))

    @staticmethod
    def of_diagonal(entries: Sequence[Scalar]) -> Mat:
        return Mat.of((entry if i == j else ZERO for j in range(len(entries))) for i, entry in enumerate(entries))

    @staticmethod
    def beside(blocks: Iterable[Mat]) -> Mat:
        parts = [block.rows for block in blocks]
        if len(set(map(len, parts))) > 1:
            raise Undefined("value.blocks")
        return Mat(tuple(sum(rows, ()) for rows in zip(*parts, strict=True)))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def size_text(self) -> str:
        return "{}×{}".format(*self.shape)

    @property
    def T(self) -> Mat:
        return Mat(tuple(zip(*self.rows, strict=True)))

    @property
    def columns(self) -> list[Mat]:
        return [Mat((each,)).T for each in self.T.rows]

    @property
    def order(self) -> int:
        if len(self.rows) != len(self.rows[0]):
            raise Undefined("value.not-square", shape=self.size_text)
        return len(self.rows)

    @property
    def diagonal(self) -> list[Scalar]:
        return [self.rows[k][k] for k in range(min(self.shape))]

    def __iter__(self) -> Iterator[Scalar]:
        return chain.from_iterable(self.rows)

    def map(self, change: Callable[[Scalar], Scalar]) -> Mat:
        return Mat(tuple(tuple(map(change, row)) for row in self.rows))

    def pairwise(self, other: Mat, combine: Callable[[Scalar, Scalar], Scalar]) -> Mat:
        if self.shape != other.shape:
            raise Undefined("value.shapes-differ", left=self.size_text, right=other.size_text)
        spend(len(self.rows) * len(self.rows[0]))
        return Mat(tuple(tuple(map(combine, a, b)) for a, b in zip(self.rows, other.rows, strict=True)))

    def __add__(self, other: Mat) -> Mat:
        return self.pairwise(other, lambda a, b: a + b)

    def __sub__(self, other: Mat) -> Mat:
        return self.pairwise(other, lambda a, b: a - b)

    def scaled(self, factor: Scalar) -> Mat:
        return self.map(lambda entry: entry * factor)

    def __matmul__(self, other: Mat) -> Mat:
        if self.shape[1] != other.shape[0]:
            raise Undefined("value.shapes-product", left=self.size_text, right=other.size_text)
        spend(self.shape[0] * self.shape[1] * other.shape[1])
        columns = other.T.rows
        if self.is_rational and other.is_rational:
            right = list(map(over_one_denominator, columns))
            left = right if self.rows == columns else map(over_one_denominator, self.rows)
            return Mat.of((Fraction(sum(map(mul, a, b)), d * e) for b, e in right) for a, d in left)
        return Mat.of((total(map(mul, row, column)) for column in columns) for row in self.rows)

    @property
    def is_rational(self) -> bool:
        return set(map(type, self)) == {Fraction}

    @property
    def is_zero(self) -> bool:
        return not any(self)

    @property
    def is_upper(self) -> bool:
        return not any(entry for i, row in enumerate(self.rows) for entry in row[:i])

    @property
    def is_diagonal(self) -> bool:
        return self.is_upper and self.T.is_upper

    def equals(self, other: Mat) -> bool:
        return self.rows == other.rows or self.shape == other.shape and (self - other).is_zero

    def without(self, row: int, column: int) -> Mat:
        return Mat(tuple(each[:column] + each[column + 1 :] for i, each in enumerate(self.rows) if i != row))

    def part(self, rows: Iterable[int], columns: Iterable[int]) -> Mat:
        kept = list(columns)
        return Mat.of((self.rows[i][j] for j in kept) for i in rows)


def over_one_denominator(row: Row) -> tuple[list[int], int]:
    ratios = list(map(Fraction.as_integer_ratio, cast(tuple[Fraction, ...], row)))
    scale = lcm(*{bottom for _, bottom in ratios})
    return [top * (scale // bottom) for top, bottom in ratios], scale


def characteristic(matrix: Mat) -> list[Scalar]:
    """The coefficients of det(λI − A), highest first, by Berkowitz's method, which never divides."""
    size, rows = matrix.order, matrix.rows
    spend(size**4 // 4)
    result: list[Scalar] = [ONE]
    for k in range(size):
        column, steps = [rows[i][k] for i in range(k)], [ONE, -rows[k][k]]
        for _ in range(k):
            steps.append(-total(map(mul, rows[k], column)))
            column = [total(map(mul, rows[i], column)) for i in range(k)]
        result = [total(steps[i - j] * result[j] for j in range(min(i, k) + 1)) for i in range(k + 2)]
    return result


def determinant(matrix: Mat) -> Scalar:
    size = matrix.order
    if not matrix.is_rational:
        return shortest(_by_subsets(matrix) if size <= 5 else characteristic(matrix)[-1] * (-1) ** size)
    _, pivots, scale = _fraction_free(matrix, upwards=False)
    return scale if len(pivots) == size else ZERO


def _fraction_free(matrix: Mat, upwards: bool) -> tuple[list[list[int]], list[int], Fraction]:
    """Bareiss's elimination of a rational matrix, in which every division is exact.

    Gives whole rows, the pivot columns and, if the matrix is square and regular, its determinant.
    """
    whole = list(map(over_one_denominator, matrix.rows))
    rows, scale, before, pivots = [row for row, _ in whole], prod(each for _, each in whole), 1, list[int]()
    for j in range(matrix.shape[1]):
        top = len(pivots)
        if (found := next((i for i in range(top, len(rows)) if rows[i][j]), None)) is None:
            continue
        spend(len(rows) * len(rows[0]))
        rows[top], rows[found], scale = rows[found], rows[top], scale if found == top else -scale
        lead, pivot = rows[top], rows[top][j]
        for i in (*range(top if upwards else 0), *range(top + 1, len(rows))):
            factor = rows[i][j]
            rows[i] = [(pivot * a - factor * b) // before for a, b in zip(rows[i], lead, strict=True)]
        before = pivot
        pivots.append(j)
    return rows, pivots, Fraction(before, scale)


def _by_subsets(matrix: Mat) -> Scalar:
    """Leibniz's formula, with the partial products shared by the set of columns used."""
    partial: dict[int, Scalar] = {0: ONE}
    for row in matrix.rows:
        longer: dict[int, Scalar] = {}
        for used, value in partial.items():
            for j, entry in enumerate(row):
                if not used >> j & 1 and entry != 0:
                    signed = -entry if (used >> j).bit_count() % 2 else entry
                    longer[used | 1 << j] = longer.get(used | 1 << j, ZERO) + value * signed
        partial = longer
    return total(partial.values())


def adjugate(matrix: Mat) -> Mat:
    """By Cayley and Hamilton: no minor is formed."""
    size = matrix.order
    result = Mat.identity(size)
    for coefficient in characteristic(matrix)[1:-1]:
        result = matrix @ result + Mat.identity(size, coefficient)
    return result if size % 2 else result.scaled(-ONE)


def reduce(matrix: Mat, usable: Callable[[Scalar], bool] = bool) -> tuple[Mat, list[int]]:
    """The reduced row echelon form and its pivot columns. Only a ``usable`` entry is taken as a pivot."""
    if matrix.is_rational:
        whole, found_at, _ = _fraction_free(matrix, upwards=True)
        last = whole[len(found_at) - 1][found_at[-1]] if found_at else 1  # every pivot ends equal to it
        return Mat.of((Fraction(each, last) for each in row) for row in whole), found_at
    rows, pivots = [list(row) for row in matrix.rows], list[int]()
    for j in range(matrix.shape[1]):
        top = len(pivots)
        candidates = [i for i in range(top, len(rows)) if rows[i][j]]
        if not candidates:
            continue
        found = next((i for i in candidates if not symbols(rows[i][j]) or usable(rows[i][j])), None)
        if found is None:
            raise Undecided("kernel.pivot-may-vanish")
        spend(len(rows) * len(rows[0]))
        rows[top], rows[found] = rows[found], rows[top]
        scale = 1 / rows[top][j]
        lead = rows[top] = [entry * scale for entry in rows[top]]
        for i, row in enumerate(rows):
            if i != top and (factor := row[j]) != 0:
                rows[i] = [a - factor * b if b != 0 else a for a, b in zip(row, lead, strict=True)]
        pivots.append(j)
    return Mat.of(rows), pivots


def inverse(matrix: Mat) -> Mat:
    size = matrix.order
    if not symbols(*matrix):
        form, pivots = reduce(Mat.beside((matrix, Mat.identity(size))))
        if pivots[-1] < size:
            return Mat(tuple(row[size:] for row in form.rows))
    elif value := determinant(matrix):
        return adjugate(matrix).scaled(1 / value)
    raise Undefined("value.singular")
