"""A = PDP⁻¹ from the eigenvectors, with P orthogonal if asked."""

from collections.abc import Sequence

from stepsolve.exact.numbers import ZERO, Scalar
from stepsolve.inputs.matrices import Given
from stepsolve.messages.errors import InputError
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.spectral.eigen import whether_diagonalizable, write_spaces
from stepsolve.methods.spectral.eigenspaces import Named, Space, numbered
from stepsolve.methods.spectral.orthonormal import Unit, assembled, flipped, has_named_roots, write_orthonormal
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain
from stepsolve.model.steps import Work, say
from stepsolve.model.terms import Mul, Sym, Term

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


def write_orthogonal_basis(sheet: Worksheet, spaces: Sequence[Space], letter: str) -> list[Unit]:
    with sheet.inside("diagonalize.orthonormal"):
        return write_orthonormal(sheet, [each.basis for each in spaces], numbered(letter))


def orthogonality_check(name: Term, units: Sequence[Unit]) -> list[Chain]:
    if len(units) > LARGEST_PRINTED_PRODUCT and any(each.is_named for each in units):
        return []
    return [chain(Mul((flipped(name, [each.direction for each in units]), name)), b.IDENTITY)]


def diagonalize(sheet: Worksheet, given: Given, orthogonal: bool) -> Work:
    if orthogonal:
        _need_symmetry(given.rows)
    name, definition = sheet.introduce(given, "A")
    p, d = Sym("P"), Sym("Λ" if sheet.lang == "zh" else "D")
    sheet.problem(
        "diagonalize.problem-orthogonal" if orthogonal else "diagonalize.problem", definition, notes=given.notes
    )
    _, spaces = write_spaces(sheet, name, given)
    full = all(each.is_full for each in spaces)
    (sheet.note if full else sheet.answer)(*whether_diagonalizable(sheet, name, spaces))
    vectors, form = [each for space in spaces for each in space.basis], diagonal_matrix(values_of(spaces))
    if full and orthogonal:
        units = write_orthogonal_basis(sheet, spaces, "q")
        sheet.answer(say("diagonalize.answer"), assembled(sheet, p, units), stated(sheet, d, form))
        sheet.check(None, chain(Mul((name, p)), Mul((p, d))), *orthogonality_check(p, units))
    elif full:
        sheet.answer(say("diagonalize.answer"), from_columns(sheet, p, vectors), stated(sheet, d, form))
        sheet.check(None, similarity_check(sheet, (name, p, d), given.rows, vectors))
    answer = {"diagonalizable": full, "P": p if full else None, "D": d if full else None}
    title = "diagonalize.title-orthogonal" if orthogonal else "diagonalize.title"
    return sheet.work("spectral.diagonalize", title, {"matrix": given.term, "orthogonal": orthogonal}, answer)


def _need_symmetry(rows: Matrix) -> None:
    for i, (row, mirrored) in enumerate(zip(rows, arithmetic.adjoint(rows), strict=True)):
        for j, (entry, other) in enumerate(zip(row, mirrored, strict=True)):
            if entry - other:
                raise InputError("diagonalize.not-symmetric", row=i + 1, column=j + 1)
