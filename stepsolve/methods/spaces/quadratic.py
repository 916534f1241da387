"""The standard form of a quadratic form, and its inertia."""

from stepsolve.exact.decide import sign
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.spaces.squares import write_squares
from stepsolve.methods.spectral.characteristic import write_eigenvalues
from stepsolve.methods.spectral.diagonalize import diagonal_matrix, stated, values_of, write_orthogonal_basis
from stepsolve.methods.spectral.eigenspaces import write_eigenspaces
from stepsolve.methods.spectral.orthonormal import assembled
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain, define
from stepsolve.model.steps import Work
from stepsolve.model.terms import Mul
from stepsolve.model.theorems.spaces import FormMatrix
from stepsolve.questions.spaces import QuadraticForm, StandardForm


def quadratic(sheet: Worksheet, goal: QuadraticForm, rows: Matrix) -> Work:
    """``rows`` are those of the form's matrix."""
    f, names, method = goal.name, goal.unknowns, goal.method
    a, c, d = map(sheet.claim, "ACD")
    new = tuple(b.sym(sheet.fresh("y", "u", "t").name, k + 1) for k in range(len(names)))
    sheet.step(FormMatrix(a), define(a, sheet.matrix(rows)), chain(f, Mul((b.matrix([names]), a, b.column(names)))))
    if method == "squares":
        change, weights = write_squares(sheet, f, rows, names, new)
        definition = define(c, b.inverse(sheet.fresh("B", "T")), sheet.matrix(change))
    else:
        spectrum = write_eigenvalues(sheet, a, rows)
        with sheet.inside("spectral.vectors"):
            spaces = write_eigenspaces(sheet, spectrum)
        weights, definition = (
            values_of(spaces),
            assembled(sheet, c, write_orthogonal_basis(sheet, a, spaces, sheet.fresh("q").name)),
        )
    standard = b.add(*(b.mul(sheet.term(weight), b.power(name, 2)) for weight, name in zip(weights, new, strict=True)))
    signs = list(map(sign, weights))
    diagonal = stated(sheet, d, diagonal_matrix(weights))
    sheet.answer(StandardForm(a, definition, diagonal, new, standard, signs.count(1), signs.count(-1)))
    sheet.check(None, chain(Mul((b.transpose(c), a, c)), d))
    return sheet.work("quadratic.title", method)
