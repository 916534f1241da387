"""A = PDP⁻¹ from the eigenvectors, with P orthogonal if asked."""

from collections.abc import Sequence

from stepsolve.exact.numbers import ZERO, Scalar
from stepsolve.messages.errors import InputError
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.spectral.eigen import defect_of, write_spaces
from stepsolve.methods.spectral.eigenspaces import Named, Space, numbered
from stepsolve.methods.spectral.orthonormal import Unit, assembled, flipped, has_named_roots, write_orthonormal
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.spectral import Diagonalizable, Symmetric
from stepsolve.questions.spectral import Diagonalization, Similarity

LARGEST_PRINTED_PRODUCT = 4  # with named roots, a larger PᵀP is checked by the kernel's rule alone


def diagonal_matrix(entries: Sequence[Scalar]) -> Rows:
    return [[entry if i == j else ZERO for j in range(len(entries))] for i, entry in enumerate(entries)]


def values_of(spaces: Sequence[Space]) -> list[Scalar]:
    return [each.root.value for each in spaces for _ in each.root.names]


def stated(sheet: Worksheet, name: Sym, rows: Matrix) -> Define:
    """A matrix of eigenvalues: exact, and in decimals too where they are named roots."""
    line = chain(name, sheet.matrix(rows))
    return Define(line.then("approx", sheet.decimals(rows)) if has_named_roots(rows) else line)


def from_columns(sheet: Worksheet, name: Sym, vectors: Sequence[Named]) -> Define:
    rows = arithmetic.transposed([each.entries for each in vectors])
    line = chain(name, b.side_by_side(*(each.name for each in vectors)) if len(vectors) > 1 else vectors[0].name)
    return Define(
        line.then("approx", sheet.decimals(rows)) if has_named_roots(rows) else line.then("=", sheet.matrix(rows))
    )


def similarity_check(sheet: Worksheet, names: Sequence[Term], rows: Matrix, vectors: Sequence[Named]) -> Chain:
    """AP = PD, with the product written out where it can be."""
    matrix, p, form = names
    product = arithmetic.transposed([arithmetic.applied(rows, each.entries) for each in vectors])
    return chain(Mul((matrix, p)), *([] if has_named_roots(product) else [sheet.matrix(product)]), Mul((p, form)))


def write_orthogonal_basis(sheet: Worksheet, matrix: Term, spaces: Sequence[Space], letter: str) -> list[Unit]:
    with sheet.inside(Symmetric(matrix)):
        return write_orthonormal(sheet, [each.basis for each in spaces], numbered(letter))


def orthogonality_check(name: Term, units: Sequence[Unit]) -> list[Chain]:
    if len(units) > LARGEST_PRINTED_PRODUCT and any(each.is_named for each in units):
        return []
    return [chain(Mul((flipped(name, [each.direction for each in units]), name)), b.IDENTITY)]


def diagonalize(sheet: Worksheet, goal: Diagonalization) -> Work:
    name, rows = goal.matrix.name, goal.matrix.rows
    if goal.orthogonal:
        _need_symmetry(rows)
    _, spaces = write_spaces(sheet, name, rows)
    if defect := defect_of(name, spaces):
        sheet.answer(defect)
    else:
        sheet.note(Diagonalizable(name, distinct=len(spaces) == len(rows)))
        _write_factors(sheet, goal, spaces)
    return sheet.work("diagonalize.title-orthogonal" if goal.orthogonal else "diagonalize.title")


def _write_factors(sheet: Worksheet, goal: Diagonalization, spaces: Sequence[Space]) -> None:
    name, p, d = goal.matrix.name, Sym("P"), Sym("Λ" if sheet.lang == "zh" else "D")
    form = stated(sheet, d, diagonal_matrix(values_of(spaces)))
    if goal.orthogonal:
        units = write_orthogonal_basis(sheet, name, spaces, "q")
        sheet.answer(Similarity(assembled(sheet, p, units), form))
        sheet.check(None, chain(Mul((name, p)), Mul((p, d))), *orthogonality_check(p, units))
    else:
        vectors = [vector for space in spaces for vector in space.basis]
        sheet.answer(Similarity(from_columns(sheet, p, vectors), form))
        sheet.check(None, similarity_check(sheet, (name, p, d), goal.matrix.rows, vectors))


def _need_symmetry(rows: Matrix) -> None:
    for i, (row, mirrored) in enumerate(zip(rows, arithmetic.adjoint(rows), strict=True)):
        for j, (entry, other) in enumerate(zip(row, mirrored, strict=True)):
            if entry - other:
                raise InputError("diagonalize.not-symmetric", row=i + 1, column=j + 1)
