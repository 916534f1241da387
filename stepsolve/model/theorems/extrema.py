"""Stationary points: how their equations are solved, and what kind each point is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from stepsolve.model import build as b
from stepsolve.model.claims import Chain, System, Theorem, relation
from stepsolve.model.steps import Message, say
from stepsolve.model.terms import Matrix, Sym, Term

Kind = Literal["min", "max", "saddle", "undecided"]  # a saddle is any stationary point that is no extremum
Coordinates = tuple[Term, ...]


def stated(chains: tuple[Chain, ...]) -> list[System]:
    """Conditions for a sentence, which does not claim them."""
    return [System((own,)) for own in chains]


def located(variables: tuple[Sym, ...], point: Coordinates) -> System | Term:
    """(1, 2); but x = 1."""
    return b.tuple_of(point) if variables[1:] else System((relation(variables[0], "=", point[0]),))


def _either(cases: list[System]) -> Any:
    return say("extrema.or", first=cases[0], rest=_either(cases[1:])) if cases[1:] else cases[0]


@dataclass(frozen=True)
class SmoothWhere(Theorem):
    """Under these conditions the problem's formulas have values, and derivatives of every order."""

    conditions: tuple[Chain, ...]

    def words(self) -> Message:
        return say("extrema.smooth-where", conditions=stated(self.conditions))


@dataclass(frozen=True)
class LagrangeFunction(Theorem):
    """The name stands for the function, plus each multiplier times the difference of the sides of its constraint."""

    name: Sym
    multipliers: tuple[Sym, ...]

    def words(self) -> Message:
        return say("extrema.lagrangian")


@dataclass(frozen=True)
class Stationarity(Theorem):
    """The system says that each partial derivative of Lagrange's function is zero. With no constraint, that is f."""

    system: System
    multipliers: tuple[Sym, ...]

    def words(self) -> Message:
        if self.multipliers:
            return say("extrema.system-lagrange")
        return say("extrema.system" if self.system.chains[1:] else "extrema.system-one")


@dataclass(frozen=True)
class WithoutMultipliers(Theorem):
    """The system says that the gradients of f and of the constraints are dependent, and that the constraints hold."""

    system: System
    multipliers: tuple[Sym, ...]

    def words(self) -> Message:
        return say("extrema.without-multipliers", names=self.multipliers)


@dataclass(frozen=True)
class Deduction(Theorem):
    """With the ``values`` put in, the ``sources`` give the ``equation``, which holds only in one of the ``cases``.

    A source is an equation of the stationary points, or one of the earlier cases that are ``supposed``.
    The equation is the sum of the sources with these ``weights`` or, with none, follows from them by elimination.
    Its ``nonzero`` factors vanish nowhere in the domain, and ``squares`` write others as sums of squares.
    """

    sources: tuple[Chain, ...]
    supposed: tuple[Chain, ...]
    weights: tuple[Term, ...]
    values: tuple[Chain, ...]
    equation: Chain
    nonzero: tuple[Term, ...]
    squares: tuple[Chain, ...]
    cases: tuple[Chain, ...]
    lemmas: tuple[Term, ...]

    def words(self) -> Message:
        reasons = [say("extrema.squares", squares=self.squares)] if self.squares else []
        reasons += [say("extrema.nonzero", factors=self.nonzero)] if self.nonzero else []
        cases = _either(stated(self.cases)) if self.cases else ""
        if self.cases == (self.equation,):
            return self._origin()
        if self.cases and self.sources == (self.equation,) and not reasons:
            return say("extrema.gives", equation=System(self.sources), cases=cases)
        outcome = say("extrema.so", cases=cases) if self.cases else say("extrema.impossible")
        for reason in reasons[::-1]:
            outcome = say("extrema.then", first=reason, second=outcome)
        return say("extrema.then", first=self._origin(), second=outcome)

    def _origin(self) -> Message:
        parts = {"sources": stated(self.sources), "values": stated(self.values), "equation": System((self.equation,))}
        if len(self.sources) == 1:
            key = "put" if self.values else "take" if self.sources == (self.equation,) else "rewrite"
            return say(f"extrema.{key}", **parts)
        ways: dict[tuple[Term, ...], str] = {(): "eliminate", (b.ONE, b.ONE): "add", (b.ONE, b.MINUS_ONE): "subtract"}
        start = say("extrema.pair-put" if self.values else "extrema.pair", **parts)
        return say(f"extrema.{ways.get(self.weights, 'combine')}", start=start, weights=self.weights, **parts)


@dataclass(frozen=True)
class InCase(Theorem):
    """This is one of the cases of the deduction."""

    deduction: Deduction
    case: Chain

    def words(self) -> Message:
        return say("extrema.case", case=System((self.case,)))


@dataclass(frozen=True)
class Rejected(Theorem):
    """With the values put in, the condition is false."""

    values: tuple[Chain, ...]
    condition: Chain

    def words(self) -> Message:
        return say("extrema.rejected", values=stated(self.values), condition=System((self.condition,)))


@dataclass(frozen=True)
class Reached(Theorem):
    """The values, each put into those before it, are the coordinates of the point."""

    values: tuple[Chain, ...]
    point: Coordinates

    def words(self) -> Message:
        return say("extrema.reached", point=b.tuple_of(self.point))


@dataclass(frozen=True, slots=True)
class Fork:
    """A deduction, and how each of its cases goes on. None ends a case in which every unknown has a value."""

    deduction: Deduction
    branches: tuple[Fork | Rejected | None, ...]


@dataclass(frozen=True)
class AllPoints(Theorem):
    """These are the stationary points, since every branch of the ``search`` ends at one of them or is rejected."""

    variables: tuple[Sym, ...]
    points: tuple[Coordinates, ...]
    search: Fork
    is_constrained: bool

    def words(self) -> Message:
        key = "extrema.candidates" if self.is_constrained else "extrema.points"
        points = [located(self.variables, point) for point in self.points]
        return say(key if points else "extrema.no-solution", points=points)


@dataclass(frozen=True)
class SecondDerivatives(Theorem):
    """The name stands for the Hessian of Lagrange's function, by the problem's variables."""

    name: Sym
    multipliers: tuple[Sym, ...]

    def words(self) -> Message:
        return say("extrema.hessian-lagrange" if self.multipliers else "extrema.hessian")


@dataclass(frozen=True)
class HessianAt(Theorem):
    """The point is stationary with these multipliers, and this is the Hessian of Lagrange's function there."""

    variables: tuple[Sym, ...]
    point: Coordinates
    multipliers: tuple[Chain, ...]
    hessian: Term

    def words(self) -> Message:
        key = "extrema.at-with" if self.multipliers else "extrema.at"
        return say(key, point=located(self.variables, self.point), multipliers=stated(self.multipliers))


@dataclass(frozen=True)
class Tangents(Theorem):
    """The columns of the named matrix are a basis of the directions normal to every constraint's gradient."""

    point: Coordinates
    name: Sym
    normals: Matrix

    def words(self) -> Message:
        return say("extrema.tangents", name=self.name, normals=[b.side_by_side(*row) for row in self.normals.rows])


@dataclass(frozen=True)
class LeadingMinors(Theorem):
    """The names stand for the leading principal minors of the matrix, in order."""

    matrix: Term
    names: tuple[Sym, ...]

    def words(self) -> Message:
        return say("extrema.minors")


@dataclass(frozen=True)
class SecondTest(Theorem):
    """On the directions that the constraints allow, a positive definite Hessian makes a minimum and a negative
    definite one a maximum. Any other that is not singular makes no extremum, and a singular one decides nothing."""

    point: Coordinates
    kind: Kind
    wording: Literal["plain", "minors"]

    def words(self) -> Message:
        return say(f"extrema.{self.wording}-{self.kind}")


@dataclass(frozen=True)
class Irregular(Theorem):
    """The gradients of the constraints are dependent at the point."""

    point: Coordinates

    def words(self) -> Message:
        return say("extrema.irregular", point=b.tuple_of(self.point))


@dataclass(frozen=True)
class Along(Theorem):
    """The curve keeps to the constraints, and is at the point when its parameter is 0.

    The Taylor series of the change in f along it starts with the ``leading`` term.
    """

    variables: tuple[Sym, ...]
    point: Coordinates
    parameter: Sym
    curve: Coordinates
    leading: Term

    def words(self) -> Message:
        curve = located(self.variables, self.curve)
        return say("extrema.along", curve=curve, parameter=self.parameter, leading=self.leading)


@dataclass(frozen=True)
class ByCurves(Theorem):
    """A change of both signs makes no extremum. One curve that covers all nearby points decides by its sign."""

    curves: tuple[Along, ...]
    kind: Kind

    def words(self) -> Message:
        return say(f"extrema.change-{self.kind}")


@dataclass(frozen=True)
class BySign(Theorem):
    """f less its value at the point is the ``change``, whose form shows that it has one sign."""

    point: Coordinates
    change: Term
    kind: Kind

    def words(self) -> Message:
        return say(f"extrema.change-{self.kind}")
