"""Whether a matrix is diagonal, triangular, symmetric or orthogonal."""

from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul
from stepsolve.model.theorems.spaces import Diagonal, Entry, NotSquare, Triangle
from stepsolve.questions.spaces import Classification, Kinds


def _equal(left: Matrix, right: Matrix) -> bool:
    return not any(a - c for pair in zip(left, right, strict=True) for a, c in zip(*pair, strict=True))


def classify(sheet: Worksheet, goal: Classification) -> Work:
    name, rows = goal.matrix.name, goal.matrix.rows
    filled = [Entry(i, j, sheet.term(entry)) for i, row in enumerate(rows) for j, entry in enumerate(row) if entry]
    below = next((entry for entry in filled if entry.row > entry.column), None)
    above = next((entry for entry in filled if entry.row < entry.column), None)
    sheet.step(Triangle(name, "upper", below))
    sheet.step(Triangle(name, "lower", above))
    sheet.note(Diagonal(name, is_diagonal := not (below or above)))
    across = arithmetic.transposed(rows)
    flipped, is_symmetric, is_orthogonal = chain(b.transpose(name), sheet.matrix(across)), False, False
    if len(rows) != len(across):
        sheet.step(NotSquare(name), flipped)
    else:
        product = arithmetic.product(across, rows)
        is_symmetric, is_orthogonal = _equal(rows, across), _equal(product, arithmetic.identity(len(rows)))
        sheet.step("classify.transpose", flipped.then("=" if is_symmetric else "!=", name))
        put_in = Mul((sheet.matrix(across), sheet.matrix(rows)))
        line = chain(Mul((b.transpose(name), name)), put_in, sheet.matrix(product))
        sheet.step("classify.product", line.then("=" if is_orthogonal else "!=", b.IDENTITY))
    sheet.answer(Kinds(is_diagonal, not below, not above, is_symmetric, is_orthogonal))
    return sheet.work("classify.title")
