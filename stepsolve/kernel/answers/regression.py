"""Least squares."""

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.samples import normal_equations
from stepsolve.model import build as b
from stepsolve.questions.regression import Fitted, LeastSquares


@checks(LeastSquares)
def _(goal: LeastSquares, answer: Fitted, at: Place) -> None:
    """‖y − Xw‖² + λwᵀDw is convex, so it is least just where (XᵀX + λD)w = Xᵀy.

    Of those w, the shortest is the one in the row space of that matrix.
    """
    require([line.terms[0] for line in answer.coefficients] == goal.model.estimates, "the names of the estimates")
    normal, weights = normal_equations(goal, at), at.matrix(b.column(answer.values))
    require(weights.equals(at.matrix(b.column(goal.model.estimates))), "the estimates of the working")
    require((normal.penalized @ weights).equals(normal.right), "the normal equations")
    rank = at.rank(normal.penalized)
    require(answer.unique == (rank == normal.gram.order), "whether the fit is unique")
    require(answer.unique or at.rank(Mat.beside((normal.penalized, weights))) == rank, "the least norm")
    sse = normal.objective(weights, normal.gram)
    require(at.scalar(answer.sse) == sse, "the sum of squares")
    require((answer.r2 and at.scalar(answer.r2)) == (1 - sse / normal.spread if normal.spread else None), "R²")
