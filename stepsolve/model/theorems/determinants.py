"""What is said while a determinant is worked."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import Axis, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Matrix, Term, names_in

Corner = Literal["upper-left", "upper-right", "lower-left", "lower-right"]


@dataclass(frozen=True, slots=True)
class Line:
    """A row or a column, counted from 0."""

    axis: Axis
    index: int

    def words(self) -> Message:
        return say(f"linear.{self.axis}", number=self.index + 1)


@dataclass(frozen=True)
class Expansion(Theorem):
    """The step shows the minor of each nonzero entry in this line of the matrix."""

    matrix: Matrix
    line: Line
    wording: Literal["expand", "expand-minors", "move-expand"] = "expand"

    def words(self) -> Message:
        return say(f"det.{self.wording}", line=self.line.words())


@dataclass(frozen=True)
class ZeroLine(Theorem):
    """A determinant with a line of zeros is zero."""

    matrix: Matrix
    line: Line

    def words(self) -> Message:
        return say("det.zero-line", line=self.line.words())


@dataclass(frozen=True)
class Triangular(Theorem):
    """A triangular determinant is the product of its diagonal."""

    matrix: Matrix

    def words(self) -> Message:
        return say("det.triangular")


@dataclass(frozen=True)
class Vandermonde(Theorem):
    """The rows, or the columns, are the powers of the nodes from the zeroth on."""

    matrix: Matrix
    nodes: tuple[Term, ...]

    def words(self) -> Message:
        return say("det.vandermonde", nodes=self.nodes)


@dataclass(frozen=True)
class Arrowhead(Theorem):
    """Every entry off the first row, the first column and the diagonal is zero."""

    matrix: Matrix
    wording: Literal["det.arrowhead", "det.move-arrowhead"]

    def words(self) -> Message:
        return say(self.wording)


@dataclass(frozen=True)
class ZeroBlock(Theorem):
    """Cut after ``height`` rows into two square blocks and two others, the matrix has only zeros in this corner."""

    matrix: Matrix
    height: int
    corner: Corner

    def words(self) -> Message:
        is_falling = self.corner in ("upper-right", "lower-left")
        return say("det.blocks" if is_falling else "det.blocks-rising", corner=say(f"linear.{self.corner}"))


@dataclass(frozen=True)
class FactorsTaken(Theorem):
    """The two determinants differ in just these lines."""

    before: Matrix
    after: Matrix
    lines: tuple[Line, ...]

    def words(self) -> Message:
        has_letters = bool(names_in(self.before))
        return say("det.move-factor" if has_letters else "det.move-number", lines=[line.words() for line in self.lines])


@dataclass(frozen=True)
class Cleared(Theorem):
    """The line has one nonzero entry in the second determinant, and had more in the first."""

    before: Matrix
    after: Matrix
    line: Line

    def words(self) -> Message:
        return say("det.move-clear", line=self.line.words())


@dataclass(frozen=True)
class Cofactors(Theorem):
    """The names stand for the cofactors, each in the place of its entry."""

    matrix: Term
    names: Matrix

    def words(self) -> Message:
        return say("adjugate.cofactors")


@dataclass(frozen=True)
class ColumnReplaced(Theorem):
    """The name stands for the determinant of the matrix with the right side in place of this column."""

    matrix: Term
    right: Term
    column: int
    name: Term

    def words(self) -> Message:
        return say("solve.cramer-column", number=self.column + 1)
