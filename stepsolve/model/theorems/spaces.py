"""Kinds of matrix, independence, and quadratic forms."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Mul, Sym, Term

Wording = Literal["squares.rename", "squares.rename-more", "squares.first", "squares.back", "squares.together"]


@dataclass(frozen=True, slots=True)
class Entry:
    """Its place is counted from 0."""

    row: int
    column: int
    value: Term


@dataclass(frozen=True)
class Triangle(Theorem):
    """A matrix is triangular unless it has a ``stray``: a nonzero entry on the other side of the diagonal."""

    matrix: Term
    side: Literal["upper", "lower"]
    stray: Entry | None

    def words(self) -> Message:
        if not (stray := self.stray):
            return say(f"classify.{self.side}-yes")
        return say(f"classify.{self.side}-no", row=stray.row + 1, column=stray.column + 1, entry=stray.value)


@dataclass(frozen=True)
class Diagonal(Theorem):
    """A matrix is diagonal just when it is both upper and lower triangular."""

    matrix: Term
    holds: bool

    def words(self) -> Message:
        return say("classify.diagonal-yes" if self.holds else "classify.diagonal-no")


@dataclass(frozen=True)
class NotSquare(Theorem):
    """A matrix that is not square is neither symmetric nor orthogonal."""

    matrix: Term

    def words(self) -> Message:
        return say("classify.not-square")


@dataclass(frozen=True)
class FormMatrix(Theorem):
    """The matrix is symmetric, and the problem's form is xᵀAx."""

    matrix: Term

    def words(self) -> Message:
        return say("quadratic.matrix")


@dataclass(frozen=True)
class NoSquare(Theorem):
    """The form has no square of a variable, but has the product of these two."""

    rest: Term
    names: tuple[Sym, Sym]

    def words(self) -> Message:
        return say("squares.none", product=Mul(self.names))


@dataclass(frozen=True)
class Substitution(Theorem):
    """The linear equations tie the ``new`` variables one to one to the form's own. They mean that from here on."""

    lines: System
    new: tuple[Sym, ...]
    wording: Wording

    def words(self) -> Message:
        return say(self.wording)


@dataclass(frozen=True)
class CoefficientSigns(Theorem):
    """Each line compares a value with zero, rightly for every value of the parameters in the case."""

    lines: tuple[Chain, ...]

    def words(self) -> Message:
        return say("quadratic.signs", lines=System(self.lines))


@dataclass(frozen=True)
class NotOrthogonal(Theorem):
    """Two of the vectors have an inner product that is not zero."""

    vectors: tuple[Term, ...]

    def words(self) -> Message:
        return say("orthonormal.gram-schmidt")


@dataclass(frozen=True)
class NoNewDirection(Theorem):
    """The column is a combination of the earlier ones."""

    column: Term
    earlier: tuple[Term, ...]

    def words(self) -> Message:
        return say("qr.dependent", column=self.column)


@dataclass(frozen=True)
class FullRank(Theorem):
    """AᵀA is invertible if A has independent columns, and AAᵀ if it has independent rows."""

    matrix: Term
    gram: Term
    of: Literal["columns", "rows"]

    def words(self) -> Message:
        return say("pinv.tall" if self.of == "columns" else "pinv.wide", matrix=self.matrix, gram=self.gram)


@dataclass(frozen=True)
class RankFactors(Theorem):
    """A matrix is its pivot columns times the nonzero rows of its reduced form."""

    matrix: Term
    columns: Term
    rows: Term

    def words(self) -> Message:
        return say("pinv.factor")
