"""Columns of data: summing them, and writing them as they were typed."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm, prod
from operator import mul

from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.written import figures, places_to_write
from stepsolve.inputs.posed.columns import Column as Column
from stepsolve.inputs.posed.columns import columns_of as columns_of
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Matrix, Num, Table, Term

IN_FULL = 30  # rows that are all printed
TERM_BY_TERM = 12  # rows whose sums are written out


def moment(first: Column, *others: Column) -> Fraction:
    """The sum over the rows of the product of the columns."""
    products: Iterable[int] = first.whole[0]
    for each in others:
        products = map(mul, products, each.whole[0])
    return Fraction(sum(products), prod(each.whole[1] for each in (first, *others)))


class Numbers:
    """Writes numbers as decimals if the data was in decimals, and otherwise as fractions."""

    def __init__(self, sheet: Worksheet, columns: Iterable[Column], exact: bool = True) -> None:
        """Unless ``exact``, data in decimals has its results rounded."""
        self.sheet = sheet
        self.in_decimals = bool(places_to_write(Fraction(1, lcm(*(each.whole[1] for each in columns)))))
        self.rounds = self.in_decimals and not exact

    def __call__(self, value: Scalar) -> Term:
        return self.rational(value) if isinstance(value, Fraction) else self.sheet.term(value)

    def rational(self, value: Fraction) -> Num:
        return Num(value, self.in_decimals and places_to_write(value) or None)

    def vector(self, column: Column) -> Term:
        """A column; a short one is written along the line."""
        if 1 < len(column) <= TERM_BY_TERM:
            return b.transpose(b.side_by_side(*map(self, column.values)))
        return self.table([column])

    def table(self, columns: Sequence[Column]) -> Matrix | Table:
        rows = tuple(zip(*(each.values for each in columns), strict=True))
        return Table(rows) if len(rows) > IN_FULL else self.matrix(rows)

    def matrix(self, rows: Iterable[Iterable[Scalar]]) -> Matrix:
        return b.matrix(map(self, row) for row in rows)

    def ending(self, line: Chain, value: Scalar) -> Chain:
        """line = value, and then as a decimal."""
        line = line.then("=", self(value))
        if symbols(value) or isinstance(value, Fraction) and value.denominator == 1:
            return line
        if isinstance(value, Fraction) and (places := places_to_write(value, self.sheet.digits)):
            return line.then("=", Num(value, places))
        rounded = figures(value, self.sheet.digits)
        return line if line.terms[-1] == rounded else line.then("approx", rounded)

    def result(self, line: Chain, value: Scalar) -> Chain:
        """line = value, or line ≈ its decimal if the working rounds."""
        return self.sheet.near(line, value) if self.rounds else line.then("=", self(value))

    def results(self, line: Chain, values: Sequence[Scalar]) -> Chain:
        column = [[value] for value in values]
        return self.sheet.near(line, column) if self.rounds else line.then("=", self.matrix(column))

    def is_short(self, *values: Scalar) -> bool:
        """Whether they may be written exactly."""
        return not self.rounds or all(self.sheet.is_short(value) for value in values)

    def final(self, line: Chain, value: Scalar) -> Chain:
        return self.result(line, value) if self.rounds else self.ending(line, value)
