"""Invertibility, ranks and linear systems."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Matrix, Sym, Term


@dataclass(frozen=True)
class Domain(Theorem):
    """The conditions hold wherever the input is defined."""

    when: System

    def words(self) -> Message:
        return say("cases.domain", when=self.when)


@dataclass(frozen=True)
class Invertible(Theorem):
    """A square matrix is invertible, and Ax = b has exactly one solution, if its determinant is not zero."""

    matrix: Term
    wording: Literal["inverse.exists", "solve.unique-by-determinant", "pinv.invertible"] = "inverse.exists"

    def words(self) -> Message:
        return say(self.wording, matrix=self.matrix)


@dataclass(frozen=True)
class TimesInvertible(Theorem):
    """Both sides of an equation may be multiplied by the matrix, since it is invertible."""

    factor: Term
    wording: Literal["equation.times-left", "equation.times-right"]

    def words(self) -> Message:
        return say(self.wording, factor=self.factor)


@dataclass(frozen=True)
class DiagonalInverse(Theorem):
    """The matrix is diagonal, with no zero on its diagonal."""

    matrix: Term

    def words(self) -> Message:
        return say("inverse.diagonal", matrix=self.matrix)


@dataclass(frozen=True)
class Singular(Theorem):
    """A square matrix with determinant zero has no inverse, is not definite, and has a zero row in echelon form."""

    matrix: Term
    wording: Literal["inverse.singular", "inverse.zero-row", "solve.fall-back", "definite.singular"]

    def words(self) -> Message:
        return say(self.wording, matrix=self.matrix)


@dataclass(frozen=True)
class Echelon(Theorem):
    """Left of any bar, each row of the matrix starts with more zeros than the row above, or is zero."""

    matrix: Matrix
    wording: Literal["echelon.already", "echelon.put-in", "inverse.augment-triangular"]
    name: Term | None = None

    def words(self) -> Message:
        return say(self.wording, matrix=self.name)


@dataclass(frozen=True)
class Rank(Theorem):
    """The rank is the number of nonzero rows of an echelon form."""

    matrix: Term
    count: int

    def words(self) -> Message:
        return say("rank.count", count=self.count)


@dataclass(frozen=True)
class InvertibleOnlyIf(Theorem):
    """The condition says that the matrix's determinant is not zero."""

    matrix: Term
    condition: Chain

    def words(self) -> Message:
        return say("calc.only-if", when=System((self.condition,)))


@dataclass(frozen=True)
class Stretched(Theorem):
    """The matrix has the operand in every entry or, if that is a vector, in every row."""

    operand: Term
    name: Term
    is_vector: bool

    def words(self) -> Message:
        return say("calc.broadcast" if self.is_vector else "calc.add-scalar", operand=self.operand, name=self.name)


@dataclass(frozen=True)
class Coefficients(Theorem):
    """The problem's equations are Ax = b, for the column x of its unknowns. With no b, they are Ax = 0."""

    matrix: Term
    right: Term | None

    def words(self) -> Message:
        return say("solve.names")


@dataclass(frozen=True)
class RankTest(Theorem):
    """Ax = b is solvable just when r(A) = r(A|b). Then it has n − r(A) ``free`` unknowns; None if it is not."""

    matrix: Term
    right: Term | None
    size: int
    free: int | None

    def words(self) -> Message:
        status = "none" if self.free is None else "infinite" if self.free else "unique"
        return say(f"solve.status-{status}" + ("" if self.right else "-homogeneous"), size=self.size, free=self.free)


@dataclass(frozen=True)
class Particular(Theorem):
    """The vector solves Ax = b, and is zero in the places of the free unknowns."""

    matrix: Term
    right: Term
    vector: Term
    unknowns: tuple[Sym, ...]
    free: tuple[Sym, ...]

    def words(self) -> Message:
        return say("solve.particular", free=self.free)


@dataclass(frozen=True)
class NullBasis(Theorem):
    """n − r independent solutions of Ax = 0 are a basis of them all."""

    matrix: Term
    basis: tuple[Term, ...]


@dataclass(frozen=True)
class BasisByFreeUnknowns(Theorem):
    """The vectors are a basis of the solutions of Ax = 0. In each, one free unknown has its value, the others zero."""

    matrix: Term
    basis: tuple[Term, ...]
    unknowns: tuple[Sym, ...]
    free: tuple[Sym, ...]
    values: tuple[Term, ...]
    wording: Literal["solve.basis", "solve.basis-homogeneous"] = "solve.basis-homogeneous"

    def words(self) -> Message:
        if len(self.free) == 1:
            return say(self.wording, choice=say("solve.one-free", name=self.free[0], value=self.values[0]))
        places = range(len(self.free))
        turns = [b.side_by_side(*(value if j == k else 0 for j in places)) for k, value in enumerate(self.values)]
        return say(self.wording, choice=say("solve.several-free", names=b.side_by_side(*self.free), values=turns))


@dataclass(frozen=True)
class Cramer(Theorem):
    """The unknowns have the values that make Ax = b, and A is invertible."""

    matrix: Term
    right: Term
    unknowns: tuple[Sym, ...]

    def words(self) -> Message:
        return say("solve.cramer-divide")
