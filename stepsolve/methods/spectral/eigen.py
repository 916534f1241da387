"""Eigenvalues and eigenvectors."""

from collections.abc import Sequence
from fractions import Fraction

from stepsolve.exact.numbers import total
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.parameters.splitting import by_cases
from stepsolve.methods.spectral.characteristic import Spectrum, write_eigenvalues
from stepsolve.methods.spectral.eigenspaces import Named, Space, write_eigenspaces
from stepsolve.methods.spectral.parametric import (
    is_family,
    need_apart,
    wide_domain,
    write_case_spaces,
    write_case_spectrum,
    write_general_spectrum,
)
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.model.steps import Work
from stepsolve.model.terms import Term
from stepsolve.model.theorems.spectral import Defective
from stepsolve.questions.spectral import Eigenspace, Eigenspaces


def write_spaces(sheet: Worksheet, name: Term, rows: Matrix) -> tuple[Spectrum, list[Space]]:
    spectrum = write_eigenvalues(sheet, name, rows)
    with sheet.inside("spectral.vectors"):
        return spectrum, write_eigenspaces(sheet, spectrum)


def defect_of(name: Term, spaces: Sequence[Space]) -> Defective | None:
    """The first eigenvalue that is short of eigenvectors."""
    short = next((space for space in spaces if not space.is_full), None)
    return Defective(name, short.root.name, len(short.root.names), len(short.basis)) if short else None


def write_trace_and_determinant(sheet: Worksheet, spectrum: Spectrum) -> None:
    names = [name for _, name in spectrum.named]
    values = [root.value for root, _ in spectrum.named]
    trace = total(row[k] for k, row in enumerate(spectrum.rows))
    determinant = spectrum.determinant
    plain = [list(map(sheet.term, values))] if all(isinstance(each, Fraction) for each in values) else []
    added = chain(b.add(*names), *(b.plus(*each) for each in plain), sheet.term(trace), b.call("tr", spectrum.matrix))
    multiplied = chain(
        b.mul(*names), *(b.times(*each) for each in plain), sheet.term(determinant), b.det(spectrum.matrix)
    )
    sheet.check("eigen.check", added, multiplied)


def eigenspace(value: Term, multiplicity: int, basis: Sequence[Named]) -> Eigenspace:
    return Eigenspace(value, multiplicity, tuple(vector.name for vector in basis))


def eigen(sheet: Worksheet, goal: Eigenspaces) -> Work:
    if is_family(goal.matrix.rows):
        _write_cases(sheet, goal.matrix.name, goal.matrix.rows)
    else:
        _write_answer(sheet, *write_spaces(sheet, goal.matrix.name, goal.matrix.rows))
    return sheet.work("eigen.title")


def _write_cases(sheet: Worksheet, name: Term, rows: Matrix) -> None:
    """A case ends where two eigenvalues meet, or where an eigenspace changes."""
    whole = wide_domain(sheet, rows)
    general = write_general_spectrum(sheet, name, rows)

    def solve(sheet: Worksheet, case: Case) -> tuple[Eigenspace, ...]:
        spectrum = write_case_spectrum(sheet, general, case)
        for root in spectrum.roots:
            need_apart(spectrum, root, case)
        spaces = write_case_spaces(sheet, spectrum, case, spectrum.roots, whole=True)
        if case == whole:
            _write_answer(sheet, spectrum, spaces)
        return tuple(_written_out(sheet, space) for space in spaces)

    by_cases(sheet, whole, solve)


def _written_out(sheet: Worksheet, space: Space) -> Eigenspace:
    basis = tuple(sheet.column(vector.entries) for vector in space.basis)
    return Eigenspace(sheet.term(space.root.value), len(space.root.names), basis)


def _write_answer(sheet: Worksheet, spectrum: Spectrum, spaces: Sequence[Space]) -> None:
    sheet.answer(tuple(eigenspace(space.root.name, len(space.root.names), space.basis) for space in spaces))
    if len(spectrum.rows) > 1:
        write_trace_and_determinant(sheet, spectrum)
