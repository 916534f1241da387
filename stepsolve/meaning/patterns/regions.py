"""The ways to divide a matrix into corners, edges, diagonals and the rest, so that each part follows a formula."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from stepsolve.limits import spend
from stepsolve.meaning.patterns.entries import LARGE
from stepsolve.meaning.patterns.formulas import formulas_for, sample_of
from stepsolve.meaning.patterns.places import Cell, Layout
from stepsolve.model import build as b
from stepsolve.model import patterns as p
from stepsolve.model.patterns import Bound, Order, Pattern, Region
from stepsolve.model.terms import Term, mentions, names_in

MOST_REGIONS = 7
_ROWS, _COLUMNS = (p.FIRST_ROW, p.LAST_ROW), (p.FIRST_COLUMN, p.LAST_COLUMN)
_CORNERS: tuple[Region, ...] = tuple(product(_ROWS, _COLUMNS))
_EDGES: tuple[Region, ...] = tuple((edge,) for edge in (*_ROWS, *_COLUMNS))
_HALVES = (Bound(2, 0, -1, -1, p.NOT_NEGATIVE), Bound(-2, 0, 1, 0, p.NOT_NEGATIVE))
_ARMS: tuple[Region, ...] = tuple(product((p.DIAGONAL, p.ANTIDIAGONAL), _HALVES))
Cells = frozenset[int]


def _about(diagonal: Bound) -> tuple[Region, ...]:
    """The regions to choose from, in the order in which they take precedence."""
    band = ((diagonal._replace(constant=diagonal.constant + away),) for away in (0, -1, 1))
    sides = ((diagonal._replace(signs=signs),) for signs in (p.POSITIVE, p.NOT_NEGATIVE))
    return *_CORNERS, *_EDGES, *band, *sides


class Divisions:
    """The divisions of one written matrix, taken to be of this order."""

    def __init__(self, layout: Layout, order: Order) -> None:
        self.layout, self.order, self.size = layout, order, order.at(LARGE)
        self.samples = [sample_of(cell, order) for cell in layout.cells]
        self._inside, self._formulas = cache(self._cells_in), cache(self._formulas_of)

    def patterns(self, regions: int, without: Cell | None = None) -> Iterator[Pattern]:
        """Those with just so many regions that give every written entry, but for the one left out."""
        cells = frozenset(k for k, cell in enumerate(self.layout.cells) if cell != without)
        for diagonal in (p.DIAGONAL,) if self.layout.has_middle else (p.DIAGONAL, p.ANTIDIAGONAL):
            for division in self._divided(cells, _ARMS if self.layout.has_middle else _about(diagonal), regions):
                for formulas in product(*(formulas for _, formulas in division)):
                    pattern = Pattern(self.order, tuple(zip((part for part, _ in division), formulas, strict=True)))
                    if self._agrees_with_dots(pattern) and self._is_shown(pattern, diagonal):
                        yield pattern

    def _divided(
        self, cells: Cells, choices: tuple[Region, ...], regions: int
    ) -> Iterator[list[tuple[Region, list[Term]]]]:
        spend(1)
        for k, region in enumerate(choices) if regions > 1 else [(0, ())]:
            own = cells & self._inside(region)
            if not (formulas := self._formulas(own, region)):
                continue
            rests = self._divided(cells - own, choices[k + 1 :], regions - 1) if region else iter([[]])
            yield from ([(region, formulas), *rest] for rest in rests)

    def _cells_in(self, region: Region) -> Cells:
        samples = enumerate(self.samples)
        return frozenset(k for k, own in samples if p.contains(region, own.rows[0], own.columns[0], self.size))

    def _formulas_of(self, cells: Cells, region: Region) -> list[Term]:
        return formulas_for([self.samples[k] for k in sorted(cells)], region, self.order.count) if cells else []

    def _region_at(self, pattern: Pattern, row: int, column: int) -> Region:
        return next(region for region, _ in pattern.pieces if p.contains(region, row, column, self.size))

    def _agrees_with_dots(self, pattern: Pattern) -> bool:
        """Slanted dots carry on the entry at one of their ends at least, and among blanks they are not all zeros."""
        for ends in self.layout.joined:
            (top, left), (bottom, right) = ((end.row.at(self.size), end.column.at(self.size)) for end in ends)
            step = 1 if right > left else -1
            moves = (((top, left), (top + 1, left + step)), ((bottom, right), (bottom - 1, right - step)))
            goes_on = any(self._region_at(pattern, *end) == self._region_at(pattern, *on) for end, on in moves)
            if bottom - top == abs(right - left) and not goes_on:
                return False
        is_empty = all(formula == b.ZERO for region, formula in pattern.pieces if region not in _CORNERS)
        return not (self.layout.has_blanks and is_empty)

    def _is_shown(self, pattern: Pattern, diagonal: Bound) -> bool:
        """Whether enough is written of each region to stand for the rest of it."""
        shown: dict[Region, list[tuple[int, int]]] = {region: [] for region, _ in pattern.pieces}
        for place in ((sample.rows[0], sample.columns[0]) for sample in self.samples):
            shown[self._region_at(pattern, *place)].append(place)
        beside = [(diagonal._replace(constant=diagonal.constant + away),) for away in (-1, 1)]
        is_constant = not any(
            name.sub or name in (p.ROW, p.COLUMN) for _, own in pattern.pieces for name in names_in(own)
        )
        shows_a_band = is_constant and any(len(shown.get(band, ())) > 1 for band in beside)
        has_lone_band = (diagonal,) not in shown and any(band in shown for band in beside)
        if has_lone_band and pattern.pieces[-1][1] != b.ZERO:
            return False  # among entries that are not zeros, such a band is only a way to excuse two of them
        for region, formula in pattern.pieces:
            is_area = all(bound.signs != p.ZERO for bound in region)
            if region in _CORNERS or is_area and formula == b.ZERO or region in beside and shows_a_band:
                continue
            may_be_a_band = is_area and all(abs(diagonal.at(*place, self.size)) < 2 for place in shown[region])
            runs = mentions(formula, p.ROW) or mentions(formula, p.COLUMN)
            may_be_the_diagonal = is_area and runs and all(row == column for row, column in shown[region])
            if len(shown[region]) < 2 or may_be_a_band or may_be_the_diagonal:
                return False
        return not self._hides_a_run(pattern, shown.get((p.DIAGONAL,), []))

    def _hides_a_run(self, pattern: Pattern, on_diagonal: list[tuple[int, int]]) -> bool:
        """A diagonal 1, 1, …, n is some run that we have not found, and not a shorter one with an odd end."""
        formulas = dict(pattern.pieces)
        first, last = (formulas.get(corner) for corner in (_CORNERS[0], _CORNERS[-1]))
        if last and names_in(last) == [self.order.count] and pattern.formula(3, 3, self.size) != b.ZERO:
            return (self.size - 1, self.size - 1) not in on_diagonal
        is_a_run = len(on_diagonal) == 2 and names_in(formulas[p.DIAGONAL,]) == [p.ROW]
        return bool(first and not names_in(first) and is_a_run and self.order.plus)
