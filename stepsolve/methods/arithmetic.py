"""The methods' own matrix arithmetic, on lists of rows. The kernel has another, so that each checks the other."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm

from stepsolve.exact.decide import conjugate
from stepsolve.exact.numbers import ONE, ZERO, Scalar, total
from stepsolve.exact.trigonometry import shortest
from stepsolve.exact.written import content

Rows = list[list[Scalar]]
Matrix = Sequence[Sequence[Scalar]]


def identity(size: int) -> Rows:
    return [[ONE if i == j else ZERO for j in range(size)] for i in range(size)]


def transposed(rows: Matrix) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def adjoint(rows: Matrix) -> Rows:
    """The conjugate transpose."""
    return [list(map(conjugate, column)) for column in zip(*rows, strict=True)]


def dot(left: Iterable[Scalar], right: Iterable[Scalar]) -> Scalar:
    return shortest(total(a * b for a, b in zip(left, right, strict=True) if a != 0 and b != 0))


def product(left: Matrix, right: Matrix) -> Rows:
    columns = transposed(right)
    return [[dot(row, column) for column in columns] for row in left]


def applied(rows: Matrix, vector: Sequence[Scalar]) -> list[Scalar]:
    return [dot(row, vector) for row in rows]


def scaled(factor: Scalar, rows: Matrix) -> Rows:
    return [[factor * entry for entry in row] for row in rows]


def added(left: Matrix, right: Matrix, factor: Scalar = ONE) -> Rows:
    """left + factor × right."""
    return [[a + factor * b for a, b in zip(x, y, strict=True)] for x, y in zip(left, right, strict=True)]


def beside(left: Matrix, right: Matrix) -> Rows:
    return [[*a, *b] for a, b in zip(left, right, strict=True)]


def minor(rows: Matrix, row: int, column: int) -> Rows:
    return [[entry for j, entry in enumerate(each) if j != column] for i, each in enumerate(rows) if i != row]


def common_content(entries: Iterable[Scalar]) -> Fraction:
    """The positive rational whose removal leaves whole coefficients with no common factor; 1 for zeros."""
    found = [content(each) for each in entries if each != 0]
    return Fraction(gcd(*(each.numerator for each in found)) or 1, lcm(*(each.denominator for each in found)))


def primitive(vector: Sequence[Scalar]) -> list[Scalar]:
    size = common_content(vector)
    return [each / size for each in vector]


def is_whole(entries: Iterable[Scalar]) -> bool:
    return all(isinstance(each, Fraction) and each.denominator == 1 for each in entries)
