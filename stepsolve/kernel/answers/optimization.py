"""Constrained optima, and their duals."""

from stepsolve.exact.numbers import symbols
from stepsolve.exact.polynomials import has_degree
from stepsolve.kernel.certificates import duality, optimality
from stepsolve.kernel.certificates.minimum import Minimum
from stepsolve.kernel.certificates.slopes import Slopes
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.programs import problem_of
from stepsolve.model.build import ZERO
from stepsolve.model.certificates import Attained, Inequality, Supported
from stepsolve.questions import optimization as asked


@checks(asked.Optimum)
def _(goal: asked.Optimum, answer: asked.Optima | asked.NoOptimum | asked.Candidates, at: Place) -> None:
    problem = problem_of(at)
    if isinstance(answer, asked.Candidates):
        require(all(problem.is_feasible(list(map(at.scalar, point))) for point in answer.points), "the candidates")
    elif isinstance(answer, asked.NoOptimum):
        optimality.check_no_optimum(problem, answer.certificate, answer.status)
    else:
        _require_optima(problem, answer, at)


def _require_optima(problem: Minimum, answer: asked.Optima, at: Place) -> None:
    """The value, each optimum with its multipliers, and whether there is another."""
    points = [tuple(map(at.scalar, own.point)) for own in answer.points]
    multipliers = [None if own.multipliers is None else tuple(map(at.scalar, own.multipliers)) for own in answer.points]
    for own, point, weights in zip(answer.points, points, multipliers, strict=True):
        if weights is None:
            optimality.check_no_multipliers(problem, point, own.descent)
        else:
            optimality.check_kkt_point(problem, point, weights)
    alone = optimality.check_optimal(problem, answer.certificate, points, multipliers[0] if points else None)
    require(not problem.at(problem.f, points[0]) - problem.side * at.scalar(answer.value.name), "the value")
    if answer.unique and isinstance(answer.certificate, Inequality):
        alone = Slopes(problem, points[0], answer.certificate.lemmas).lead_to_point()
    require(answer.unique is (False if len(points) > 1 else alone or None), "whether it is unique")
    is_flat = all(has_degree(1, g, problem.unknowns) for g in problem.gs)
    require(answer.convex == (isinstance(answer.certificate, Supported) and is_flat), "whether the problem is convex")


@checks(asked.Dual)
def _(goal: asked.Dual, answer: asked.Gap, at: Place) -> None:
    """For a maximum, every value is the opposite of that for the minimum of −f."""
    problem, primal, function = problem_of(at), answer.primal, answer.function
    reaching = answer.reached.multipliers if isinstance(answer.reached, Attained) else ()
    require(len(answer.multipliers) == len(reaching), "a value for each multiplier")
    require(not any(at.scalar(own) - value for own, value in zip(answer.multipliers, reaching, strict=True)), "them")
    require((answer.status == "optimal") == (answer.primal_value is not None), "the status")
    if answer.primal_value is not None:
        optimality.check_optimal(problem, primal.certificate, primal.points, primal.multipliers)
        require(
            not problem.at(problem.f, primal.points[0]) - problem.side * at.scalar(answer.primal_value),
            "the primal value",
        )
    elif answer.status != "undecided":
        optimality.check_no_optimum(problem, primal.certificate, answer.status)
    if function:
        require(
            not duality.least_value(problem, function.minimizer) - problem.side * at.scalar(function.formula),
            "the dual function",
        )
        require(list(function.domain) == duality.domain_of_dual(problem, function.minimizer), "its domain")
    _require_dual_value(problem, answer, at)
    if answer.primal_value is None or answer.dual_value is None:
        require(answer.gap is None, "no gap")
    else:
        gap = problem.side * (at.scalar(answer.primal_value) - at.scalar(answer.dual_value))
        require(
            answer.gap is not None and not gap - at.scalar(answer.gap) and bool(gap) != (answer.gap == ZERO), "the gap"
        )


def _require_dual_value(problem: Minimum, answer: asked.Gap, at: Place) -> None:
    if answer.dual_value is not None:
        value, minimizer = (
            problem.side * at.scalar(answer.dual_value),
            answer.function.minimizer if answer.function else None,
        )
        require(not duality.from_below(problem, minimizer, answer.reached) - value, "the dual value")
        require(not duality.from_above(problem, answer.mixture) - value, "that no multipliers do better")
        require(answer.settled, "that the value is settled")
    elif answer.escape:
        duality.check_escape(problem, answer.escape)
    elif answer.settled:  # by weak duality, or by adding ever more of a combination that is a positive constant
        certificate = answer.primal.certificate
        combination = problem.combination(certificate.weights) if isinstance(certificate, Inequality) else None
        is_constant = combination is not None and not symbols(combination) and bool(combination)
        require(
            answer.status == "unbounded" or answer.status == "infeasible" and is_constant, "that there is no dual value"
        )
