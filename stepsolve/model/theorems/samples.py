"""Statistics of the data that the problem gives."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import System, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Add, Mul, Sym, Term


@dataclass(frozen=True)
class Mean(Theorem):
    """The vector holds the mean of each column of the data."""

    name: Term

    def words(self) -> Message:
        return say("pca.mean")


@dataclass(frozen=True)
class CentredAlready(Theorem):
    """Each column of the data has mean zero."""

    def words(self) -> Message:
        return say("pca.centred-already")


@dataclass(frozen=True)
class CentredEnds(Theorem):
    """The matrix holds so many of the first and of the last samples, each less the mean."""

    name: Term
    head: int
    tail: int

    def words(self) -> Message:
        return say("pca.centre-long", head=self.head, tail=self.tail)


@dataclass(frozen=True)
class Covariance(Theorem):
    """The matrix is the scatter of the ``count`` samples about their mean, over ``count`` − ``ddof``."""

    name: Term
    count: int
    ddof: Literal[0, 1]
    wording: Literal["directly", "by-sums"]

    def words(self) -> Message:
        long = say("pca.by-sums") if self.wording == "by-sums" else ""
        return say(f"pca.covariance-{self.ddof}", count=self.count, long=long)


@dataclass(frozen=True)
class Correlation(Theorem):
    """D is diagonal with the standard deviations, and D⁻¹SD⁻¹ is the covariance of the standardized data."""

    covariance: Term
    deviations: Term
    correlation: Term

    def words(self) -> Message:
        return say("pca.standardize")


@dataclass(frozen=True)
class Components(Theorem):
    """As many components are taken as the problem asks for."""

    count: int

    def words(self) -> Message:
        return say("pca.vectors", k=self.count)


@dataclass(frozen=True)
class NoVariance(Theorem):
    """The samples are all the same."""

    def words(self) -> Message:
        return say("pca.no-variance")


@dataclass(frozen=True)
class Design(Theorem):
    """The matrix has a row for each sample and a column for each term of the model."""

    name: Term
    terms: tuple[Term, ...]
    unknowns: tuple[Sym, ...]

    def words(self) -> Message:
        return say("ols.design", terms=self.terms, unknowns=self.unknowns)


@dataclass(frozen=True)
class NormalEquations(Theorem):
    """The system Aw = c has XᵀX, with the penalty on its diagonal, for A, and Xᵀy for c."""

    system: System


@dataclass(frozen=True)
class SumOfSquares(Theorem):
    """The function is the sum of the squared residuals and the penalty. It is convex, so least where stationary."""

    name: Term

    def words(self) -> Message:
        return say("ols.stationary")


@dataclass(frozen=True)
class ManyFits(Theorem):
    """The solutions of Aw = c are the ``particular`` one plus any combination of the columns of ``null``."""

    matrix: Term
    right: Term
    particular: Term
    null: Term
    several: bool

    def words(self) -> Message:
        step = Mul((self.null, Sym("t")) if self.several else (Sym("t"), self.null))
        return say("ols.family-several" if self.several else "ols.family", family=Add((self.particular, step)))


@dataclass(frozen=True)
class ConstantTarget(Theorem):
    """The values to fit are all the same, so R² is not defined."""

    def words(self) -> Message:
        return say("ols.no-r2")
