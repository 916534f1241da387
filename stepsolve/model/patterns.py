"""A square matrix of any order, as a formula for the entries of each of its regions."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from stepsolve.model import build as b
from stepsolve.model.terms import Big, Call, Const, Frac, Matrix, Mul, Neg, Pow, Sym, Term, Text, children, names_in

ROW, COLUMN = Sym("row"), Sym("column")  # where an entry stands, counted from 1
DOTS, BLANK = Const("dots"), Text("")
Signs = tuple[int, ...]
ZERO, POSITIVE, NOT_NEGATIVE = (0,), (1,), (0, 1)
Holds = Callable[[Any, Signs], bool]


def has_sign(value: int, signs: Signs) -> bool:
    return (value > 0) - (value < 0) in signs


@dataclass(frozen=True, slots=True)
class Order:
    """times·count + plus, as 2n or n + 1."""

    count: Sym
    times: int = 1
    plus: int = 0

    def at(self, count: Any) -> Any:
        return count * self.times + self.plus

    def less(self, lines: int) -> "Order":
        return replace(self, plus=self.plus - lines)

    @property
    def term(self) -> Term:
        return b.add(b.mul(self.times, self.count), self.plus)


class Bound(NamedTuple):
    """row·i + column·j + size·(the order) + constant has one of these signs."""

    row: int
    column: int
    size: int
    constant: int
    signs: Signs = ZERO

    def at(self, row: Any, column: Any, size: Any) -> Any:
        return row * self.row + column * self.column + size * self.size + self.constant


Region = tuple[Bound, ...]
FIRST_ROW, LAST_ROW = Bound(1, 0, 0, -1), Bound(1, 0, -1, 0)
FIRST_COLUMN, LAST_COLUMN = Bound(0, 1, 0, -1), Bound(0, 1, -1, 0)
DIAGONAL, ANTIDIAGONAL = Bound(-1, 1, 0, 0), Bound(1, 1, -1, -1)


def contains(region: Region, row: Any, column: Any, size: Any, holds: Holds = has_sign) -> bool:
    return all(holds(bound.at(row, column, size), bound.signs) for bound in region)


@dataclass(frozen=True)
class Pattern:
    """An entry has the formula of the first region that contains it. The last region is the whole matrix."""

    order: Order
    pieces: tuple[tuple[Region, Term], ...]

    def formula(self, row: Any, column: Any, size: Any, holds: Holds = has_sign) -> Term:
        """Places are whole numbers, or anything else of which ``holds`` can tell the sign."""
        return next(formula for region, formula in self.pieces if contains(region, row, column, size, holds))

    @property
    def least_count(self) -> int:
        """At order 1, the first row or column could not be told from the last."""
        bounds = {bound for region, _ in self.pieces for bound in region}
        has_both_ends = bool(bounds & {FIRST_ROW, FIRST_COLUMN} and bounds & {LAST_ROW, LAST_COLUMN})
        return next(count for count in itertools.count(1) if self.order.at(count) > has_both_ends)


def picture(matrix: Matrix, order: Term | None = None) -> Term:
    """A determinant with ellipses, with its order as a subscript if that is to be shown."""
    bars = Call("abs", (matrix,))
    return Call("entry", (bars, order)) if order else bars


def picture_parts(term: Term) -> tuple[Matrix, Term | None] | None:
    match term:
        case Call("entry", (bars, order)) if parts := picture_parts(bars):
            return parts[0], order
        case Call("abs" | "det", (Matrix(rows) as matrix,)) if len(rows) > 1 and any(DOTS in row for row in rows):
            return matrix, None
    return None


def divisors(term: Term, within: tuple[Big, ...] = (), divides: bool = False) -> Iterator[tuple[Term, tuple[Big, ...]]]:
    """Each factor that the term divides by, with the sums and products that it stands in, outermost first."""
    match term:
        case Frac(top, bottom):
            yield from divisors(top, within, divides)
            yield from divisors(bottom, within, True)
        case Pow(base, exponent):
            yield from divisors(base, within, divides or b.is_negative(exponent))
        case Big(op, body=body) if op == "prod" or not divides:
            yield from divisors(body, (*within, term), divides)
        case _ if divides and not isinstance(term, Mul | Neg):
            yield term, within
            yield from divisors(term, within)
        case _ if not picture_parts(term):
            for part in children(term):
                yield from divisors(part, within, divides)


def lettered_divisors(term: Term, *counts: Sym) -> list[Term]:
    """Those that some values of the letters could make zero."""
    return list(
        dict.fromkeys(
            divisor
            for divisor, within in divisors(term)
            if set(names_in(divisor)) - {*counts, *(big.index for big in within)}
        )
    )


@dataclass(frozen=True, slots=True)
class ClosedForm:
    """A value of an answer that is a formula in a count, and is given in the form that it has."""

    term: Term
    count: Sym
