"""A likelihood that depends on the sample only through the number of observations in each piece."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.likelihood import Trend

Course = Literal["turning", "rising", "falling"]


@dataclass(frozen=True)
class SumsToOne(Theorem):
    """The line starts from the sum of the table's probabilities, and ends at 1."""

    line: Chain

    def words(self) -> Message:
        return say("mle.sums-to-one")


@dataclass(frozen=True)
class ParameterRange(Theorem):
    """Just within these ``limits``, the parameter meets its conditions and makes no piece negative.

    ``inside`` is the range without its ends.
    """

    limits: Chain
    inside: Chain

    def words(self) -> Message:
        key = "mle.range" if self.limits == self.inside else "mle.range-closed"
        return say(key, limits=System((self.limits,)))


@dataclass(frozen=True)
class Counted(Theorem):
    """The names are those of the numbers of observations in the pieces, which are at these ``places``."""

    names: tuple[Sym, ...]
    places: tuple[Term | System, ...]
    total: Sym

    def words(self) -> Message:
        key = "mle.counts-pieces" if isinstance(self.places[0], System) else "mle.counts-table"
        return say(key, names=self.names, places=self.places)


@dataclass(frozen=True)
class ProductOfPieces(Theorem):
    """The likelihood is the product of the ``weights``, each to the power of its count.

    Unless it ``is_whole``, that leaves out a positive factor which is free of the parameter.
    """

    likelihood: Term
    weights: tuple[Term, ...]
    is_whole: bool

    def words(self) -> Message:
        return say("mle.product-of-pieces" if self.is_whole else "mle.product-of-weights")


@dataclass(frozen=True)
class CountedPeak(Theorem):
    """If no count is zero, the derivative of the log-likelihood is a positive multiple of ``value`` − θ."""

    value: Term

    def words(self) -> Message:
        return say("mle.rises-then-falls")


@dataclass(frozen=True)
class CountedTrend(Theorem):
    """Through the parameter's range the likelihood takes this course, and so is greatest at ``best``, or nowhere."""

    parameter: Sym
    course: Course
    best: Term | None

    def words(self) -> Message:
        return Trend(self.parameter, self.course, self.best).words()
