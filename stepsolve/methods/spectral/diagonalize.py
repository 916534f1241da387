"""A = PDP⁻¹ from the eigenvectors, with P orthogonal if asked."""

from collections.abc import Sequence

from stepsolve.exact.numbers import ZERO, Scalar, denominator
from stepsolve.exact.pieces import varying_roots
from stepsolve.messages.errors import InputError, NoAnswer
from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.cofactors import value_of
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.parameters.splitting import by_cases
from stepsolve.methods.parameters.wide import WideCase
from stepsolve.methods.spectral.characteristic import Spectrum
from stepsolve.methods.spectral.eigen import defect_of, write_spaces
from stepsolve.methods.spectral.eigenspaces import Named, Space, numbered
from stepsolve.methods.spectral.null_vectors import minors
from stepsolve.methods.spectral.orthonormal import Unit, assembled, flipped, has_named_roots, write_orthonormal
from stepsolve.methods.spectral.parametric import (
    is_family,
    is_short,
    need_apart,
    wide_domain,
    write_case_spaces,
    write_case_spectrum,
    write_general_spectrum,
)
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import Chain, Define, chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul, Sym, Term
from stepsolve.model.theorems.spectral import Diagonalizable, Eigenbasis, Symmetric
from stepsolve.questions.spectral import Diagonalization, Similarity, WrittenSimilarity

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
    if goal.orthogonal:
        _need_symmetry(goal.matrix.rows)
    (_write_cases if is_family(goal.matrix.rows) else _write_for_numbers)(sheet, goal)
    return sheet.work("diagonalize.title-orthogonal" if goal.orthogonal else "diagonalize.title")


def _factor_names(sheet: Worksheet) -> tuple[Sym, Sym]:
    return sheet.fresh("P", "Q"), sheet.fresh("Λ" if sheet.lang == "zh" else "D", "Λ", "D")


def _write_for_numbers(sheet: Worksheet, goal: Diagonalization) -> None:
    name, rows, (p, d) = goal.matrix.name, goal.matrix.rows, _factor_names(sheet)
    _, spaces = write_spaces(sheet, name, rows)
    if defect := defect_of(name, spaces):
        sheet.answer(defect)
        return
    sheet.note(Diagonalizable(name, distinct=len(spaces) == len(rows)))
    form = stated(sheet, d, diagonal_matrix(values_of(spaces)))
    if goal.orthogonal:
        units = write_orthogonal_basis(sheet, name, spaces, "q")
        sheet.answer(Similarity(assembled(sheet, p, units), form))
        sheet.check(None, chain(Mul((name, p)), Mul((p, d))), *orthogonality_check(p, units))
    else:
        vectors = [vector for space in spaces for vector in space.basis]
        sheet.answer(Similarity(from_columns(sheet, p, vectors), form))
        sheet.check(None, similarity_check(sheet, (name, p, d), rows, vectors))


def write_case_units(sheet: Worksheet, general: Spectrum, case: Case) -> tuple[list[Unit], list[Scalar]]:
    """Orthonormal eigenvectors of a symmetric matrix, and their eigenvalues. These may meet within the case."""
    spectrum = write_case_spectrum(sheet, general, case)
    for surd in varying_roots(*(root.value for root in spectrum.roots)):
        if not surd.always_real:
            raise NoAnswer("spectral.root-sign", inside=repr(surd.radicand))
    spaces = write_case_spaces(sheet, spectrum, case, spectrum.roots, whole=False)
    for space in spaces:
        WideCase.of(case).need_some_nonzero(minors([vector.entries for vector in space.basis], len(space.basis)))
    units = write_orthogonal_basis(sheet, general.matrix, spaces, sheet.fresh("q", "e").name)
    for unit in units:
        for divisor in (unit.length, *map(denominator, unit.direction)):
            case.decide(divisor)
    return units, values_of(spaces)


def _write_cases(sheet: Worksheet, goal: Diagonalization) -> None:
    """A case ends only where P stops being invertible, so eigenvalues may meet within one."""
    name, whole, (p, d) = goal.matrix.name, wide_domain(sheet, goal.matrix.rows), _factor_names(sheet)
    general = write_general_spectrum(sheet, name, goal.matrix.rows)

    def orthogonally(sheet: Worksheet, case: Case) -> WrittenSimilarity:
        units, values = write_case_units(sheet, general, case)
        answer = Similarity(assembled(sheet, p, units), stated(sheet, d, diagonal_matrix(values)))
        sheet.answer(answer)
        sheet.check(None, chain(Mul((name, p)), Mul((p, d))), *orthogonality_check(p, units))
        return answer.written_out

    def by_any_basis(sheet: Worksheet, case: Case) -> WrittenSimilarity | None:
        spectrum = write_case_spectrum(sheet, general, case)
        if short := next((root for root in spectrum.roots if is_short(spectrum, root)), None):
            need_apart(spectrum, short, case)
            sheet.answer(defect_of(name, write_case_spaces(sheet, spectrum, case, [short], whole=True)))
            return None
        spaces = write_case_spaces(sheet, spectrum, case, spectrum.roots, whole=False)
        vectors = [vector for space in spaces for vector in space.basis]
        case.decide(determinant := value_of([vector.entries for vector in vectors]))
        columns, form = from_columns(sheet, p, vectors), stated(sheet, d, diagonal_matrix(values_of(spaces)))
        is_regular = chain(b.det(p), sheet.factored(determinant)).then("!=", 0)
        sheet.step(Eigenbasis(name, p, form.chain.exact_end), columns, is_regular)
        if case == whole:
            sheet.answer(Similarity(define(p, columns.chain.exact_end), form))
            sheet.check(None, similarity_check(sheet, (name, p, d), spectrum.rows, vectors))
        return Similarity(columns, form).written_out

    by_cases(sheet, whole, orthogonally if goal.orthogonal else by_any_basis)


def _need_symmetry(rows: Matrix) -> None:
    for i, (row, mirrored) in enumerate(zip(rows, arithmetic.adjoint(rows), strict=True)):
        for j, (entry, other) in enumerate(zip(row, mirrored, strict=True)):
            if entry - other:
                raise InputError("diagonalize.not-symmetric", row=i + 1, column=j + 1)
