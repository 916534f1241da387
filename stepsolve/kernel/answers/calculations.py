"""Expressions and equations in named matrices."""

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, symbols
from stepsolve.kernel.algebra import values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.answers.systems import require_solutions
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.linear import posed_system
from stepsolve.model import build as b
from stepsolve.model.terms import Add, Mul, Term, rebuild
from stepsolve.questions import calculations as asked


@checks(asked.Evaluation)
def _(goal: asked.Evaluation, answer: asked.Evaluated, at: Place) -> None:
    gap = values.subtract(at.value(_broadcast(goal.expression, at)), at.value(answer.value))
    require(not any(values.entries(gap)), "the value")


def _broadcast(term: Term, at: Place) -> Term:
    """The term, with each scalar or vector that is added to a matrix multiplied by ones to that matrix's shape."""
    if not isinstance(term := rebuild(term, lambda part: _broadcast(part, at)), Add):
        return term
    parts = [(part, at.value(part)) for part in term.terms]
    if not (shapes := [value.shape for _, value in parts if isinstance(value, Mat)]):
        return term
    height, width = max(shapes, key=lambda shape: shape[0] * shape[1])

    def stretched(part: Term, value: values.Value) -> Term:
        if isinstance(value, values.Multiple) or isinstance(value, Mat) and value.shape == (height, width):
            return part
        if not isinstance(value, Mat):
            return Mul((part, b.matrix([[1] * width] * height)))
        return Mul((b.column([1] * height), part if value.shape[0] == 1 else b.transpose(part)))

    return Add(tuple(stretched(*part) for part in parts))


@checks(asked.MatrixEquation)
def _(goal: asked.MatrixEquation, answer: asked.Family | None, at: Place) -> None:
    """The equation is a linear system in the entries of the unknown, and each weight spans one direction."""
    particular, basis = None, []
    if answer is not None:
        value, weights = at.matrix(answer.value), list(map(symbol, answer.weights))
        require(value.shape == goal.shape and symbols(*value) == set(weights), "the shape and the weights")
        particular = Mat.of([substitute(entry, dict.fromkeys(weights, ZERO))] for entry in value)
        basis = [Mat.of([derivative(entry, weight)] for entry in value) for weight in weights]
        require(not symbols(*(entry for vector in basis for entry in vector)), "a linear family")
    require_solutions(*posed_system(goal, at), particular, basis, at)
