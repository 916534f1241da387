"""A determinant with symbols: operations that make zeros or expose a factor, each followed by taking it out."""

import itertools
from collections.abc import Iterator

from stepsolve.exact.calculus import substitute
from stepsolve.exact.decide import evident_sign
from stepsolve.exact.factoring import common_factor, factorise
from stepsolve.exact.numbers import (
    ONE,
    Generator,
    Scalar,
    by_powers,
    coefficients,
    denominator,
    generators,
    symbols,
    total,
)
from stepsolve.methods.arithmetic import Matrix, Rows, is_whole, transposed
from stepsolve.methods.linear.cofactors import bars, expansion, is_triangular, multiplied, value_of
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Axis, Chain, Combine, Link, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Term
from stepsolve.model.theorems.determinants import Cleared, Expansion, FactorsTaken, Line

AXES: tuple[Axis, ...] = ("row", "column")
Words = Message | Theorem
Move = tuple[int, list[tuple[Scalar, int]]]
Candidate = tuple[Words | Line, Axis, list[Move]]  # a Line is one that the moves clear


class Factoring:
    """``chain`` ends with the factors taken out so far times the determinant of ``rows``."""

    def __init__(self, sheet: Worksheet, rows: Matrix, chain: Chain, eliminate: bool) -> None:
        self.sheet, self.chain, self.eliminate = sheet, chain, eliminate
        self.rows: Rows = [list(row) for row in rows]
        self.outside: list[Scalar] = []
        self.moves: list[Words] = []

    def run(self) -> None:
        for _ in range(8 * len(self.rows)):
            if len(self.rows) < 2 or is_triangular(self.rows) or not symbols(*itertools.chain(*self.rows)):
                return
            if not (self._lower_order() or self._take_out() or len(self.rows) > 2 and self._operate()):
                return

    def times(self, term: Term) -> Term:
        """The factors taken out, times the term."""
        if not self.outside:
            return term
        return multiplied([*map(self.sheet.term, self.outside), term], algebraic=True)

    def _lines(self, axis: Axis) -> Rows:
        return [list(row) for row in self.rows] if axis == "row" else transposed(self.rows)

    def _go(self, message: Words, rows: Rows, link: Link | None = None) -> bool:
        self.rows = rows
        self.moves.append(message)
        self.chain = self.chain.then(link or "=", self.times(bars(self.sheet, rows)))
        return True

    def _lower_order(self) -> bool:
        line, pieces = expansion(self.rows)
        if len(pieces) != 1 or len(self.rows) < 3:
            return False
        self.outside += [pieces[0].entry, *([-ONE] if pieces[0].negative else [])]
        return self._go(Expansion(self.sheet.matrix(self.rows), line, "move-expand"), pieces[0].minor)

    def _take_out(self) -> bool:
        for axis in AXES:
            lines, taken = self._lines(axis), []
            for k, line in enumerate(lines):
                live = [each for each in line if each != 0]
                if live and all(map(symbols, live)) and symbols(factor := common_factor(live)) and len(live) > 1:
                    factor = _signed(factor, live[0])
                    lines[k] = [each / factor for each in line]
                    self.outside.append(factor)
                    taken.append(Line(axis, k))
            if taken:
                rows = lines if axis == "row" else transposed(lines)
                return self._go(FactorsTaken(self.sheet.matrix(self.rows), self.sheet.matrix(rows), tuple(taken)), rows)
        return False

    def _operate(self) -> bool:
        for message, axis, moves in self._candidates():
            lines = self._lines(axis)
            for target, parts in moves:
                lines[target] = [
                    entry + total(k * lines[source][j] for k, source in parts) for j, entry in enumerate(lines[target])
                ]
            labels = tuple(
                Combine(target, ((b.ONE, target), *((self.sheet.term(k), source) for k, source in parts)), axis)
                for target, parts in moves
            )
            rows = lines if axis == "row" else transposed(lines)
            if isinstance(message, Line):
                message = Cleared(self.sheet.matrix(self.rows), self.sheet.matrix(rows), message)
            return self._go(message, rows, Link("=", labels))
        return False

    def _candidates(self) -> Iterator[Candidate]:
        yield from self._clearings(numbers_only=True)
        for axis in reversed(AXES):
            sums = {total(column) for column in zip(*self._lines(axis), strict=True)}
            if len(sums) == 1 and symbols(*sums):
                others: list[tuple[Scalar, int]] = [(ONE, k) for k in range(1, len(self.rows))]
                yield say(f"det.move-add-{axis}s"), axis, [(0, others)]
        yield from self._exposures()
        if self.eliminate:
            yield from self._clearings(numbers_only=False)

    def _clearings(self, numbers_only: bool) -> Iterator[Candidate]:
        """Use a number to make the rest of its row or column zero."""
        options = []
        for axis, crossing in (AXES, AXES[::-1]):
            for k, line in enumerate(self._lines(crossing)):
                for source, pivot in enumerate(line):
                    if pivot == 0 or symbols(pivot):
                        continue
                    moves = [(i, [(-each / pivot, source)]) for i, each in enumerate(line) if i != source and each != 0]
                    tidy = is_whole(parts[0][0] for _, parts in moves)
                    has_poles = symbols(*map(denominator, line))  # an operation must be defined for every value
                    if moves and not has_poles and (tidy or not numbers_only):
                        options.append(((not tidy, pivot not in (1, -1), len(moves)), (Line(crossing, k), axis, moves)))
        yield from (option for _, option in sorted(options, key=lambda each: each[0]))

    def _exposures(self) -> Iterator[Candidate]:
        """Where a factor of the determinant vanishes two lines may be proportional; subtracting shows it."""
        options, denominators = [], {denominator(entry) for row in self.rows for entry in row}
        for factor, _ in factorise(value_of(self.rows))[1]:
            if not (root := _solved(factor)) or not all(substitute(below, root) for below in denominators):
                continue
            for axis in AXES:
                lines = [[substitute(each, root) for each in line] for line in self._lines(axis)]
                for source, target in itertools.permutations(range(len(lines)), 2):
                    j = next((j for j, each in enumerate(lines[source]) if each != 0), None)
                    if j is None or (k := -lines[target][j] / lines[source][j]) == 0 or not is_whole([k]):
                        continue
                    if all(a + k * c == 0 for a, c in zip(lines[target], lines[source], strict=True)):
                        options.append((k not in (1, -1), (say("det.move-expose"), axis, [(target, [(k, source)])])))
        yield from (option for _, option in sorted(options, key=lambda each: each[0]))


def _solved(factor: Scalar) -> dict[Generator, Scalar] | None:
    for unknown in sorted(symbols(factor) & generators(factor), key=lambda each: each.serial):
        powers = by_powers(factor, unknown)
        if max(powers) == 1 and not symbols(powers[1]) and all(g.symbols <= {g} for g in generators(factor)):
            return {unknown: unknown.value() - factor / powers[1]}
    return None


def _signed(factor: Scalar, first: Scalar) -> Scalar:
    """λ + 1 rather than −λ − 1; but in several letters, b − a if that is how the line begins."""
    unknown, *others = symbols(factor)
    if others or unknown not in generators(factor):
        return first if first == -factor else factor
    return -factor if evident_sign(coefficients(factor, unknown)[-1]) == -1 else factor
