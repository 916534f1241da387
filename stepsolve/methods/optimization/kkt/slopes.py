"""Find an order of the variables in which the sign of each derivative leads to a point."""

from collections.abc import Iterator
from dataclasses import dataclass

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.domains import domain_of, smooth_domain
from stepsolve.exact.generators import Opaque, symbol
from stepsolve.exact.numbers import Generator, Scalar, by_powers, denominator, generators, symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.exact.scalars import constant, function, power, scalar_of
from stepsolve.exact.written import written
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import has_root
from stepsolve.methods.optimization.tools.signs import Fact, Prover, fact_of
from stepsolve.methods.optimization.tools.simplex import Vector, side
from stepsolve.model.claims import Chain, relation
from stepsolve.model.terms import Call, Const, Pow, Sym

Values = dict[Generator, Scalar]


@dataclass(frozen=True, slots=True)
class Slope:
    """The objective's derivative, once the earlier variables are put in, and the ``sides`` that the box has."""

    variable: Sym
    value: Scalar
    sides: list[int]


def box(problem: Standard) -> list[Chain]:
    """The conditions that bound a single variable."""
    return [each for each in dict.fromkeys(problem.conditions) if _is_bound(problem, each)]


def _is_bound(problem: Standard, condition: Chain) -> bool:
    value, sign = fact_of(condition)
    return sign in ("<", "<=") and len(symbols(value)) == 1 and has_degree(1, value, problem.unknowns)


def monotone_bounds(problem: Standard) -> dict[Chain, Chain]:
    """For each condition on one logarithm or exponential, the bound on a single variable that it gives."""
    found = {each: _on_argument(each) for each in problem.conditions}
    return {each: bound for each, bound in found.items() if bound and _is_bound(problem, bound)}


def _on_argument(condition: Chain) -> Chain | None:
    value, sign = fact_of(condition)
    varying = [each for each in generators(value) if each.symbols]
    if len(varying) != 1 or symbols(denominator(value)) or max(powers := by_powers(value, varying[0])) != 1:
        return None
    if symbols(level := varying[0].value() - value / powers[1]):
        return None
    match written(varying[0].value()):
        case Call("ln", (inside,)):
            end = power(constant("e"), level)
        case Pow(Const("e"), inside) if side(level) > 0:
            end = function("ln", [level])
        case _:
            return None
    sides = inside, written(end)
    left, right = sides if side(powers[1]) > 0 else sides[::-1]
    return relation(left, sign, right)


def slopes_about(problem: Standard, point: Vector, prover: Prover) -> list[Slope]:
    """Empty unless every variable has its turn."""
    prover, best = (
        prover.given(*map(fact_of, (*box(problem), *monotone_bounds(problem).values()))),
        problem.named(point),
    )
    if problem.parameters or has_root(point) or not all(map(prover.shows, map(fact_of, domain_of(problem.objective)))):
        return []
    found: list[Slope] = []
    while len(found) < problem.size:
        fixed: Values = {symbol(each.variable): best[each.variable] for each in found}
        tried = (_slope(problem, name, best[name], fixed, prover) for name in best if symbol(name) not in fixed)
        if not (slope := next(filter(None, tried), None)):
            return []
        found.append(slope)
    return found


def _slope(problem: Standard, name: Sym, best: Scalar, fixed: Values, prover: Prover) -> Slope | None:
    x = symbol(name)
    own = [value for value, _ in prover.facts if x in symbols(value)]
    ends = {side(derivative(g, x)) for g in own if not substitute(g, {x: best})}
    slope, sides = derivative(substitute(problem.f, fixed), x), [each for each in (-1, 1) if each not in ends]
    smooth = [(substitute(value, fixed), sign) for value, sign in map(fact_of, smooth_domain(problem.objective))]
    for turn in sides:
        there = prover.given(*((g, "<") for g in own), (turn * (best - x.value()), "<"))
        if not all(map(there.shows, smooth)):
            return None
        if not there.given(*_compared(slope, {x: best}, turn, there)).positive(turn * slope):
            return None
    return Slope(name, problem.side * slope, sides) if sides else None


def _compared(slope: Scalar, at: Values, turn: int, prover: Prover) -> Iterator[Fact]:
    """Each logarithm and exponential against its value at the point."""
    for own in (each.value() for each in generators(slope) if isinstance(each, Opaque) and each.symbols == at.keys()):
        match written(own):
            case Call("ln", (inside,)) | Pow(Const("e"), inside):
                if prover.positive(turn * (scalar_of(inside) - substitute(scalar_of(inside), at))):
                    yield turn * (substitute(own, at) - own), "<"
