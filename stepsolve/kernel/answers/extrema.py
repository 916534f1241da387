"""Stationary points and their kinds."""

from stepsolve.exact.domains import rough_bases
from stepsolve.exact.scalars import scalar_of
from stepsolve.kernel.algebra.signs import POSITIVE, Known
from stepsolve.kernel.certificates.conditions import fact_of
from stepsolve.kernel.certificates.stationary import Stationary
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.extrema import require_all_points, require_curves, require_sign
from stepsolve.model.theorems.extrema import AllPoints, ByCurves, BySign
from stepsolve.questions.extrema import Extrema, StationaryPoints


@checks(Extrema)
def _(goal: Extrema, answer: StationaryPoints, at: Place) -> None:
    """Where f has derivatives, an extremum is stationary. The Answer must name every place where it may have none."""
    problem, region, bases = Stationary(goal), Known(tuple(map(fact_of, goal.region))), rough_bases(*goal.terms)
    require(set(answer.rough) <= set(bases), "the points left out")
    require(all(base in answer.rough or region.shows(scalar_of(base), POSITIVE) for base in bases), "the derivatives")
    points = tuple(own.point for own in answer.points)
    require_all_points(AllPoints(goal.program.variables, points, answer.search, bool(problem.gs)), at)
    for classified in answer.points:
        point, proof = list(map(at.scalar, classified.point)), classified.proof
        require(not at.scalar(classified.value) - problem.at(problem.f, point), "the value")
        require(classified.kind == (proof.kind if proof else problem.second_kind(point)), "the kind")
        if isinstance(proof, ByCurves):
            require(proof.curves[0].point == classified.point, "the point")
            require_curves(proof, at)
        elif isinstance(proof, BySign):
            require(proof.point == classified.point, "the point")
            require_sign(proof, at)
