"""Where the written cells of a matrix with ellipses stand: so far from its start, its middle or its end."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from stepsolve.limits import within
from stepsolve.messages.errors import InputError
from stepsolve.model import build as b
from stepsolve.model.patterns import BLANK, DOTS
from stepsolve.model.terms import Const, Matrix, Mul, Term, walk

Rows = Sequence[Sequence[Term]]
Spot = tuple[int, int]  # in the grid as it is written, from 0
_STEPS = {"falling": 1, "rising": -1}  # columns, for one row down


class Place(NamedTuple):
    """share·(the order) + offset."""

    share: Fraction
    offset: int

    def at(self, size: int) -> int:
        return size * self.share.numerator // self.share.denominator + self.offset


_FAR = Place(Fraction(1, 3), 0)  # of a blank that stands for all the entries left out of its row


class Cell(NamedTuple):
    row: Place
    column: Place
    entry: Term
    spot: Spot


class Layout(NamedTuple):
    """``joined`` are the pairs of nonzero cells with slanted dots between them, the upper one first.

    A matrix that ``has_middle`` has its middle rows written, with dots on both sides.
    """

    cells: tuple[Cell, ...]
    joined: tuple[tuple[Cell, Cell], ...]
    has_middle: bool
    has_blanks: bool
    lines: int  # the most rows or columns that are written


def layout_of(matrix: Matrix) -> Layout:
    within("pattern", max(len(matrix.rows), len(matrix.rows[0])))
    rows = _without_wide_zeros([list(map(_as_cell, row)) for row in matrix.rows])
    row_gaps, column_gaps = _gaps(rows)
    row_places, column_places = _places(len(rows), row_gaps), _places(len(rows[0]), column_gaps)
    has_middle = len(row_gaps) == 2
    cells: dict[Spot, Cell] = {}
    for r, row in enumerate(rows):
        own_gaps = [] if has_middle else _runs([_is_level(entry) for entry in row])
        across = _places(len(row), own_gaps) if len(own_gaps) == 1 else column_places
        for c, entry in enumerate(row):
            is_left_out = entry == DOTS or entry == BLANK and _is_among_dots(rows, r, c)
            if not is_left_out and (place := _placed(entry, (r, c), row_places[r], across[c], rows)):
                cells[r, c] = Cell(*place, b.ZERO if entry == BLANK else entry, (r, c))
    has_blanks = any(rows[r][c] == BLANK for r, c in cells)
    joined = tuple(dict.fromkeys(_joined(rows, cells, has_blanks)))
    lines = max(sum(place is not None for place in places) for places in (row_places, column_places))
    return Layout(tuple(cells.values()), joined, has_middle, has_blanks, lines)


def _as_cell(entry: Term) -> Term:
    if isinstance(entry, Mul) and set(entry.factors) == {DOTS}:
        return entry.factors[0]
    if entry != DOTS and DOTS in walk(entry):
        raise InputError("pattern.dots-in-entry")
    return entry


def _without_wide_zeros(rows: Rows) -> Rows:
    """A lone 0 among blanks and slanted dots stands for all the zeros about it, as the blanks do."""

    def is_sparse(line: Sequence[Term]) -> bool:
        has_slant = any(isinstance(entry, Const) and entry.slant in _STEPS for entry in line)
        return has_slant and line.count(BLANK) > 1 and set(line) <= {DOTS, BLANK, b.ZERO}

    in_columns = [is_sparse(column) for column in zip(*rows, strict=True)]
    return [
        [BLANK if entry == b.ZERO and (is_sparse(row) or in_columns[c]) else entry for c, entry in enumerate(row)]
        for row in rows
    ]


def _is_level(entry: Term) -> bool:
    return isinstance(entry, Const) and entry == DOTS and entry.slant == "level"


def _runs(marks: list[bool]) -> list[range]:
    runs = (list(run) for is_marked, run in groupby(range(len(marks)), marks.__getitem__) if is_marked)
    return [range(run[0], run[-1] + 1) for run in runs]


def _gaps(rows: Rows) -> tuple[list[range], list[range]]:
    """The rows and the columns that stand for those left out. A band may have its dots only along the diagonal."""
    row_gaps, column_gaps = (
        _runs([DOTS in line and set(line) <= {DOTS, BLANK} for line in lines])
        for lines in (rows, zip(*rows, strict=True))
    )
    surplus = len(rows[0]) - len(rows)
    if not row_gaps and not surplus:
        row_gaps = _runs([row[k] == DOTS for k, row in enumerate(rows)])
    if len(row_gaps) == 1 and len(column_gaps) != 1:
        column_gaps = [range(row_gaps[0].start, row_gaps[0].stop + surplus)]
    if not row_gaps or not any(DOTS in row for row in rows):
        raise InputError("pattern.no-gap")
    if len(row_gaps) != len(column_gaps) or len(row_gaps) > 2:
        raise InputError("pattern.gaps")
    for gaps, count in ((row_gaps, len(rows)), (column_gaps, len(rows[0]))):
        if gaps[0].start == 0 or gaps[-1].stop == count:
            raise InputError("pattern.open-end")
    return row_gaps, column_gaps


def _places(count: int, gaps: list[range]) -> list[Place | None]:
    middle = range(gaps[0].stop, gaps[-1].start) if len(gaps) > 1 else range(0)
    if len(middle) % 2:
        raise InputError("pattern.gaps")

    def place(k: int) -> Place | None:
        if k in middle:
            return Place(Fraction(1, 2), k - middle.start - len(middle) // 2 + 1)
        if k < gaps[0].start:
            return Place(Fraction(0), k + 1)
        return Place(Fraction(1), k + 1 - count) if k >= gaps[-1].stop else None

    return list(map(place, range(count)))


def _is_among_dots(rows: Rows, r: int, c: int) -> bool:
    """A blank with dots on all four sides is not a zero, but one more of the entries that are left out."""
    is_inside = 0 < r < len(rows) - 1 and 0 < c < len(rows[0]) - 1
    return is_inside and rows[r - 1][c] == rows[r + 1][c] == rows[r][c - 1] == rows[r][c + 1] == DOTS


def _placed(entry: Term, spot: Spot, row: Place | None, column: Place | None, rows: Rows) -> tuple[Place, Place] | None:
    """An entry among the dots of a band is counted from the same end as its other line."""
    if row and column:
        return row, column
    if entry == BLANK:
        return (row, _FAR) if row else None
    known = row or column
    if not known or known.share not in (0, 1):
        raise InputError("pattern.among-dots", row=spot[0] + 1, column=spot[1] + 1)
    return (
        row or Place(known.share, spot[0] + 1 - len(rows) * int(known.share)),
        column or Place(known.share, spot[1] + 1 - len(rows[0]) * int(known.share)),
    )


def _joined(rows: Rows, cells: dict[Spot, Cell], has_blanks: bool) -> Iterator[tuple[Cell, Cell]]:
    def end(spot: Spot, down: int, across: int) -> Cell | None:
        r, c = spot
        while 0 <= r < len(rows) and 0 <= c < len(rows[0]) and rows[r][c] == DOTS:
            r, c = r + down, c + across
        return cells[r, c] if (r, c) in cells and cells[r, c].entry != b.ZERO else None

    for r, row in enumerate(rows):
        for c, entry in enumerate(row):
            if not isinstance(entry, Const) or not (step := _STEPS.get(entry.slant)):
                continue
            if has_blanks and not any(end((r, c), down, across) for down in (-1, 1) for across in (-1, 1)):
                raise InputError("pattern.stray-dots", row=r + 1, column=c + 1)
            upper, lower = end((r, c), -1, -step), end((r, c), 1, step)
            if upper and lower:
                yield upper, lower
