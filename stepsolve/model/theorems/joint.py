"""Where a likelihood, perhaps times a prior, is greatest: found for one parameter after another.

Each theorem holds for all values of the other parameters. What it gives may depend only on those that are ``settled``
already. So moving each parameter in turn to its best value never lowers the function, from any start.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from stepsolve.model.claims import Chain, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term


@dataclass(frozen=True)
class Crest(Theorem):
    """Where ``provided`` holds, the derivative by θ is a positive ``factor`` times ``value`` − θ^``power``."""

    parameter: Sym
    settled: tuple[Sym, ...]
    value: Term
    power: Fraction
    factor: Term
    provided: tuple[Chain, ...]

    def words(self) -> Message:
        return say("joint.crest", name=self.parameter)


@dataclass(frozen=True)
class Edge(Theorem):
    """The derivative keeps one sign, and ``value`` is the last that the support and the range allow that way."""

    parameter: Sym
    course: Literal["rising", "falling"]
    value: Term

    def words(self) -> Message:
        return say(f"joint.{self.course}-edge", name=self.parameter, end=self.value)


@dataclass(frozen=True)
class AtMedian(Theorem):
    """θ enters the logarithm only as −wΣ|xᵢ − θ|, with a positive ``weight`` w. The slope of the sum is the number of
    observations below θ less the number above, so the sum is least just at the medians."""

    parameter: Sym
    weight: Term
    distances: Term

    def words(self) -> Message:
        return say("joint.median", name=self.parameter, distances=self.distances)


@dataclass(frozen=True)
class Middle(Theorem):
    """The medians of the sample run from ``low`` to ``high``."""

    low: Term
    high: Term

    def words(self) -> Message:
        return say("joint.middle" if self.low == self.high else "joint.two-middles", low=self.low, high=self.high)


@dataclass(frozen=True)
class AtData(Theorem):
    """With the sample and the ``settled`` values put in, the function takes this course through the range of θ. So it
    is greatest at ``value``, or nowhere."""

    parameter: Sym
    settled: tuple[tuple[Sym, Term], ...]
    course: Literal["turning", "rising", "falling"]
    value: Term | None

    def words(self) -> Message:
        reason = "" if self.course == "turning" else "-end" if self.value else "-forever"
        return say(f"joint.{self.course}{reason}", name=self.parameter, end=self.value)


Stage = Crest | Edge | AtMedian | AtData
