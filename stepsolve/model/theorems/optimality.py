"""Why a program has the status that it has. Each theorem carries the certificate that shows it."""

from dataclasses import dataclass
from typing import Literal

from stepsolve.model import build as b
from stepsolve.model.certificates import Curve, Exhaustive, Factor, Inequality, Numbers, Quotient, Supported
from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.programs import Constraint, Point, names_of, optimum_word

Convexly = Literal["free", "affine", "affine-one", "parts", "whole"]  # by the kind of constraints, or L as a whole


def sign_word(side: int) -> Message:
    return say("convex.convex-strict" if side > 0 else "convex.concave-strict")


@dataclass(frozen=True)
class MonotoneBound(Theorem):
    """The ``condition`` of the program bounds a logarithm or an exponential, and so its argument."""

    condition: Chain
    bound: Chain

    def words(self) -> Message:
        return say("kkt.monotone-bound", condition=System((self.condition,)), bound=System((self.bound,)))


@dataclass(frozen=True)
class Encloses(Theorem):
    """Each of the conditions is affine and is one of the program's, once the ``solved`` variables are put in."""

    conditions: System
    solved: tuple[tuple[Sym, Term], ...] = ()

    def words(self) -> Message:
        return say("kkt.convex-where", conditions=self.conditions)


@dataclass(frozen=True)
class ConvexLagrangian(Theorem):
    """With these multipliers the Lagrangian is the one shape of the certificate or, with none, a convex quadratic."""

    name: Sym
    multipliers: Numbers
    support: Supported

    def words(self) -> Message:
        shapes = self.support.convexity.shapes
        return (
            say("kkt.lagrangian-is", name=self.name, function=shapes[0].term)
            if shapes
            else say("kkt.semidefinite", name=self.name)
        )


@dataclass(frozen=True, slots=True)
class SupportedPoint:
    point: Numbers
    multipliers: Numbers
    support: Supported


@dataclass(frozen=True)
class GlobalOptimum(Theorem):
    """A convex L is least where it is stationary, and f ≥ L at feasible points, with equality at a KKT point."""

    optimum: SupportedPoint
    by: Convexly
    only: bool
    maximize: bool
    function: Term
    lagrangian: Sym

    def words(self) -> Message:
        outcome = say("kkt.the-only" if self.only else "kkt.a-global", optimum=optimum_word(self.maximize))
        return say(f"kkt.so-{self.by}", outcome=outcome, name=self.lagrangian, function=self.function)


@dataclass(frozen=True)
class Pinned(Theorem):
    """L is constant on the way d to another optimum, so Hd = 0, and d keeps these constraints zero. Only d = 0 does."""

    optimum: SupportedPoint
    constraints: tuple[Constraint, ...]
    curved: bool
    lagrangian: Sym

    def words(self) -> Message:
        return say(
            "kkt.pinned-curved" if self.curved else "kkt.pinned", names=names_of(self.constraints), name=self.lagrangian
        )


@dataclass(frozen=True)
class AnotherOptimum(Theorem):
    """The point is feasible, is not the ``first``, and has the same value, from which the line starts."""

    first: Numbers
    point: Point
    function: Sym
    line: Chain

    def words(self) -> Message:
        return say("kkt.another", point=self.point.words(), function=self.function, value=self.line)


@dataclass(frozen=True)
class NoMultipliers(Theorem):
    """Farkas: a point has no multipliers if, to first order, a direction lowers f and keeps the active constraints."""

    point: Point
    direction: Point
    function: Term

    def words(self) -> Message:
        return say(
            "kkt.no-multipliers", point=self.point.words(), direction=self.direction.words(), function=self.function
        )


@dataclass(frozen=True)
class Irregular(Theorem):
    """The points are feasible, and the gradients of the constraints that are active at each are dependent."""

    points: tuple[Point, ...]

    def words(self) -> Message:
        return say("kkt.irregular", points=[point.words() for point in self.points])


@dataclass(frozen=True)
class Regular(Theorem):
    """The constraints are ``affine``; or else each feasible critical point where they are dependent is a candidate."""

    certificate: Exhaustive
    candidates: tuple[Numbers, ...]
    affine: bool

    def words(self) -> Message:
        return say("kkt.regular-affine" if self.affine else "kkt.regular")


@dataclass(frozen=True, slots=True)
class Enclosure:
    """A certificate that the feasible points no worse than the ``best`` are bounded; with none, that all are."""

    certificate: Exhaustive
    best: Numbers | None


@dataclass(frozen=True)
class NoWorse(Theorem):
    """The condition says that a point is no worse than the best candidate."""

    best: Numbers
    condition: Chain

    def words(self) -> Message:
        return say("kkt.sublevel", condition=System((self.condition,)))


@dataclass(frozen=True)
class SignOfFactor(Theorem):
    """c − a·y ≤ 0, with c positive and a of one sign, puts y on that side of zero."""

    enclosure: Enclosure
    factor: Factor
    condition: Chain
    variable: Sym

    def words(self) -> Message:
        return say(
            "kkt.factor", condition=System((self.condition,)), variable=self.variable, sign=sign_word(self.factor.side)
        )


@dataclass(frozen=True)
class Outgrown(Theorem):
    """Each line is a combination of the conditions, in which the leading terms outgrow the others."""

    enclosure: Enclosure
    system: System

    def words(self) -> Message:
        return say("kkt.bounded")


@dataclass(frozen=True)
class BoundedQuotient(Theorem):
    """The variable is a product of powers of monomials that the conditions bound, from above or away from zero."""

    enclosure: Enclosure
    bound: Quotient
    variable: Sym
    quotient: Term

    def words(self) -> Message:
        return say("kkt.quotient", variable=self.variable, quotient=self.quotient)


@dataclass(frozen=True)
class Compact(Theorem):
    """A continuous function has a minimum on a closed and bounded set that is not empty. By Fritz John it is at a
    critical point of its active set; and none of those, isolated or not, is better than the best candidate."""

    enclosure: Enclosure
    maximize: bool
    wording: Literal["so", "curves", "edges"] = "so"

    def words(self) -> Message:
        key = "kkt.so-empty" if self.enclosure.best is None else "kkt.so-exists"
        return say(
            key if self.wording == "so" else f"kkt.{self.wording}-no-better", optimum=optimum_word(self.maximize)
        )


@dataclass(frozen=True)
class LowerBound(Theorem):
    """The line starts from f, less its value at the point, plus a combination of the constraints that is not
    positive; and that is not negative at any feasible point."""

    point: Numbers
    certificate: Inequality
    line: Chain
    maximize: bool

    def words(self) -> Message:
        key = "kkt.lower-bound-weighted" if any(self.certificate.weights) else "kkt.lower-bound"
        return say(key, optimum=optimum_word(self.maximize))


@dataclass(frozen=True)
class Slope(Theorem):
    """With the ``earlier`` variables at the point, the derivative of the objective by this one has these signs: each
    pair is a side of its value at the point, and the sign on that side."""

    point: Numbers
    lemmas: tuple[Term, ...]
    earlier: tuple[Sym, ...]
    variable: Sym
    value: Term
    signs: tuple[tuple[int, int], ...]

    def words(self) -> Message:
        sides = {-1: "kkt.slope-below", 1: "kkt.slope-above"}
        signs = [say(sides[side], value=self.value, sign=sign_word(sign)) for side, sign in self.signs]
        return say("kkt.slope-next" if self.earlier else "kkt.slope", name=self.variable, signs=signs)


@dataclass(frozen=True)
class SlopesLead(Theorem):
    """f is continuous on a box around the feasible set, and improves strictly as each variable nears the point."""

    point: Numbers
    lemmas: tuple[Term, ...]
    function: Sym
    maximize: bool

    def words(self) -> Message:
        key = "kkt.so-slopes" if len(self.point) > 1 else "kkt.so-slope"
        return say(key, function=self.function, optimum=optimum_word(self.maximize))


@dataclass(frozen=True)
class Contradiction(Theorem):
    """A combination of the constraints is ``positive``, or is not negative and uses a strict one, where they hold."""

    certificate: Inequality
    positive: bool

    def words(self) -> Message:
        return say("kkt.contradiction" if self.positive else "kkt.contradiction-strict")


@dataclass(frozen=True)
class OnCurve(Theorem):
    """The terms are the coordinates of the curve."""

    curve: Curve
    variables: tuple[Sym, ...]
    coordinates: tuple[Term, ...]

    def words(self) -> Message:
        variables, curve = b.tuple_of(self.variables), b.tuple_of(self.coordinates)
        return say("kkt.follow", variables=variables, curve=curve, parameter=self.curve.parameter)


@dataclass(frozen=True)
class Unbounded(Theorem):
    """For all large t the point of the curve is feasible, and what is minimized tends to −∞."""

    curve: Curve
    function: Sym
    maximize: bool
    constrained: bool

    def words(self) -> Message:
        key, limit = "kkt.so-unbounded" if self.constrained else "kkt.so-unbounded-free", b.INFINITY
        return say(
            key, parameter=self.curve.parameter, function=self.function, limit=limit if self.maximize else b.neg(limit)
        )
