"""A determinant of whole numbers, reduced without a fraction: make a 1, and clear its line."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from stepsolve.exact.core.field import Scalar
from stepsolve.exact.numbers import ONE, product, total
from stepsolve.methods.arithmetic import Rows, common_content, is_whole, transposed
from stepsolve.methods.linear.cofactors import expansion, is_triangular
from stepsolve.methods.linear.reduction import AXES, Move, Reduction
from stepsolve.model import build as b
from stepsolve.model.claims import Axis, Link, Swap
from stepsolve.model.steps import say
from stepsolve.model.terms import Mul, Term
from stepsolve.model.theorems.determinants import Line

_OPERATION = 6  # costs a reader as much as this many digits


class Pivot(NamedTuple):
    """The entry ``source`` of the ``line``. Lines of the other axis are combined to clear the rest."""

    line: Line
    source: int

    @property
    def axis(self) -> Axis:
        return "column" if self.line.axis == "row" else "row"


class WholeReduction(Reduction):
    def times(self, term: Term) -> Term:
        factor = product(self.outside)
        if isinstance(term, Mul) and term.sign == "times" and factor not in (1, -1):
            return b.times(self.sheet.term(factor), *term.factors)
        return super().times(term)

    def to_order_two(self) -> None:
        """Clear whichever line leaves the smallest numbers, and expand along it."""
        self._add_up_equal_sums()
        while len(self.rows) > 2 and not is_triangular(self.rows) and expansion(self.rows)[1]:
            if self.lower_order():
                continue
            pivots = list(self._pivots(AXES[::-1], 0))
            if pivot := self._best(pivots, 0):
                self.operate(pivot.line, pivot.axis, self._clearing(pivot, 0))
            elif not self._take_out_numbers():
                self._make_a_divisor(pivots, 0)

    def to_triangle(self) -> None:
        """Rows and columns are exchanged to bring a pivot that divides its column onto the diagonal."""
        self._add_up_equal_sums()
        for corner in range(len(self.rows) - 1):
            while any(row[corner] for row in self.rows[corner + 1 :]):
                pivots = list(self._pivots(("column",), corner))
                if pivot := self._best(pivots, corner, exchanging=True):
                    self._exchange("column", corner, pivot.line.index)
                    self._exchange("row", corner, pivot.source)
                    if moves := self._clearing(Pivot(Line("column", corner), corner), corner):
                        self.operate(say("det.move-combine"), "row", moves)
                elif not self._take_out_numbers():
                    self._make_a_divisor(pivots, corner)

    def _entries(self, line: Line) -> list[Scalar]:
        return self.lines(line.axis)[line.index]

    def _pivots(self, axes: tuple[Axis, ...], corner: int) -> Iterator[Pivot]:
        places = range(corner, len(self.rows))
        for line in (Line(axis, k) for axis in axes for k in places):
            yield from (Pivot(line, k) for k in places if self._entries(line)[k])

    def _clearing(self, pivot: Pivot, corner: int) -> list[Move]:
        """What leaves the smallest remainders in the line: zeros, if the pivot divides it."""
        entries, source = list(map(_rational, self._entries(pivot.line))), pivot.source
        times = {k: round(entries[k] / entries[source]) for k in range(corner, len(entries)) if k != source}
        return [(k, [(-ONE * count, source)]) for k, count in times.items() if count]

    def _best(self, pivots: list[Pivot], corner: int, exchanging: bool = False) -> Pivot | None:
        """Of the pivots that divide their lines, the one that is least work."""

        def cost(pivot: Pivot) -> int:
            moves = self._clearing(pivot, corner)
            exchanges = 3 * exchanging * ((pivot.line.index != corner) + (pivot.source != corner))
            return _OPERATION * (len(moves) + exchanges) + _digits(self.after(pivot.axis, moves))

        return min(
            (own for own in pivots if _divides(self._entries(own.line), own.source, corner)), key=cost, default=None
        )

    def _make_a_divisor(self, pivots: list[Pivot], corner: int) -> None:
        """One operation that makes an entry divide its line; failing that, a round of Euclid's algorithm."""
        found: list[tuple[int, Axis, list[Move]]] = []
        for first, second in permutations(pivots, 2):
            entries = list(map(_rational, self._entries(first.line)))
            if first.line == second.line and (count := round(entries[first.source] / entries[second.source])):
                entries[first.source] -= count * entries[second.source]
                if entries[first.source] and _divides(list(entries), first.source, corner):
                    moves: list[Move] = [(first.source, [(-ONE * count, second.source)])]
                    found.append((_digits(self.after(first.axis, moves)), first.axis, moves))
        if found:
            self.operate(say("det.move-divisor"), *min(found, key=lambda own: own[0])[1:])
            return
        least = min(pivots, key=lambda own: abs(_rational(self._entries(own.line)[own.source])))
        self.operate(say("det.move-smaller"), least.axis, self._clearing(least, corner))

    def _take_out_numbers(self) -> bool:
        return any(self.take_out(axis, _contents(self.lines(axis))) for axis in AXES)

    def _add_up_equal_sums(self) -> None:
        if len(expansion(self.rows)[1]) < 3:
            return
        for axis in AXES:
            if len({total(across) for across in transposed(self.lines(axis))}) == 1:
                others: list[tuple[Scalar, int]] = [(ONE, k) for k in range(1, len(self.rows))]
                self.operate(say(f"det.move-add-{axis}s"), axis, [(0, others)])
                self.take_out(axis, _contents(self.lines(axis)[:1]))
                return

    def _exchange(self, axis: Axis, first: int, second: int) -> None:
        if first != second:
            lines = self.lines(axis)
            lines[first], lines[second] = lines[second], lines[first]
            self.outside.append(-ONE)
            rows = lines if axis == "row" else transposed(lines)
            self.go(say("det.move-exchange"), rows, Link("=", (Swap(first, second, axis),)))


def _rational(entry: Scalar) -> Fraction:
    assert isinstance(entry, Fraction)
    return entry


def _divides(entries: list[Scalar], source: int, corner: int) -> bool:
    return is_whole(entry / entries[source] for entry in entries[corner:])


def _contents(lines: Rows) -> dict[int, Scalar]:
    return {k: common_content(line) for k, line in enumerate(lines) if common_content(line) > 1}


def _digits(rows: Rows) -> int:
    return sum(len(str(abs(_rational(entry)))) + 1 for row in rows for entry in row if entry)
