"""Cramer's rule."""

from collections.abc import Sequence

from stepsolve.exact.numbers import Scalar
from stepsolve.methods.arithmetic import Matrix
from stepsolve.methods.linear.determinant import determinant
from stepsolve.methods.linear.systems import Equations
from stepsolve.methods.worksheet import Worksheet, then, worked
from stepsolve.model import build as b
from stepsolve.model.claims import Define
from stepsolve.model.terms import Frac
from stepsolve.model.theorems.determinants import ColumnReplaced
from stepsolve.model.theorems.linear import Cramer


def by_cramer(
    sheet: Worksheet, equations: Equations, rows: Matrix, right: Sequence[Scalar], whole: Scalar
) -> list[Scalar]:
    """``whole`` is the determinant of the coefficients, already shown not to be zero."""
    letter, solution, lines = sheet.fresh("D", "Δ").name, [], []
    with sheet.inside("solve.cramer-columns"):
        for j in range(len(rows)):
            replaced = [[*row[:j], entry, *row[j + 1 :]] for row, entry in zip(rows, right, strict=True)]
            found = determinant(sheet, replaced, b.sym(letter, j + 1), short=True)
            replacing = ColumnReplaced(equations.matrix, equations.right or b.ZERO, j, found.chain.terms[0])
            with sheet.inside(then(replacing, found.how), Define(found.chain), role="note"):
                found.write_minors(sheet)
            solution.append(found.value / whole)
            formula = Frac(b.sym(letter, j + 1), b.det(equations.matrix))
            put_in = Frac(found.chain.terms[-1], sheet.factored(whole))
            lines.append(Define(worked(equations.unknowns[j], formula, put_in, sheet.entry(solution[-1]))))
    sheet.step(Cramer(equations.matrix, equations.right or b.ZERO, tuple(equations.unknowns)), *lines)
    return solution
