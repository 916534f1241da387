"""A point on which the second derivatives are silent: an evident sign of the change in f, or its sign along curves."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, permutations, product
from math import factorial

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import sign
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, by_powers
from stepsolve.exact.polynomials import is_rational_polynomial, monomials, value_of
from stepsolve.exact.radicals import roots_of
from stepsolve.exact.scalars import scalar_of
from stepsolve.methods.optimization.extrema.forms import if_equal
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

Values = dict[Generator, Scalar]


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
    for side in (1, -1):
        if size := _summand_by_summand(setting, point, side) or _about_the_point(setting, point, side):
            change = size if side > 0 else b.neg(size)
            line = chain(b.sub(goal.at(setting.variables), goal.at(shown)), change)
            sheet.note("extrema.compare", line.then(">=" if side > 0 else "<=", 0))
            sheet.note(proof := said.BySign(shown, change, "min" if side > 0 else "max"))
            return proof
    return None


def _summand_by_summand(setting: Setting, point: Vector, side: int) -> t.Term | None:
    """The change in f times ``side``, as a sum of the changes in its summands, if none of those is negative."""
    function = setting.goal.program.objective
    summands = map(scalar_of, function.terms if isinstance(function, t.Add) else [function])
    lemma = Prover().prove_sum(side * (own - value_of(own, setting.unknowns, point)) for own in summands)
    return lemma.term if lemma else None


def _about_the_point(setting: Setting, point: Vector, side: int) -> t.Term | None:
    """The change in f times ``side``, in powers of the steps from the point, if that shows it not negative."""
    moved = [unknown.value() + own for unknown, own in zip(setting.unknowns, point, strict=True)]
    change = value_of(setting.f, setting.unknowns, moved) - value_of(setting.f, setting.unknowns, point)
    pairs = zip(setting.variables, setting.shown(point), strict=True)
    lemma = Prover().prove(side * change)
    return t.substitute(lemma.term, {name: b.sub(name, own) for name, own in pairs}) if lemma else None


def _by_curves(setting: Setting, point: Vector) -> said.ByCurves | None:
    if (dependent := _solved_constraints(setting, point)) is None:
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


def _solved_constraints(setting: Setting, point: Vector) -> Values | None:
    """Some variables in terms of the others near the point, if each constraint in turn can be solved for one."""
    dependent: Values = {}
    place: Values = dict(zip(setting.unknowns, point, strict=True))
    for constraint in setting.gs:
        gap = substitute(constraint, dependent)
        branches = (_branch(gap, unknown, place, degree) for degree in (1, 2) for unknown in setting.unknowns[::-1])
        if (latest := next(filter(None, branches), None)) is None:
            return None
        dependent = {own: substitute(value, latest) for own, value in dependent.items()} | latest
    return dependent


def _branch(gap: Scalar, unknown: Generator, place: Values, degree: int) -> Values | None:
    """The smooth root through the point, of an equation of this degree in the unknown."""
    powers = monomials(gap, (unknown,)) or {}
    if max(powers, default=()) != (degree,):
        return None
    if not all(substitute(own, place) for own in (powers[degree,], derivative(gap, unknown))):
        return None
    through = (root for root, _ in roots_of(gap, unknown) if not substitute(root, place) - place[unknown])
    return next(({unknown: root} for root in through), None)


class Curves:
    """Curves through the point that keep to the constraints."""

    def __init__(self, setting: Setting, point: Vector, dependent: Values) -> None:
        self.setting, self.point, self.dependent = setting, point, dependent
        self.free: list[Generator] = [unknown for unknown in setting.unknowns if unknown not in dependent]
        self.parameter = symbol(setting.sheet.fresh("t", "s", "h"))
        self.height = value_of(setting.f, setting.unknowns, point)

    def candidates(self) -> Iterator[Values]:
        """Steps from the point in the free variables: the axes, the diagonals, then curves in the plane of two."""
        run: Scalar = self.parameter.value()
        yield from ({unknown: run} for unknown in self.free)
        for ways in islice(product((0, 1, -1), repeat=len(self.free)), _MOST_LINES):
            if sum(map(abs, ways)) > 1 and next(filter(None, ways)) > 0:
                yield {unknown: way * run for unknown, way in zip(self.free, ways, strict=True)}
        for first, second in permutations(self.free, 2):
            yield from self._bent({first: run, second: ZERO}, second, 1)

    def _bent(self, steps: Values, unknown: Generator, degree: int) -> Iterator[Values]:
        """Add c·tᵏ to one variable, as in Newton's polygon. The change then starts with a polynomial in c: try a c
        between each two of its roots, and at a root, where that term cancels, go on to the next power."""

        def bent(size: Scalar) -> Values:
            return steps | {unknown: steps[unknown] + size * self.parameter.value() ** degree}

        probe = self.probe(bent(_BEND.value())) if degree <= _HIGHEST_BEND else None
        if probe is None or not is_rational_polynomial(probe.coefficient, (_BEND,)):
            return
        sizes = [size for size in line_points([probe.coefficient], _BEND) if isinstance(size, Fraction)]
        yield from map(bent, sizes)
        for size in sizes:
            if not value_of(probe.coefficient, (_BEND,), [size]):
                yield from self._bent(bent(size), unknown, degree + 1)

    def probe(self, steps: Values) -> Probe | None:
        unknowns = self.setting.unknowns
        place: Values = {own: start + steps.get(own, ZERO) for own, start in zip(unknowns, self.point, strict=True)}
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
            change = if_equal(opened(probe.change), probe.change) or sheet.term(probe.change)
            sheet.note(curves[-1], chain(b.sub(setting.goal.at(curve), setting.goal.at(start)), change))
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
