"""Row reduction as a teacher does it: a pivot of ±1 where one can be had, and fractions put off to the end.

Every problem that eliminates does it here.
"""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from stepsolve.exact.numbers import (
    ONE,
    ZERO,
    Exact,
    Scalar,
    coefficients,
    denominator,
    divide,
    generators,
    horner,
    parts,
    plus_multiple,
    symbols,
    total,
)
from stepsolve.methods.arithmetic import Rows, common_content, is_whole
from stepsolve.methods.parameters.case import Case, Split
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Combine, Link, Operation, Swap, chain
from stepsolve.model.terms import Frac, Matrix, Term

BY_HAND = 6  # past this many rows, extra steps that only keep the numbers tidy cost more than they help

Row = tuple[Scalar, ...]
Move = tuple[int, tuple[tuple[Scalar, int], ...]] | Swap


@dataclass(frozen=True, slots=True)
class Stage:
    """The operations on one arrow, the rows after it, and by what factor it has multiplied the determinant."""

    moves: tuple[Move, ...]
    rows: tuple[Row, ...]
    pivots: tuple[tuple[int, int], ...]
    factor: Scalar


class Elimination:
    """Pivots are sought in the first ``width`` columns. One that may be zero in the ``case`` raises ``Split``.

    For a ``determinant``, a row is scaled only to take out a common factor. For ``factors``, as in LU, the first
    nonzero entry is the pivot, and its multiples are subtracted and nothing else.
    """

    def __init__(
        self,
        rows: Sequence[Sequence[Scalar]],
        width: int | None = None,
        case: Case | None = None,
        purpose: Literal["form", "determinant", "factors"] = "form",
    ) -> None:
        self.rows: list[Row] = list(map(tuple, rows))
        self.width = len(self.rows[0]) if width is None else width
        self.case, self.determinant = case or Case(), purpose == "determinant"
        self.pivots: list[int] = []
        self.stages: list[Stage] = []
        self._start, self._column = tuple(self.rows), 0
        self._plain = purpose == "factors"
        self._by_hand = len(self.rows) <= BY_HAND and not self._plain

    def forward(self) -> None:
        """Go on to echelon form."""
        if self._by_hand and not self._column:
            self._tidy([i for i, row in enumerate(self.rows) if _has_fractions(row)])
        if self.determinant and len(self.rows) > 2 and len({total(each) for each in zip(*self.rows, strict=True)}) == 1:
            self._do([(0, tuple((ONE, i) for i in range(len(self.rows))))])  # equal column sums give a row of ones
            self._tidy([0])
        while self._column < self.width and len(self.pivots) < len(self.rows):
            j, top = self._column, len(self.pivots)
            if live := self._live(j):
                chosen = self._pivot_row(j, live)
                if chosen is None:
                    raise Split(min((self.rows[i][j] for i in self._live(j)), key=_bulk))
                if chosen != top:
                    self._do([Swap(top, chosen)])
                self.pivots.append(j)
                self._clear(top, j, range(top + 1, len(self.rows)))
            self._column += 1

    def backward(self) -> None:
        """Go on from echelon form to the reduced form."""
        for top, j in reversed(list(enumerate(self.pivots))):
            if any(row[j] for row in self.rows[:top]):
                if self._by_hand and is_whole(self.rows[top]):
                    self._tidy([top])
                else:
                    self._normalise([top] if self._by_hand else range(top + 1))
                self._clear(top, j, range(top))
        self._normalise(range(len(self.pivots)))

    def reduce(self) -> Rows:
        self.forward()
        self.backward()
        return [list(row) for row in self.rows]

    def null_basis(self) -> Rows:
        """From the reduced form: each free unknown is 1 in turn, and the others 0."""
        basis = []
        for free in self.free:
            vector: list[Scalar] = [ONE if j == free else ZERO for j in range(self.width)]
            for row, j in zip(self.rows, self.pivots, strict=False):
                vector[j] = -row[free]
            basis.append(vector)
        return basis

    @property
    def free(self) -> list[int]:
        return [j for j in range(self.width) if j not in self.pivots]

    def shown(self, sheet: Worksheet, *start: Term, bar: int | None = None) -> Chain:
        """start = matrix → … for the stages since this was last called."""
        written: dict[int, tuple[Term, ...]] = {}  # stages share the rows and entries that did not change
        known: dict[int, Term] = {}

        def matrix(rows: tuple[Row, ...], pivots: tuple[tuple[int, int], ...]) -> Matrix:
            for row in rows:
                if id(row) not in written:
                    written[id(row)] = tuple(known.get(id(x)) or known.setdefault(id(x), _entry(sheet, x)) for x in row)
            return Matrix(tuple(written[id(row)] for row in rows), bar, pivots=frozenset(pivots))

        result = chain(*start, matrix(self._start, ()))
        for stage in self.stages:
            result = result.then(Link("to", labels(sheet, stage)), matrix(stage.rows, stage.pivots))
        self._start, self.stages = tuple(self.rows), []
        return result

    def step_towards_echelon(self) -> None:
        """Go forward as far as every value of the parameters allows."""
        with suppress(Split):
            self.forward()

    def widen(self) -> None:
        """Also bring the columns right of the bar to echelon form; their pivots are not recorded."""
        width, pivots = self.width, list(self.pivots)
        self.width, self._column = len(self.rows[0]), width
        self.forward()
        self.width, self.pivots = width, pivots

    def _live(self, j: int) -> list[int]:
        return [i for i in range(len(self.pivots), len(self.rows)) if self.rows[i][j]]

    def _pivot_row(self, j: int, live: list[int]) -> int | None:
        """The row to pivot on, after any operation that makes a better one."""
        column = {i: self.rows[i][j] for i in live}
        safe = [i for i in live if not symbols(column[i])] or [i for i in live if self.case.is_nonzero(column[i])]
        if not safe:
            return self._pivot_row(j, self._live(j)) if self._lower_degree(column) else None
        if len(live) == 1 or self._plain:
            return safe[0]
        if units := [i for i in safe if column[i] in (1, -1)]:
            return units[0] if units[0] == len(self.pivots) else min(units, key=lambda i: self._cost(i, j))
        if self._by_hand and is_whole(column.values()):
            if exact := [i for i in live if is_whole(each / column[i] for each in column.values())]:
                return exact[0]
            if shared := [i for i in live if common_content(self.rows[i]) in (column[i], -column[i])]:
                self._tidy(shared[:1])
                return shared[0]
            if len(live) > 2 or self.determinant or not self.pivots:
                for k, (a, c) in itertools.product((-1, 1, -2, 2, -3, 3), itertools.permutations(live, 2)):
                    made = column[a] + k * column[c]
                    if made != 0 and is_whole(each / made for each in column.values()):
                        self._do([(a, ((ONE, a), (ONE * k, c)))])
                        return a
        if (
            is_whole(column.values())
            or not self._by_hand
            and len(self.pivots) in safe
            and not symbols(*column.values())
        ):
            return live[0]
        return min(safe, key=lambda i: _bulk(column[i]))

    def _cost(self, i: int, j: int) -> tuple[bool, bool]:
        return bool(symbols(*self.rows[i][: self.width])) and i != len(self.rows) - 1, self.rows[i][j] != 1

    def _lower_degree(self, column: dict[int, Scalar]) -> bool:
        """Euclid's algorithm down a column of polynomials in one parameter: it never divides by the parameter."""
        found = {each for entry in column.values() for each in generators(entry)}
        if (
            len(column) < 2
            or len(found) > 1
            or found != symbols(*column.values())
            or symbols(*map(denominator, column.values()))
        ):
            return self._subtract_to_number(column)
        (unknown,) = found
        polynomials = {i: coefficients(entry, unknown) for i, entry in column.items()}
        low = min(polynomials, key=lambda i: len(polynomials[i]))
        multiples = {
            i: horner(divide(polynomials[i], polynomials[low])[0], unknown.value()) for i in column if i != low
        }
        self._do([(i, ((ONE, i), (-multiple, low))) for i, multiple in multiples.items()])
        return True

    def _subtract_to_number(self, column: dict[int, Scalar]) -> bool:
        """With several parameters: one operation that leaves a number in the column, if there is one."""
        for (a, c), k in itertools.product(itertools.permutations(column, 2), (-ONE, ONE)):
            if not symbols(column[a] + k * column[c]):
                self._do([(a, ((ONE, a), (k, c)))])
                return True
        return False

    def _clear(self, top: int, j: int, others: Sequence[int]) -> None:
        pivot, moves = self.rows[top][j], list[Move]()
        for i in others:
            if self.rows[i][j]:
                ratio = self.rows[i][j] / pivot
                whole = self._by_hand and not self.determinant and is_whole((*self.rows[i], *self.rows[top]))
                own = Fraction(ratio.denominator) if whole and isinstance(ratio, Fraction) else ONE
                moves.append((i, ((own, i), (-ratio * own, top))))
        self._do(moves)
        self._tidy([move[0] for move in moves if not isinstance(move, Swap) and move[1][0][0] != 1])

    def _tidy(self, which: Sequence[int]) -> None:
        """Take the common factor out of each row, leaving its first entry positive."""
        moves: list[Move] = []
        for i in which:
            size, lead = common_content(self.rows[i]), next((each for each in self.rows[i] if each != 0), ONE)
            if size != 1 or lead == -1 and not self.determinant:
                moves.append((i, ((1 / (-size if isinstance(lead, Fraction) and lead < 0 else size), i),)))
        self._do(moves)

    def _normalise(self, which: Sequence[int]) -> None:
        leads = {i: self.rows[i][self.pivots[i]] for i in which}
        self._do([(i, ((1 / lead, i),)) for i, lead in leads.items() if lead != 1])

    def _do(self, moves: list[Move]) -> None:
        factor: Scalar = ONE
        for move in moves:
            if isinstance(move, Swap):
                self.rows[move.first], self.rows[move.second] = self.rows[move.second], self.rows[move.first]
                factor = -factor
                continue
            target, ((own, _), *others) = move
            row = self.rows[target] if own == 1 else tuple(each * own for each in self.rows[target])
            for multiple, source in others:
                row = tuple(map(plus_multiple, row, itertools.repeat(multiple), self.rows[source]))
            self.rows[target], factor = row, factor * own if self.determinant else ONE
        if moves:
            self.stages.append(Stage(tuple(moves), tuple(self.rows), tuple(enumerate(self.pivots)), factor))


def labels(sheet: Worksheet, stage: Stage) -> tuple[Operation, ...]:
    def factor(value: Scalar, alone: bool) -> Term:
        divides = alone and isinstance(value, Exact) and not symbols(denominator(1 / value))
        return Frac(b.ONE, _entry(sheet, 1 / value)) if divides else sheet.entry(value)

    return tuple(
        move
        if isinstance(move, Swap)
        else Combine(move[0], tuple((factor(k, len(move[1]) == 1), i) for k, i in move[1]))
        for move in stage.moves
    )


def _entry(sheet: Worksheet, value: Scalar) -> Term:
    """A polynomial of higher degree is factored, since its zeros are what the cases turn on."""
    if type(value) is Fraction:
        return sheet.term(value)
    return sheet.factored(value) if symbols(value) and _bulk(value)[0] > 1 else sheet.entry(value)


def _has_fractions(row: Row) -> bool:
    """Clearing them helps, unless square roots remain anyway."""
    surds = any(each.modulus for entry in row for each in generators(entry))
    return not surds and common_content(row).denominator > 1


def _bulk(value: Scalar) -> tuple[int, int, int]:
    """Smaller for a value that is simpler to divide by."""
    top, bottom = parts(value)
    degree = max(sum(e for _, e in m) for m in top)
    return degree, len(top) + len(bottom), sum(map(abs, (*top.values(), *bottom.values())))
