"""Eigenvalues, eigenvectors, and what rests on them."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.claims import Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term

Definiteness = Literal["positive", "negative", "positive-semi", "negative-semi", "indefinite", "zero"]


@dataclass(frozen=True)
class Eigenvalues(Theorem):
    """The polynomial is det(λI − A), so its roots are the eigenvalues."""

    matrix: Term
    unknown: Sym
    polynomial: Term
    wording: Literal["spectral.roots", "spectral.case-roots", "spectral.named-roots"]

    def words(self) -> Message:
        return say(self.wording)


@dataclass(frozen=True)
class IrreducibleFactor(Theorem):
    """The characteristic polynomial has a factor of degree three or more that is irreducible over the rationals."""

    matrix: Term

    def words(self) -> Message:
        return say("spectral.no-radicals")


@dataclass(frozen=True)
class NoRationalRoot(Theorem):
    """No eigenvalue is rational."""

    matrix: Term

    def words(self) -> Message:
        return say("spectral.candidates")


@dataclass(frozen=True)
class SignChanges(Theorem):
    """A polynomial has a root between two points where its values differ in sign."""

    values: tuple[tuple[Term, Term], ...]

    def words(self) -> Message:
        return say("spectral.sign-changes")


@dataclass(frozen=True)
class Conjugates(Theorem):
    """The numbers are roots of one irreducible polynomial. Unless ``named``, they differ in the sign of a root."""

    value: Term
    other: Term
    named: bool

    def words(self) -> Message:
        return say(
            "spectral.conjugate-named" if self.named else "spectral.conjugate", value=self.value, other=self.other
        )


@dataclass(frozen=True)
class CofactorColumn(Theorem):
    """The column holds the cofactors of this row of the matrix, counted from 0."""

    matrix: Term
    row: int
    column: Term
    values: tuple[Sym, ...]

    def words(self) -> Message:
        return say("spectral.family", values=self.values, matrix=self.matrix, row=self.row + 1)


@dataclass(frozen=True)
class EigenvectorFormula(Theorem):
    """At each of the values, the function gives a nonzero v with Av = λv."""

    matrix: Term
    function: Sym
    unknown: Sym
    values: tuple[Sym, ...]

    def words(self) -> Message:
        return say("spectral.family-works", vector=b.applied(self.function, self.unknown))


@dataclass(frozen=True)
class Diagonalizable(Theorem):
    """A matrix is diagonalizable just when the square-free part of its characteristic polynomial annuls it."""

    matrix: Term
    distinct: bool  # whether no eigenvalue is repeated

    def words(self) -> Message:
        return say("eigen.distinct" if self.distinct else "eigen.full", matrix=self.matrix)


@dataclass(frozen=True)
class EvidentSolutions(Theorem):
    """The vectors solve Mx = 0 for every value of the parameters. With the ``rank`` of M, they are a basis."""

    matrix: Term
    vectors: tuple[Term, ...]
    rank: int | None

    def words(self) -> Message:
        if self.rank is None:
            return say("spectral.evident")
        return say("spectral.evident-basis", rank=self.rank, vectors=self.vectors)


@dataclass(frozen=True)
class Eigenbasis(Theorem):
    """If AP = PD with D diagonal and P invertible, then A is diagonalizable."""

    matrix: Term
    P: Term
    D: Term

    def words(self) -> Message:
        return say("diagonalize.independent", matrix=self.matrix, P=self.P)


@dataclass(frozen=True)
class Defective(Theorem):
    """A matrix is not diagonalizable if an eigenvalue has fewer independent eigenvectors than its multiplicity."""

    matrix: Term
    value: Term
    algebraic: int
    geometric: int
    wording: Literal["eigen.defective", "jordan.powers", "power.jordan", "eigen.of-defective"] = "eigen.defective"

    def words(self) -> Message:
        return say(
            self.wording, matrix=self.matrix, value=self.value, algebraic=self.algebraic, geometric=self.geometric
        )


@dataclass(frozen=True)
class BlockSizes(Theorem):
    """r(Nᵏ⁻¹) − r(Nᵏ) Jordan blocks of the value have size k or more, where N = A − λI."""

    matrix: Term
    value: Term
    sizes: tuple[int, ...]

    def words(self) -> Message:
        return say("jordan.sizes", value=self.value, sizes=self.sizes)


@dataclass(frozen=True)
class JordanChain(Theorem):
    """Nᵏ sends the vector to zero and Nᵏ⁻¹ does not, so its images make a chain of length k."""

    nilpotent: Term
    vector: Term
    size: int

    def words(self) -> Message:
        if self.size == 1:
            return say("jordan.single")
        top, below = b.power(self.nilpotent, self.size), b.power(self.nilpotent, self.size - 1)
        return say("jordan.chain", size=self.size, top=top, below=below, matrix=self.nilpotent)


@dataclass(frozen=True)
class Symmetric(Theorem):
    """Eigenvectors of a symmetric or Hermitian matrix for different eigenvalues are orthogonal."""

    matrix: Term

    def words(self) -> Message:
        return say("diagonalize.orthonormal")


@dataclass(frozen=True)
class SymmetricPart(Theorem):
    """The matrix is not symmetric, and has the quadratic form of its symmetric part."""

    matrix: Term
    part: Term

    def words(self) -> Message:
        return say("definite.symmetric-part", matrix=self.matrix, part=self.part)


@dataclass(frozen=True)
class LeadingMinor(Theorem):
    """The name stands for the leading principal minor of this order."""

    matrix: Term
    order: int
    name: Term


@dataclass(frozen=True)
class Definite(Theorem):
    """The signs of the eigenvalues of a symmetric matrix give its kind, and so do those of ``all`` principal minors.

    The leading ``minors`` alone settle a definite matrix, and an indefinite one if no semidefinite matrix has their
    signs or if it is ``regular`` and one of them is zero.
    """

    matrix: Term
    kind: Definiteness
    by: Literal["eigenvalues", "all", "minors", "regular"]

    def words(self) -> Message:
        return say(f"definite.{self.by}-{self.kind}")


@dataclass(frozen=True)
class Descending(Theorem):
    """Each value is at least the next."""

    values: tuple[Term, ...]

    def words(self) -> Message:
        return say("svd.values")


@dataclass(frozen=True)
class SignMatch(Theorem):
    """The vector that was ``found`` is the one ``wanted``, its opposite, or neither."""

    found: Term
    wanted: Term
    how: Literal["same", "opposite", "turned"]

    def words(self) -> Message:
        return say(f"svd.{self.how}", found=self.found, name=self.wanted)


@dataclass(frozen=True)
class LeftNullVector(Theorem):
    """Aᵀu = 0, so u is an eigenvector of AAᵀ for zero."""

    matrix: Term
    vector: Term

    def words(self) -> Message:
        return say("svd.free", found=self.vector)
