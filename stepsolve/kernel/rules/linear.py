"""Determinants, inverses, ranks and linear systems."""

from stepsolve.exact.calculus import derivative, substitute
from stepsolve.exact.numbers import ZERO, Scalar, symbols
from stepsolve.kernel.algebra import matrices, values
from stepsolve.kernel.algebra.matrices import Mat
from stepsolve.kernel.algebra.values import Value
from stepsolve.kernel.decide.compare import compare
from stepsolve.kernel.evaluation.evaluator import Evaluator
from stepsolve.kernel.evaluation.names import unknowns
from stepsolve.kernel.evaluation.scope import Scope
from stepsolve.kernel.rules import require
from stepsolve.model.terms import Sym, Term


def value(scope: Scope, expression: Value, value: Value, **_: object) -> None:
    """The expression has this value."""
    require(not any(values.entries(values.subtract(expression, value))), "the value")


def det(scope: Scope, matrix: Mat, det: Scalar) -> None:
    require(not matrices.determinant(matrix) - det, "the determinant")


def adjugate(scope: Scope, matrix: Mat, adjugate: Mat) -> None:
    require(matrices.adjugate(matrix).equals(adjugate), "the adjugate")


def invertibility(scope: Scope, matrix: Mat, invertible: bool) -> None:
    """A square matrix is invertible just when its determinant is not zero."""
    determinant = matrices.determinant(matrix)
    require(
        Evaluator(scope).known.is_nonzero(determinant) if invertible else Evaluator(scope).known.is_zero(determinant),
        "whether it is invertible",
    )


def inverse(scope: Scope, matrix: Mat, invertible: bool, inverse: Mat | None) -> None:
    """For square matrices, AB = I makes B the inverse."""
    require(invertible == (inverse is not None), "whether it is invertible")
    if inverse is None:
        invertibility(scope, matrix, False)
    else:
        require((matrix @ inverse).equals(Mat.identity(matrix.order)), "A times its inverse")
        require(all(Evaluator(scope).known.is_defined(each) for each in inverse), "a denominator")


def rank(scope: Scope, matrix: Mat, rank: int) -> None:
    require(Evaluator(scope).rank(matrix) == rank, "the rank")


def rref(scope: Scope, matrix: Mat, rref: Mat, rank: int) -> None:
    """A matrix has just one reduced row echelon form."""
    form, pivots = Evaluator(scope).reduced(matrix)
    require(form.equals(rref) and len(pivots) == rank, "the reduced form")


def consistency(scope: Scope, matrix: Mat, right: Mat, status: str) -> None:
    """Ax = b is solvable just when r(A) = r(A|b), and uniquely when that is the number of unknowns."""
    own = Evaluator(scope).rank(matrix)
    augmented = own if right.is_zero else Evaluator(scope).rank(Mat.beside((matrix, right)))
    require(status == ("none" if own < augmented else "unique" if own == matrix.shape[1] else "infinite"), "status")


def null_basis(scope: Scope, matrix: Mat, basis: list[Mat]) -> None:
    """n − r independent solutions of Ax = 0 are a basis of them all."""
    require(len(basis) == matrix.shape[1] - Evaluator(scope).rank(matrix), "the number of basis vectors")
    if basis:
        together = Mat.beside(basis)
        require(
            (matrix @ together).is_zero and all(Evaluator(scope).known.is_defined(each) for each in together), "Aξ = 0"
        )
        require(are_independent(together, scope), "independence")


def are_independent(columns: Mat, scope: Scope) -> bool:
    """Columns that each have a row of their own are independent; otherwise the rank tells."""
    alone = [[j for j, each in enumerate(row) if each != 0] for row in columns.rows]
    own = {
        js[0]
        for js, row in zip(alone, columns.rows, strict=True)
        if len(js) == 1 and Evaluator(scope).known.is_nonzero(row[js[0]])
    }
    return len(own) == columns.shape[1] or Evaluator(scope).rank(columns) == columns.shape[1]


def solve(
    scope: Scope, matrix: Mat, right: Mat, status: str, particular: Mat | None, basis: list[Mat] | None, **_: object
) -> None:
    """Every solution is one solution plus a solution of Ax = 0."""
    consistency(scope, matrix, right, status)
    require((status == "none") == (particular is None) == (basis is None), "whether there is a solution")
    if particular is not None and basis is not None:
        require(
            (matrix @ particular).equals(right) and all(Evaluator(scope).known.is_defined(each) for each in particular),
            "Ax = b",
        )
        null_basis(scope, matrix, basis)


def norms(scope: Scope, expressions: dict[str, Value], **found: Value) -> None:
    """Each norm has the value given."""
    require(set(found) == set(expressions), "the list of norms")
    for key, expression in expressions.items():
        require(compare(expression, "=", found[key], scope), key)


def matrix_equation(
    scope: Scope, sides: list[Term], unknown: Sym, shape: list[int], status: str, value: Mat | None
) -> None:
    """The equation is a linear system in the entries of the unknown; each letter of a solution spans one direction."""
    entries = unknowns(Sym("entry"), (shape[0], shape[1]))
    evaluator = Evaluator(scope).binding({unknown.key: entries})
    gaps = values.entries(values.subtract(evaluator(sides[0]), evaluator(sides[1])))
    names = [next(iter(symbols(each))) for each in entries]
    matrix = Mat.of([derivative(gap, name) for name in names] for gap in gaps)
    right = Mat.of([-substitute(gap, dict.fromkeys(names, ZERO))] for gap in gaps)
    require(not symbols(*matrix, *right), "a linear equation")
    particular, basis = None, None
    if value is not None:
        free, column = symbols(*value), Mat.of([each] for each in value)
        particular = column.map(lambda each: substitute(each, dict.fromkeys(free, ZERO)))
        basis = [Mat.of([derivative(each, name)] for each in value) for name in free]
        require(value.shape == entries.shape and (matrix @ column).equals(right), "the equation")
    solve(scope, matrix, right, status, particular, basis)
