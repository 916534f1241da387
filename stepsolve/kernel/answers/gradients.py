"""Derivatives. The Answer's lines are claims, which are decided as they are printed."""

from stepsolve.kernel.certificates.conditions import holds_at, put_in
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model.claims import relation
from stepsolve.model.terms import Deriv, walk
from stepsolve.questions.gradients import ArrayDerivatives, ArrayGradient, Derivatives, MatrixGradient, ScalarGradient


@checks(ScalarGradient)
def _(goal: ScalarGradient, answer: Derivatives, at: Place) -> None:
    _require_asked(goal, answer)
    settled = [condition for condition in answer.provided if not goal.is_open(condition)]
    require(holds_at(put_in(settled, goal.point), {}), "the provisos at the point")


@checks(MatrixGradient)
def _(goal: MatrixGradient, answer: Derivatives, at: Place) -> None:
    _require_asked(goal, answer)
    if answer.unprinted:
        at.require_claim(answer.unprinted, "the Hessian")
    require(set(answer.provided) <= set(goal.symmetry), "the symmetry that was given")


@checks(ArrayGradient)
def require_derivatives(goal: ArrayGradient, answer: ArrayDerivatives, at: Place) -> None:
    """A value that no printed line ends in is decided here."""
    require(len(answer.values) in (len(goal.variables), len(goal.heads)), "the derivatives that were asked for")
    printed = [line.terms[0] for line in answer.lines]
    require(printed[: len(goal.variables)] == goal.heads[: len(goal.variables)], "a line for each")
    for head, value in zip(goal.heads, answer.values, strict=False):
        require(not any(isinstance(part, Deriv) for part in walk(value)), "a value for each")
        if (claim := relation(head, "=", value)) not in answer.lines:
            at.require_claim(claim, "a value that is not printed")


def _require_asked(goal: ScalarGradient | MatrixGradient, answer: Derivatives) -> None:
    require([line.terms[0] for line in answer.all_lines] == goal.heads, "the derivatives that were asked for")
    require(all(line.is_worked_out for line in answer.all_lines), "a value for each")
