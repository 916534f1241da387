"""Where the likelihood of a categorical distribution, perhaps times a Dirichlet prior, is greatest."""

from dataclasses import dataclass

from stepsolve.model.claims import Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term


@dataclass(frozen=True)
class Tally(Theorem):
    """How many observations fall in each category."""

    names: tuple[Sym, ...]
    counts: tuple[Term, ...]

    def words(self) -> Message:
        return say("categorical.tally", names=self.names, counts=self.counts)


@dataclass(frozen=True)
class ByCounts(Theorem):
    """The ``likelihood`` is the product of the probabilities, each to the power of its count."""

    likelihood: Sym

    def words(self) -> Message:
        return say("categorical.likelihood")


@dataclass(frozen=True)
class OnSimplex(Theorem):
    """This is the Lagrangian of ℓ, for probabilities that add up to 1."""

    lagrangian: Sym
    multiplier: Sym

    def words(self) -> Message:
        return say("categorical.lagrangian")


@dataclass(frozen=True)
class Gibbs(Theorem):
    """The ``function`` is the problem's logarithm, Σwₖ ln pₖ. If no weight is negative and their sum W is positive,
    it is greatest among probabilities just at qₖ = wₖ/W: Σwₖ ln(pₖ/qₖ) ≤ Σwₖ(pₖ/qₖ − 1) ≤ 0."""

    function: Term
    probability: Sym

    def words(self) -> Message:
        return say("categorical.gibbs", p=self.probability)
