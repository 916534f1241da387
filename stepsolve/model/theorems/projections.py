"""The steps of Cholesky's method, and the theorem of Eckart and Young."""

from dataclasses import dataclass

from stepsolve.model.claims import Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term


@dataclass(frozen=True)
class FactorColumn(Theorem):
    """With the earlier ``columns`` of L, each from its diagonal down, the last gives that column of A = LLᵀ."""

    matrix: Term
    columns: tuple[tuple[Sym, ...], ...]

    def words(self) -> Message:
        return say("cholesky.column" if self.columns[1:] else "cholesky.first-column", number=len(self.columns))


@dataclass(frozen=True)
class NoRealPivot(Theorem):
    """The next diagonal entry of L would have this ``square``, which is not positive."""

    matrix: Term
    columns: tuple[tuple[Sym, ...], ...]
    square: Term

    def words(self) -> Message:
        return say("cholesky.no-pivot", number=len(self.columns) + 1)


@dataclass(frozen=True)
class KeepLargest(Theorem):
    """The terms of the k largest singular values make a best approximation of rank at most k."""

    k: int

    def words(self) -> Message:
        return say("lowrank.keep", k=self.k)
