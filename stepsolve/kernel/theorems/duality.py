"""Lagrange duality."""

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import Generator, Scalar, total
from stepsolve.exact.polynomials import has_degree
from stepsolve.kernel.certificates import duality, optimality
from stepsolve.kernel.certificates.conditions import fact_of, holds_at
from stepsolve.kernel.certificates.minimum import Numbers, are_distinct
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.programs import function_at, problem_of, require_objective, require_start, values_of
from stepsolve.model.certificates import Primal
from stepsolve.model.theorems import duality as said


def _require_optimal(primal: Primal, point: Numbers, at: Place) -> None:
    problem = problem_of(at)
    require(any(not are_distinct([point, own]) for own in primal.points), "one of the optima")
    optimality.check_optimal(problem, primal.certificate, primal.points, primal.multipliers)


@checks(said.Finite)
def _(theorem: said.Finite, at: Place) -> None:
    duality.least_value(problem_of(at), theorem.minimizer)
    own = (line for line in theorem.minimizer.conditions if (line.links[0].sign == "=") == theorem.equations)
    require(theorem.system.chains == tuple(own), "the conditions")


@checks(said.LeastAt)
def _(theorem: said.LeastAt, at: Place) -> None:
    problem, minimizer = problem_of(at), theorem.minimizer
    require(theorem.variables == problem.program.variables and theorem.function.args == minimizer.names, "the names")
    point = dict(zip(theorem.variables, minimizer.point, strict=True))
    require(
        not any(at.scalar(shown) - value for shown, value in zip(theorem.point, point.values(), strict=True)),
        "the point",
    )
    require(not any(point[name] for name in theorem.free), "zero for a free variable")
    require(not duality.least_value(problem, minimizer) - at.scalar(theorem.function), "the dual function")


@checks(said.DualProblem)
def _(theorem: said.DualProblem, at: Place) -> None:
    problem = problem_of(at)
    require(list(theorem.domain.chains) == duality.domain_of_dual(problem, theorem.minimizer), "the domain")
    require(not duality.least_value(problem, theorem.minimizer) - at.scalar(theorem.function), "the dual function")


@checks(said.Escapes)
def _(theorem: said.Escapes, at: Place) -> None:
    require_objective(theorem.function, at)
    duality.check_escape(problem_of(at), theorem.curve)


@checks(said.DualEquations)
def _(theorem: said.DualEquations, at: Place) -> None:
    minimizer, names = theorem.minimizer, list(map(symbol, theorem.minimizer.names))
    value = duality.least_value(problem_of(at), minimizer)
    allowed = [*(name.value() for name in names), *(derivative(value, name) for name in names)]
    allowed += [own for own, signs in map(fact_of, minimizer.conditions) if signs == {0}]
    chosen: dict[Generator, Scalar] = dict(zip(names, theorem.multipliers, strict=True))
    for own, signs in map(fact_of, theorem.system.chains):
        require(signs == {0} and any(not own - other for other in allowed), "an equation for the multipliers")
        require(not substitute(own, chosen), "that the multipliers meet it")


@checks(said.Chosen)
def _(theorem: said.Chosen, at: Place) -> None:
    problem, minimizer, values = problem_of(at), theorem.minimizer, values_of(theorem.multipliers, at)
    problem.combination(values)
    inside = minimizer and holds_at(
        duality.domain_of_dual(problem, minimizer), dict(zip(minimizer.names, values, strict=True))
    )
    require(theorem.place == ("inside" if inside else "edge" if minimizer else "directly"), "where the multipliers lie")


@checks(said.DualValue)
def _(theorem: said.DualValue, at: Place) -> None:
    require(not are_distinct([values_of(theorem.point, at), theorem.reached.point]), "the stationary point")
    require_start(theorem.line, duality.from_below(problem_of(at), None, theorem.reached), at)


@checks(said.Approached)
def _(theorem: said.Approached, at: Place) -> None:
    require(not are_distinct([list(map(at.scalar, theorem.coordinates)), theorem.curve.point]), "the curve")
    require(
        not duality.from_below(problem_of(at), theorem.minimizer, theorem.curve) - at.scalar(theorem.limit), "the limit"
    )


@checks(said.PrimalValue)
def _(theorem: said.PrimalValue, at: Place) -> None:
    problem, point = problem_of(at), values_of(theorem.point, at)
    _require_optimal(theorem.primal, point, at)
    require_objective(theorem.function, at)
    require_start(theorem.line, problem.at(problem.f, point), at)


@checks(said.BothOptimal)
def _(theorem: said.BothOptimal, at: Place) -> None:
    problem = problem_of(at)
    require(problem.is_feasible(theorem.point), "a feasible point")
    require(
        not duality.from_below(problem, theorem.minimizer, theorem.reached) - problem.at(problem.f, theorem.point),
        "no gap",
    )


@checks(said.NoFeasiblePoint)
def _(theorem: said.NoFeasiblePoint, at: Place) -> None:
    optimality.check_no_optimum(problem_of(at), theorem.primal.certificate, "infeasible")


@checks(said.Mixture)
def _(theorem: said.Mixture, at: Place) -> None:
    require_objective(theorem.function, at)
    duality.from_above(problem_of(at), [values_of(point, at) for point in theorem.points])


@checks(said.Average)
def _(theorem: said.Average, at: Place) -> None:
    values = [function_at(theorem.function, point, at) for point in theorem.points]
    require_start(theorem.line, total(values) / len(values), at)


@checks(said.CurvedEquation)
def _(theorem: said.CurvedEquation, at: Place) -> None:
    problem = problem_of(at)
    equations = (g for g, equal in zip(problem.gs, problem.equal, strict=True) if equal)
    require(not all(has_degree(1, g, problem.unknowns) for g in equations), "a curved equation")


@checks(said.ConvexProgram)
def _(theorem: said.ConvexProgram, at: Place) -> None:
    duality.check_convex_program(problem_of(at), theorem.proof)
    require(not theorem.point or problem_of(at).is_feasible(values_of(theorem.point, at)), "a feasible point")


@checks(said.Slater)
def _(theorem: said.Slater, at: Place) -> None:
    problem, point = problem_of(at), theorem.point
    duality.check_convex_program(problem, theorem.proof)
    problem.gradients_at(point)
    require(problem.is_feasible(point), "a feasible point")
    inequalities = [g for g, equal in zip(problem.gs, problem.equal, strict=True) if not equal]
    tight = [g for g in inequalities if not problem.at(g, point)]
    require(all(has_degree(1, g, problem.unknowns) for g in tight), "a point strictly inside each curved constraint")
    require(theorem.strict == ("affine" if tight else "holds" if inequalities else "equations"), "which are strict")


@checks(said.SlaterFails)
def _(theorem: said.SlaterFails, at: Place) -> None:
    _require_optimal(theorem.primal, theorem.point, at)
    optimality.check_no_multipliers(problem_of(at), theorem.point, theorem.direction)
