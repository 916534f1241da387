"""The rank of a matrix that has no entries, and the solutions of Ax = b that it governs."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.deductions import Inference


@dataclass(frozen=True)
class RanksCompared(Theorem):
    """The ranks of a matrix of coefficients, and of the augmented matrix."""

    matrix: Term
    augmented: Term
    rank: int
    augmented_rank: int

    def words(self) -> Message:
        return say(
            "find.ranks" if self.matrix != self.augmented else "find.rank", rank=self.rank, other=self.augmented_rank
        )


@dataclass(frozen=True)
class RankKept(Inference):
    """r(PMQ) = r(M), if the columns of P are independent and so are the rows of Q."""

    left: Term | None
    middle: Term
    right: Term | None
    wording: Literal["rank-invertible", "rank-full"]

    def reason(self) -> Message:
        return say(f"law.{self.wording}")


@dataclass(frozen=True)
class RankOfProduct(Inference):
    """r(A) + r(B) − n ≤ r(AB) ≤ r(A), r(B), where A has n columns."""

    left: Term
    right: Term
    wording: Literal["rank-product", "rank-part", "rank-sylvester", "rank-zero-product", "rank-null-vectors"]

    def reason(self) -> Message:
        return say(f"law.{self.wording}")


@dataclass(frozen=True)
class RankOfSum(Inference):
    """r(A + B) ≤ r(A) + r(B)."""

    left: Term
    right: Term
    law = "rank-sum"


@dataclass(frozen=True)
class RankOfGram(Inference):
    """For a real matrix, r(AᵀA) = r(AAᵀ) = r(A); and tr(AAᵀ) > 0 unless A = O."""

    matrix: Term
    wording: Literal["rank-gram", "trace-gram"]

    def reason(self) -> Message:
        return say(f"law.{self.wording}")


@dataclass(frozen=True)
class RankOfAdjugate(Inference):
    """r(A*) is n, 1 or 0, as r(A) is n, n − 1 or less."""

    matrix: Term
    law = "rank-adjugate"


@dataclass(frozen=True)
class RankAndDeterminant(Inference):
    """A square matrix has full rank just when its determinant is not zero."""

    matrix: Term
    law = "rank-determinant"


@dataclass(frozen=True)
class RankOfOuterProducts(Inference):
    """A sum of k products of a column and a row has rank at most k."""

    matrix: Term
    law = "rank-outer"


@dataclass(frozen=True)
class SolutionSet(Inference):
    """The solutions of Ax = b are one of them, plus the combinations of n − r(A) independent solutions of Ax = 0."""

    matrix: Term
    right: Term
    particular: Term | None
    basis: tuple[Term, ...]
    constants: tuple[Sym, ...]

    def reason(self) -> Message:
        return say("law.solution-set", count=len(self.basis)) if self.basis else say("law.one-solution")
