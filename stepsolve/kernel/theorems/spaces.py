"""Kinds of matrix, independence, and quadratic forms."""

from itertools import combinations

from stepsolve.exact.calculus import derivative
from stepsolve.exact.generators import symbol
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.signs import ALLOWED
from stepsolve.kernel.algebra.values import adjoint, as_matrix, dot
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.kernel.core.claims import define
from stepsolve.kernel.decide.compare import term_of
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.theorems.linear import linear_system, require_defined, require_invertible
from stepsolve.model import build as b
from stepsolve.model.theorems import spaces as said
from stepsolve.questions.spaces import QuadraticForm


def require_form_matrix(matrix: Mat, goal: QuadraticForm, at: Place) -> None:
    unknowns = at.matrix(b.column(goal.unknowns))
    require(matrix.equals(matrix.T), "symmetry")
    require((unknowns.T @ matrix @ unknowns).equals(as_matrix(at.value(goal.form))), "the matrix of the form")


@checks(said.Triangle)
def _(theorem: said.Triangle, at: Place) -> None:
    matrix, stray = at.matrix(theorem.matrix), theorem.stray
    if stray is None:
        require((matrix if theorem.side == "upper" else matrix.T).is_upper, "a triangle")
        return
    require(stray.row in range(matrix.shape[0]) and stray.column in range(matrix.shape[1]), "such an entry")
    require(stray.row > stray.column if theorem.side == "upper" else stray.row < stray.column, "the entry's side")
    entry = matrix.rows[stray.row][stray.column]
    require(entry and not entry - at.scalar(stray.value), "the entry")


@checks(said.Diagonal)
def _(theorem: said.Diagonal, at: Place) -> None:
    require(at.matrix(theorem.matrix).is_diagonal == theorem.holds, "whether it is diagonal")


@checks(said.NotSquare)
def _(theorem: said.NotSquare, at: Place) -> None:
    require(len(set(at.matrix(theorem.matrix).shape)) == 2, "the shape")


@checks(said.FormMatrix)
def _(theorem: said.FormMatrix, at: Place) -> None:
    require_form_matrix(at.matrix(theorem.matrix), at.asked(QuadraticForm), at)


@checks(said.NoSquare)
def _(theorem: said.NoSquare, at: Place) -> None:
    rest, unknowns = at.scalar(theorem.rest), map(symbol, at.asked(QuadraticForm).unknowns)
    require(not any(derivative(derivative(rest, x), x) for x in unknowns), "no square")
    first, second = map(symbol, theorem.names)
    require(derivative(derivative(rest, first), second), "the product")


@checks(said.Substitution)
def _(theorem: said.Substitution, at: Place) -> Scope:
    gaps = [b.sub(*line.terms) for line in theorem.lines.chains]
    old = list(map(symbol, at.asked(QuadraticForm).unknowns))
    require(len(gaps) == len(theorem.new) == len(old), "an equation for each variable")
    if all(name.key in at.scope.names for name in theorem.new):
        require(not any(map(at.scalar, gaps)), "the earlier substitution")
        return at.scope
    require(set(old).isdisjoint(map(symbol, theorem.new)), "new variables")
    matrix, right = linear_system(list(map(at.scalar, gaps)), list(map(symbol, theorem.new)))
    for side in (matrix, linear_system(list(right), old)[0]):
        require_defined(side, at)
        require_invertible(side, at)
    solved = matrices.adjugate(matrix).scaled(1 / matrices.determinant(matrix)) @ right
    return define(b.column(theorem.new), term_of(solved, at.scope), at.scope)


@checks(said.CoefficientSigns)
def _(theorem: said.CoefficientSigns, at: Place) -> None:
    for left, link, right in (own for line in theorem.lines for own in line.relations()):
        require(at.known.sign_of(at.scalar(left) - at.scalar(right)) in ALLOWED[link.sign], "the sign")


@checks(said.NotOrthogonal)
def _(theorem: said.NotOrthogonal, at: Place) -> None:
    require(any(dot(*pair) for pair in combinations(map(at.matrix, theorem.vectors), 2)), "an inner product")


@checks(said.NoNewDirection)
def _(theorem: said.NoNewDirection, at: Place) -> None:
    columns = list(map(at.matrix, (*theorem.earlier, theorem.column)))
    require(len(columns) - 1 not in at.value.reduced(Mat.beside(columns))[1], "a dependent column")


@checks(said.FullRank)
def _(theorem: said.FullRank, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    tall = matrix if theorem.of == "columns" else adjoint(matrix)
    require(at.rank(tall) == tall.shape[1], "the rank")
    require((adjoint(tall) @ tall).equals(at.matrix(theorem.gram)), "the product")


@checks(said.RankFactors)
def _(theorem: said.RankFactors, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    form, pivots = at.value.reduced(matrix)
    require(matrix.part(range(matrix.shape[0]), pivots).equals(at.matrix(theorem.columns)), "the pivot columns")
    require(Mat(form.rows[: len(pivots)]).equals(at.matrix(theorem.rows)), "the nonzero rows")
