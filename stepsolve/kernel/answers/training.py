"""The derivatives of a loss."""

from stepsolve.kernel.answers.gradients import require_derivatives
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.questions.gradients import ArrayDerivatives
from stepsolve.questions.training import Training


@checks(Training)
def _(goal: Training, answer: ArrayDerivatives, at: Place) -> None:
    require_derivatives(goal.loss, answer, at)
    require(not goal.by_newton or len(answer.values) == 2, "the Hessian")
