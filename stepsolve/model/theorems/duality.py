"""Lagrange duality. Write q for the least value of the Lagrangian over the functions' domain."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.certificates import Attained, Convexity, Curve, Minimizer, Numbers, Primal
from stepsolve.model.claims import Chain, System, Theorem, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Apply, Sym, Term
from stepsolve.model.theorems.programs import Point


@dataclass(frozen=True)
class Finite(Theorem):
    """The system holds the ``equations`` without which q is −∞, or else the other conditions of the minimizer."""

    minimizer: Minimizer
    system: System
    equations: bool
    lagrangian: Sym

    def words(self) -> Message:
        return say("dual.linear" if self.equations else "dual.strict", lagrangian=self.lagrangian)


@dataclass(frozen=True)
class LeastAt(Theorem):
    """L is convex and stationary at the point, so the function just defined is q. The ``free`` variables are zero."""

    minimizer: Minimizer
    variables: tuple[Sym, ...]
    point: tuple[Term, ...]
    free: tuple[Sym, ...]
    function: Apply
    lagrangian: Sym

    def words(self) -> Message:
        key = (
            "dual.all-free" if len(self.free) == len(self.point) else "dual.some-free" if self.free else "dual.least-at"
        )
        lines = (relation(name, "=", value) for name, value in zip(self.variables, self.point, strict=True))
        point = [System((line,)) for line in lines if line.terms[0] not in self.free]
        return say(key, point=point, free=self.free, lagrangian=self.lagrangian)


@dataclass(frozen=True)
class DualProblem(Theorem):
    """The dual maximizes q where no inequality has a negative multiplier, under the minimizer's conditions."""

    minimizer: Minimizer
    function: Apply
    domain: System

    def words(self) -> Message:
        return say("dual.state" if self.domain.chains else "dual.state-free", function=self.function)


@dataclass(frozen=True)
class Escapes(Theorem):
    """q is −∞ for all multipliers if f falls along a curve faster than any constraint can rise."""

    curve: Curve
    function: Term
    lagrangian: Sym
    name: Sym

    def words(self) -> Message:
        return say("dual.escapes", function=self.function, lagrangian=self.lagrangian, name=self.name)


@dataclass(frozen=True)
class DualEquations(Theorem):
    """The multipliers meet the system, each line of which is an equation of the dual problem, or makes a multiplier or
    a derivative of q zero."""

    minimizer: Minimizer
    system: System
    multipliers: Numbers


@dataclass(frozen=True)
class Chosen(Theorem):
    """No inequality has a negative multiplier. They are ``inside`` the minimizer's conditions, or on the ``edge``."""

    minimizer: Minimizer | None
    names: tuple[Sym, ...]
    multipliers: Point
    place: Literal["inside", "edge", "directly"]
    wording: Literal["take", "value-there"] = "take"

    def words(self) -> Message:
        key = f"dual.{self.wording}" if self.place == "inside" else f"dual.take-{self.place}"
        return say(key, names=b.tuple_of(self.names), values=self.multipliers.words())


@dataclass(frozen=True)
class DualValue(Theorem):
    """With these multipliers L is convex and is stationary at the point. The line starts from its value there."""

    reached: Attained
    point: Point
    line: Chain
    lagrangian: Sym
    name: Sym

    def words(self) -> Message:
        return say(
            "dual.edge-value", lagrangian=self.lagrangian, name=self.name, point=self.point.words(), value=self.line
        )


@dataclass(frozen=True)
class Approached(Theorem):
    """Along the curve the multipliers are feasible for the dual in the end, and q tends to the limit."""

    minimizer: Minimizer
    curve: Curve
    coordinates: tuple[Term, ...]
    limit: Term

    def words(self) -> Message:
        names, curve = b.tuple_of(self.minimizer.names), b.tuple_of(self.coordinates)
        return say("dual.approached", names=names, curve=curve, parameter=self.curve.parameter, limit=self.limit)


@dataclass(frozen=True)
class PrimalValue(Theorem):
    """The point is optimal, and the line starts from the value there of what is minimized. q is never above that."""

    primal: Primal
    point: Point
    line: Chain
    function: Term
    name: Sym
    wording: Literal["dual.weak", "dual.primal-optimal"]

    def words(self) -> Message:
        return say(self.wording, value=self.line, point=self.point.words(), function=self.function, name=self.name)


@dataclass(frozen=True)
class BothOptimal(Theorem):
    """By weak duality, a value or limit of q that equals the value at a feasible point is optimal, as is the point."""

    minimizer: Minimizer | None
    reached: Attained | Curve
    point: Numbers

    def words(self) -> Message:
        return say("dual.both-optimal" if isinstance(self.reached, Attained) else "dual.both-optimal-limit")


@dataclass(frozen=True)
class NoFeasiblePoint(Theorem):
    """The certificate shows the program infeasible."""

    primal: Primal
    wording: Literal["dual.primal-infeasible", "dual.slater-infeasible"]

    def words(self) -> Message:
        return say(self.wording)


@dataclass(frozen=True)
class Mixture(Theorem):
    """If the constraints hold on average over some points, q is at most the average of f over them."""

    points: tuple[Point, ...]
    name: Sym
    function: Term
    lagrangian: Sym
    wording: Literal["dual.mixture", "dual.so-no-better"]

    def words(self) -> Message:
        points = [point.words() for point in self.points]
        return say(self.wording, points=points, name=self.name, function=self.function, lagrangian=self.lagrangian)


@dataclass(frozen=True)
class Average(Theorem):
    """The line starts from the average of the function over the points."""

    function: Term
    points: tuple[Numbers, ...]
    line: Chain

    def words(self) -> Message:
        return say("dual.average", name=self.function, value=self.line)


@dataclass(frozen=True)
class CurvedEquation(Theorem):
    """An equation is not affine, so Slater's condition does not apply."""

    def words(self) -> Message:
        return say("dual.slater-curved")


@dataclass(frozen=True)
class ConvexProgram(Theorem):
    """The objective and the inequalities are convex, and the equations are affine."""

    proof: Convexity
    point: Point | None

    def words(self) -> Message:
        return say("dual.slater-point", point=self.point.words()) if self.point else say("dual.slater-unknown")


@dataclass(frozen=True)
class Slater(Theorem):
    """A convex program has no duality gap if a feasible point is strictly inside each inequality that is not affine."""

    proof: Convexity
    point: Numbers
    strict: Literal["holds", "affine", "equations"]

    def words(self) -> Message:
        return say(f"dual.slater-{self.strict}")


@dataclass(frozen=True)
class SlaterFails(Theorem):
    """Slater's condition gives multipliers at the optimum of a convex program, and this optimum has none."""

    primal: Primal
    point: Numbers
    direction: Numbers

    def words(self) -> Message:
        return say("dual.slater-fails")
