"""Estimates of maximum likelihood from a table of probabilities, or from a density in pieces."""

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.pieces import Model, require_inside, require_peak, require_trend
from stepsolve.model.build import hat
from stepsolve.model.theorems.pieces import CountedPeak
from stepsolve.questions.pieces import CountedEstimate, PiecewiseEstimation


@checks(PiecewiseEstimation)
def _(goal: PiecewiseEstimation, answer: CountedEstimate, at: Place) -> None:
    """The likelihood is continuous on the parameter's range, so the sign of its derivative inside shows its maximum."""
    line, reason = answer.line, answer.reason
    require_inside(answer.inside, Model(at))
    if isinstance(reason, CountedPeak):
        require_peak(reason, at)
    else:
        require_trend(reason, at)
    best = reason.value if isinstance(reason, CountedPeak) else reason.best
    require(line is None or line.terms[0] == hat(goal.parameter) and line.is_worked_out, "the name of the estimate")
    require((line and at.scalar(line.exact_end)) == (best and at.scalar(best)), "the estimate")
