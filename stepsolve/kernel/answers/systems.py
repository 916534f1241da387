"""Linear systems, and combinations of vectors."""

from collections.abc import Sequence

from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.theorems.linear import free_unknowns, posed_system, require_defined, require_null_basis
from stepsolve.model import build as b
from stepsolve.questions import systems as asked


def require_solutions(matrix: Mat, right: Mat, particular: Mat | None, basis: Sequence[Mat], at: Place) -> None:
    """Every solution is one solution plus a solution of Ax = 0."""
    if particular is None:
        require(free_unknowns(matrix, right, at) is None, "that there is no solution")
        return
    require((matrix @ particular).equals(right), "Ax = b")
    require_defined(particular, at)
    require_null_basis(matrix, basis, at)


@checks(asked.LinearSystem)
def _(goal: asked.LinearSystem, answer: asked.Solutions | None, at: Place) -> None:
    particular, basis = (at.matrix(answer.particular), list(map(at.matrix, answer.basis))) if answer else (None, [])
    require_solutions(*posed_system(goal, at), particular, basis, at)


@checks(asked.Span)
def _(goal: asked.Span, answer: asked.Spanned, at: Place) -> None:
    """The pivot columns of a matrix are a maximal independent set of its columns."""
    vectors, basis = [at.matrix(vector.term) for vector in goal.vectors], list(map(at.matrix, answer.basis))
    together = Mat.beside(vectors)
    require(together.equals(at.matrix(answer.matrix)), "the matrix of the vectors")
    require(list(answer.places) == at.value.reduced(together)[1], "the pivot columns")
    require(len(basis) == len(answer.places), "the size of the basis")
    require(all(vectors[k].equals(own) for k, own in zip(answer.places, basis, strict=True)), "the basis")
    spare = [vector for k, vector in enumerate(vectors) if k not in answer.places]
    require(len(answer.others) == len(spare), "the other vectors")
    for vector, shares in zip(spare, answer.others, strict=True):
        require((Mat.beside(basis) @ at.matrix(b.column(shares))).equals(vector) if basis else not shares, "the others")
    if goal.target is None:
        require(answer.target is None, "no coefficients")
    elif answer.target is None:
        require(free_unknowns(together, at.matrix(goal.target.term), at) is None, "that the target is outside")
    elif not basis:
        require(at.matrix(goal.target.term).is_zero and not answer.target, "the coefficients")
    else:
        coefficients = at.matrix(b.column(answer.target))
        require((Mat.beside(basis) @ coefficients).equals(at.matrix(goal.target.term)), "the coefficients")
        require_defined(coefficients, at)
