"""The mean and the covariance of a normal distribution."""

from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.gaussian import moments_of, require_greatest
from stepsolve.model import build as b
from stepsolve.model.claims import Chain
from stepsolve.model.terms import Sym, Term
from stepsolve.questions import gaussian as asked


def _stated(line: Chain, name: Sym) -> Term:
    require(line.terms[0] == b.hat(name) and line.is_worked_out, "the name and the value of the estimate")
    return line.exact_end


@checks(asked.GaussianEstimation)
@checks(asked.GaussianDerivation)
def _(goal: asked.GaussianEstimation, answer: asked.Fitted, at: Place) -> None:
    """The estimates are the moments x̄ and S, unless S is singular."""
    require_greatest(answer.reason, at)
    if goal.table is None:
        require((answer.mean, answer.covariance) == asked.GENERAL, "the estimates")
        return
    mean, scatter = moments_of(goal.table, at)
    require(mean.equals(at.matrix(_stated(answer.mean, asked.MU))), "the mean")
    require((answer.covariance is None) == (at.rank(scatter) < scatter.order), "whether there is a maximum")
    if answer.covariance:
        require(scatter.equals(at.matrix(_stated(answer.covariance, asked.COVARIANCE))), "the covariance")
