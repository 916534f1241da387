"""The inverse by reducing (A | I) to (I | A⁻¹)."""

from stepsolve.methods import arithmetic
from stepsolve.methods.arithmetic import Matrix, Rows
from stepsolve.methods.linear.elimination import Elimination
from stepsolve.methods.parameters.case import Case
from stepsolve.methods.worksheet import Worksheet
from stepsolve.model import build as b
from stepsolve.model.claims import chain
from stepsolve.model.steps import say
from stepsolve.model.terms import Term
from stepsolve.model.theorems.linear import Echelon, Singular


def inverse_by_elimination(
    sheet: Worksheet, name: Term, rows: Matrix, case: Case | None = None, state: bool = True
) -> Rows | None:
    """None if the matrix is singular. Without ``state``, the caller is about to state the inverse itself."""
    size, augmented = len(rows), b.side_by_side(name, b.IDENTITY, bar=1)
    work = Elimination(arithmetic.beside(rows, arithmetic.identity(size)), size, case)
    work.forward()
    rank = len(work.pivots)
    already = not work.stages and rank == size
    if not already:
        sheet.step(say("inverse.augment", matrix=name), work.shown(sheet, augmented, bar=size))
    if rank < size:
        short = chain(b.call("rank", name), rank).then("<", size)
        sheet.note(Singular(name, "inverse.zero-row"), short)
        return None
    work.backward()
    if already:
        sheet.step(
            Echelon(sheet.matrix(rows), "inverse.augment-triangular", name), work.shown(sheet, augmented, bar=size)
        )
    elif work.stages:
        sheet.step("inverse.backward", work.shown(sheet, bar=size))
    result = [list(row[size:]) for row in work.rows]
    sheet.note("inverse.read-off", *([chain(b.inverse(name), sheet.matrix(result))] if state else []))
    return result
