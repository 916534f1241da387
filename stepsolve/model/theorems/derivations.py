"""Why a stationary point of a function of any number of samples and features is the best one."""

from dataclasses import dataclass

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term


@dataclass(frozen=True, slots=True)
class Square:
    """A weight times the square of a scalar or, for a vector, of its norm."""

    weight: Term
    base: Term
    is_vector: bool = True

    @property
    def term(self) -> Term:
        return b.mul(self.weight, b.power(b.call("norm", self.base) if self.is_vector else self.base, 2))


@dataclass(frozen=True)
class CompletedSquares(Theorem):
    """A sum of squares with positive weights, and of a ``rest`` without the variables, is least just where each
    square is zero, and that is at the ``point``."""

    function: Term
    variables: tuple[Sym, ...]
    squares: tuple[Square, ...]
    rest: Term
    point: tuple[Chain, ...]

    def words(self) -> Message:
        return say("derive.line-least")


@dataclass(frozen=True)
class LeastWhereStationary(Theorem):
    """If J(w + h) = J(w) + hᵀ∇J + a sum of squares with positive weights, J is least just where ∇J = 0."""

    function: Sym
    variable: Sym
    step: Sym
    gain: tuple[Square, ...]

    def words(self) -> Message:
        return say("derive.least")


@dataclass(frozen=True)
class PositiveDefinite(Theorem):
    """M is positive definite, and so invertible, if hᵀMh is a sum of squares with positive weights, one of which is
    ‖h‖², or is ‖Xh‖² for an X with independent columns."""

    matrix: Term
    step: Sym
    gain: tuple[Square, ...]

    def words(self) -> Message:
        is_ridge = any(square.base == self.step for square in self.gain)
        return say("derive.ridge-invertible" if is_ridge else "derive.normal-invertible")


@dataclass(frozen=True)
class SymmetricForm(Theorem):
    """For a symmetric M, the two terms of d(wᵀMw) are equal."""

    matrix: Term

    def words(self) -> Message:
        return say("derive.differential", matrix=self.matrix)


@dataclass(frozen=True)
class Rayleigh(Theorem):
    """On the unit sphere, wᵀSw with S symmetric has a maximum: the greatest eigenvalue, at its unit eigenvectors."""

    function: Term
    matrix: Term
    variable: Sym


@dataclass(frozen=True)
class FallsWith(Theorem):
    """The function is a ``rest`` without the variables, less a positive multiple of the ``other``. So it is greatest
    just where the other is least."""

    function: Term
    other: Term
    variables: tuple[Sym, ...]
    rest: Term
    weight: Term

    def words(self) -> Message:
        return say("derive.noise-only")
