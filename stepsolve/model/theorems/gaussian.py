"""The likelihood of a normal distribution in any number of dimensions, in the notation of ``questions.gaussian``."""

from dataclasses import dataclass

from stepsolve.model.claims import Chain, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Term


@dataclass(frozen=True)
class ByMoments(Theorem):
    """The line holds at every size, since the deviations xᵢ − x̄ add up to 0, and their outer products to nS."""

    line: Chain


@dataclass(frozen=True)
class GreatestAtMoments(Theorem):
    """ℓ is a constant ``rest`` less a positive multiple of ln|Σ| + tr(Σ⁻¹S) + (x̄ − μ)ᵀΣ⁻¹(x̄ − μ).

    The last term is least just at μ = x̄. The others are ln|S| + Σ(λ − ln λ) over the eigenvalues of Σ⁻¹S, which is
    least just at Σ = S. If S is singular, they have no lower bound.
    """

    rest: Term
    weight: Term

    def words(self) -> Message:
        return say("gaussian.greatest")


@dataclass(frozen=True)
class SampleMoments(Theorem):
    """The ``mean`` of the rows of the data, and the mean of the outer products of their deviations from it."""

    mean: Term
    scatter: Term

    def words(self) -> Message:
        return say("gaussian.put-in")
