"""Stationary points: each deduction that finds them, that none is lost, and the kind of each."""

from collections.abc import Sequence
from itertools import combinations
from math import factorial
from operator import mul

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.decide import sign
from stepsolve.exact.domains import smooth_domain
from stepsolve.exact.factoring import cleared, factorise
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Scalar, denominator, symbols, total
from stepsolve.exact.polynomials import gradient, groebner_basis, in_ring, is_rational_polynomial, monomials
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.matrices import Mat, determinant
from stepsolve.kernel.algebra.signs import ALLOWED, Known
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.kernel.certificates.stationary import Stationary
from stepsolve.kernel.certificates.zeros import Equation, covers, is_never_zero
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term, names_in
from stepsolve.model.theorems import extrema as said
from stepsolve.questions.extrema import Extrema

_SQUARINGS = 6  # a zero of a system is taken to have a multiplicity of at most 2⁶


def _problem(at: Place) -> Stationary:
    return Stationary(at.asked(Extrema))


def _values(terms: Sequence[Term], at: Place) -> list[Scalar]:
    return list(map(at.scalar, terms))


def _equation(line: Chain, at: Place) -> Equation:
    require([link.sign for link in line.links] == ["="], "an equation")
    return Equation(*_values(line.terms, at))


def _gap(line: Chain, at: Place) -> Scalar:
    equation = _equation(line, at)
    return equation.left - equation.right


def _put_in(value: Scalar, values: Sequence[Chain], at: Place) -> Scalar:
    for equation in (_equation(line, at) for line in values):
        require(unknown := equation.unknown, "the value of an unknown")
        value = substitute(value, {unknown: equation.right} if unknown else {})
    return value


def _are_equal(first: Sequence[Scalar], second: Sequence[Scalar]) -> bool:
    return len(first) == len(second) and not any(own - other for own, other in zip(first, second, strict=True))


def _stationary(point: said.Coordinates, at: Place) -> list[Scalar]:
    require(_problem(at).is_stationary(values := _values(point, at)), "a stationary point")
    return values


def _require_variables(names: tuple[Sym, ...], at: Place) -> None:
    require(names == at.asked(Extrema).program.variables, "the variables")


def _multipliers(names: Sequence[Sym], at: Place) -> list[Scalar]:
    goal = at.asked(Extrema)
    require(len(set(names) - set(goal.program.variables)) == len(names) == len(goal.equations), "the multipliers")
    return [symbol(name).value() for name in names]


@checks(said.SmoothWhere)
def _(theorem: said.SmoothWhere, at: Place) -> None:
    needed = smooth_domain(*at.asked(Extrema).terms)
    require(set(theorem.conditions) <= set(needed), "the conditions")
    others = (fact_of(condition) for condition in needed if condition not in theorem.conditions)
    require(all(Known().signs(gap) <= signs for gap, signs in others), "every condition")


@checks(said.LagrangeFunction)
def _(theorem: said.LagrangeFunction, at: Place) -> None:
    require(not at.scalar(theorem.name) - _problem(at).lagrangian(_multipliers(theorem.multipliers, at)), "the sum")


@checks(said.Stationarity)
def _(theorem: said.Stationarity, at: Place) -> None:
    problem = _problem(at)
    slopes = gradient(problem.lagrangian(_multipliers(theorem.multipliers, at)), problem.unknowns)
    require(_are_equal([_gap(line, at) for line in theorem.system.chains], [*slopes, *problem.gs]), "the equations")


@checks(said.WithoutMultipliers)
def _(theorem: said.WithoutMultipliers, at: Place) -> None:
    _multipliers(theorem.multipliers, at)
    require(_are_equal([_gap(line, at) for line in theorem.system.chains], _problem(at).equations), "the minors")


@checks(said.Deduction)
def require_deduction(theorem: said.Deduction, at: Place) -> None:
    problem, value = _problem(at), _gap(theorem.equation, at)
    own = (_gap(source, at) for source in theorem.sources if source not in theorem.supposed)
    require(all(any(not gap - equation for equation in problem.equations) for gap in own), "the problem's equations")
    sources = [_put_in(_gap(source, at), theorem.values, at) for source in theorem.sources]
    if weights := _values(theorem.weights, at):
        require(len(weights) == len(sources) and not symbols(*map(denominator, weights)), "the weights")
        require(not value - total(map(mul, weights, sources)), "the equation")
    else:
        require(_is_eliminant(value, sources, problem), "the elimination")
    known = Known(tuple(map(fact_of, problem.domain)), theorem.lemmas)
    for number, factors in map(factorise, _values(theorem.nonzero, at)):
        require(number == 1 and set(factors) <= set(factorise(cleared(value))[1]), "a factor")
        require(all(is_never_zero(factor, known) for factor, _ in factors), "a factor that is never zero")
    require(covers([_equation(case, at) for case in theorem.cases], value, known), "the cases")


def _is_eliminant(value: Scalar, sources: list[Scalar], problem: Stationary) -> bool:
    """Some power of it is a combination of the sources."""
    if not all(is_rational_polynomial(own, problem.unknowns) for own in (value, *sources)):
        return False
    basis, (element,) = groebner_basis(sources, problem.unknowns)[1], in_ring([value], problem.unknowns)[1]
    for _ in range(_SQUARINGS):
        element = element.rem(basis) ** 2
    return not element.rem(basis)


@checks(said.InCase)
def _(theorem: said.InCase, at: Place) -> None:
    require(theorem.case in theorem.deduction.cases, "one of the cases")


@checks(said.Rejected)
def require_rejected(theorem: said.Rejected, at: Place) -> None:
    ((left, link, right),) = theorem.condition.relations()
    gap = _put_in(at.scalar(b.minus(left, right)), theorem.values, at)
    require(not symbols(gap) and sign(gap) not in ALLOWED[link.sign], "a condition that fails")


def _reached(values: Sequence[Chain], at: Place) -> list[Scalar]:
    return [_put_in(unknown.value(), values, at) for unknown in _problem(at).unknowns]


@checks(said.Reached)
def _(theorem: said.Reached, at: Place) -> None:
    require(_are_equal(_reached(theorem.values, at), _stationary(theorem.point, at)), "the point")


@checks(said.AllPoints)
def require_all_points(theorem: said.AllPoints, at: Place) -> None:
    problem, points = _problem(at), [_stationary(point, at) for point in theorem.points]
    _require_variables(theorem.variables, at)
    require(theorem.is_constrained == bool(problem.gs), "the kind of problem")
    require(not any(_are_equal(*pair) for pair in combinations(points, 2)), "distinct points")

    def is_true(condition: Chain, path: list[Chain]) -> bool:
        """Whether every stationary point on this path of cases meets the condition."""
        if condition in (*path, *problem.domain):
            return True
        if condition.links[0].sign == "=":
            return any(not _gap(condition, at) - equation for equation in problem.equations)
        divisors = (denominator(_equation(case, at).right) for case in path)
        return condition.links[0].sign == "!=" and at.scalar(b.minus(*condition.terms)) in divisors

    def follow(node: said.Fork | said.Rejected | None, path: list[Chain]) -> None:
        if node is None:
            point = _reached([case for case in path if _equation(case, at).unknown], at)
            require(any(_are_equal(point, listed) for listed in points), "every stationary point")
        elif isinstance(node, said.Rejected):
            require(all(is_true(own, path) for own in (*node.values, node.condition)), "the grounds of a rejection")
            require_rejected(node, at)
        else:
            deduction = node.deduction
            require(all(is_true(own, path) for own in (*deduction.supposed, *deduction.values)), "known equations")
            require(len(deduction.cases) == len(node.branches), "a branch for each case")
            require_deduction(deduction, at)
            for case, branch in zip(deduction.cases, node.branches, strict=True):
                follow(branch, [*path, case])

    follow(theorem.search, [])


@checks(said.SecondDerivatives)
def _(theorem: said.SecondDerivatives, at: Place) -> None:
    require(at.matrix(theorem.name).equals(_problem(at).hessian(_multipliers(theorem.multipliers, at))), "the Hessian")


@checks(said.HessianAt)
def _(theorem: said.HessianAt, at: Place) -> None:
    _require_variables(theorem.variables, at)
    problem, point = _problem(at), _stationary(theorem.point, at)
    multipliers, true = [_equation(line, at).right for line in theorem.multipliers], problem.multipliers(point)
    require(true is not None and _are_equal(multipliers, true), "the multipliers")
    hessian = problem.hessian(multipliers).map(lambda entry: problem.at(entry, point))
    require(at.matrix(theorem.hessian).equals(hessian), "the Hessian")


@checks(said.Tangents)
def _(theorem: said.Tangents, at: Place) -> None:
    problem, basis = _problem(at), at.matrix(theorem.name)
    normals = Mat.of(problem.gradients(problem.gs, _stationary(theorem.point, at)))
    require(at.matrix(theorem.normals).equals(normals) and not any(normals @ basis), "tangent directions")
    require(at.rank(basis) == basis.shape[1] == len(problem.unknowns) - at.rank(normals), "a basis")


@checks(said.LeadingMinors)
def _(theorem: said.LeadingMinors, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    minors = [determinant(matrix.part(range(order), range(order))) for order in range(1, matrix.order + 1)]
    require(_are_equal(_values(theorem.names, at), minors), "the minors")


@checks(said.SecondTest)
def _(theorem: said.SecondTest, at: Place) -> None:
    require(_problem(at).second_kind(_stationary(theorem.point, at)) == theorem.kind, "the kind")


@checks(said.Irregular)
def _(theorem: said.Irregular, at: Place) -> None:
    require(_problem(at).multipliers(_stationary(theorem.point, at)) is None, "dependent gradients")


@checks(said.Along)
def _(theorem: said.Along, at: Place) -> None:
    _require_variables(theorem.variables, at)
    _leading(theorem, at)


def _leading(along: said.Along, at: Place) -> tuple[int, int]:
    """The order and the sign of the first term of the change along the curve."""
    problem, point, parameter = _problem(at), _stationary(along.point, at), symbol(along.parameter)
    curve, terms = list(map(scalar_of, along.curve)), monomials(scalar_of(along.leading), (parameter,)) or {}
    require(set(names_in(*along.curve, along.leading)) == {along.parameter} and len(terms) == 1, "one parameter")
    smooth = (fact_of(condition) for condition in smooth_domain(*along.curve))
    require(all(sign(substitute(gap, {parameter: ZERO})) in signs for gap, signs in smooth), "a smooth curve")
    require(_are_equal([substitute(own, {parameter: ZERO}) for own in curve], point), "a curve through the point")
    require(not any(problem.at(g, curve) for g in problem.gs), "a curve that keeps to the constraints")
    (((order,), coefficient),) = terms.items()
    change = problem.at(problem.f, curve) - problem.at(problem.f, point)
    for _ in range(order):
        require(not substitute(change, {parameter: ZERO}), "the order of the change")
        change = derivative(change, parameter)
    require(not substitute(change, {parameter: ZERO}) - coefficient * factorial(order), "the first term")
    return order, sign(coefficient)


@checks(said.ByCurves)
def require_curves(theorem: said.ByCurves, at: Place) -> None:
    problem, first = _problem(at), theorem.curves[0]
    require(all(own.point == first.point for own in theorem.curves), "one point")
    leading = [_leading(own, at) for own in theorem.curves]
    signs = {side * way**order for order, side in leading for way in (1, -1)}
    require(signs == {"min": {1}, "max": {-1}, "saddle": {1, -1}}.get(theorem.kind), "the signs")
    if theorem.kind != "saddle":  # near a regular point, the points that meet the constraints are one curve
        parameter = symbol(first.parameter)
        speeds = (substitute(derivative(scalar_of(own), parameter), {parameter: ZERO}) for own in first.curve)
        is_regular = problem.multipliers(_values(first.point, at)) is not None
        require(is_regular and len(problem.unknowns) - len(problem.gs) == 1 and any(speeds), "the only curve")


@checks(said.BySign)
def require_sign(theorem: said.BySign, at: Place) -> None:
    problem = _problem(at)
    change = problem.f - problem.at(problem.f, _stationary(theorem.point, at))
    require(theorem.kind in ("min", "max") and not at.scalar(theorem.change) - change, "the change")
    require(Known().as_written(theorem.change) <= ALLOWED[">=" if theorem.kind == "min" else "<="], "its sign")
