"""Find the value of the dual problem: multipliers that reach it, and points which show that none do better."""

import itertools
from dataclasses import dataclass, field

from stepsolve.exact.calculus import substitute
from stepsolve.exact.generators import Symbol, symbol
from stepsolve.exact.numbers import ONE, ZERO, Generator, Scalar, symbols, total
from stepsolve.exact.polynomials import monomial, monomials
from stepsolve.exact.radicals import sqrt
from stepsolve.exact.written import written
from stepsolve.methods.arithmetic import Rows, dot
from stepsolve.methods.optimization.duality.function import Inner
from stepsolve.methods.optimization.kkt import curves
from stepsolve.methods.optimization.kkt.analysis import Finding, analyse
from stepsolve.methods.optimization.kkt.supports import Support, convex_parts, convex_whole
from stepsolve.methods.optimization.standard import Standard
from stepsolve.methods.optimization.tools.points import has_root
from stepsolve.methods.optimization.tools.signs import SIGNS, fact_of
from stepsolve.methods.optimization.tools.simplex import Vector, moved
from stepsolve.model import build as b
from stepsolve.model.certificates import Attained, Curve, Inequality, Program
from stepsolve.model.claims import relation

_MOST_CURVES = 200


@dataclass(frozen=True, slots=True)
class Duality:
    """``escape`` shows the dual function nowhere finite. ``settled``: the value, or that there is none, is shown."""

    value: Scalar | None = None
    reached: Attained | Curve | None = None
    support: Support | None = None
    mixture: Rows = field(default_factory=list)
    escape: Curve | None = None
    settled: bool = True


def solve_dual(problem: Standard, finding: Finding, inner: Inner | None) -> Duality:
    t = symbol(problem.sheet.fresh("t", "s", "τ"))
    if finding.status == "unbounded":
        return Duality()
    for found in finding.optima:
        if found.multipliers is not None and (
            strong := _attained(problem, found.multipliers, found.point, [found.point])
        ):
            return strong
    if not inner and (curve := curves.find_curve(problem, t, lambda each: _outruns(problem, each, t), feasible=False)):
        return Duality(escape=Curve(t.name, tuple(curve)))
    certificate = finding.certificate
    weights = certificate.weights if finding.status == "infeasible" and isinstance(certificate, Inequality) else None
    if weights and (constant := dot(weights, problem.gs)) and not symbols(constant):
        return Duality()
    return _approached(problem, finding, inner, t) or _relaxed(problem) or Duality(settled=False)


def _attained(problem: Standard, multipliers: Vector, point: Vector, mixture: Rows) -> Duality | None:
    support = convex_parts(problem, multipliers, constrained=False) or convex_whole(
        problem, multipliers, constrained=False
    )
    value = problem.at(problem.f + dot(multipliers, problem.gs), point)
    if support is None:
        return None
    return Duality(value, Attained(tuple(multipliers), tuple(point), support.certificate()), support, mixture)


def _outruns(problem: Standard, curve: Vector, t: Symbol) -> bool:
    """Whether f falls along the curve faster than any constraint can rise."""
    if not curves.falls(value := problem.at(problem.f, curve), t):
        return False
    shares = [curves.growth(problem.at(g, curve) / value, t) for g in problem.gs]
    return all(
        own and (own[1] < 0 or own[0] == 0 or own[0] > 0 and not equal)
        for own, equal in zip(shares, problem.equal, strict=True)
    )


def _approached(problem: Standard, finding: Finding, inner: Inner | None, t: Symbol) -> Duality | None:
    """Multipliers that grow without bound, while the dual function tends to the optimal value."""
    if not inner or not finding.optima:
        return None
    best = finding.optima[0].point
    options = [(t.value(), ZERO, ONE, -t.value(), -ONE)[: 5 if equal else 3] for equal in problem.equal]
    for curve in itertools.islice(itertools.product(*options), _MOST_CURVES):
        at: dict[Generator, Scalar] = {
            symbol(name): value for name, value in zip(problem.multipliers, curve, strict=True)
        }
        signs = [(curves.growth(substitute(value, at), t), sign) for value, sign in map(fact_of, inner.domain)]
        if all(own and own[0] in SIGNS[sign] for own, sign in signs):
            left = curves.growth(substitute(inner.value, at) - problem.at(problem.f, best), t)
            if left and left[1] < 0:
                return Duality(problem.at(problem.f, best), Curve(t.name, curve), None, [best])
    return None


def _relaxed(problem: Standard) -> Duality | None:
    """With sums of squares and linear terms, the dual value is the optimum when each x² may be anything above x²."""
    tables = [monomials(each, problem.unknowns) for each in (problem.f, *problem.gs)]
    if not all(table is not None and all(sum(key) == max(key) <= 2 for key in table) for table in tables):
        return None
    extra = {j: b.sym("square", j) for j in range(problem.size) if any(key[j] == 2 for t in tables for key in t or ())}
    f, *gs = (
        written(
            total(
                c * (symbol(extra[key.index(2)]).value() if 2 in key else monomial(key, problem.unknowns))
                for key, c in (table or {}).items()
            )
        )
        for table in tables
    )
    constraints = [relation(g, "=" if equal else "<=", 0) for g, equal in zip(gs, problem.equal, strict=True)]
    constraints += [relation(b.power(problem.variables[j], 2), "<=", name) for j, name in extra.items()]
    program = Program(f, tuple(constraints), (*problem.variables, *extra.values()))
    for found in analyse(Standard(program, problem.sheet)).optima:
        if found.multipliers is not None and not has_root(found.point):
            centre, squares = found.point[: problem.size], dict(zip(extra, found.point[problem.size :], strict=True))
            spread = [sqrt(squares[j] - x * x) if j in squares else ZERO for j, x in enumerate(centre)]
            mixture = [moved(centre, side, spread) for side in ((-ONE, ONE) if any(spread) else (ONE,))]
            return _attained(problem, found.multipliers[: len(problem.gs)], centre, mixture)
    return None
