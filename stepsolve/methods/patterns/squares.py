"""A matrix of order n while it is worked: its entry at any place, and what a look at typical places shows.

A place is a whole number that stands for a formula: LARGE for n, and LEFT, MIDDLE and RIGHT for three unknown places,
far from each other and from the ends. Such a look only chooses the moves. The kernel proves them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from itertools import product

from stepsolve.exact.indexed import BIG, Expr, expression, whole
from stepsolve.meaning.patterns.drawing import drawn
from stepsolve.meaning.patterns.entries import LARGE
from stepsolve.methods.patterns.algebra import is_nil, shortest
from stepsolve.methods.patterns.spelling import spelled
from stepsolve.model.claims import Axis
from stepsolve.model.patterns import COLUMN, ROW, Order, Pattern
from stepsolve.model.terms import Matrix, Term

LEFT, MIDDLE, RIGHT = 10**3, 10**6, 10**9
UNKNOWN = {place: whole(f"place{place}") for place in (RIGHT, MIDDLE, LEFT)}


class Unfit(Exception):
    """This way of working leads to something that we cannot write or finish."""


def formula_of(place: int, order: Order) -> Expr:
    formula = 0
    for unit, letter in {LARGE: whole(order.count.key), **UNKNOWN}.items():
        times = round(place / unit)
        formula, place = formula + times * letter, place - times * unit
    return formula + place


class Square:
    def __init__(self, order: Order, entry: Callable[[int, int], Expr]) -> None:
        self.order, self.size, self.entry = order, order.at(LARGE), cache(entry)

    @staticmethod
    def of(pattern: Pattern) -> Square:
        def entry(row: int, column: int) -> Expr:
            places = {ROW: row, COLUMN: column, pattern.order.count: LARGE}
            values: dict[Term, Expr] = {name: formula_of(place, pattern.order) for name, place in places.items()}
            return expression(pattern.formula(row, column, pattern.order.at(LARGE)), values)

        return Square(pattern.order, entry)

    def at(self, place: int) -> Expr:
        return formula_of(place, self.order)

    def by(self, axis: Axis) -> Square:
        """With its rows or its columns as rows."""
        return self if axis == "row" else Square(self.order, lambda row, column: self.entry(column, row))

    @cached_property
    def lines(self) -> list[int]:
        return [1, 2, 3, MIDDLE, self.size - 2, self.size - 1, self.size]

    def near(self, row: int) -> list[int]:
        """The places in a row where its entries may differ from the usual."""
        around = (centre + step for centre in (2, row, self.size + 1 - row, self.size - 1) for step in (-1, 0, 1))
        return sorted({place for place in around if 1 <= place <= self.size})

    @cached_property
    def far(self) -> list[int]:
        return [LEFT, RIGHT, self.size - LEFT]

    @cached_property
    def cells(self) -> list[tuple[int, int]]:
        return [(row, column) for row in self.lines for column in (*self.far, *self.near(row))]

    def is_zero_where(self, test: Callable[[int, int], bool]) -> bool:
        return all(is_nil(self.entry(*cell)) for cell in self.cells if test(*cell))

    def equals(self, other: Square) -> bool:
        return self.order == other.order and all(is_nil(self.entry(*own) - other.entry(*own)) for own in self.cells)

    def usual(self, row: int, index: Expr) -> Expr | None:
        """The formula of the row's entries in their column, at all but a few places; if it has just one."""
        formula = self.entry(row, LEFT).subs(UNKNOWN[LEFT], index)
        is_one = all(is_nil(formula.subs(index, self.at(far)) - self.entry(row, far)) for far in self.far[1:])
        return formula if is_one else None

    def nonzero(self, row: int) -> list[int] | None:
        """The places of the row's nonzero entries, if they are few."""
        if not all(is_nil(self.entry(row, far)) for far in self.far):
            return None
        return [column for column in self.near(row) if not is_nil(self.entry(row, column))]

    def without(self, rows: tuple[int, ...], columns: tuple[int, ...]) -> Square:
        def past(place: int, struck: tuple[int, ...]) -> int:
            for line in struck:
                place += place >= line
            return place

        order = self.order.less(len(rows))
        return Square(order, lambda row, column: self.entry(past(row, rows), past(column, columns)))

    @cached_property
    def triangle(self) -> str:
        """``main`` or ``anti``, by the diagonal on one side of which it is zero; or nothing."""
        gaps: dict[str, Callable[[int, int], int]] = {
            "main": lambda row, column: column - row,
            "anti": lambda row, column: row + column - self.size - 1,
        }
        for (name, gap), side in product(gaps.items(), (1, -1)):
            if all(is_nil(self.entry(*cell)) for cell in self.cells if side * gap(*cell) > 0):
                return name
        return ""

    def picture(self, spellings: dict[Expr, Term]) -> Matrix:
        """``spellings`` are the user's ways to write some entries."""

        def entry(row: int, column: int) -> Term:
            return spellings.get(self.entry(row, column)) or shortest(self.entry(row, column))

        def untidy(row: int, column: int) -> Term:
            return entry(row, column) if self.entry(row, column).has(*BIG) else spelled(self.entry(row, column))

        if matrix := drawn(entry, self.order, untidy):
            return matrix
        raise Unfit
