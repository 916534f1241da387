"""A point on which the second derivatives are silent: an evident sign of the change in f, or its sign along curves."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, permutations, product
from math import factorial

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import sign
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, by_powers, symbols
from stepsolve.exact.polynomials import affine_row, has_degree, is_rational_polynomial, monomials, value_of
from stepsolve.methods.optimization.extrema.setting import Setting
from stepsolve.methods.optimization.tools.points import has_root
from stepsolve.methods.optimization.tools.signs import Prover, line_points
from stepsolve.methods.optimization.tools.simplex import Vector
from stepsolve.methods.optimization.writing import opened
from stepsolve.model import build as b
from stepsolve.model import terms as t
from stepsolve.model.claims import chain
from stepsolve.model.terms import Sym
from stepsolve.model.theorems import extrema as said

_HIGHEST_ORDER = 8  # of a Taylor series that must be found by differentiating
_HIGHEST_BEND = 4  # the highest power of the parameter in a curve
_MOST_CURVES, _MOST_LINES = 150, 80
_BEND = symbol(Sym("bend"))

Steps = dict[Generator, Scalar]  # how far a curve is from the point in each free variable


@dataclass(frozen=True, slots=True)
class Probe:
    """Along the curve, the ``change`` in f starts with ``coefficient`` times the parameter to this ``order``."""

    curve: Vector
    change: Scalar
    order: int
    coefficient: Scalar


def settled(setting: Setting, point: Vector) -> said.ByCurves | said.BySign | None:
    """Write the argument, if one is found."""
    if has_root(point):
        return None
    return _by_sign(setting, point) or _by_curves(setting, point)


def _by_sign(setting: Setting, point: Vector) -> said.BySign | None:
    sheet, goal, shown = setting.sheet, setting.goal, setting.shown(point)
    moved = [unknown.value() + own for unknown, own in zip(setting.unknowns, point, strict=True)]
    change = value_of(setting.f, setting.unknowns, moved) - value_of(setting.f, setting.unknowns, point)
    back: dict[t.Term, t.Term] = {name: b.sub(name, own) for name, own in zip(setting.variables, shown, strict=True)}
    for side in (1, -1):
        if lemma := Prover().prove(side * change):
            term = t.substitute(lemma.term if side > 0 else b.neg(lemma.term), back)
            line = chain(b.sub(goal.at(setting.variables), goal.at(shown)), term)
            sheet.note("extrema.compare", line.then(">=" if side > 0 else "<=", 0))
            sheet.note(proof := said.BySign(shown, term, "min" if side > 0 else "max"))
            return proof
    return None


def _by_curves(setting: Setting, point: Vector) -> said.ByCurves | None:
    if (dependent := _solved_constraints(setting)) is None:
        return None
    curves = Curves(setting, point, dependent)
    by_sign: dict[int, Probe] = {}
    for probe in filter(None, map(curves.probe, islice(curves.candidates(), _MOST_CURVES))):
        side = sign(probe.coefficient)
        by_sign.setdefault(side, probe)
        if probe.order % 2:
            return curves.write([probe], "saddle")
        if len(curves.free) == 1:
            return curves.write([probe], "min" if side > 0 else "max")
        if len(by_sign) == 2:
            return curves.write(list(by_sign.values()), "saddle")
    return None


def _solved_constraints(setting: Setting) -> dict[Generator, Scalar] | None:
    """Some variables in terms of the others, if each constraint in turn is linear in one."""
    dependent: dict[Generator, Scalar] = {}
    for constraint in setting.gs:
        gap = substitute(constraint, dependent)
        rows = {own: affine_row(gap, (own,)) for own in setting.unknowns[::-1] if has_degree(1, gap, (own,))}
        unknown = next((own for own, (slope, _) in rows.items() if slope and not symbols(slope)), None)
        if unknown is None:
            return None
        latest: dict[Generator, Scalar] = {unknown: -rows[unknown][1] / rows[unknown][0]}
        dependent = {own: substitute(value, latest) for own, value in dependent.items()} | latest
    return dependent


class Curves:
    """Curves through the point that keep to the constraints."""

    def __init__(self, setting: Setting, point: Vector, dependent: dict[Generator, Scalar]) -> None:
        self.setting, self.point, self.dependent = setting, point, dependent
        self.free: list[Generator] = [unknown for unknown in setting.unknowns if unknown not in dependent]
        self.parameter = symbol(setting.sheet.fresh("t", "s", "h"))
        self.height = value_of(setting.f, setting.unknowns, point)

    def candidates(self) -> Iterator[Steps]:
        """The axes, then the diagonals, then curves in the plane of two variables."""
        run = self.parameter.value()
        yield from ({unknown: run} for unknown in self.free)
        for ways in islice(product((0, 1, -1), repeat=len(self.free)), _MOST_LINES):
            if sum(map(abs, ways)) > 1 and next(filter(None, ways)) > 0:
                yield {unknown: way * run for unknown, way in zip(self.free, ways, strict=True)}
        for first, second in permutations(self.free, 2):
            yield from self._bent({first: run, second: ZERO}, second, 1)

    def _bent(self, steps: Steps, unknown: Generator, degree: int) -> Iterator[Steps]:
        """Add c·tᵏ to one variable, as in Newton's polygon. The change then starts with a polynomial in c: try a c
        between each two of its roots, and at a root, where that term cancels, go on to the next power."""

        def bent(size: Scalar) -> Steps:
            return steps | {unknown: steps[unknown] + size * self.parameter.value() ** degree}

        probe = self.probe(bent(_BEND.value())) if degree <= _HIGHEST_BEND else None
        if probe is None or not is_rational_polynomial(probe.coefficient, (_BEND,)):
            return
        sizes = [size for size in line_points([probe.coefficient], _BEND) if isinstance(size, Fraction)]
        yield from map(bent, sizes)
        for size in sizes:
            if not value_of(probe.coefficient, (_BEND,), [size]):
                yield from self._bent(bent(size), unknown, degree + 1)

    def probe(self, steps: Steps) -> Probe | None:
        unknowns = self.setting.unknowns
        place: Steps = {own: start + steps.get(own, ZERO) for own, start in zip(unknowns, self.point, strict=True)}
        place |= {own: substitute(value, place) for own, value in self.dependent.items()}
        curve = [place[own] for own in unknowns]
        change = value_of(self.setting.f, unknowns, curve) - self.height
        leading = _leading(change, self.parameter)
        return Probe(curve, change, *leading) if leading else None

    def write(self, probes: list[Probe], kind: said.Kind) -> said.ByCurves:
        setting, sheet, curves = self.setting, self.setting.sheet, []
        start = setting.shown(self.point)
        for probe in probes:
            curve, leading = setting.shown(probe.curve), probe.coefficient * self.parameter.value() ** probe.order
            curves.append(said.Along(setting.variables, start, self.parameter.name, curve, sheet.term(leading)))
            sheet.note(curves[-1], chain(b.sub(setting.goal.at(curve), setting.goal.at(start)), opened(probe.change)))
        sheet.note(proof := said.ByCurves(tuple(curves), kind))
        return proof


def _leading(value: Scalar, parameter: Symbol) -> tuple[int, Scalar] | None:
    """The order and the coefficient of the first term of the Taylor series at 0."""
    if not value:
        return None
    if monomials(value, (parameter,)) is not None:
        return min(by_powers(value, parameter).items(), key=lambda pair: pair[0])
    for order in range(1, _HIGHEST_ORDER + 1):
        value = derivative(value, parameter)
        if coefficient := substitute(value, {parameter: ZERO}):
            return order, coefficient / factorial(order)
    return None
