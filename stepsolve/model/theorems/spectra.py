"""What facts say of eigenvalues, and what eigenvalues say of a matrix."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.deductions import Inference


@dataclass(frozen=True)
class AreSymmetric(Theorem):
    """The matrices are real and symmetric, and so are diagonalizable."""

    matrices: tuple[Term, ...]

    def words(self) -> Message:
        return say("find.are-symmetric", matrices=list(self.matrices))


@dataclass(frozen=True)
class HasEigenvectors(Inference):
    """If Aξ = λξ for k independent vectors, λ is an eigenvalue at least k times."""

    vectors: tuple[Term, ...]

    def reason(self) -> Message:
        return say("law.independent-eigenvectors" if self.vectors[1:] else "law.eigenvector")


@dataclass(frozen=True)
class HasNullSpace(Inference):
    """λ is an eigenvalue just when |A − λE| = 0, and then at least n − r(A − λE) times."""

    wording: Literal["null-space", "singular", "characteristic"]

    def reason(self) -> Message:
        return say(f"law.{self.wording}")


@dataclass(frozen=True)
class AllEigenvalues(Inference):
    """A matrix of order n has n eigenvalues. Their sum is its trace, and their product its determinant."""

    wording: Literal["count", "trace", "determinant"]

    def reason(self) -> Message:
        return say(f"law.{self.wording}")


@dataclass(frozen=True)
class Annulled(Inference):
    """If p(A) = O, each eigenvalue is a root of p, and a real one if A is symmetric.

    If p has no repeated root, A is diagonalizable.
    """

    polynomial: Term
    unknown: Sym
    wording: Literal["annulled", "annulled-real", "annulled-simply"]

    def reason(self) -> Message:
        return say(f"law.{self.wording}", polynomial=self.polynomial)


@dataclass(frozen=True)
class OnlySpectrum(Inference):
    """Of the lists of eigenvalues that the first premise allows, the others leave only this one."""

    law = "only-spectrum"


@dataclass(frozen=True)
class OrderedSpectrum(Inference):
    """Real eigenvalues may be called by fresh letters, in descending order."""

    def reason(self) -> Message:
        return say("law.ordered-spectrum")


@dataclass(frozen=True)
class StandsIn(Inference):
    """The first premise gives a matrix that stands in for the subject: a similar one, or its eigenvalues on a diagonal.

    The two agree in the eigenvalues, traces and determinants of their rational functions and adjugates. If they are
    similar, they agree in ranks and equations too; and if the subject is also symmetric, in inertia.
    """

    subject: Term
    wording: str  # the message "law.<wording>", which names what is read off

    def reason(self) -> Message | None:
        return say(f"law.{self.wording}") if self.wording else None


@dataclass(frozen=True)
class HoldsOfStandIn(Inference):
    """The second premise holds of the matrix that the first one gives to stand in for the subject."""

    subject: Term
    law = "stand-in"


@dataclass(frozen=True)
class RankOfSpectrum(Inference):
    """The rank is the number of nonzero eigenvalues, if the matrix is diagonalizable or 0 is not a repeated one."""

    wording: Literal["rank-diagonalizable", "rank-simple"]

    def reason(self) -> Message:
        return say(f"law.{self.wording}")


@dataclass(frozen=True)
class SimpleEigenvalues(Inference):
    """With distinct eigenvalues, 0 is one at most once, so r(A) ≥ n − 1."""

    law = "rank-distinct"


@dataclass(frozen=True)
class Transformed(Inference):
    """For an invertible P, AP = PB makes A and B similar, and PᵀAP = B makes them congruent."""

    change: Term


@dataclass(frozen=True)
class SameInertia(Inference):
    """Congruent symmetric matrices have the same inertia, and so the same rank."""

    law = "inertia"


@dataclass(frozen=True)
class OrthogonalEigenvectors(Inference):
    """Eigenvectors of a symmetric matrix for different eigenvalues are orthogonal."""

    matrix: Term
    pairs: tuple[tuple[Term, Term], ...]  # two vectors, each with its eigenvalue
    law = "orthogonal-eigenvectors"


@dataclass(frozen=True)
class Complement(Inference):
    """If a symmetric matrix has one eigenvalue left beside the known eigenvectors, all that is orthogonal to them is an
    eigenvector for it."""

    pairs: tuple[tuple[Term, Term], ...]  # the known vectors, each with its eigenvalue
    law = "complement"


@dataclass(frozen=True)
class SquareRoot(Inference):
    """If C is positive definite and C²ξ = λξ, then Cξ = √λ ξ."""

    matrix: Term
    law = "square-root"
