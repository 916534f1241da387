"""Invertibility, ranks and linear systems."""

from collections.abc import Sequence
from itertools import pairwise

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.generators import symbol
from stepsolve.exact.numbers import ZERO, Generator, Scalar, symbols
from stepsolve.kernel.algebra import matrices, values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.core.citing import Place, checks, require, required
from stepsolve.kernel.core.claims import relations
from stepsolve.kernel.core.implications import where_defined
from stepsolve.kernel.evaluation.names import unknowns
from stepsolve.kernel.evaluation.scope import Relation
from stepsolve.meaning.letters import put
from stepsolve.model import build as b
from stepsolve.model.claims import Implication
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Matrix, Mul, Sym, Term
from stepsolve.model.theorems import linear as said
from stepsolve.questions.calculations import MatrixEquation
from stepsolve.questions.systems import LinearSystem, MatrixForm


def require_invertible(matrix: Mat, at: Place) -> None:
    require(at.known.is_nonzero(matrices.determinant(matrix)), "a determinant that is not zero")


def require_singular(matrix: Mat, at: Place) -> None:
    require(at.known.is_zero(matrices.determinant(matrix)), "a determinant of zero")


def require_defined(matrix: Mat, at: Place) -> None:
    require(matrix.is_rational or all(map(at.known.is_defined, matrix)), "a denominator that is not zero")


def free_unknowns(matrix: Mat, right: Mat, at: Place) -> int | None:
    """How many there are in Ax = b; None if it has no solution."""
    rank = at.rank(matrix)
    return matrix.shape[1] - rank if right.is_zero or at.rank(Mat.beside((matrix, right))) == rank else None


def require_null_basis(matrix: Mat, basis: Sequence[Mat], at: Place) -> None:
    """n − r independent solutions of Ax = 0 are a basis of them all."""
    require(len(basis) == matrix.shape[1] - at.rank(matrix), "the number of basis vectors")
    if basis:
        together = Mat.beside(basis)
        require((matrix @ together).is_zero, "Aξ = 0")
        require_defined(together, at)
        require(are_independent(together, at), "independence")


def are_independent(columns: Mat, at: Place) -> bool:
    """Columns that each have a row of their own are independent; otherwise the rank tells."""
    filled = [[(j, entry) for j, entry in enumerate(row) if entry != 0] for row in columns.rows]
    alone = {row[0][0] for row in filled if len(row) == 1 and at.known.is_nonzero(row[0][1])}
    return len(alone) == columns.shape[1] or at.rank(columns) == columns.shape[1]


def linear_system(gaps: Sequence[Scalar], unknowns: Sequence[Generator]) -> tuple[Mat, Mat]:
    """A and b such that the gaps are Ax − b."""
    matrix = Mat.of([derivative(gap, unknown) for unknown in unknowns] for gap in gaps)
    require(symbols(*matrix).isdisjoint(unknowns), "linear equations")
    return matrix, Mat.of([-substitute(gap, dict.fromkeys(unknowns, ZERO))] for gap in gaps)


def posed_system(goal: LinearSystem | MatrixEquation, at: Place) -> tuple[Mat, Mat]:
    """A and b of the problem's equations. The unknowns of a matrix equation are the entries of X, row by row."""
    if isinstance(goal, MatrixEquation):
        entries = unknowns(Sym("entry"), goal.shape)
        gaps = values.entries(at.value.binding({goal.unknown.key: entries})(b.sub(*goal.equation.terms)))
        return linear_system(list(gaps), [name for entry in entries for name in symbols(entry)])
    if isinstance(form := goal.system, MatrixForm):
        matrix = at.matrix(form.matrix.term)
        return matrix, _right_side(matrix, form.right.term if form.right else None, at)
    value = at.value.binding({name.key: symbol(name).value() for name in goal.unknowns}).scalar
    return linear_system([value(b.sub(*equation.terms)) for equation in form], list(map(symbol, goal.unknowns)))


def _right_side(matrix: Mat, right: Term | None, at: Place) -> Mat:
    return at.matrix(right) if right else Mat(((ZERO,),) * matrix.shape[0])


@checks(said.Domain)
def _(theorem: said.Domain, at: Place) -> list[Relation]:
    conditions = relations(theorem.when)
    require(all(where_defined([], [own], at.scope).status == "holds" for own in conditions), "the domain")
    return conditions


@checks(said.InvertibleOnlyIf)
def _(theorem: said.InvertibleOnlyIf, at: Place) -> None:
    ((left, link, right),) = theorem.condition.relations()
    gap = at.scalar(left) - at.scalar(right)
    require(link.sign == "!=" and gap == matrices.determinant(at.matrix(theorem.matrix)), "the determinant")


@checks(said.Stretched)
def _(theorem: said.Stretched, at: Place) -> None:
    entries, matrix = list(at.matrix(theorem.operand)), at.matrix(theorem.name)
    row = entries if theorem.is_vector else entries * matrix.shape[1]
    require(theorem.is_vector == (len(entries) > 1) and matrix.equals(Mat.of([row] * matrix.shape[0])), "the copies")


@checks(said.Invertible)
def _(theorem: said.Invertible, at: Place) -> None:
    require_invertible(at.matrix(theorem.matrix), at)


@checks(said.TimesInvertible)
def _(theorem: said.TimesInvertible, at: Place) -> None:
    """The step's own claim proves the two equations equivalent. A trial shows that this factor leads there."""
    require_invertible(at.matrix(theorem.factor), at)
    goal = at.asked(MatrixEquation)
    step = required(at.shown[-1], Implication, "the two equations")
    rows, columns = goal.shape
    trial = Matrix(tuple(tuple(b.term((i * columns + j + 2) ** 3) for j in range(columns)) for i in range(rows)))
    before, after = (put(b.sub(*system.chains[0].terms), {goal.unknown: trial}) for system in step.systems)
    factors = (theorem.factor, before) if theorem.wording == "equation.times-left" else (before, theorem.factor)
    pairs = list(zip(at.matrix(Mul(factors)), at.matrix(after), strict=True))
    top, bottom = next(filter(any, pairs), pairs[0])  # the simplified equation may be a multiple
    require(all(not own * bottom - other * top for own, other in pairs), "the factor that was multiplied by")


@checks(said.DiagonalInverse)
def _(theorem: said.DiagonalInverse, at: Place) -> None:
    require((matrix := at.matrix(theorem.matrix)).is_diagonal, "a diagonal matrix")
    require_invertible(matrix, at)


@checks(said.Singular)
def _(theorem: said.Singular, at: Place) -> None:
    require_singular(at.matrix(theorem.matrix), at)


@checks(said.Echelon)
def _(theorem: said.Echelon, at: Place) -> None:
    shown = [at.matrix(term) for term in terms_in(at.shown) if isinstance(term, Matrix) and not term.inline]
    require(theorem.name or not shown or shown[-1] == at.matrix(theorem.matrix), "the matrix that is shown")
    rows = [row[: theorem.matrix.bar] for row in at.matrix(theorem.matrix).rows]
    starts = [next((j for j, entry in enumerate(row) if entry), len(row)) for row in rows]
    require(all(above < below or below == len(rows[0]) for above, below in pairwise(starts)), "an echelon form")


@checks(said.Rank)
def _(theorem: said.Rank, at: Place) -> None:
    require(at.rank(at.matrix(theorem.matrix)) == theorem.count, "the rank")


@checks(said.Coefficients)
def _(theorem: said.Coefficients, at: Place) -> None:
    matrix, right = posed_system(at.goal if isinstance(at.goal, MatrixEquation) else at.asked(LinearSystem), at)
    require(matrix.equals(at.matrix(theorem.matrix)), "the coefficients")
    require(right.equals(_right_side(matrix, theorem.right, at)), "the right side")


@checks(said.RankTest)
def _(theorem: said.RankTest, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    require(theorem.size == matrix.shape[1], "the number of unknowns")
    require(theorem.free == free_unknowns(matrix, _right_side(matrix, theorem.right, at), at), "the ranks")


@checks(said.Particular)
def _(theorem: said.Particular, at: Place) -> None:
    vector = at.matrix(theorem.vector)
    require((at.matrix(theorem.matrix) @ vector).equals(at.matrix(theorem.right)), "Ax = b")
    entries = dict(zip(theorem.unknowns, vector, strict=True))
    require(not any(entries[name] for name in theorem.free), "zeros for the free unknowns")


@checks(said.NullBasis)
def _(theorem: said.NullBasis, at: Place) -> None:
    require_null_basis(at.matrix(theorem.matrix), list(map(at.matrix, theorem.basis)), at)


@checks(said.BasisByFreeUnknowns)
def _(theorem: said.BasisByFreeUnknowns, at: Place) -> None:
    basis = list(map(at.matrix, theorem.basis))
    require_null_basis(at.matrix(theorem.matrix), basis, at)
    for vector, own, value in zip(basis, theorem.free, theorem.values, strict=True):
        entries = dict(zip(theorem.unknowns, vector, strict=True))
        gaps = (entries[name] - (at.scalar(value) if name == own else 0) for name in theorem.free)
        require(not any(gaps), "the values of the free unknowns")


@checks(said.Cramer)
def _(theorem: said.Cramer, at: Place) -> None:
    require(theorem.unknowns == at.asked(LinearSystem).unknowns, "the unknowns")
    matrix = at.matrix(theorem.matrix)
    require_invertible(matrix, at)
    require((matrix @ at.matrix(b.column(theorem.unknowns))).equals(at.matrix(theorem.right)), "Ax = b")
