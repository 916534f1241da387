"""Columns of data: choosing them, summing them, and writing them as they were typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm, prod
from operator import mul

from stepsolve.exact.decide import rounded
from stepsolve.exact.numbers import Scalar, symbols
from stepsolve.exact.written import decimal
from stepsolve.inputs.data import Data
from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Matrix, Num, Table, Term

IN_FULL = 30  # rows that are all printed
TERM_BY_TERM = 12  # rows whose sums are written out
_MOST_PLACES = 24


@dataclass(frozen=True)
class Column:
    """``heading`` is the user's own word: show it only as text."""

    values: Sequence[Fraction]
    heading: str | None = None

    @cached_property
    def whole(self) -> tuple[list[int], int]:
        """The numerators over a common denominator, and that denominator."""
        ratios = list(map(Fraction.as_integer_ratio, self.values))
        scale = lcm(*{below for _, below in ratios})
        within("result-digits", scale.bit_length() * 3 // 10)
        return [above * (scale // below) for above, below in ratios], scale

    def __len__(self) -> int:
        return len(self.values)


def moment(first: Column, *others: Column) -> Fraction:
    """The sum over the rows of the product of the columns."""
    products: Iterable[int] = first.whole[0]
    for each in others:
        products = map(mul, products, each.whole[0])
    return Fraction(sum(products), prod(each.whole[1] for each in (first, *others)))


def columns_of(data: Data) -> list[Column]:
    headings = data.names or [None] * len(data.rows[0])
    return list(map(Column, zip(*data.rows, strict=True), headings))


def position_of(data: Data, wanted: str | int) -> int:
    """A column by its heading, or by its number in the user's table, counted from 1."""
    text, headings = str(wanted).strip(), [each.strip() for each in data.names or ()]
    found = [k for k, each in enumerate(headings) if each == text]
    found = found or [k for k, each in enumerate(headings) if each.casefold() == text.casefold()]
    if len(found) > 1:
        raise InputError("fitting.column-twice", name=text)
    labels = {note.args["column"]: note.args["name"] for note in data.notes if note.key == "table.column-skipped"}
    numbers = [k for k in range(1, len(data.rows[0]) + len(labels) + 1) if k not in labels]
    found = found or [k for k, number in enumerate(numbers) if str(number) == text]
    if found:
        return found[0]
    if text in (*labels.values(), *map(str, labels)):
        raise InputError("fitting.column-of-labels", name=text)
    raise InputError("fitting.no-column", name=text[:60], names=headings or numbers)


def _places(denominator: int) -> int | None:
    return next((k for k in range(_MOST_PLACES) if 10**k % denominator == 0), None)


class Numbers:
    """Writes numbers as decimals if the data was in decimals, and otherwise as fractions."""

    def __init__(self, sheet: Worksheet, columns: Iterable[Column]) -> None:
        self.sheet = sheet
        self.in_decimals = bool(_places(lcm(*(each.whole[1] for each in columns))))

    def __call__(self, value: Scalar) -> Term:
        if isinstance(value, Fraction) and self.in_decimals and (places := _places(value.denominator)):
            return Num(value, places)
        return self.sheet.term(value)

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
        if isinstance(value, Fraction) and (places := _places(value.denominator)) and places <= self.sheet.digits:
            return line.then("=", Num(value, places))
        places = self.sheet.digits
        while abs(rounded(value, places)[0]) * 10**places < 10 and places < _MOST_PLACES:  # keep two figures
            places += 1
        return line if line.terms[-1] == decimal(value, places) else line.then("approx", decimal(value, places))
