"""The cases of complementary slackness: the ``active`` constraints are zero, and so are the other multipliers."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from stepsolve.model.certificates import Numbers
from stepsolve.model.claims import Chain, System, Theorem
from stepsolve.model.steps import Label, Message, say
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems.programs import Constraint, Point, names_of

Active = tuple[int, ...]


@dataclass(frozen=True)
class EveryCase(Theorem):
    """No more constraints than variables need be active, none that is a combination of others, and none ``dormant``.

    These cases are all the rest. Unless there are ``fewer`` for those reasons, they are every subset.
    """

    cases: tuple[Active, ...]
    dormant: Active
    fewer: bool

    def words(self) -> Message:
        key = "kkt.one-case" if len(self.cases) == 1 else "kkt.cases-fewer" if self.fewer else "kkt.cases"
        return say(key, count=len(self.cases))


@dataclass(frozen=True)
class Dormant(Theorem):
    """These inequalities are strict wherever the functions have derivatives."""

    constraints: tuple[Constraint, ...]
    lemmas: tuple[Term, ...]

    def words(self) -> Message:
        return say("kkt.dormant", names=names_of(self.constraints))


@dataclass(frozen=True)
class Redundant(Theorem):
    """Each of these equations is a combination of the earlier ones."""

    constraints: tuple[Constraint, ...]

    def words(self) -> Message:
        return say("kkt.redundant", names=names_of(self.constraints))


@dataclass(frozen=True)
class CaseEquations(Theorem):
    """The system is stationarity and the active constraints, with these names for their multipliers."""

    active: Active
    multipliers: tuple[Sym, ...]
    system: System


@dataclass(frozen=True)
class WithoutMultipliers(Theorem):
    """With these weights, the multipliers cancel from the stationarity conditions.

    What is left is the side of a line, times a factor that is not zero wherever the functions have derivatives.
    """

    active: Active
    weights: tuple[Numbers, ...]
    system: System

    def words(self) -> Message:
        return say("kkt.without-multipliers")


@dataclass(frozen=True)
class Solves(Theorem):
    """The values that the variables and these multipliers now have solve the equations of the case."""

    active: Active
    multipliers: tuple[Sym, ...]


@dataclass(frozen=True)
class ConstantSlope(Theorem):
    """In this case, the derivative of the Lagrangian by the variable is a number that is not zero."""

    active: Active
    name: Term
    variable: Sym
    value: Term

    def words(self) -> Message:
        return say("kkt.constant", name=self.name, variable=self.variable, value=self.value)


@dataclass(frozen=True)
class AllSolutions(Theorem):
    """The equations have just these real solutions: by rank if they are linear, or else by Hermite's trace form."""

    active: Active
    solutions: tuple[Numbers, ...]
    wording: Literal["linear", "real"] = "real"

    def words(self) -> Message:
        none = "kkt.no-solution" if self.wording == "linear" else "kkt.no-real-solution"
        count = len(self.solutions)
        return say("kkt.solutions" if count > 1 else "kkt.solution" if count else none, count=count)


@dataclass(frozen=True)
class Family(Theorem):
    """Linear equations that are singular and solvable have infinitely many solutions, with one value of a quadratic."""

    active: Active

    def words(self) -> Message:
        return say("kkt.family")


@dataclass(frozen=True)
class FamilyExcluded(Theorem):
    """No solution is a KKT point: a combination of the equations and the conditions on signs is a positive number."""

    active: Active
    weights: Numbers

    def words(self) -> Message:
        return say("kkt.family-excluded")


@dataclass(frozen=True)
class Eliminant(Theorem):
    """The equations make this polynomial in one unknown zero: it is in their ideal."""

    active: Active
    multipliers: tuple[Sym, ...]
    unknown: Sym
    polynomial: Term

    def words(self) -> Message:
        return say("kkt.eliminant", unknown=self.unknown, polynomial=self.polynomial)


@dataclass(frozen=True)
class CriticalPoints(Theorem):
    """Where the constraints are zero and their gradients and that of f are dependent, a point is one of those listed,
    or has one of the ``levels`` for its value, or lies on a line of such points with one value."""

    active: Active
    points: tuple[Numbers, ...]
    levels: tuple[Term, ...]
    function: Sym

    def words(self) -> Message:
        key = "kkt.curves" if self.levels else "kkt.isolated" if self.points else "kkt.line"
        return say(key, function=self.function, levels=self.levels)


@dataclass(frozen=True)
class Candidate(Theorem):
    """The point, with the active multipliers if they follow it, meets as much of the equations as it speaks of."""

    active: Active
    point: Point

    def words(self) -> Message:
        return say("step.just", what=self.point.words())


@dataclass(frozen=True)
class KktPoint(Theorem):
    """The four conditions hold."""

    point: Numbers
    multipliers: Numbers
    wording: Literal["accepted", "stationary", "is-stationary", "put-back", "put-back-equations", "again"]
    case: Label | None = None

    def words(self) -> Message:
        return say(f"kkt.{self.wording}", number=self.case)


@dataclass(frozen=True)
class Infeasible(Theorem):
    """The point breaks the constraint. A ``line`` starts from the value of its function there."""

    point: Numbers
    constraint: Constraint
    line: Chain | None = None

    def words(self) -> Message:
        return (
            say("kkt.infeasible", name=self.constraint.name, value=self.line)
            if self.line
            else say("kkt.rejected-infeasible")
        )


@dataclass(frozen=True)
class NegativeMultiplier(Theorem):
    """The multiplier of this inequality is negative. A ``line`` starts from its value."""

    multipliers: Numbers
    index: int
    name: Sym
    line: Chain | None
    wording: Literal["kkt.negative", "kkt.rejected-negative"]

    def words(self) -> Message:
        return say(self.wording, multiplier=self.name, value=self.line)


@dataclass(frozen=True)
class Unsupported(Theorem):
    """Farkas: a point has no multipliers if, to first order, a direction lowers f and keeps the active constraints."""

    point: Numbers
    direction: Numbers

    def words(self) -> Message:
        return say("kkt.unsupported")


Rejection = (
    AllSolutions | FamilyExcluded | ConstantSlope | CriticalPoints | Infeasible | NegativeMultiplier | Unsupported
)
_REASONS: dict[type, str] = {
    Infeasible: "infeasible",
    NegativeMultiplier: "negative",
    Unsupported: "unsupported",
    type(None): "unfound",
}


@dataclass(frozen=True)
class OnStrictEdge(Theorem):
    """In each of these cases, a strict inequality is active."""

    cases: tuple[Active, ...]

    def words(self) -> Message:
        return say("kkt.on-strict-edge", count=len(self.cases))


@dataclass(frozen=True)
class Rejected(Theorem):
    """So many cases are rejected, each for its reason. None stands for a search that found no solution."""

    reasons: tuple[Rejection | None, ...]

    def words(self) -> Message:
        counts = Counter(_REASONS.get(type(reason), "none") for reason in self.reasons).most_common()
        return say(
            "kkt.folded", count=len(self.reasons), reasons=[say(f"kkt.count-{key}", count=n) for key, n in counts]
        )
