"""Determinants, inverses, echelon forms and norms."""

from collections.abc import Mapping

from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.linear import require_defined, require_singular
from stepsolve.model.terms import Matrix, Term
from stepsolve.questions import linear as asked


@checks(asked.Determinant)
def _(goal: asked.Determinant, answer: Term, at: Place) -> None:
    require(not matrices.determinant(at.matrix(goal.matrix.term)) - at.scalar(answer), "the determinant")


@checks(asked.Adjugate)
def _(goal: asked.Adjugate, answer: Matrix, at: Place) -> None:
    require(matrices.adjugate(at.matrix(goal.matrix.term)).equals(at.matrix(answer)), "the adjugate")


@checks(asked.Inverse)
def _(goal: asked.Inverse, answer: Matrix | None, at: Place) -> None:
    """For square matrices, AB = I makes B the inverse."""
    matrix = at.matrix(goal.matrix.term)
    if answer is None:
        require_singular(matrix, at)
        return
    require((matrix @ (inverse := at.matrix(answer))).equals(Mat.identity(matrix.order)), "A times its inverse")
    require_defined(inverse, at)


@checks(asked.RankOf)
def _(goal: asked.RankOf, answer: int, at: Place) -> None:
    require(at.rank(at.matrix(goal.matrix.term)) == answer, "the rank")


@checks(asked.ReducedForm)
def _(goal: asked.ReducedForm, answer: Matrix, at: Place) -> None:
    """A matrix has just one reduced row echelon form."""
    form, pivots = at.value.reduced(at.matrix(goal.matrix.term))
    require(form.equals(at.matrix(answer)) and len(pivots) == asked.nonzero_rows(answer), "the reduced form")


@checks(asked.Norms)
def _(goal: asked.Norms, answer: Mapping[str, Term], at: Place) -> None:
    for key, order in goal.orders.items():
        require(not at.scalar(asked.norm_term(goal.operand.term, order)) - at.scalar(answer[key]), key)
