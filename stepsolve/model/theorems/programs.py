"""The program that the problem poses: its standard form, its conditions, and values at points."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.certificates import Numbers
from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term


@dataclass(frozen=True, slots=True)
class Point:
    """Exact values, and how they are shown: exactly, or ``rounded`` where that would take named roots."""

    values: Numbers
    shown: tuple[Term, ...]
    rounded: bool = False

    def words(self) -> Message | Term:
        return say("kkt.about", point=b.tuple_of(self.shown)) if self.rounded else b.tuple_of(self.shown)


@dataclass(frozen=True, slots=True)
class Constraint:
    """The name of the function of a constraint, and its place among them."""

    index: int
    name: Sym


def names_of(constraints: tuple[Constraint, ...]) -> list[Sym]:
    return [constraint.name for constraint in constraints]


def optimum_word(maximize: bool) -> Message:
    return say("opt.maximum" if maximize else "opt.minimum")


@dataclass(frozen=True)
class DefinedWhere(Theorem):
    """The problem's formulas have real values only under these conditions."""

    conditions: System

    def words(self) -> Message:
        return say("convex.defined-where", conditions=self.conditions)


@dataclass(frozen=True)
class StandardForm(Theorem):
    """Each constraint says that the function of this name is zero, or is not positive."""

    names: tuple[Sym, ...]


@dataclass(frozen=True)
class Strict(Theorem):
    """These inequalities are strict."""

    constraints: tuple[Constraint, ...]

    def words(self) -> Message:
        return say("opt.strict", names=names_of(self.constraints))


@dataclass(frozen=True)
class Lagrangian(Theorem):
    """The name stands for what is minimized, plus each multiplier times its constraint's function."""

    name: Sym
    multipliers: tuple[Sym, ...]

    def words(self) -> Message:
        return say("opt.lagrangian")


@dataclass(frozen=True)
class Conditions(Theorem):
    """The system is stationarity, primal and dual feasibility, and complementary slackness.

    A ``general`` multiplier and function, such as λᵢ and gᵢ, stand for those of every inequality.
    """

    system: System
    multipliers: tuple[Sym, ...]
    general: tuple[Sym, Sym] | None
    has_inequalities: bool

    def words(self) -> Message:
        return say("kkt.conditions" if self.has_inequalities else "kkt.conditions-equations")


@dataclass(frozen=True)
class ValueAt(Theorem):
    """The line starts from the value of the function at the point."""

    function: Term
    point: Point
    line: Chain
    wording: Literal["convex.value-at", "kkt.along", "dual.slater-value"]

    def words(self) -> Message:
        return say(self.wording, function=self.function, name=self.function, point=self.point.words(), value=self.line)
