"""The moves that a textbook makes on a determinant of order n. Each is written for rows, and serves for columns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import sympy as sp

from stepsolve.exact.indexed import Expr, whole
from stepsolve.methods.patterns.algebra import is_nil, product_of, shortest, simplest, sum_of
from stepsolve.methods.patterns.spelling import is_count, spelled
from stepsolve.methods.patterns.squares import LEFT, MIDDLE, RIGHT, UNKNOWN, Square
from stepsolve.model import build as b
from stepsolve.model.claims import Axis, Chain, Theorem
from stepsolve.model.terms import Big, Sym, Term
from stepsolve.model.theorems import patterns as said

ACROSS: dict[Axis, Axis] = {"row": "column", "column": "row"}


@dataclass(frozen=True)
class Move:
    """The determinant of ``square`` is the sum of the ``parts``: each a coefficient times a determinant, or alone.

    A formula that is cited is first shown as it is ``quoted``.
    """

    square: Square
    theorem: Callable[[Chain], Theorem]
    parts: list[tuple[Expr, Square | None]]
    quoted: Term | None = None

    @property
    def result(self) -> Square:
        square = self.parts[0][1]
        assert square
        return square


class Moves:
    """``i`` and ``j`` are the letters for indices."""

    def __init__(self, i: Sym, j: Sym) -> None:
        self.letters: dict[Axis, Sym] = {"row": i, "column": j}
        self.i, self.j = whole(i.key), whole(j.key)

    def general(self, entry: Expr, index: Expr) -> Expr:
        """An entry of the middle row as a formula in the row."""
        return simplest(entry.subs(UNKNOWN[MIDDLE], index))

    def gather(self, square: Square, axis: Axis, end: int, weight: Expr = sp.S.One) -> Move | None:
        """``weight`` is that of the middle line."""
        rows, columns = square.by(axis), square.by(ACROSS[axis])
        low, high = (2, square.size) if end == 1 else (1, square.size - 1)
        if any(columns.usual(column, self.i) is None for column in square.lines):
            return None

        def entry(row: int, column: int) -> Expr:
            if row != end:
                return rows.entry(row, column)
            if column != MIDDLE and not is_free_of_places(square.at(column)):
                return entry(row, MIDDLE).subs(UNKNOWN[MIDDLE], square.at(column))
            usual = columns.usual(column, self.i)
            assert usual is not None
            extras = (
                weight.subs(UNKNOWN[MIDDLE], square.at(own))
                * (rows.entry(own, column) - usual.subs(self.i, square.at(own)))
                for own in columns.near(column)
                if own != end
            )
            body = simplest(self.general(weight, self.i) * usual)
            return rows.entry(end, column) + sp.Add(*extras) + sum_of(body, self.i, square.at(low), square.at(high))

        return self._weighted(said.Gathered, square, axis, end, weight, entry)

    def spread(self, square: Square, axis: Axis, end: int, weight: Expr = sp.S.One) -> Move:
        rows = square.by(axis)

        def entry(row: int, column: int) -> Expr:
            multiple = 0 if row == end else weight.subs(UNKNOWN[MIDDLE], square.at(row))
            return rows.entry(row, column) - multiple * rows.entry(end, column)

        return self._weighted(said.Spread, square, axis, end, weight, entry)

    def _weighted(
        self,
        kind: Callable[..., Theorem],
        square: Square,
        axis: Axis,
        end: int,
        weight: Expr,
        entry: Callable[..., Expr],
    ) -> Move:
        index = self.letters[axis]
        shown = spelled(self.general(weight, whole(index.key)))
        fields = {"end": "first" if end == 1 else "last", "weight": shown, "index": index, "count": square.order.count}
        return Move(square, partial(kind, axis=axis, **fields), [(sp.S.One, Square(square.order, entry).by(axis))])

    def differences(self, square: Square, axis: Axis, weight: Expr = sp.S.One) -> Move:
        rows = square.by(axis)

        def entry(row: int, column: int) -> Expr:
            return rows.entry(row, column) - (weight * rows.entry(row - 1, column) if row > 1 else 0)

        theorem = partial(said.Differenced, axis=axis, weight=spelled(weight))
        return Move(square, theorem, [(sp.S.One, Square(square.order, entry).by(axis))])

    def take_factor(self, square: Square, axis: Axis, factor: Expr) -> Move:
        """It is every entry of the first line."""
        rows = square.by(axis)
        rest = Square(square.order, lambda row, column: sp.S.One if row == 1 else rows.entry(row, column))
        return Move(square, partial(said.FactorTaken, axis=axis, factor=spelled(factor)), [(factor, rest.by(axis))])

    def take_factors(self, square: Square, axis: Axis) -> Move:
        """The first entry of each line."""
        rows, index = square.by(axis), self.letters[axis]
        factor = self.general(rows.entry(MIDDLE, 1), whole(index.key))
        rest = Square(square.order, lambda row, column: rows.entry(row, column) / rows.entry(row, 1))
        product = product_of(factor, whole(index.key), sp.S.One, square.at(square.size))
        theorem = partial(said.FactorsTaken, axis=axis, factor=spelled(factor), index=index)
        return Move(square, theorem, [(product, rest.by(axis))])

    def reverse(self, square: Square, axis: Axis) -> Move:
        rows = square.by(axis)
        turned = Square(square.order, lambda row, column: rows.entry(square.size + 1 - row, column))
        return Move(square, partial(said.Reversed, axis=axis), [(reversal_sign(square), turned.by(axis))])

    def expand(self, square: Square, axis: Axis, row: int) -> Move | None:
        rows = square.by(axis)
        if (columns := rows.nonzero(row)) is None or len(columns) > 2:
            return None
        parts: list[tuple[Expr, Square | None]] = [
            ((-1) ** square.at(row + own) * simplest(rows.entry(row, own)), rows.without((row,), (own,)).by(axis))
            for own in columns
        ]
        return Move(square, partial(said.Expanded, axis=axis, place=spelled(square.at(row))), parts)

    def laplace(self, square: Square) -> Iterator[Move]:
        for rows in ((1, square.size), (square.size // 2, square.size // 2 + 1)) if square.order.times == 2 else ():
            if all(set(square.nonzero(row) or [0]) <= set(rows) for row in rows):
                block = sp.Matrix([[square.entry(row, column) for column in rows] for row in rows])
                theorem = partial(
                    said.LaplaceExpanded, first=spelled(square.at(rows[0])), second=spelled(square.at(rows[1]))
                )
                yield Move(square, theorem, [(sp.expand(block.det()), square.without(rows, rows))])

    def diagonal(self, square: Square) -> list[Expr]:
        """The factors of a triangular determinant: its sign, any ends that stand apart, and the rest."""

        def entry(row: int) -> Expr:
            return simplest(square.entry(row, square.size + 1 - row if square.triangle == "anti" else row))

        usual = self.general(entry(MIDDLE), self.i)
        first, last = (not is_nil(usual.subs(self.i, square.at(end)) - entry(end)) for end in (1, square.size))
        run = product_of(usual, self.i, square.at(1 + first), square.at(square.size - last))
        sign = [reversal_sign(square)] if square.triangle == "anti" else []
        return [*sign, *[entry(1)] * first, run, *[entry(square.size)] * last]

    def vandermonde(self, square: Square, axis: Axis, node: Expr) -> Move:
        index, (i, j) = self.letters[axis], (self.i, self.j)
        difference = sp.expand(self.general(node, i) - self.general(node, j))
        value = product_of(product_of(difference, j, sp.S.One, i - 1), i, sp.Integer(2), square.at(square.size))
        theorem = partial(said.Vandermonde, axis=axis, node=shortest(self.general(node, whole(index.key))), index=index)
        later, earlier = self.letters.values()
        pair = b.minus(*(shortest(self.general(node, own)) for own in (i, j)))
        pairs = Big("prod", later, b.term(2), square.order.term, Big("prod", earlier, b.ONE, b.sub(later, 1), pair))
        return Move(square, theorem, [(value, None)], pairs)


def reversal_sign(square: Square) -> Expr:
    size = square.at(square.size)
    return (-1) ** (size * (size - 1) / 2)


def may_divide(square: Square, entry: Callable[[int], Expr], end: int) -> bool:
    """Whether the entry of every line but the one at this end is other than 0, for some values of the letters."""
    usual = entry(MIDDLE)
    roots = sp.solve(usual, UNKNOWN[MIDDLE]) if is_count(usual) else []
    is_zero_inside = any(root.is_Integer and root > 1 for root in roots)
    return not is_zero_inside and not any(is_nil(entry(row)) for row in square.lines if row != end)


def is_free_of_places(formula: Expr, *but: int) -> bool:
    return not formula.has(*(UNKNOWN[place] for place in (LEFT, MIDDLE, RIGHT) if place not in but))
