"""A determinant that is rewritten move by move: what the reductions with symbols and with whole numbers share."""

from collections.abc import Sequence

from stepsolve.exact.core.field import Scalar
from stepsolve.exact.numbers import ONE, total
from stepsolve.methods.arithmetic import Matrix, Rows, transposed
from stepsolve.methods.linear.cofactors import bars, expansion, multiplied
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Axis, Chain, Combine, Link, Theorem
from stepsolve.model.steps import Message
from stepsolve.model.terms import Term
from stepsolve.model.theorems.determinants import Cleared, Expansion, FactorsTaken, Line

AXES: tuple[Axis, ...] = ("row", "column")
Words = Message | Theorem
Move = tuple[int, list[tuple[Scalar, int]]]  # a line, and the multiples of others that are added to it


class Reduction:
    """``chain`` ends with the factors taken out so far times the determinant of ``rows``."""

    def __init__(self, sheet: Worksheet, rows: Matrix, chain: Chain) -> None:
        self.sheet, self.chain = sheet, chain
        self.rows: Rows = [list(row) for row in rows]
        self.outside: list[Scalar] = []
        self.moves: list[Words] = []

    def times(self, term: Term) -> Term:
        """The factors taken out, times the term."""
        if not self.outside:
            return term
        return multiplied([*map(self.sheet.term, self.outside), term], algebraic=True)

    def lines(self, axis: Axis) -> Rows:
        return [list(row) for row in self.rows] if axis == "row" else transposed(self.rows)

    def after(self, axis: Axis, moves: Sequence[Move]) -> Rows:
        lines = self.lines(axis)
        for target, parts in moves:
            added = (total(k * lines[source][j] for k, source in parts) for j in range(len(lines)))
            lines[target] = [entry + more for entry, more in zip(lines[target], added, strict=True)]
        return lines if axis == "row" else transposed(lines)

    def go(self, words: Words, rows: Rows, link: Link | None = None) -> bool:
        self.rows = rows
        self.moves.append(words)
        self.chain = self.chain.then(link or "=", self.times(bars(self.sheet, rows)))
        return True

    def operate(self, words: Words | Line, axis: Axis, moves: Sequence[Move]) -> bool:
        """A line in place of words is one that the moves clear."""
        rows = self.after(axis, moves)
        labels = tuple(
            Combine(target, ((b.ONE, target), *((self.sheet.term(k), source) for k, source in parts)), axis)
            for target, parts in moves
        )
        if isinstance(words, Line):
            words = Cleared(self.sheet.matrix(self.rows), self.sheet.matrix(rows), words)
        return self.go(words, rows, Link("=", labels))

    def take_out(self, axis: Axis, factors: dict[int, Scalar]) -> bool:
        """Take each factor out of its line."""
        if not factors:
            return False
        lines = [[entry / factors.get(k, ONE) for entry in line] for k, line in enumerate(self.lines(axis))]
        rows, taken = lines if axis == "row" else transposed(lines), tuple(Line(axis, k) for k in factors)
        self.outside += factors.values()
        return self.go(FactorsTaken(self.sheet.matrix(self.rows), self.sheet.matrix(rows), taken), rows)

    def lower_order(self) -> bool:
        """Expand along a line that has just one entry."""
        line, pieces = expansion(self.rows)
        if len(pieces) != 1 or len(self.rows) < 3:
            return False
        self.outside += [pieces[0].entry, *([-ONE] if pieces[0].negative else [])]
        return self.go(Expansion(self.sheet.matrix(self.rows), line, "move-expand"), pieces[0].minor)
