"""Where a likelihood is greatest."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from stepsolve.model.claims import Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term

Course = Literal["turning", "rising", "falling", "flat"]


@dataclass(frozen=True)
class DensityOf(Theorem):
    """This is the problem's density: the derivative of its distribution function."""

    density: Term

    def words(self) -> Message:
        return say("mle.density-of")


@dataclass(frozen=True)
class Observed(Theorem):
    """The names are those of the size of the problem's sample, and of its column."""

    count: Sym
    variable: Sym

    def words(self) -> Message:
        return say("mle.name-sample")


@dataclass(frozen=True)
class Extremes(Theorem):
    """The least and the greatest observation."""

    least: Term
    most: Term

    def words(self) -> Message:
        return say("mle.extremes", least=self.least, most=self.most)


@dataclass(frozen=True)
class Peak(Theorem):
    """The derivative of the log-likelihood is a positive multiple of ``value`` − θ^``power``, for any sample."""

    value: Term
    power: Fraction

    def words(self) -> Message:
        return say("mle.rises-then-falls")


@dataclass(frozen=True)
class Trend(Theorem):
    """Through the parameter's range the likelihood takes this course, and so is greatest at ``best``, or nowhere.

    If it is flat, ``best`` is the least value of the range and ``last`` the greatest. With ``by_support``, the range
    ends where an observation would leave the support.
    """

    parameter: Sym
    course: Course
    best: Term | None
    last: Term | None = None
    by_support: bool = False

    def words(self) -> Message:
        name, end = self.parameter, self.best
        if self.course == "turning":
            return say("mle.single-root", root=end)
        if self.course == "flat":
            return say("mle.flat" if self.last else "mle.flat-general", name=name, end=end, low=end, high=self.last)
        reason = "forever" if end is None else "support" if self.by_support else "end"
        return say(f"mle.{self.course}-{reason}", name=name, end=end)


@dataclass(frozen=True)
class LeastAtMean(Theorem):
    """Σ(xᵢ − μ)² = Σ(xᵢ − x̄)² + n(x̄ − μ)², so the sum is least where μ is the ``mean``."""

    mean: Sym

    def words(self) -> Message:
        return say("mle.normal-split")


@dataclass(frozen=True)
class VarianceTurns(Theorem):
    """The derivative of the normal log-likelihood by σ² is a positive multiple of ``spread`` − σ²."""

    spread: Term

    def words(self) -> Message:
        return say("mle.normal-variance")


@dataclass(frozen=True)
class Covering(Theorem):
    """An interval holds the sample just when it holds its least and its greatest observation."""

    least: Term
    greatest: Term

    def words(self) -> Message:
        return say("mle.uniform-likelihood", least=self.least, greatest=self.greatest)


@dataclass(frozen=True)
class Shortest(Theorem):
    """The uniform likelihood rises as either end of the interval moves inwards."""

    def words(self) -> Message:
        return say("mle.uniform-monotone")
