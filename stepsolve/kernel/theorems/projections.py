"""The steps of Cholesky's method, and the theorem of Eckart and Young."""

from stepsolve.exact.decide import sign
from stepsolve.exact.numbers import ZERO
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model.terms import Sym, Term
from stepsolve.model.theorems import projections as said
from stepsolve.questions.projections import LowRank


def _remainder(matrix: Term, columns: tuple[tuple[Sym, ...], ...], at: Place) -> Mat:
    """A − LLᵀ for the columns so far, which must make its first rows zero."""
    rest = at.matrix(matrix)
    for j, names in enumerate(columns):
        column = Mat.of([entry] for entry in (*[ZERO] * j, *map(at.scalar, names)))
        require(column.shape[0] == rest.order and sign(column.rows[j][0]) > 0, "a positive diagonal")
        rest = rest - column @ column.T
        require(not any(rest.rows[j]), "the column")
    return rest


@checks(said.FactorColumn)
def _(theorem: said.FactorColumn, at: Place) -> None:
    _remainder(theorem.matrix, theorem.columns, at)


@checks(said.NoRealPivot)
def _(theorem: said.NoRealPivot, at: Place) -> None:
    square = _remainder(theorem.matrix, theorem.columns, at).diagonal[len(theorem.columns)]
    require(not square - at.scalar(theorem.square) and sign(square) <= 0, "a square that is not positive")


@checks(said.KeepLargest)
def _(theorem: said.KeepLargest, at: Place) -> None:
    require(theorem.k == at.asked(LowRank).k, "the rank")
