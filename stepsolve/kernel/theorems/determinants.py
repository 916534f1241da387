"""What is said while a determinant is worked."""

from stepsolve.exact.numbers import ONE
from stepsolve.kernel.algebra import matrices
from stepsolve.kernel.algebra.matrices import Mat, Row
from stepsolve.kernel.core.citing import Place, checks, require
from stepsolve.model.records import terms_in
from stepsolve.model.terms import Call, Matrix, walk
from stepsolve.model.theorems import determinants as said


def _lines(matrix: Mat, line: said.Line) -> tuple[Row, ...]:
    lines = (matrix if line.axis == "row" else matrix.T).rows
    require(0 <= line.index < len(lines), "such a line")
    return lines


def _entries(matrix: Mat, line: said.Line) -> Row:
    return _lines(matrix, line)[line.index]


@checks(said.Expansion)
def _(theorem: said.Expansion, at: Place) -> None:
    matrix, line = at.matrix(theorem.matrix), theorem.line
    parts = (part for term in terms_in(at.shown) for part in walk(term))
    bars = (part.args[0] for part in parts if isinstance(part, Call) and part.name == "det")
    shown = {at.matrix(own) for own in bars if isinstance(own, Matrix) and len(own.rows) == matrix.order - 1}
    across = [k for k, entry in enumerate(_entries(matrix, line)) if entry != 0]
    minors = {matrix.without(*((line.index, k) if line.axis == "row" else (k, line.index))) for k in across}
    require(minors and minors <= shown, "the minors of the line")


@checks(said.ZeroLine)
def _(theorem: said.ZeroLine, at: Place) -> None:
    require(not any(_entries(at.matrix(theorem.matrix), theorem.line)), "a line of zeros")


@checks(said.Triangular)
def _(theorem: said.Triangular, at: Place) -> None:
    matrix = at.matrix(theorem.matrix)
    require(matrix.is_upper or matrix.T.is_upper, "a triangle")


@checks(said.Vandermonde)
def _(theorem: said.Vandermonde, at: Place) -> None:
    matrix, nodes = at.matrix(theorem.matrix), list(map(at.scalar, theorem.nodes))
    powers = Mat.of([node**k if k else ONE for node in nodes] for k in range(len(nodes)))
    require(matrix.equals(powers) or matrix.equals(powers.T), "the powers")


@checks(said.Arrowhead)
def _(theorem: said.Arrowhead, at: Place) -> None:
    require(at.matrix(theorem.matrix).without(0, 0).is_diagonal, "an arrowhead")


@checks(said.ZeroBlock)
def _(theorem: said.ZeroBlock, at: Place) -> None:
    matrix, height = at.matrix(theorem.matrix), theorem.height
    require(0 < height < matrix.order, "such a cut")
    width = height if theorem.corner in ("upper-right", "lower-left") else matrix.order - height
    rows = range(height) if theorem.corner.startswith("upper") else range(height, matrix.order)
    columns = range(width) if theorem.corner.endswith("left") else range(width, matrix.order)
    require(matrix.part(rows, columns).is_zero, "a block of zeros")


@checks(said.FactorsTaken)
def _(theorem: said.FactorsTaken, at: Place) -> None:
    before, after = (_lines(at.matrix(matrix), theorem.lines[0]) for matrix in (theorem.before, theorem.after))
    changed = [said.Line(theorem.lines[0].axis, k) for k, line in enumerate(before) if line != after[k]]
    require(changed == list(theorem.lines), "the lines that changed")


@checks(said.Cleared)
def _(theorem: said.Cleared, at: Place) -> None:
    before, after = (_entries(at.matrix(matrix), theorem.line) for matrix in (theorem.before, theorem.after))
    require(sum(map(bool, before)) > sum(map(bool, after)) == 1, "the zeros")


@checks(said.Cofactors)
def _(theorem: said.Cofactors, at: Place) -> None:
    require(matrices.adjugate(at.matrix(theorem.matrix)).equals(at.matrix(theorem.names).T), "the cofactors")


@checks(said.ColumnReplaced)
def _(theorem: said.ColumnReplaced, at: Place) -> None:
    columns = at.matrix(theorem.matrix).columns
    require(0 <= theorem.column < len(columns), "such a column")
    columns[theorem.column] = at.matrix(theorem.right)
    require(not matrices.determinant(Mat.beside(columns)) - at.scalar(theorem.name), "the determinant")
