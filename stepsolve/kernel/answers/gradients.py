"""Derivatives. The Answer's lines are claims, which are decided as they are printed."""

from stepsolve.kernel.certificates.conditions import holds_at, put_in
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.questions.gradients import Derivatives, MatrixGradient, ScalarGradient


@checks(ScalarGradient)
def _(goal: ScalarGradient, answer: Derivatives, at: Place) -> None:
    _require_asked(goal, answer)
    settled = [condition for condition in answer.provided if not goal.is_open(condition)]
    require(holds_at(put_in(settled, goal.point), {}), "the provisos at the point")


@checks(MatrixGradient)
def _(goal: MatrixGradient, answer: Derivatives, at: Place) -> None:
    _require_asked(goal, answer)
    require(set(answer.provided) <= set(goal.symmetry), "the symmetry that was given")


def _require_asked(goal: ScalarGradient | MatrixGradient, answer: Derivatives) -> None:
    require([line.terms[0] for line in answer.lines] == goal.heads, "the derivatives that were asked for")
    require(all(line.is_worked_out for line in answer.lines), "a value for each")
