"""Which samples a density allows, and which values of the parameter a sample leaves."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import inf

import sympy as sp

from stepsolve.exact.bridge import to_sympy
from stepsolve.exact.expressions import expr_of, term_of
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.methods.fitting.likelihood.densities import Density, Expr, closed, gap
from stepsolve.methods.fitting.notation import INDEX
from stepsolve.methods.fitting.samples import Column
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Term, substitute

_TRIED = tuple(map(sp.Rational, (2, 1, 3, 10, 1000, -2, -10))) + tuple(sp.Rational(k, 20) for k in (10, 1, 19, 30, -10))
_MOST_TRIED = 4  # letters
_COUNTS = {"bernoulli": (0, 1), "poisson": (0, inf), "geometric": (1, inf)}  # the whole numbers that each can take


@dataclass(frozen=True, slots=True)
class End:
    """θ ≥ value for ``side`` −1, and θ ≤ value for 1."""

    value: Expr
    side: int
    attained: bool


def require_possible(density: Density, sample: Column) -> None:
    """Refuse a sample that no value of the parameter could give."""
    if density.family in _COUNTS:
        low, high = _COUNTS[density.family]
        _refuse(density, sample, [v for v in set(sample.values) if v.denominator > 1 or not low <= v <= high])
    x = density.x
    tests = [(gap(each), False) for each in density.conditions]
    tests += [(each, True) for each in density.powers if not isinstance(each, sp.factorial)]
    tests += [(each.args[0], False) for each in density.powers if isinstance(each, sp.factorial)]
    for expr, strict in tests:
        if expr.free_symbols == {x}:
            tried = set(sample.values) if expr.diff(x).has(x) else {min(sample.values), max(sample.values)}
            found = {each: expr.subs(x, to_sympy(each)) for each in tried}
            fit = [each for each, value in found.items() if (value.is_positive if strict else value.is_nonnegative)]
            _refuse(density, sample, list(tried.difference(fit)))


def _refuse(density: Density, sample: Column, values: list[Fraction]) -> None:
    if values:
        value = min(values)
        key = f"mle.outside-{density.family or 'support'}"
        raise InputError(key, number=sample.values.index(value) + 1, value=str(value))


def limits(density: Density, sample: Column | None) -> list[Chain]:
    """The conditions on the parameter. An end counts as attained where the density allows it.

    A density's value at an end of its support is immaterial, so a support that moves is taken as closed.
    """
    x, theta = density.x, density.theta
    found = [closed(each) if gap(each).has(x) else each for each in density.conditions if gap(each).has(theta)]
    for each in density.inferred:
        end = -gap(each).subs(theta, 0) / gap(each).diff(theta)
        values = [] if sample is None else [to_sympy(each) for each in (min(sample.values), max(sample.values))]
        there = [expr_of(density.term).subs(x, value).subs(theta, end) for value in values]
        found.append(closed(each) if there and all(value.is_positive for value in there) else each)
    linear = (each for each in density.positive_factors if gap(each).has(theta))
    return found + [each for each in linear if not gap(each).diff(theta).has(theta) and not gap(each).diff(x).has(x)]


def ends(density: Density, conditions: list[Chain], extremes: list[Expr]) -> list[End]:
    """The bounds on the parameter, at the least and the greatest observation."""
    found = []
    for condition, value in product(conditions, extremes):
        expr = gap(condition).subs(density.x, value)
        if (slope := expr.diff(density.theta)).is_number and slope != 0:
            bound = -expr.subs(density.theta, 0) / slope
            found.append(End(bound, -1 if slope > 0 else 1, closed(condition) == condition))
    return found


def nearest(found: list[End], side: int) -> End | None:
    """Of the numeric bounds on one side, the one that is met first."""
    own = [each for each in found if each.side == side]
    if not all(each.value.is_number for each in own):
        raise NoAnswer("mle.needs-numbers")
    return min(own, key=lambda each: (each.value * side, each.attained), default=None)


def typical(density: Density) -> dict[Expr, Expr]:
    """Values of all the letters that meet every condition, to find signs by. The kernel then proves the signs."""
    gaps = [gap(each) for each in (*density.conditions, *density.inferred, *density.positive_factors)]
    letters = sorted(
        {density.x, density.theta}.union(*(e.free_symbols for e in (*gaps, expr_of(density.term)))), key=str
    )
    for values in product(_TRIED, repeat=min(len(letters), _MOST_TRIED)):
        point = dict(zip(letters, (*values, *[sp.S.One] * len(letters)), strict=False))
        if all(each.xreplace(point).is_positive for each in gaps):
            return point
    raise InputError("mle.no-range", name=density.parameter.key)


def extreme(density: Density, end: End) -> Term:
    """The tightest of the bounds that the observations set."""
    least = (end.value.diff(density.x) * end.side).is_positive
    observation = b.call("minover" if least else "maxover", INDEX, b.entry_of(density.variable))
    rest, own = end.value.as_independent(density.x, as_Add=True)
    return b.add(substitute(term_of(own), {density.variable: observation}), term_of(rest))
